//! A part of the board that each side has for itself, such as a palace.

use std::ops::{BitAnd, BitOr};

use super::{Color, Geometry, Square, SquareSet};

/// A set of squares for White, and one for Black.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Zone([u128; 2]);

impl Zone {
    pub const NOWHERE: Zone = Zone([0; 2]);

    pub fn new(white: u128, black: u128) -> Zone {
        Zone([white, black])
    }

    /// White's squares, with their mirror image for Black.
    pub fn mirrored(geometry: Geometry, white: u128) -> Zone {
        Zone([white, geometry.mirrored(white)])
    }

    pub fn everywhere(geometry: Geometry) -> Zone {
        Zone([geometry.select(|_| true); 2])
    }

    /// One rank, counted from 0 at each side's own edge.
    pub fn rank(geometry: Geometry, rank: u8) -> Zone {
        Zone::mirrored(geometry, geometry.on_rank(rank))
    }

    /// That rank, and all beyond it.
    pub fn from_rank(geometry: Geometry, rank: u8) -> Zone {
        Zone::mirrored(geometry, geometry.select(|square| geometry.rank(square) >= rank))
    }

    #[inline]
    pub fn of<B: SquareSet>(self, color: Color) -> B {
        B::of_bits(self.0[color.index()])
    }

    pub fn has(self, color: Color, square: Square) -> bool {
        self.0[color.index()].has(square)
    }

    pub fn is_empty(self) -> bool {
        self == Zone::NOWHERE
    }

    pub fn without(self, other: Zone) -> Zone {
        Zone([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }
}

impl BitAnd for Zone {
    type Output = Zone;

    fn bitand(self, other: Zone) -> Zone {
        Zone([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

impl BitOr for Zone {
    type Output = Zone;

    fn bitor(self, other: Zone) -> Zone {
        Zone([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}
