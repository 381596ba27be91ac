//! The squares that slides and lame leaps cross.

use crate::rules::board::{Geometry, MovePattern, Square, SquareSet};

/// A set for each pair of squares.
type ByPair<B> = Box<<B as SquareSet>::BySquare<<B as SquareSet>::BySquare<B>>>;

#[derive(Debug)]
pub(super) struct Paths<B: SquareSet> {
    crossed: ByPair<B>,
    behind: ByPair<B>,
    neighbours: B::BySquare<B>,
}

impl<B: SquareSet> Paths<B> {
    pub fn new(geometry: Geometry) -> Paths<B> {
        let none = B::by_square(|_| B::EMPTY);
        let mut paths = Paths { crossed: B::boxed_by_square(none), behind: B::boxed_by_square(none), neighbours: none };
        let both_ways = |count: u8| 1 - count.cast_signed()..count.cast_signed();
        for files in both_ways(geometry.files) {
            for ranks in both_ways(geometry.ranks) {
                // Betza's longest leap is three squares; beyond that only lines matter.
                if files.abs().max(ranks.abs()) <= 3 || files == 0 || ranks == 0 || files.abs() == ranks.abs() {
                    paths.add(geometry, files, ranks);
                }
            }
        }
        paths
    }

    /// Adds every path that leads so many files right and ranks up.
    fn add(&mut self, geometry: Geometry, files: i8, ranks: i8) {
        let origins: B = geometry.with_room_for(files, ranks);
        let paths = || origins.squares().map(|from| (from, geometry.shifted(from, files, ranks)));
        if files.abs().max(ranks.abs()) == 1 {
            for (from, to) in paths() {
                self.neighbours[to] |= B::of(from);
            }
        }
        for (files, ranks) in MovePattern::crossings(files, ranks) {
            for (from, to) in paths() {
                let square = geometry.shifted(from, files, ranks);
                self.crossed[to][from] |= B::of(square);
                self.behind[to][square] |= B::of(from);
            }
        }
    }

    /// The squares that the path from one to the other crosses.
    #[inline(always)]
    pub fn crossed(&self, from: Square, to: Square) -> B {
        self.crossed[to][from]
    }

    /// The origins whose path to `to` crosses `square`.
    #[inline(always)]
    pub fn behind(&self, square: Square, to: Square) -> B {
        self.behind[to][square]
    }

    #[inline(always)]
    pub fn neighbours(&self, square: Square) -> B {
        self.neighbours[square]
    }
}
