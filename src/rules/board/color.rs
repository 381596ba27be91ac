//! The two sides, and the two wings of the board.

use std::{fmt, ops::Not};

use super::Square;

/// A side. White moves first and plays up the board.
///
/// ```
/// use adli::Color;
///
/// assert_eq!((!Color::White, Color::Black.to_string()), (Color::Black, "Black".into()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Color {
    /// The side of FEN's capital letters, whatever its game calls it.
    White,
    /// The other side.
    Black,
}

impl Color {
    pub(crate) const BOTH: [Color; 2] = [Color::White, Color::Black];

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self as usize
    }

    /// The first value for White, the second for Black.
    #[inline(always)]
    pub(crate) fn pick<T>(self, white: T, black: T) -> T {
        match self {
            Color::White => white,
            Color::Black => black,
        }
    }

    /// The side that FEN means by a letter in this case.
    pub(crate) fn of_letter(letter: u8) -> Color {
        if letter.is_ascii_lowercase() { Color::Black } else { Color::White }
    }

    /// A letter in the case that FEN gives this side.
    pub(crate) fn case(self, letter: u8) -> char {
        char::from(self.pick(letter.to_ascii_uppercase(), letter.to_ascii_lowercase()))
    }
}

impl Not for Color {
    type Output = Color;

    #[inline(always)]
    fn not(self) -> Color {
        self.pick(Color::Black, Color::White)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.pick("White", "Black"))
    }
}

/// A half of the board, as castling sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wing {
    /// Towards the last file: `O-O`.
    Short,
    /// Towards the a-file: `O-O-O`.
    Long,
}

impl Wing {
    /// The wing on which a king's partner stands.
    pub fn of(king: Square, partner: Square) -> Wing {
        if partner > king { Wing::Short } else { Wing::Long }
    }
}
