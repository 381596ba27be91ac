//! The duplicates of a whole collection.
//!
//! Memory holds one small [`IndexEntry`] for each game. The moves lie on disk, and are read back only
//! where two games have the same players or the same opening.

use std::{cmp::Reverse, fmt, io, path::Path};

use foldhash::HashMap;

use super::{
    fingerprint::{Fingerprint, IndexEntry, MoveHash, Quality},
    fuzzy::{FuzzyKeys, SEARCHES},
    search,
};
use crate::collection::{
    hash::hash,
    spool::{Offset, Spool, SpoolReader},
};

/// The group of the games that take no part in a search.
const NO_GROUP: u64 = 0;

pub(crate) struct Duplicates {
    entries: Vec<IndexEntry>,
    /// By game. Empty unless the search is fuzzy.
    fuzzy_keys: Vec<FuzzyKeys>,
    /// Each game's moves, its place, its encoding's offset, and whether it has notes past a fault.
    details: Spool,
    /// By game: its row among the details.
    rows: Vec<Offset>,
    /// The file of the last game, and how many came before that one.
    input: (String, u32),
    /// How many of the games, the last ones, are a master's.
    in_master: usize,
}

/// A copy that was dropped. It displays as a line for the user.
pub(crate) struct Dropped<'a> {
    place: &'a str,
    quality: Quality,
    kept_place: &'a str,
    kept_quality: Quality,
    has_other_names: bool,
    /// Whether the game that stays is a master's, and so stays whatever its quality.
    is_in_master: bool,
    notes: NotesFate,
}

/// What becomes of a dropped copy's notes.
#[derive(Clone, Copy)]
enum NotesFate {
    Dropped,
    Merged,
    MergedUpToFault,
    /// They were to be merged, but the game that stays is invalid.
    Refused,
}

impl Duplicates {
    pub fn new(folder: &Path) -> io::Result<Duplicates> {
        Ok(Duplicates {
            entries: Vec::new(),
            fuzzy_keys: Vec::new(),
            details: Spool::new(folder)?,
            rows: Vec::new(),
            input: (String::new(), 0),
            in_master: 0,
        })
    }

    /// Adds a game of a master, once all the others are there. Its copies are dropped, and it is never written.
    pub fn add_from_master(&mut self, fingerprint: Fingerprint) -> io::Result<()> {
        self.in_master += 1;
        self.add(fingerprint, Offset::START)
    }

    pub fn add(&mut self, fingerprint: Fingerprint, encoding: Offset) -> io::Result<()> {
        let Fingerprint { pairing, fuzzy, moves, facts, mut quality, has_stranded_notes, place, .. } = fingerprint;
        let (file, _) = place.rsplit_once(':').unwrap_or_default();
        if file != self.input.0 {
            self.input = (file.into(), self.input.1.saturating_add(1));
        }
        quality.input = Reverse(self.input.1);
        let too_many = |_| io::Error::other("there are too many games to search for copies in one run");
        let game = self.entries.len().try_into().map_err(too_many)?;
        let line = prefixes(&moves).last().unwrap_or_default();
        let stranded = [u8::from(has_stranded_notes)];
        self.rows.push(self.details.push(&[
            moves.as_flattened(),
            place.as_bytes(),
            &encoding.to_bytes(),
            &stranded,
        ])?);
        self.entries.push(IndexEntry { group: pairing, line, facts, quality, game });
        self.fuzzy_keys.extend(fuzzy);
        Ok(())
    }

    /// The encoding of each game to drop, and of the one that is kept for it unless that is a master's. Each is reported, in
    /// the order of the input.
    pub fn settle(
        self,
        merges_notes: bool,
        mut report: impl FnMut(Dropped<'_>),
    ) -> io::Result<Vec<(Offset, Option<Offset>)>> {
        let Duplicates { mut entries, fuzzy_keys, details, rows, in_master, .. } = self;
        let own = entries.len() - in_master;
        let details = details.finish()?;
        let [mut reader, mut second_reader] = [Offset::START; 2].map(|start| details.reader(start));
        // By game: the one that is kept for it, which may be itself.
        let mut keepers: Vec<_> = (0..entries.len() as u32).collect();
        let is_fuzzy = !fuzzy_keys.is_empty();
        let pairings = if is_fuzzy { entries.iter().map(|entry| entry.group).collect() } else { Vec::new() };
        find(&mut entries, &rows, &mut reader, &mut keepers)?;
        let searches = if is_fuzzy { &SEARCHES[..] } else { &[] };
        for (search, (sides, _)) in searches.iter().enumerate() {
            for entry in &mut entries {
                let keys = &fuzzy_keys[entry.game as usize];
                let is_kept = keepers[entry.game as usize] == entry.game;
                entry.group = keys.groups[search].filter(|_| is_kept).map_or(NO_GROUP, u64::from);
                entry
                    .facts
                    .set_given_names([0, 1].map(|side| if sides[side] { keys.given_names[side] } else { [0; 2] }));
            }
            find(&mut entries, &rows, &mut reader, &mut keepers)?;
        }
        entries.sort_unstable_by_key(|entry| entry.game);
        // A game that one search has kept may be dropped by a later one.
        let richest = |game: usize| SEARCHES.iter().fold(keepers[game], |kept, _| keepers[kept as usize]) as usize;
        let masters: HashMap<_, _> = (own..keepers.len()).rev().map(|game| (richest(game), game)).collect();
        let keeper = |game: usize| masters.get(&richest(game)).copied().unwrap_or(richest(game));
        let settle = |copy: usize| {
            let kept = keeper(copy);
            let is_in_master = kept >= own;
            let [_, place, game, stranded] = reader.read_at(rows[copy])?;
            let [_, kept_place, kept_game] = second_reader.read_at(rows[kept])?;
            let [place, kept_place] = &[place, kept_place].map(String::from_utf8_lossy);
            let [quality, kept_quality] = [copy, kept].map(|game| entries[game].quality);
            let has_other_names = pairings.get(copy) != pairings.get(kept);
            let notes = if !merges_notes || is_in_master {
                NotesFate::Dropped
            } else if !kept_quality.is_valid {
                NotesFate::Refused
            } else if stranded == [1] {
                NotesFate::MergedUpToFault
            } else {
                NotesFate::Merged
            };
            report(Dropped { place, quality, kept_place, kept_quality, has_other_names, is_in_master, notes });
            Ok((Offset::from_bytes(game)?, Some(Offset::from_bytes(kept_game)?).filter(|_| !is_in_master)))
        };
        (0..own).filter(|&game| keeper(game) != game).map(settle).collect()
    }
}

/// Searches each group, and notes each copy's keeper.
fn find(entries: &mut [IndexEntry], rows: &[Offset], details: &mut SpoolReader, keepers: &mut [u32]) -> io::Result<()> {
    entries.sort_unstable_by_key(|entry| entry.group);
    let groups = entries.chunk_by_mut(|one, next| one.group == next.group);
    for group in groups.filter(|group| group.len() > 1 && group[0].group != NO_GROUP) {
        let mut pairs = Vec::new();
        let lines = |entry: &IndexEntry| {
            let [moves] = details.read_at(rows[entry.game as usize])?;
            Ok(prefixes(moves.as_chunks().0).collect())
        };
        search::copies(group, lines, |pair| pairs.push(pair.map(|index| index as u32)))?;
        for [copy, kept] in pairs.into_iter().map(|pair| pair.map(|index| index as usize)) {
            let IndexEntry { game, facts, .. } = group[copy];
            keepers[game as usize] = group[kept].game;
            group[kept].facts.learn(&facts);
        }
    }
    Ok(())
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

    /// The file and the line of the copy, and of the game that stays.
    pub fn places(&self) -> [(&str, u64); 2] {
        [self.place, self.kept_place].map(|place| {
            let (file, line) = place.rsplit_once(':').unwrap_or_default();
            (file, line.parse().unwrap_or_default())
        })
    }

    /// Whether it has notes that were to be merged, and could not be.
    pub fn has_lost_notes(&self) -> bool {
        match self.notes {
            NotesFate::Dropped | NotesFate::Merged => false,
            NotesFate::MergedUpToFault => true,
            NotesFate::Refused => self.quality.notes.annotations() > 0,
        }
    }
}

impl fmt::Display for Dropped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Dropped { place, quality, kept_place, kept_quality: kept, has_other_names, is_in_master, notes } = self;
        let names = if *has_other_names { "with its names spelled otherwise, " } else { "" };
        write!(f, "{place}: {names}dropped as a copy of {kept_place}, ")?;
        if *is_in_master {
            f.write_str("which is in the master")?;
            if quality.plies > kept.plies {
                write!(f, ", though cut off at ply {} of {}", kept.plies, quality.plies)?;
            }
            Ok(())
        } else if quality.plies < kept.plies {
            write!(f, "cut off at ply {} of {}", quality.plies, kept.plies)
        } else if quality.is_valid != kept.is_valid {
            f.write_str("which is valid")
        } else if quality.has_result != kept.has_result {
            f.write_str("which has a result")
        } else if quality.notes.annotations() < kept.notes.annotations() {
            f.write_str("which has more annotations")
        } else if quality.notes < kept.notes {
            f.write_str("which needed no repair")
        } else if quality.input < kept.input {
            f.write_str("which is in an earlier input")
        } else if quality.tags < kept.tags {
            f.write_str("which has more tags")
        } else {
            f.write_str("which comes first")
        }?;
        f.write_str(match notes {
            NotesFate::Dropped if quality.notes.annotations() > kept.notes.annotations() => {
                "; the dropped copy had more annotations"
            }
            NotesFate::Refused if self.has_lost_notes() => {
                "; no notes were merged, since the copy that stays is invalid"
            }
            NotesFate::MergedUpToFault => "; the notes past a fault of the dropped copy were not merged",
            _ => "",
        })
    }
}
