//! The duplicates of a whole collection.
//!
//! Memory holds one small [`Entry`] for each game. The moves lie on disk, and are read back only
//! where two games have the same players.

use std::{fmt, io, path::Path};

use super::{
    entry::Entry,
    fingerprint::{Fingerprint, MoveHash, Quality},
    hash::hash,
    search,
};
use crate::collection::spool::{Offset, Spool};

pub(in crate::collection) struct Duplicates {
    entries: Vec<Entry>,
    details: Spool,
}

/// A copy that was dropped. It displays as a line for the user.
pub(crate) struct Dropped<'a> {
    place: &'a str,
    quality: Quality,
    kept_place: &'a str,
    kept_quality: Quality,
}

impl Duplicates {
    pub fn new(folder: &Path) -> io::Result<Duplicates> {
        Ok(Duplicates { entries: Vec::new(), details: Spool::new(folder)? })
    }

    pub fn add(&mut self, fingerprint: Fingerprint, game: Offset) -> io::Result<()> {
        let Fingerprint { pairing, moves, facts, quality, place } = fingerprint;
        let details = self.details.push(&[moves.as_flattened(), place.as_bytes(), &game.to_bytes()])?;
        let line = prefixes(&moves).last().unwrap_or_default();
        self.entries.push(Entry { pairing, line, facts, quality, details });
        Ok(())
    }

    /// The games to drop, in the order of the input. Each is reported.
    pub fn settle(self, mut report: impl FnMut(Dropped<'_>)) -> io::Result<Vec<Offset>> {
        let Duplicates { mut entries, details } = self;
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
                    let [moves, _, _] = reader.read_at(entry.details)?;
                    Ok(prefixes(moves.as_chunks().0).collect())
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
            report(Dropped {
                place: &place,
                quality: copy.quality,
                kept_place: &kept_place,
                kept_quality: kept.quality,
            });
            Offset::from_bytes(game)
        };
        pairs.into_iter().map(settle).collect()
    }
}

/// A hash of the first move, of the first two, and so on, after one of no move at all.
fn prefixes(moves: &[MoveHash]) -> impl Iterator<Item = u64> {
    let longer = moves.iter().scan(0, |line, step| {
        *line = hash((*line, u32::from_le_bytes(*step)));
        Some(*line)
    });
    std::iter::once(0).chain(longer)
}

impl Dropped<'_> {
    pub fn is_valid(&self) -> bool {
        self.quality.is_valid
    }
}

impl fmt::Display for Dropped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Dropped { place, quality, kept_place, kept_quality: kept } = self;
        write!(f, "{place}: dropped as a copy of {kept_place}, ")?;
        let loss = if quality.notes.annotations() > kept.notes.annotations() {
            "; the dropped copy had more annotations"
        } else {
            ""
        };
        if quality.plies < kept.plies {
            write!(f, "cut off at ply {} of {}{loss}", quality.plies, kept.plies)
        } else if quality.is_valid != kept.is_valid {
            write!(f, "which is valid{loss}")
        } else if quality.notes.annotations() < kept.notes.annotations() {
            f.write_str("which has more annotations")
        } else if quality.notes < kept.notes {
            f.write_str("which needed no repair")
        } else if quality.tags < kept.tags {
            f.write_str("which has more tags")
        } else {
            f.write_str("which comes first")
        }
    }
}
