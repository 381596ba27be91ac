//! Pieces and their kinds.

use crate::rules::board::Color;

/// One for each letter.
pub(crate) const MAX_KINDS: usize = 26;
/// The length of a table that [`Kind::slot`] indexes.
pub(crate) const KIND_SLOTS: usize = 32;

/// A kind of piece. Only the [`Laws`] know how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Kind(u8);

impl Kind {
    /// What an empty square holds. It has a slot of its own, so a capture needs no branch.
    pub const NONE: Kind = Kind(0);

    pub fn nth(ordinal: usize) -> Kind {
        Kind(ordinal as u8 + 1)
    }

    /// Its place among the ruleset's pieces, from 0.
    pub fn ordinal(self) -> usize {
        usize::from(self.0 - 1)
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        usize::from(self.0) % KIND_SLOTS
    }

    #[inline(always)]
    pub fn some(self) -> Option<Kind> {
        (self != Kind::NONE).then_some(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Piece {
    pub color: Color,
    pub kind: Kind,
}
