//! Long moves with a space before their dash or their `x`: `e2 - e4` and `Ng1 x f3`.
//!
//! The first part is a move too, and has been read as one by the time that the rest shows otherwise.

use super::GameLexer;
use crate::{
    game::record::{
        TokenKind,
        grammar::{self, Word},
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
        let is_adjacent = self.text[last.span.end as usize..self.at].trim_ascii().is_empty();
        if !is_adjacent || !matches!(last.kind, TokenKind::Move(San::Step(_))) {
            return false;
        }
        let is_dash = san::starts_with_lone_dash(&self.text[self.at..]);
        let joined = san::spaced_step(&self.text[last.span.start as usize..]).ok();
        let joined = joined.map(|(rest, step)| (self.text.len() - rest.len(), step)).filter(|&(end, _)| end > self.at);
        // In `1. e4 - e5 2.` the dash parts White's move from Black's.
        let is_one_move = joined.is_some_and(|(end, _)| last.number == 0 || !self.is_before_number(end));
        if is_dash && !*self.dash_joins.get_or_insert(is_one_move) {
            return false;
        }
        let (Some((end, step)), Some(last)) = (joined, self.parts.tokens.last_mut()) else { return false };
        last.kind = TokenKind::Move(San::Step(step));
        last.span.end = end as u32;
        self.at = end;
        true
    }

    /// Whether White's next move number follows a word that ends at `end`.
    fn is_before_number(&self, end: usize) -> bool {
        self.next_after(end).is_some_and(|rest| match grammar::word(rest) {
            (length, Word::Number(_) | Word::Bracketed(_)) => !rest[..length].ends_with(b".."),
            _ => false,
        })
    }
}
