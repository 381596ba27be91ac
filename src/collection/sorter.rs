//! Sorts more keys than memory holds: sorted runs go to one spool, and are merged as they are read.

use std::{cmp::Reverse, collections::BinaryHeap, io, ops::Range, path::Path};

use super::spool::{Offset, Spool, SpoolReader};

/// How much memory a run may take.
const RUN_BYTES: usize = 4 << 20;

/// A key and its game. Games of equal keys keep their order, since their offsets rise.
type Keyed = (Vec<u8>, Offset);

pub(super) struct Sorter {
    spool: Spool,
    runs: Vec<Range<Offset>>,
    pending: Vec<Keyed>,
    pending_bytes: usize,
}

impl Sorter {
    pub fn new(folder: &Path) -> io::Result<Sorter> {
        Ok(Sorter { spool: Spool::new(folder)?, runs: Vec::new(), pending: Vec::new(), pending_bytes: 0 })
    }

    pub fn push(&mut self, key: Vec<u8>, game: Offset) -> io::Result<()> {
        self.pending_bytes += size_of::<Keyed>() + key.capacity();
        self.pending.push((key, game));
        if self.pending_bytes >= RUN_BYTES { self.end_run() } else { Ok(()) }
    }

    fn end_run(&mut self) -> io::Result<()> {
        let start = self.spool.end();
        self.pending.sort_unstable();
        for (key, game) in self.pending.drain(..) {
            self.spool.push(&[&key, &game.to_bytes()])?;
        }
        self.runs.push(start..self.spool.end());
        self.pending_bytes = 0;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Sorted> {
        self.end_run()?;
        let rows = self.spool.finish()?;
        let runs = self.runs.iter().map(|run| (rows.reader(run.start), run.end)).collect();
        let mut sorted = Sorted { runs, heads: BinaryHeap::new() };
        for run in 0..sorted.runs.len() {
            sorted.advance(run)?;
        }
        Ok(sorted)
    }
}

pub(super) struct Sorted {
    /// Each run's reader, and where the run ends.
    runs: Vec<(SpoolReader, Offset)>,
    /// The least key that is left of each run, with the run's index.
    heads: BinaryHeap<Reverse<(Keyed, usize)>>,
}

impl Sorted {
    /// The game with the least key that is left.
    pub fn pop(&mut self) -> io::Result<Option<Offset>> {
        let Some(Reverse(((_, game), run))) = self.heads.pop() else { return Ok(None) };
        self.advance(run)?;
        Ok(Some(game))
    }

    /// Puts a run's next key among the heads.
    fn advance(&mut self, run: usize) -> io::Result<()> {
        let (reader, end) = &mut self.runs[run];
        if reader.position() < *end {
            let [key, game] = reader.read_at(reader.position())?;
            self.heads.push(Reverse(((key.to_vec(), Offset::from_bytes(game)?), run)));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_runs_equal_a_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        let key = |game| (vec![random.u8(..4); random.usize(..20_000) / 5_000 * 5_000], Offset(game));
        let mut keyed: Vec<Keyed> = (0..2_000).map(key).collect();
        let mut sorter = Sorter::new(&std::env::temp_dir()).unwrap();
        for (key, game) in &keyed {
            sorter.push(key.clone(), *game).unwrap();
        }
        let mut sorted = sorter.finish().unwrap();
        assert!(sorted.runs.len() > 2);
        keyed.sort_by(|one, other| one.0.cmp(&other.0));
        assert!(std::iter::from_fn(|| sorted.pop().unwrap()).eq(keyed.into_iter().map(|(_, game)| game)));
    }
}
