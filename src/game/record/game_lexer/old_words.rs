//! The words that old algebraic has besides its moves: `1)`, `ch`, `mate` and `resigns`.

use super::GameLexer;
use crate::{
    game::{
        diagnostic::{Code, Span},
        record::{
            TokenKind,
            grammar::{self, Word},
        },
    },
    rules::notation::{san, san::Marks},
};

impl GameLexer<'_> {
    /// Within a variation the `)` closes that, and the figures are left over.
    pub(super) fn bracketed_number(&mut self, number: u16, end: usize) {
        if !self.open.is_empty() {
            return self.push(TokenKind::Unreadable, end - 1);
        }
        self.sloppy(end - 1, end, "the standard puts a full stop after a move number");
        self.number = number;
        self.at = end;
    }

    /// Makes the word a part of the move just before it.
    pub(super) fn check_word(&mut self, marks: Marks, end: usize) {
        let last = self.parts.tokens[self.entry.tokens.start..].last_mut();
        if let Some(last) = last.filter(|last| self.text[last.span.end as usize..self.at].trim_ascii().is_empty())
            && let TokenKind::Move(san) = last.kind
            && let Some(san) = san.with_check_word(marks)
        {
            last.kind = TokenKind::Move(san);
            last.span.end = end as u32;
            self.at = end;
        } else {
            self.push(TokenKind::Unreadable, end);
        }
    }

    /// Reads `(ch)`, if that is what the parenthesis starts.
    pub(super) fn bracketed_check(&mut self) {
        match san::check_word(&self.text[self.at..]) {
            Ok((rest, marks)) => self.check_word(marks, self.text.len() - rest.len()),
            Err(_) => self.open_variation(),
        }
    }

    /// At the end of a line it is kept as a comment. Anywhere else it stands where a move should.
    pub(super) fn resignation(&mut self, end: usize) {
        let is_end = |rest: &[u8]| b"{;)".contains(&rest[0]) || matches!(grammar::word(rest).1, Word::Marker(_));
        if self.next_after(end).is_none_or(is_end) {
            self.sloppy(self.at, end, "the standard has no word for resigning, so this is read as a comment");
            self.push(TokenKind::Comment, end);
        } else {
            self.push(TokenKind::Unreadable, end);
        }
    }

    fn sloppy(&mut self, start: usize, end: usize, message: &'static str) {
        self.syntax_error(Code::SloppyNotation, Span::new(start, end), message);
    }
}
