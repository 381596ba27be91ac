//! Pieces and their kinds.

use std::{iter, ops::BitOr};

use crate::rules::board::Color;

/// The most kinds in one ruleset, promoted forms among them.
pub(crate) const MAX_KINDS: usize = KIND_SLOTS - 1;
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

/// A set of kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kinds(u32);

impl Kinds {
    pub const NONE: Kinds = Kinds(0);

    /// The set of one kind, which is empty for [`Kind::NONE`].
    #[inline]
    pub fn of(kind: Kind) -> Kinds {
        Kinds(1 << kind.slot() & !1)
    }

    #[inline]
    pub fn has(self, kind: Kind) -> bool {
        self.0 >> kind.slot() & 1 == 1
    }

    #[inline]
    pub fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Kind> {
        iter::from_fn(move || {
            let kind = (self != Kinds::NONE).then(|| Kind(self.0.trailing_zeros() as u8));
            self.0 &= self.0.wrapping_sub(1);
            kind
        })
    }
}

impl BitOr for Kinds {
    type Output = Kinds;

    fn bitor(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }
}

impl FromIterator<Kind> for Kinds {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Kinds {
        kinds.into_iter().fold(Kinds::NONE, |set, kind| set | Kinds::of(kind))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Piece {
    pub color: Color,
    pub kind: Kind,
}
