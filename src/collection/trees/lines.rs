//! Each line of a game's tree as a game of its own.

use std::io;

use super::{
    draft::Draft,
    notes::{Note, comments},
};
use crate::{
    game::{cursor::Cursor, replay::Game},
    rules::play::Spelling,
};

/// Lines repeat the moves that lead to them, so together they could be vastly longer than their game.
const MOST_GROWTH: usize = 500;
const MOST_BYTES: usize = 256 << 20;

struct Splitter<'v, V> {
    /// For all lines but the main one.
    draft: Draft,
    spelling: Spelling,
    /// The moves and notes that lead to the cursor.
    path: String,
    /// How many bytes each line takes for its tags, and how many all may still take.
    tag_bytes: usize,
    room: usize,
    visit: &'v mut V,
}

/// Visits each line's movetext, the main line's first. False if the game is invalid or has but one line.
pub(in crate::collection) fn each_line(
    game: &Game<'_>,
    mut visit: impl FnMut(&Draft, &str) -> io::Result<()>,
) -> io::Result<bool> {
    let has_variations = game.record.tokens.iter().any(|token| token.branches);
    if !has_variations {
        return Ok(false);
    }
    let (Some(main), Some(cursor), Some(mut spelling)) = (Draft::of(game), game.cursor(), game.own_spelling()) else {
        return Ok(false);
    };
    let mut draft = main.clone();
    draft.forget_ending();
    spelling.first_rank = 1;
    let tag_bytes = game.record.movetext_start();
    let room = MOST_BYTES.min(MOST_GROWTH * game.record.text.len());
    Splitter { draft, spelling, path: String::new(), tag_bytes, room, visit: &mut visit }.line(cursor, Some(&main))?;
    Ok(true)
}

impl<V: FnMut(&Draft, &str) -> io::Result<()>> Splitter<'_, V> {
    /// Visits the line that starts at a cursor, and then the lines that branch from it.
    fn line(&mut self, start: Cursor<'_>, draft: Option<&Draft>) -> io::Result<()> {
        let length = self.path.len();
        let mut cursor = start.clone();
        self.notes(&cursor);
        while self.step(&mut cursor) {}
        let too_long =
            || self.draft.error("the lines of this game are over 500 times as long as the game, or past 256 MiB");
        self.room = self.room.checked_sub(self.tag_bytes + self.path.len()).ok_or_else(too_long)?;
        (self.visit)(draft.unwrap_or(&self.draft), &self.path)?;

        self.path.truncate(length);
        cursor = start;
        self.notes(&cursor);
        loop {
            for variation in cursor.variations().filter(|variation| variation.peek().is_some()) {
                self.line(variation, None)?;
            }
            if !self.step(&mut cursor) {
                self.path.truncate(length);
                return Ok(());
            }
        }
    }

    /// Appends the next move and its notes to the path. False at the end of the line.
    fn step(&mut self, cursor: &mut Cursor<'_>) -> bool {
        let has_moved = cursor.write_step(&mut self.path, &self.spelling).is_some();
        if has_moved {
            self.path.push(' ');
            self.notes(cursor);
        }
        has_moved
    }

    fn notes(&mut self, cursor: &Cursor<'_>) {
        let comments = comments(cursor).map(|words| Note::After(words.into()));
        for note in cursor.nags().map(Note::Nag).chain(comments) {
            note.write(&mut self.path);
        }
    }
}
