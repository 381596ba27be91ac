//! A run of a file's text with its games repaired, and what is to be said about it.

use std::{
    fmt,
    ops::{AddAssign, Range},
};

use super::{Repairer, edit::Repair, repairer::Repaired};
use crate::{
    formats::{pgn::Rejects, write::Encoder},
    game::{
        record::{Batch, Item, Place, Record, newline_of},
        replay::Game,
    },
    sort::ColdSort,
};

/// The PGN that one chunk comes to.
pub(crate) struct Revision {
    pub text: Vec<u8>,
    /// In the order of the file, within each game.
    pub remarks: Vec<Remark>,
    pub counts: RepairCounts,
    /// The records of other formats that hold no game, and so have no PGN.
    pub rejects: Rejects,
    /// Where each repaired game lies in the text, and the bytes that it had.
    replaced: Vec<(Range<usize>, Vec<u8>)>,
    newline: &'static str,
    /// For the games of JSON and CSV, which have no layout to keep.
    encoder: Option<Encoder>,
}

/// A change that was made, or a game that was left invalid or untouched. It displays as `file:line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// The input's name.
    pub file: String,
    /// In the input, from 1.
    pub line: u64,
    /// From 1.
    pub column: u64,
    /// False for a game that was left.
    pub is_change: bool,
    /// It may quote the input. The wording may change between releases.
    pub message: String,
}

/// What a repair has come to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RepairCounts {
    /// How many games were looked at.
    pub games: u64,
    /// How many of them were changed.
    pub repaired: u64,
    /// How many changes were made.
    pub changes: u64,
    /// How many of those guess at a move.
    pub guesses: u64,
    /// How many games are still invalid.
    pub invalid: u64,
    /// How many could not be given the user's edits.
    pub(crate) unedited: u64,
}

impl AddAssign for RepairCounts {
    fn add_assign(&mut self, other: RepairCounts) {
        self.games += other.games;
        self.repaired += other.repaired;
        self.changes += other.changes;
        self.guesses += other.guesses;
        self.invalid += other.invalid;
        self.unedited += other.unedited;
    }
}

impl Remark {
    fn new(file: &str, place: Place, is_change: bool, message: String) -> Remark {
        Remark { file: file.into(), line: place.line, column: place.column, is_change, message }
    }

    /// That a whole file has been decoded.
    pub(crate) fn recoded(file: &str, encoding: &str) -> Remark {
        let message = format!("the file was {encoding} and is now UTF-8 [{}]", Repair::Encoding.name());
        Remark::new(file, Place::default(), true, message)
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)
    }
}

impl Revision {
    /// Goes through a batch. `visit` must [repair](Self::repair) or [keep](Self::keep) each record.
    pub fn of<'b>(batch: &'b Batch, mut visit: impl FnMut(&mut Revision, Record<'b>)) -> Revision {
        let newline = batch.items().find_map(|item| match item {
            Item::Game(record) => newline_of(record.raw()),
            Item::Stray { raw, .. } | Item::Gap(raw) => newline_of(raw),
        });
        let mut revision = Revision {
            text: Vec::new(),
            remarks: Vec::new(),
            counts: RepairCounts::default(),
            rejects: Rejects::default(),
            replaced: Vec::new(),
            newline: newline.unwrap_or("\n"),
            encoder: None,
        };
        let is_converted = batch.records().next().is_some_and(|record| record.is_converted());
        for item in batch.items() {
            match item {
                Item::Game(record) if is_converted && revision.rejects.push_if_unreadable(&record) => {}
                Item::Game(record) => visit(&mut revision, record),
                Item::Stray { raw, .. } | Item::Gap(raw) if !is_converted => revision.text.extend_from_slice(raw),
                Item::Stray { .. } | Item::Gap(_) => {}
            }
        }
        revision
    }

    /// Appends a game as it stands.
    pub fn keep(&mut self, record: &Record<'_>, repairer: &mut Repairer) {
        self.push(record, &Repaired::default(), repairer);
    }

    /// Appends a game with its repairs. `original` is its record before any edits to its tags.
    pub fn repair(&mut self, game: &Game<'_>, original: &Record<'_>, repairer: &mut Repairer) {
        let record = &game.record;
        let repaired = repairer.repair(game, original, self.newline);
        self.push(record, &repaired, repairer);
        self.counts += RepairCounts {
            games: 1,
            repaired: repaired.text.is_some().into(),
            changes: repaired.changes.len() as u64,
            guesses: repaired.guesses as u64,
            invalid: repaired.fault.is_some().into(),
            unedited: repaired.lacks_edits.into(),
        };
        let changes = repaired.changes.into_iter().map(|(at, change)| (at, true, change));
        let left = repaired.fault.into_iter().chain(repaired.skipped);
        let left = left.map(|(at, why)| (at, false, format!("game {} {why}", record.number)));
        self.locate(record, changes.chain(left).collect());
    }

    fn push(&mut self, record: &Record<'_>, repaired: &Repaired, repairer: &mut Repairer) {
        if record.is_converted() {
            let text = repaired.text.as_deref().unwrap_or(record.text);
            match repairer.rereader.reread(record, text, repaired.is_respelled) {
                Some(game) => self.encoder.get_or_insert_with(Encoder::pgn).encode_bytes(&game, &mut self.text),
                None => self.text.extend([text, "\n\n"].concat().bytes()),
            }
        } else if let Some(text) = repaired.bytes.as_deref().or(repaired.text.as_deref().map(str::as_bytes)) {
            self.replaced.push((self.text.len()..self.text.len() + text.len(), record.raw().into()));
            self.text.extend_from_slice(text);
        } else {
            self.text.extend_from_slice(record.raw());
        }
    }

    /// Each remark is an offset in the record, whether it is of a change, and its message.
    fn locate(&mut self, record: &Record<'_>, mut remarks: Vec<(usize, bool, String)>) {
        if remarks.is_empty() {
            return;
        }
        remarks.cold_sort_by_key(|&(at, ..)| at);
        let mut locator = record.locator();
        for (at, is_change, message) in remarks {
            self.remarks.push(Remark::new(record.file(), locator.place(at), is_change, message));
        }
    }

    /// The old bytes and the new, one stretch at a time.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut done = 0;
        let pairs = self.replaced.iter().flat_map(move |(range, old)| {
            let same = &self.text[std::mem::replace(&mut done, range.end)..range.start];
            [(same, same), (&old[..], &self.text[range.clone()])]
        });
        let rest = &self.text[self.replaced.last().map_or(0, |(range, _)| range.end)..];
        pairs.chain([(rest, rest)])
    }
}
