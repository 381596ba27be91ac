//! Parentheses: ties each variation to the move that it replaces.

use super::{GameLexer, Open};
use crate::game::{
    diagnostic::Code,
    record::{DEEPEST_VARIATION, Token, TokenKind},
};

impl GameLexer<'_> {
    pub(super) fn find_last_move(&mut self) -> Option<usize> {
        let unsearched = self.parts.tokens.get(self.searched..).unwrap_or_default();
        let found =
            unsearched.iter().rposition(|token| matches!(token.kind, TokenKind::Move(_) | TokenKind::Unreadable));
        self.last_move = found.map(|found| self.searched + found).or(self.last_move);
        self.searched = self.parts.tokens.len();
        self.last_move
    }

    pub(super) fn open_variation(&mut self) {
        if self.open.len() == DEEPEST_VARIATION {
            self.pass_limit(Code::VariationTooDeep, self.open[0].token, "this variation is nested more than 100 deep");
        }
        if self.cut_off.is_some() {
            self.at += self.text[self.at..].iter().take_while(|&&byte| byte == b'(').count();
            return;
        }
        let replaced = self.find_last_move();
        if let Some(replaced) = replaced {
            self.parts.tokens[replaced].branches = true;
        }
        self.open.push(Open { token: self.parts.tokens.len(), placed: replaced.is_some() });
        // Until its `)`, the token keeps the way back to the move that it replaces.
        let back = replaced.map_or(0, |replaced| self.parts.tokens.len() - replaced);
        self.push(TokenKind::Variation(back as u32), self.at + 1);
        self.number = 0;
        self.last_move = None;
    }

    pub(super) fn close_variation(&mut self) {
        match self.open.pop() {
            Some(open) => self.close(&open),
            None if self.cut_off.is_some() => {}
            None => return self.stray(self.at + 1, "this `)` closes no variation"),
        }
        self.at += 1;
    }

    fn close(&mut self, open: &Open) {
        let has_moves = self.find_last_move().is_some();
        let length = self.parts.tokens.len() - open.token - 1;
        let token = &mut self.parts.tokens[open.token];
        let kind = std::mem::replace(&mut token.kind, TokenKind::Variation(length as u32));
        let span = token.span;
        self.last_move = match kind {
            TokenKind::Variation(back) if open.placed => Some(open.token - back as usize),
            _ => None,
        };
        self.number = 0;
        if has_moves && !open.placed {
            self.syntax_error(Code::MisplacedVariation, span, "no move stands before this variation for it to replace");
        } else if !open.placed {
            // With no move on either side, the parentheses only wrap comments.
            self.parts.tokens.remove(open.token);
            self.searched -= 1;
            self.syntax_error(Code::StrayText, span, "these parentheses hold no move, and replace none");
        } else if let [Token { kind: TokenKind::Nag(_), .. }] = self.parts.tokens[open.token + 1..] {
            // `(!)` is a remark on the move before it.
            self.parts.tokens.remove(open.token);
            self.searched -= 1;
        }
    }
}
