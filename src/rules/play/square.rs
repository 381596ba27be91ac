//! A square as library users name it, on any board.

use std::fmt;

use crate::rules::{
    board::{self, Geometry},
    notation::{fen, whole},
};

/// A file and a rank, both counted from 0 at White's left corner.
///
/// ```
/// use adli::Square;
///
/// assert_eq!(Square::named("e10"), Some(Square::new(4, 9)));
/// assert_eq!(Square::new(0, 0).to_string(), "a1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Square {
    /// 0 is the first rank.
    pub rank: u8,
    /// 0 is the a-file.
    pub file: u8,
}

impl Square {
    /// The square on a file and a rank.
    pub const fn new(file: u8, rank: u8) -> Square {
        Square { rank, file }
    }

    /// The square with a name such as `e4`.
    pub fn named(name: &str) -> Option<Square> {
        whole(fen::square, name).and_then(|(file, rank)| Some(Square::new(file, rank.checked_sub(1)?)))
    }

    pub(super) fn on(geometry: Geometry, square: board::Square) -> Square {
        Square::new(geometry.file(square), geometry.rank(square))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", ('a'..='z').nth(self.file.into()).unwrap_or('?'), u16::from(self.rank) + 1)
    }
}
