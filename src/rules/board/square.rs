//! One square of a board.

use std::ops::{Index, IndexMut};

/// A square, counted along the ranks from a1. Only its [`Geometry`] knows its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Square(pub u8);

impl Square {
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A table with a place for every square. The remainder is a mask, which spares the bounds check.
impl<T, const SQUARES: usize> Index<Square> for [T; SQUARES] {
    type Output = T;

    #[inline(always)]
    fn index(&self, square: Square) -> &T {
        &self[usize::from(square.0) % SQUARES]
    }
}

impl<T, const SQUARES: usize> IndexMut<Square> for [T; SQUARES] {
    #[inline(always)]
    fn index_mut(&mut self, square: Square) -> &mut T {
        &mut self[usize::from(square.0) % SQUARES]
    }
}
