//! What a summary counts under one ruleset.

use crate::rules::{
    board::{Color, Square, SquareSet},
    engine::Piece,
    play::Board,
    ruleset::Ruleset,
};

/// First one counter for each piece, and then one for each square up to the last that a piece starts on.
pub(super) struct Counters<'r> {
    pub start: Board<'r>,
    kinds: usize,
    len: usize,
}

impl<'r> Counters<'r> {
    #[inline]
    pub fn of(ruleset: &'r Ruleset) -> Counters<'r> {
        let start = Board::start(ruleset, 0);
        let kinds = ruleset.laws().kinds().count();
        let squares = (u128::BITS - start.occupied().leading_zeros()) as usize;
        Counters { start, kinds, len: 2 * kinds + squares }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// In the order of their counters.
    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        let laws = self.start.ruleset().laws();
        Color::BOTH.into_iter().flat_map(|color| laws.kinds().map(move |kind| Piece { color, kind }))
    }

    #[inline]
    pub fn of_piece(&self, piece: Piece) -> usize {
        piece.color.index() * self.kinds + piece.kind.ordinal()
    }

    #[inline]
    pub fn of_square(&self, square: Square) -> usize {
        2 * self.kinds + usize::from(square.0)
    }

    /// The number of a counter's fall or rise. All falls come before all rises.
    #[inline]
    pub fn change(&self, counter: usize, rises: bool) -> usize {
        counter + usize::from(rises) * self.len
    }

    /// A position's hash joins these for each piece that stands otherwise than at the usual start. Stored summaries
    /// depend on it.
    #[inline(always)]
    pub fn hash(piece: usize, square: Square) -> u32 {
        let key = (piece as u64) << 8 | u64::from(square.0) | 1 << 16;
        (key.wrapping_mul(key).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
    }

    pub fn hash_all(piece: usize, squares: impl SquareSet) -> u32 {
        squares.squares().fold(0, |hash, square| hash ^ Counters::hash(piece, square))
    }
}
