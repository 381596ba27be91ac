//! A record's flat tokens, seen as lines of play.

use std::iter;

use super::{Token, TokenKind};

/// The main line or a variation.
#[derive(Clone, Copy)]
pub(crate) struct Line<'r> {
    /// All of the record's tokens, so that an index means the same in every line.
    tokens: &'r [Token],
    start: usize,
    end: usize,
}

/// What stands between two moves of a line.
#[derive(Clone, Copy)]
pub(crate) struct Notes<'r>(Line<'r>);

impl<'r> Line<'r> {
    pub(super) fn new(tokens: &'r [Token]) -> Line<'r> {
        Line { tokens, start: 0, end: tokens.len() }
    }

    /// The line's own tokens with their indices. A variation comes as its `(` alone.
    #[inline]
    pub fn tokens(mut self) -> impl Iterator<Item = (usize, &'r Token)> {
        iter::from_fn(move || self.next_token())
    }

    /// Takes the first of [`Self::tokens`] off the line.
    #[inline]
    pub fn next_token(&mut self) -> Option<(usize, &'r Token)> {
        let index = self.start;
        let token = self.tokens[..self.end].get(self.start)?;
        self.start += 1;
        if let TokenKind::Variation(length) = token.kind {
            self.start += length as usize;
        }
        Some((index, token))
    }

    /// The index of its first token, and all its tokens, those within variations too.
    #[inline]
    pub fn flat(self) -> (usize, &'r [Token]) {
        (self.start, &self.tokens[self.start..self.end])
    }

    /// Takes tokens off the front, none of which is a `(`.
    #[inline]
    pub fn skip(&mut self, tokens: usize) {
        self.start += tokens;
    }

    /// The variation whose `(` is at `index` and that has `length` tokens.
    #[inline]
    pub fn variation(self, index: usize, length: u32) -> Line<'r> {
        Line { start: index + 1, end: index + 1 + length as usize, ..self }
    }

    /// The notes before the first move.
    #[inline(always)]
    pub fn introduction(self) -> Notes<'r> {
        let mut end = self.start;
        while let Some(token) = self.tokens[..self.end].get(end) {
            if matches!(token.kind, TokenKind::Move(_) | TokenKind::Unreadable) {
                break;
            }
            end += 1 + if let TokenKind::Variation(length) = token.kind { length as usize } else { 0 };
        }
        Notes(Line { end, ..self })
    }

    /// The index of the move that follows some of the line's notes, and the notes on that move.
    #[inline(always)]
    pub fn move_after(self, notes: Notes<'r>) -> Option<(usize, Notes<'r>)> {
        let index = self.index_after(notes)?;
        Some((index, Line { start: index + 1, ..self }.introduction()))
    }

    /// The index of the move that follows some of the line's notes.
    #[inline(always)]
    pub fn index_after(self, notes: Notes<'r>) -> Option<usize> {
        (notes.0.end < self.end).then_some(notes.0.end)
    }

    /// Each move's index, with the notes on it.
    #[inline]
    pub fn moves(self) -> impl Iterator<Item = (usize, Notes<'r>)> {
        iter::successors(self.move_after(self.introduction()), move |&(_, notes)| self.move_after(notes))
    }
}

impl<'r> Notes<'r> {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.start == self.0.end
    }

    /// The one note, if that is a comment: as on every move of a game with clocks.
    #[inline(always)]
    pub fn lone_comment(self) -> Option<&'r Token> {
        match self.0.flat() {
            (_, [only]) if matches!(only.kind, TokenKind::Comment) => Some(only),
            _ => None,
        }
    }

    #[inline]
    pub fn nags(self) -> impl Iterator<Item = u8> {
        self.0.tokens().filter_map(|(_, token)| if let TokenKind::Nag(nag) = token.kind { Some(nag) } else { None })
    }

    #[inline]
    pub fn comments(self) -> impl Iterator<Item = &'r Token> {
        self.0.tokens().map(|(_, token)| token).filter(|token| token.kind == TokenKind::Comment)
    }

    #[inline]
    pub fn variations(self) -> impl Iterator<Item = Line<'r>> {
        self.0.tokens().filter_map(move |(index, token)| match token.kind {
            TokenKind::Variation(length) => Some(self.0.variation(index, length)),
            _ => None,
        })
    }
}
