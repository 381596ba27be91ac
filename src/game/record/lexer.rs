//! Parts a text into games and the stray text between them.

use std::ops::Range;

use memchr::memchr3;

use super::{
    TokenKind,
    entry::{Entry, RecordBuffers},
    game_lexer::{GameLexer, Memos},
    grammar::{self, Word},
    space::{line_end, skip_space},
    starts::{skip_comments, starts_bare_game, starts_with_labels},
};

#[derive(Default)]
pub(super) struct Lexer {
    pub parts: RecordBuffers,
    /// Made on first use: most threads of a small run never need them.
    memos: Option<Memos>,
}

impl Lexer {
    /// The first entry at or after `at`.
    #[inline]
    pub fn next(&mut self, text: &[u8], at: usize) -> Option<Entry> {
        let start = skip_space(text, at);
        let mut at = start;
        let mut stray = Entry::stray(start..start);
        while at < text.len() {
            let (end, ran_out) = match what_starts(text, at) {
                EntryStart::Game if at == start => return Some(self.game(text, at)),
                EntryStart::Game => break,
                EntryStart::Stray { end, ran_out } => (end, ran_out),
            };
            stray.unsettled |= ran_out;
            stray.text.end = start + text[start..end].trim_ascii_end().len();
            at = skip_space(text, end);
        }
        stray.raw = stray.text.clone();
        (at > start).then_some(stray)
    }

    /// The game that starts at `start`, whatever stands there.
    #[inline]
    pub fn game(&mut self, text: &[u8], start: usize) -> Entry {
        let mut entry =
            GameLexer::new(&text[start..], &mut self.parts, self.memos.get_or_insert_with(Memos::new)).run();
        entry.text = start..start + entry.text.end;
        entry.raw = entry.text.clone();
        entry
    }

    /// The rest of a game whose tags, up to `at` in its own text, are in `entry`.
    pub fn resume(&mut self, text: &[u8], entry: Entry, at: usize) -> Entry {
        let start = entry.text.start;
        let memos = self.memos.get_or_insert_with(Memos::new);
        let entry = GameLexer::new(&text[start..], &mut self.parts, memos).resuming(entry, at).run();
        Entry { text: start..start + entry.text.end, ..entry }
    }

    /// Where any text at or after `at` starts, and whether a game starts in it.
    pub fn rest(text: &[u8], at: usize) -> Option<(usize, bool)> {
        let start = skip_space(text, at);
        if start >= text.len() {
            return None;
        }
        let mut at = start;
        while at < text.len()
            && let EntryStart::Stray { end, .. } = what_starts(text, at)
        {
            at = skip_space(text, end);
        }
        Some((start, at < text.len()))
    }

    /// The token that all of a word is, if that is quickly told.
    #[inline]
    pub fn token(&mut self, word: &[u8]) -> Option<TokenKind> {
        self.memos.get_or_insert_with(Memos::new).token(word)
    }

    /// The word that a text starts with, and its length.
    #[inline]
    pub fn word(&mut self, text: &[u8]) -> (usize, Word) {
        self.memos.get_or_insert_with(Memos::new).word(text)
    }
}

enum EntryStart {
    Game,
    Stray { end: usize, ran_out: bool },
}

/// What stands at `at`, outside any game.
#[inline]
fn what_starts(text: &[u8], at: usize) -> EntryStart {
    if text[at..].starts_with(b"[Event \"") || grammar::tag_start(&text[at..]).is_some() {
        return EntryStart::Game;
    }
    if starts_with_labels(text, at) {
        return EntryStart::Game;
    }
    // Its braces hold no comment, and a tag in one of its strings starts no game.
    if grammar::starts_json(&text[at..]) {
        return EntryStart::Stray { end: line_end(text, at), ran_out: false };
    }
    let (after_comments, ran_out) = skip_comments(text, at);
    if starts_bare_game(text, after_comments) {
        return EntryStart::Game;
    }
    if after_comments > at {
        return EntryStart::Stray { end: after_comments, ran_out };
    }
    // Stray text runs to the end of its line, or to a tag on that line.
    let mut end = at + 1;
    while let Some(found) = memchr3(b'\n', b'\r', b'[', &text[end..]).map(|found| end + found) {
        if text[found] != b'[' || grammar::tag_start(&text[found..]).is_some() {
            return EntryStart::Stray { end: found, ran_out };
        }
        end = found + 1;
    }
    EntryStart::Stray { end: text.len(), ran_out }
}

/// The name and the bytes of each tag that a text starts with.
pub(crate) fn leading_tags(text: &str) -> impl Iterator<Item = (&[u8], Range<usize>)> {
    let text = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let at = skip_space(text, end);
        let name = grammar::tag_start(&text[at..])?;
        end = grammar::tag_end(text, at);
        Some((name, at..end))
    })
}
