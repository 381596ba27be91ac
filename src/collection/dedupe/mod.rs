//! Finds the games that are copies of others, and keeps the richest of each.
//!
//! Memory holds one small [`Entry`] for each game. The moves lie on disk, and are read back only
//! where two games have the same players.

mod fingerprint;
mod occasion;
mod search;

use std::{
    fmt,
    hash::{BuildHasher, Hash},
    io,
    path::Path,
};

pub(super) use self::fingerprint::Fingerprint;
use self::{
    fingerprint::{Merit, Step},
    occasion::Occasion,
};
use super::spool::{Offset, Spool};

#[derive(Clone, Debug)]
struct Entry {
    pairing: u64,
    /// The last of its [`beginnings`].
    line: u64,
    occasion: Occasion,
    merit: Merit,
    /// The row of its steps, its place and its encoding's offset. Rows are in the order of the input.
    details: Offset,
}

pub(super) struct Copies {
    entries: Vec<Entry>,
    details: Spool,
}

/// A copy that was dropped. It displays as a line for the user.
pub(crate) struct Dropped<'a> {
    place: &'a str,
    merit: Merit,
    kept_place: &'a str,
    kept_merit: Merit,
}

impl Copies {
    pub fn new(folder: &Path) -> io::Result<Copies> {
        Ok(Copies { entries: Vec::new(), details: Spool::new(folder)? })
    }

    pub fn add(&mut self, fingerprint: Fingerprint, game: Offset) -> io::Result<()> {
        let Fingerprint { pairing, steps, occasion, merit, place } = fingerprint;
        let details = self.details.push(&[steps.as_flattened(), place.as_bytes(), &game.to_bytes()])?;
        let line = beginnings(&steps).last().unwrap_or_default();
        self.entries.push(Entry { pairing, line, occasion, merit, details });
        Ok(())
    }

    /// The games to drop, in the order of the input. Each is reported.
    pub fn settle(self, mut report: impl FnMut(Dropped<'_>)) -> io::Result<Vec<Offset>> {
        let Copies { mut entries, details } = self;
        if u32::try_from(entries.len()).is_err() {
            return Err(io::Error::other("there are too many games to search for copies in one run"));
        }
        let details = details.finish()?;
        let [mut reader, mut second_reader] = [Offset::START; 2].map(|start| details.reader(start));
        entries.sort_unstable_by_key(|entry| entry.pairing);
        // Indices of a copy and of the game that is kept for it. No game is dropped twice.
        let mut pairs: Vec<[u32; 2]> = Vec::new();
        let mut start = 0;
        for group in entries.chunk_by_mut(|one, next| one.pairing == next.pairing) {
            if group.len() > 1 {
                let lines = |entry: &Entry| {
                    let [steps, _, _] = reader.read_at(entry.details)?;
                    Ok(beginnings(steps.as_chunks().0).collect())
                };
                search::copies(group, lines, |pair| pairs.push(pair.map(|index| start + index as u32)))?;
            }
            start += group.len() as u32;
        }
        pairs.sort_unstable_by_key(|&[copy, _]| entries[copy as usize].details);
        let settle = |pair: [u32; 2]| {
            let [copy, kept] = pair.map(|index| &entries[index as usize]);
            let ([_, place, game], [_, kept_place, _]) =
                (reader.read_at(copy.details)?, second_reader.read_at(kept.details)?);
            let [place, kept_place] = [place, kept_place].map(String::from_utf8_lossy);
            report(Dropped { place: &place, merit: copy.merit, kept_place: &kept_place, kept_merit: kept.merit });
            Offset::from_bytes(game)
        };
        pairs.into_iter().map(settle).collect()
    }
}

/// A hash of the first step, of the first two, and so on, after one of no step at all.
fn beginnings(steps: &[Step]) -> impl Iterator<Item = u64> {
    let longer = steps.iter().scan(0, |line, step| {
        *line = hash((*line, u32::from_le_bytes(*step)));
        Some(*line)
    });
    std::iter::once(0).chain(longer)
}

fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

impl Dropped<'_> {
    pub fn is_valid(&self) -> bool {
        self.merit.is_valid
    }
}

impl fmt::Display for Dropped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Dropped { place, merit, kept_place, kept_merit: kept } = self;
        write!(f, "{place}: dropped as a copy of {kept_place}, ")?;
        let loss = if merit.notes.annotations() > kept.notes.annotations() {
            "; the dropped copy had more annotations"
        } else {
            ""
        };
        if merit.plies < kept.plies {
            write!(f, "cut off at ply {} of {}{loss}", merit.plies, kept.plies)
        } else if merit.is_valid != kept.is_valid {
            write!(f, "which is valid{loss}")
        } else if merit.notes.annotations() < kept.notes.annotations() {
            f.write_str("which has more annotations")
        } else if merit.notes < kept.notes {
            f.write_str("which needed no repair")
        } else if merit.tags < kept.tags {
            f.write_str("which has more tags")
        } else {
            f.write_str("which comes first")
        }
    }
}
