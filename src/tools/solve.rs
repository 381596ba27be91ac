//! Proves problems.

use std::{
    io, mem,
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use super::halt::Halt;
use crate::{
    game::replay::Detail,
    render::solution::Solved,
    rules::play::Position,
    scan::{Error, Games, Product, Scan},
    solve::{Aim, Entry, Limits, Progress, Solver, Stipulation, solve_all},
};

/// How many problems are read before they are solved.
pub(crate) const PROBLEMS_AT_ONCE: usize = 1 << 16;

/// What is asked of a problem, and what it may cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The side to move is to win in so many moves. By default, as the record stipulates; if it does not, the position's
    /// value is sought.
    pub moves: Option<u32>,
    /// Whether only checkmate will do.
    pub mate: bool,
    /// Gives up on a problem after examining so many positions. By default 300 million.
    pub max_nodes: u64,
    /// The bytes that each problem in progress may use. By default a thousand million.
    pub max_memory: usize,
    /// The work ends with [`io::ErrorKind::Interrupted`] soon after any thread sets this flag.
    pub stop: Arc<AtomicBool>,
}

impl Default for SolveOptions {
    fn default() -> SolveOptions {
        SolveOptions {
            moves: None,
            mate: false,
            max_nodes: Limits::DEFAULT.nodes,
            max_memory: Limits::DEFAULT.bytes,
            stop: Arc::default(),
        }
    }
}

impl SolveOptions {
    pub(crate) fn stipulation(&self) -> Result<Stipulation, Error> {
        if self.moves == Some(0) {
            return Err(Error::in_option("moves")("write a whole number of at least 1"));
        }
        Ok(Stipulation { aim: if self.mate { Aim::Mate } else { Aim::Win }, moves: self.moves })
    }

    pub(crate) fn limits(&self) -> Limits {
        Limits { nodes: self.max_nodes, bytes: self.max_memory }
    }

    /// Hands `take` what each entry comes to, in order, until it has had enough or either flag is set.
    fn solve(
        &self,
        entries: &[Entry],
        threads: usize,
        scan_stop: &AtomicBool,
        take: &mut dyn FnMut(Solved) -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        let solver = Solver { limits: self.limits(), finds_defences: false };
        solve_all(&solver, entries, threads, &Progress::default(), |finished| {
            if self.stop.load(Ordering::Relaxed) {
                return Err(io::Error::from(io::ErrorKind::Interrupted).into());
            }
            if scan_stop.load(Ordering::Relaxed) {
                return Err(Halt::Enough);
            }
            for (entry, solution) in finished {
                if take(Solved::new(entry, solution.as_ref())).is_break() {
                    return Err(Halt::Enough);
                }
            }
            Ok(())
        })
    }
}

impl Product for Vec<Entry> {
    fn size(&self) -> usize {
        size_of_val(&self[..])
    }
}

impl Position {
    /// Finds the shortest forced win, every key and the verdict. Past a bound, it gives what was proved, and a
    /// [`reason`](Solved::reason).
    ///
    /// ```
    /// let chess = adli::Position::default().ruleset().clone();
    /// let position = adli::Position::from_fen(chess, "kbK5/pp6/1P6/8/8/8/8/R7 w")?;
    /// let mut options = adli::SolveOptions::default();
    /// options.moves = Some(2);
    /// let solved = position.solve(&options)?;
    /// assert_eq!((solved.keys, solved.verdict), (vec!["a1a6".into()], Some("sound")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `moves` is `Some(0)`, or the work is stopped.
    pub fn solve(&self, options: &SolveOptions) -> Result<Solved, Error> {
        let entry = Entry::of_position(self.clone(), options.stipulation()?);
        let mut solved = Solved::new(&entry, None);
        let mut keep = |found| {
            solved = found;
            ControlFlow::Continue(())
        };
        Halt::settle(options.solve(&[entry], 1, &AtomicBool::new(false), &mut keep))?;
        Ok(solved)
    }
}

impl Scan {
    /// Solves the starting position of each record, on all cores. `take` gets them in the order of the input, until it
    /// has had enough. A record that makes no problem has a [`reason`](Solved::reason) and no result.
    ///
    /// ```
    /// let mut verdicts = Vec::new();
    /// adli::Scan::new(["fixtures/problems/dilaram.pgn"]).solve(&adli::SolveOptions::default(), |solved| {
    ///     verdicts.push(solved.verdict);
    ///     std::ops::ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(verdicts, [Some("sound")]);
    /// # Ok::<(), adli::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Position::solve`], and at the first input that cannot be read to its end, once the problems before
    /// the damage have been taken.
    pub fn solve(
        &self,
        options: &SolveOptions,
        mut take: impl FnMut(Solved) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let asked = options.stipulation()?;
        let read = |mut games: Games<'_>| {
            let mut entries = Vec::new();
            games.each(Detail::Words, |game| entries.push(Entry::new(game, None, asked)));
            entries
        };
        let scan_stop = self.stop_flag();
        let mut solve = |entries: &[Entry]| options.solve(entries, self.thread_count(), &scan_stop, &mut take);
        let mut pending = Vec::new();
        let sink = |entries: Vec<Entry>| {
            pending.extend(entries);
            if pending.len() < PROBLEMS_AT_ONCE { Ok(()) } else { solve(&mem::take(&mut pending)) }
        };
        let scanned = self.run(|| read, sink);
        Halt::settle(solve(&pending).and(scanned.map(drop)))
    }
}
