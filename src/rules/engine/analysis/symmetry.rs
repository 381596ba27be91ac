//! The turns and reflections of the board that change nothing in how an ending goes.

use super::Material;
use crate::rules::{
    board::{Color, Geometry, MovePattern, Square, SquareSet, Zone},
    engine::{Facing, Kind, Kinds, Laws, Position, Stride},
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

    fn squares(self, geometry: Geometry, squares: u128) -> u128 {
        squares.squares().fold(0, |image, square| image | u128::of(self.image(geometry, square)))
    }

    fn keeps_zone(self, geometry: Geometry, zone: Zone) -> bool {
        Color::BOTH.into_iter().all(|color| self.squares(geometry, zone.of(color)) == zone.of(color))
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
        let lines_are_alike = geometry.files == geometry.ranks && laws.facing == Facing::Allowed;
        (!self.transposes || lines_are_alike) && laws.goal.is_none_or(|goal| self.keeps_zone(geometry, goal.zone))
    }

    /// Whether a kind moves, is promoted and is dropped alike in the image, for either side.
    fn keeps_kind(self, laws: &Laws, kind: Kind) -> bool {
        let geometry = laws.geometry;
        let piece = laws.piece(kind);
        let keeps_moves = |color| {
            let seen = |stride: &Stride| (stride.pattern.seen_by(color), stride.from.of(color), stride.to.of(color));
            let strides = Vec::from_iter(piece.strides.iter().map(seen));
            let image = |&(pattern, from, to)| {
                (self.pattern(pattern), self.squares(geometry, from), self.squares(geometry, to))
            };
            strides.iter().all(|stride| strides.contains(&image(stride)))
        };
        let passed = laws.en_passant.filter(|_| laws.pawn == Some(kind)).map(|en_passant| en_passant.zone);
        let promoted = piece.promotion.as_ref().map(|promotion| promotion.zone);
        let zones = [Some(piece.confined_to), laws.drops.then_some(piece.drop_zone), promoted, passed];
        zones.into_iter().flatten().all(|zone| self.keeps_zone(geometry, zone))
            && !(self.transposes && piece.drops_per_file.is_some())
            && Color::BOTH.into_iter().all(keeps_moves)
    }
}

/// Some kinds, with all that they can become, on the board or in hand.
fn with_other_forms(laws: &Laws, kinds: Kinds) -> Kinds {
    let forms = |kind| laws.choices(kind).iter().copied().chain(laws.piece(kind).unpromoted);
    let more = kinds | kinds.iter().flat_map(forms).collect();
    if more == kinds { kinds } else { with_other_forms(laws, more) }
}

impl<B: SquareSet> Position<'_, B> {
    /// The symmetries that hold for a material of this game. They form a group.
    pub fn symmetries(&self, material: &Material<B>) -> Vec<Symmetry> {
        let laws = self.laws();
        // A promoted piece that is taken comes back as a pawn.
        let kinds = material.slots.map(|slot| [slot.kind.some(), if slot.is_promoted { laws.pawn } else { None }]);
        let kinds = with_other_forms(laws, kinds.into_iter().flatten().flatten().collect());
        let drops_depend_on_squares = laws.castles_dropped() || kinds.iter().any(|kind| laws.piece(kind).both_colours);
        if (material.unmoved | material.passed).any() || drops_depend_on_squares {
            return Symmetry::all().take(1).collect();
        }
        let holds = |symmetry: &Symmetry| {
            symmetry.keeps_board(laws) && kinds.iter().all(|kind| symmetry.keeps_kind(laws, kind))
        };
        Symmetry::all().filter(holds).collect()
    }
}
