//! The size of a board, and the squares on it.

use super::{Color, Square, SquareSet};

pub(crate) const MAX_SQUARES: usize = 128;
/// The most files or ranks. Files stop well short of `x`, which marks a capture.
pub(crate) const MAX_SIDE: u8 = 16;
/// Stands for every file, or every rank. None that can be written has this number.
pub(crate) const ANY_LINE: u8 = 31;

/// A rectangular board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Geometry {
    pub files: u8,
    pub ranks: u8,
}

impl Geometry {
    pub fn area(self) -> usize {
        usize::from(self.files) * usize::from(self.ranks)
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.files * self.ranks).map(Square)
    }

    /// The square at a file and rank, both counted from 0, if the board has it.
    #[inline(always)]
    pub fn square(self, file: u8, rank: u8) -> Option<Square> {
        (file < self.files && rank < self.ranks).then(|| Square(rank * self.files + file))
    }

    #[inline]
    pub fn file(self, square: Square) -> u8 {
        square.0 % self.files
    }

    #[inline]
    pub fn rank(self, square: Square) -> u8 {
        square.0 / self.files
    }

    /// The squares from which a step so many files right and ranks up stays on the board.
    pub fn with_room_for<B: SquareSet>(self, files: i8, ranks: i8) -> B {
        let lines = |count: u8, by: i8| by.min(0).unsigned_abs()..count.saturating_sub(by.max(0).cast_unsigned());
        let rank = |rank| lines(self.files, files).map(move |file| Square(rank * self.files + file));
        lines(self.ranks, ranks).flat_map(rank).fold(B::EMPTY, |set, square| set | B::of(square))
    }

    /// Where that step leads from a square that has room for it.
    #[inline]
    pub fn shifted(self, square: Square, files: i8, ranks: i8) -> Square {
        Square(square.0.wrapping_add_signed(ranks.wrapping_mul(self.files.cast_signed()).wrapping_add(files)))
    }

    /// How many files right and ranks up `to` lies.
    pub fn distance(self, from: Square, to: Square) -> (i8, i8) {
        let along = |part: fn(Self, Square) -> u8| part(self, to).cast_signed() - part(self, from).cast_signed();
        (along(Self::file), along(Self::rank))
    }

    /// The square that is to `color` what `square` is to White.
    pub fn seen_by(self, color: Color, square: Square) -> Square {
        color.pick(square, Square((self.ranks - 1 - self.rank(square)) * self.files + self.file(square)))
    }

    /// The squares that are to Black what these are to White.
    pub fn mirrored(self, squares: u128) -> u128 {
        let row = |rank: u8| squares >> ((self.ranks - 1 - rank) * self.files) & ((1 << self.files) - 1);
        (0..self.ranks).fold(0, |image, rank| image | row(rank) << (rank * self.files))
    }

    /// Whether a square has the colour of a1.
    pub fn is_dark(self, square: Square) -> bool {
        (self.file(square) + self.rank(square)).is_multiple_of(2)
    }

    /// The squares that pass a test.
    pub fn select<B: SquareSet>(self, mut wanted: impl FnMut(Square) -> bool) -> B {
        self.squares().filter(|&square| wanted(square)).fold(B::EMPTY, |set, square| set | B::of(square))
    }

    pub fn on_rank<B: SquareSet>(self, rank: u8) -> B {
        self.select(|square| self.rank(square) == rank)
    }

    pub fn file_letter(self, square: Square) -> char {
        char::from(b'a' + self.file(square))
    }

    /// The square's name, with ranks counted from 1.
    pub fn name(self, square: Square) -> String {
        format!("{}{}", self.file_letter(square), self.rank(square) + 1)
    }
}
