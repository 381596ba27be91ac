//! Long moves with a space before their dash or their `x`: `e2 - e4` and `Ng1 x f3`.
//!
//! The first part is a move too, and has been read as one by the time that the rest shows otherwise.

use super::GameLexer;
use crate::{
    game::record::{
        TokenKind,
        grammar::{self, Word},
        space::skip_space,
        starts::skip_comments,
    },
    rules::notation::san::{self, San},
};

impl GameLexer<'_> {
    /// Makes what comes next a part of the move just before it, if it is one.
    #[inline]
    pub(super) fn joins_spaced_move(&mut self) -> bool {
        let may_be_link = matches!(self.text[self.at], b'-' | b'x' | b':' | 0x80..);
        may_be_link && self.join_spaced_move()
    }

    #[cold]
    fn join_spaced_move(&mut self) -> bool {
        let Some(&last) = self.parts.tokens[self.entry.tokens.start..].last() else { return false };
        let is_adjacent = self.text[last.span.end as usize..self.at].trim_ascii_end().is_empty();
        if !is_adjacent || !matches!(last.kind, TokenKind::Move(San::Step(_))) {
            return false;
        }
        let is_dash = san::starts_with_lone_dash(&self.text[self.at..]);
        let joined = san::spaced_step(&self.text[last.span.start as usize..]).ok();
        let joined = joined.map(|(rest, step)| (self.text.len() - rest.len(), step)).filter(|&(end, _)| end > self.at);
        // In `1. e4 - e5 2.` the dash parts White's move from Black's.
        if is_dash && self.dash_joins.is_none() {
            self.dash_joins = Some(joined.is_some_and(|(end, _)| last.number == 0 || !self.is_before_number(end)));
        }
        if is_dash && self.dash_joins == Some(false) {
            return false;
        }
        let (Some((end, step)), Some(last)) = (joined, self.parts.tokens.last_mut()) else { return false };
        last.kind = TokenKind::Move(San::Step(step));
        last.span.end = end as u32;
        self.at = end;
        true
    }

    /// Whether White's next move number follows a word that ends at `end`, and its notes.
    fn is_before_number(&self, end: usize) -> bool {
        let mut at = end;
        loop {
            at = skip_comments(self.text, skip_space(self.text, at)).0;
            let Some(rest) = self.next_after(at) else { return false };
            match grammar::word(rest) {
                (length, Word::Token(TokenKind::Nag(_))) => at = self.text.len() - rest.len() + length,
                (length, Word::Number(_) | Word::Bracketed(_)) => return !rest[..length].ends_with(b".."),
                _ => return false,
            }
        }
    }
}
