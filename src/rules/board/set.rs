//! Sets of squares, one bit each.

use std::{
    fmt::Debug,
    hash::Hash,
    hint, iter,
    ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, IndexMut, Not},
};

use super::Square;

/// What a table can hold.
pub(crate) trait TableEntry: Copy + Debug + Eq + Hash {}

impl<T: Copy + Debug + Eq + Hash> TableEntry for T {}

/// A set of squares. Boards that fit use `u64`, which replays much faster than `u128`.
pub(crate) trait SquareSet:
    TableEntry
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + 'static
{
    const EMPTY: Self;
    const ALL: Self;

    /// A table with a place for each square that a set can hold, and no more, so that it fits in a cache.
    type BySquare<T: TableEntry>: TableEntry + IndexMut<Square, Output = T>;

    fn by_square<T: TableEntry>(entry: impl FnMut(Square) -> T) -> Self::BySquare<T>;
    /// For a table that is too large for the stack.
    fn boxed_by_square<T: TableEntry>(entry: T) -> Box<Self::BySquare<T>>;

    fn of(square: Square) -> Self;
    /// Those squares of the widest set that this one can hold.
    fn of_bits(bits: u128) -> Self;
    fn bits(self) -> u128;
    /// The lowest square. For an empty set it is some square that is safe to look up.
    fn lowest(self) -> Square;
    fn without_lowest(self) -> Self;
    fn count(self) -> u32;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    #[inline(always)]
    fn none(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn several(self) -> bool {
        self.without_lowest().any()
    }

    #[inline(always)]
    fn has(self, square: Square) -> bool {
        (self & Self::of(square)).any()
    }

    /// The set's one square, unless it has none or several.
    #[inline(always)]
    fn only(self) -> Option<Square> {
        (self.any() & !self.several()).then(|| self.lowest())
    }

    /// The set, or nothing, chosen without a branch.
    #[inline(always)]
    fn when(self, condition: bool) -> Self {
        hint::select_unpredictable(condition, self, Self::EMPTY)
    }

    /// Those of its squares that pass a test.
    #[inline(always)]
    fn those(self, mut test: impl FnMut(Square) -> bool) -> Self {
        let mut rest = self;
        let mut found = Self::EMPTY;
        while rest.any() {
            let others = rest.without_lowest();
            found |= (rest ^ others).when(test(rest.lowest()));
            rest = others;
        }
        found
    }

    #[inline(always)]
    fn squares(mut self) -> impl Iterator<Item = Square> {
        iter::from_fn(move || {
            let square = self.any().then(|| self.lowest());
            self = self.without_lowest();
            square
        })
    }
}

macro_rules! square_set {
    ($($bits:ty),*) => {$(
        impl SquareSet for $bits {
            const EMPTY: Self = 0;
            const ALL: Self = !0;

            type BySquare<T: TableEntry> = [T; <$bits>::BITS as usize];

            fn by_square<T: TableEntry>(mut entry: impl FnMut(Square) -> T) -> Self::BySquare<T> {
                std::array::from_fn(|index| entry(Square(index as u8)))
            }

            fn boxed_by_square<T: TableEntry>(entry: T) -> Box<Self::BySquare<T>> {
                vec![entry; <$bits>::BITS as usize].try_into().expect("there is one for each square")
            }

            #[inline(always)]
            fn of(square: Square) -> Self {
                <$bits>::wrapping_shl(1, u32::from(square.0))
            }

            fn of_bits(bits: u128) -> Self {
                bits as Self
            }

            fn bits(self) -> u128 {
                self.into()
            }

            #[inline(always)]
            fn lowest(self) -> Square {
                Square(self.trailing_zeros() as u8)
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }
        }
    )*};
}

square_set!(u64, u128);
