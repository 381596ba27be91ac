//! What the lexer finds among the moves.

use std::borrow::Cow;

use crate::{
    game::diagnostic::{Code, Span},
    rules::notation::san::San,
};

/// A move or a note on one. Move numbers ride on their moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// The low 16 bits of the move number written before a move; 0 if there is none.
    pub number: u16,
    /// Whether a variation replaces this move.
    pub branches: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Move(San),
    /// A word that stands where a move should.
    Unreadable,
    Nag(u8),
    /// Its span takes in its braces or its semicolon. `(=)` and `resigns` are comments too.
    Comment,
    /// A `(`, with the number of tokens inside. They follow it, and the `)` is not kept.
    Variation(u32),
}

/// A fault that the text shows before any move is played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    pub code: Code,
    pub span: Span,
    pub message: Cow<'static, str>,
}
