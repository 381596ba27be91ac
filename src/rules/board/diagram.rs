//! A position as plain data, to be drawn.

use super::{Color, Geometry, Square};

/// All that a picture of a position needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagram {
    pub geometry: Geometry,
    /// The number that the record gives White's first rank.
    pub first_rank: u8,
    /// One entry for each square, in square order.
    pub cells: Vec<Option<Figure>>,
    /// Pieces in hand, with how many of each.
    pub pockets: Vec<(Figure, u8)>,
    pub turn: Color,
    /// Squares to draw the eye to, such as those of the last move.
    pub marked: Vec<Square>,
}

/// A piece in a diagram.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Figure {
    pub color: Color,
    /// In upper case.
    pub letter: u8,
    /// As the ruleset names it.
    pub name: String,
}
