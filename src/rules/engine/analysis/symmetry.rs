//! The turns and reflections of the board that change nothing in how an ending goes.

use super::Material;
use crate::rules::{
    board::{Color, Geometry, MovePattern, Square, SquareSet},
    engine::{Kind, Laws, Position},
};

/// One of the eight symmetries of a square.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symmetry {
    mirrors_files: bool,
    mirrors_ranks: bool,
    /// Files become ranks, after any mirroring.
    transposes: bool,
}

impl Symmetry {
    /// The one that changes nothing comes first.
    fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(|bits| Symmetry {
            mirrors_files: bits & 1 > 0,
            mirrors_ranks: bits & 2 > 0,
            transposes: bits & 4 > 0,
        })
    }

    /// The square to which it takes a square.
    pub fn image(self, geometry: Geometry, square: Square) -> Square {
        let mirror = |mirrors, line, lines| if mirrors { lines - 1 - line } else { line };
        let file = mirror(self.mirrors_files, geometry.file(square), geometry.files);
        let rank = mirror(self.mirrors_ranks, geometry.rank(square), geometry.ranks);
        let (file, rank) = if self.transposes { (rank, file) } else { (file, rank) };
        Square(rank * geometry.files + file)
    }

    fn zone(self, geometry: Geometry, zone: u128) -> u128 {
        zone.squares().fold(0, |image, square| image | u128::of(self.image(geometry, square)))
    }

    fn pattern(self, pattern: MovePattern) -> MovePattern {
        let mirror = |mirrors, distance: i8| if mirrors { -distance } else { distance };
        let files = mirror(self.mirrors_files, pattern.files);
        let ranks = mirror(self.mirrors_ranks, pattern.ranks);
        let (files, ranks) = if self.transposes { (ranks, files) } else { (files, ranks) };
        MovePattern { files, ranks, ..pattern }
    }

    /// Whether the board and any goal look the same in the image.
    fn keeps_board(self, laws: &Laws) -> bool {
        let geometry = laws.geometry;
        (!self.transposes || (geometry.files == geometry.ranks && laws.facing_kings))
            && laws.goal.is_none_or(|goal| self.zone(geometry, goal.squares) == goal.squares)
    }

    /// Whether a kind moves alike in the image, for either side, and so does all that it can become.
    fn keeps_kind(self, laws: &Laws, kind: Kind) -> bool {
        let geometry = laws.geometry;
        let piece = laws.piece(kind);
        let keeps_moves = |color| {
            let patterns =
                piece.patterns.iter().map(|&(pattern, zone)| (pattern.seen_by(color), geometry.zone(color, zone)));
            let patterns = Vec::from_iter(patterns);
            let home = geometry.zone(color, piece.confined_to);
            self.zone(geometry, home) == home
                && patterns
                    .iter()
                    .all(|&(pattern, zone)| patterns.contains(&(self.pattern(pattern), self.zone(geometry, zone))))
        };
        let keeps_promotion = || {
            !self.mirrors_ranks && !self.transposes && laws.promotion.iter().all(|&kind| self.keeps_kind(laws, kind))
        };
        (laws.pawn != Some(kind) || keeps_promotion()) && Color::BOTH.into_iter().all(keeps_moves)
    }
}

impl<B: SquareSet> Position<'_, B> {
    /// The symmetries that hold for a material of this game. They form a group.
    pub fn symmetries(&self, material: &Material<B>) -> Vec<Symmetry> {
        let laws = self.laws();
        if (material.unmoved | material.passed).any() {
            return Symmetry::all().take(1).collect();
        }
        // A promoted piece that is taken comes back as a pawn.
        let kinds = material.slots.map(|slot| [slot.kind.some(), if slot.is_promoted { laws.pawn } else { None }]);
        let holds = |symmetry: &Symmetry| {
            symmetry.keeps_board(laws) && kinds.iter().flatten().flatten().all(|&kind| symmetry.keeps_kind(laws, kind))
        };
        Symmetry::all().filter(holds).collect()
    }
}
