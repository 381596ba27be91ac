//! Parts a text into games and the stray text between them.

use std::ops::Range;

use memchr::memchr3;

use super::{
    TokenKind,
    comment::{self, CommentEnd},
    entry::{Entry, RecordBuffers},
    game_lexer::{GameLexer, Memos},
    grammar::{self, Word},
    space::{line_end, skip_space},
};
use crate::rules::notation::san::{NO_LETTER, San};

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

/// Past any comments in braces, and whether the text ran out inside one.
fn skip_comments(text: &[u8], mut at: usize) -> (usize, bool) {
    while text.get(at) == Some(&b'{') && !grammar::starts_json(&text[at..]) {
        match comment::end(text, at) {
            CommentEnd::Closed(end) | CommentEnd::Runaway(end) => at = skip_space(text, end),
            CommentEnd::Unclosed { at, ran_out } => return (at, ran_out),
        }
    }
    (at, false)
}

/// Whether a text starts with a well-formed tag.
pub(crate) fn starts_with_tag(text: &[u8]) -> bool {
    grammar::well_formed_tag(text, 0).is_some()
}

/// Whether a text starts with a JSON object.
pub(crate) fn starts_json(text: &[u8]) -> bool {
    grammar::starts_json(text)
}

/// Whether a text starts as a game without tags does.
pub(crate) fn starts_moves(text: &[u8]) -> bool {
    starts_bare_game(text, 0)
}

/// Whether a game without tags starts here: `1.` and a move, or a move that no prose follows.
pub(super) fn starts_bare_game(text: &[u8], start: usize) -> bool {
    let mut at = start;
    let mut words = std::iter::from_fn(|| {
        text.get(at).filter(|next| !b"{}();[".contains(next))?;
        let (length, word) = grammar::word(&text[at..]);
        at = skip_space(text, at + length);
        Some(word)
    });
    let is_move = |word| matches!(word, Word::Token(TokenKind::Move(san)) if san != San::Null);
    match words.next() {
        // The first move may be the one with a typo.
        Some(Word::Number(1) | Word::Bracketed(1)) => match words.find(|&word| word != Word::Dots) {
            Some(Word::Token(TokenKind::Unreadable)) => {
                words.next().is_some_and(is_move)
                    && words.next().is_some_and(|word| word != Word::Token(TokenKind::Unreadable))
            }
            Some(Word::Token(TokenKind::Move(San::Descriptive(_)))) => ends_without_prose(text, start),
            first => first.is_some_and(is_move),
        },
        // Figures alone, such as `12.5`, are far likelier a score than a soldier's move.
        Some(Word::Token(TokenKind::Move(San::Relative(relative)))) if relative.letter == NO_LETTER => false,
        Some(Word::Token(TokenKind::Move(San::Descriptive(_)))) => false,
        Some(first) => {
            is_move(first) && !matches!(words.next(), Some(Word::Token(TokenKind::Unreadable) | Word::Stray))
        }
        None => false,
    }
}

/// Whether the moves from `start` come to their end before any prose. Those of a book do not, and it has its own reader.
fn ends_without_prose(text: &[u8], start: usize) -> bool {
    const FURTHEST: usize = 400;
    let mut at = start;
    let mut was_unreadable = false;
    for _ in 0..FURTHEST {
        let (after_comments, _) = skip_comments(text, at);
        let rest = &text[after_comments..];
        if rest.is_empty() || grammar::tag_start(rest).is_some() {
            return true;
        }
        let (length, word) = grammar::word(rest);
        at = skip_space(text, after_comments + length);
        match word {
            // Stars in a row end a section.
            Word::Marker(_) => return text.get(at) != Some(&b'*'),
            Word::Token(TokenKind::Unreadable) if was_unreadable => return false,
            _ => was_unreadable = word == Word::Token(TokenKind::Unreadable),
        }
    }
    true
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
