//! A board's pieces and their relations, as sets of squares that are wide enough for any board.

use super::board::{AnyPosition, Board};
use crate::rules::{
    board::{Color, SquareSet},
    engine::{PawnFeature, Piece},
    ruleset::at_any_width,
};

macro_rules! widened {
    ($board:expr, $position:ident => $squares:expr) => {
        at_any_width!(AnyPosition, &$board.position, $position => widen($squares))
    };
}

#[inline(always)]
fn widen(squares: impl Into<u128>) -> u128 {
    squares.into()
}

#[inline(always)]
fn fit<B: SquareSet>(squares: u128) -> B {
    B::of_bits(squares)
}

impl Board<'_> {
    #[inline(always)]
    pub fn side(&self, color: Color) -> u128 {
        widened!(self, position => position.side(color))
    }

    #[inline(always)]
    pub fn occupied(&self) -> u128 {
        widened!(self, position => position.occupied())
    }

    #[inline(always)]
    pub fn squares_of(&self, piece: Piece) -> u128 {
        widened!(self, position => position.pieces(piece.color, piece.kind))
    }

    pub fn attacks(&self, pieces: u128, among: u128) -> u128 {
        widened!(self, position => position.attacks(fit(pieces), fit(among)))
    }

    pub fn attackers(&self, targets: u128, among: u128) -> u128 {
        widened!(self, position => position.attackers(fit(targets), fit(among)))
    }

    pub fn pinned(&self, among: u128) -> u128 {
        widened!(self, position => position.pinned(fit(among)))
    }

    pub fn around(&self, squares: u128) -> u128 {
        widened!(self, position => position.around(fit(squares)))
    }

    pub fn pawns_with(&self, feature: PawnFeature, among: u128) -> u128 {
        widened!(self, position => position.pawns_with(feature, fit(among)))
    }
}
