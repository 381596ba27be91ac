//! What a search asks of a position: attacks, pins and pawn structure.
//!
//! Each question takes the squares that matter to the caller, and works out no others.

use super::{Position, movement::Aim};
use crate::rules::board::{Color, Square, SquareSet};

/// Something that may be true of a pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PawnFeature {
    /// No pawn of its own side is on a file beside it.
    Isolated,
    /// Another of its own side is on its file.
    Doubled,
    /// No enemy pawn is ahead of it, on its file or one beside it.
    Passed,
}

impl<B: SquareSet> Position<'_, B> {
    /// Those of `among` on which one of `pieces` could capture, if an enemy stood there.
    pub fn attacks(&self, pieces: B, among: B) -> B {
        let occupied = self.occupied();
        let mut attacked = B::EMPTY;
        for from in (pieces & occupied).squares() {
            let color = if self.side(Color::White).has(from) { Color::White } else { Color::Black };
            let piece = self.tables.piece(color, self.kind_at(from));
            let in_range = piece.targets.get(Aim::CAPTURE, from) & among & !attacked;
            let only_leaps = piece.mixed.is_none() && piece.stopped_by.none();
            attacked |= if only_leaps {
                in_range
            } else {
                in_range.those(|to| self.reaches(color, from, to, Aim::CAPTURE, occupied))
            };
        }
        attacked
    }

    /// Those of `among` that hold a piece that attacks one of `targets`.
    pub fn attackers(&self, targets: B, among: B) -> B {
        let occupied = self.occupied();
        let mut found = B::EMPTY;
        for color in Color::BOTH.into_iter().filter(|&color| (self.side(color) & among).any()) {
            for to in targets.squares() {
                let suspects = self.aiming_at(color, to) & among & !found;
                found |= suspects.those(|from| self.reaches(color, from, to, Aim::CAPTURE, occupied));
            }
        }
        found
    }

    /// Those of `among` that hold a piece whose removal would let a further enemy piece attack its king.
    pub fn pinned(&self, among: B) -> B {
        let pinned = |color| self.shields(color, self.side(color) & among, Aim::CHECK);
        pinned(Color::White) | pinned(Color::Black)
    }

    /// The same for one king, and for pieces of either side. Facing kings count only with [`Aim::CHECK`].
    pub(super) fn shields(&self, color: Color, among: B, aim: Aim) -> B {
        let Some(king) = self.king(color) else { return B::EMPTY };
        let occupied = self.occupied();
        let among = among & occupied & !B::of(king);
        let mut shields = B::EMPTY;
        for from in self.aiming_at(!color, king).when(among.any()).squares() {
            let attacks = |occupied| self.reaches(!color, from, king, aim, occupied);
            let in_the_way = among & !B::of(from) & (self.crossed(from, king) | self.tables.always_suspect);
            if in_the_way.any() && !attacks(occupied) {
                shields |= in_the_way.those(|shield| attacks(occupied ^ B::of(shield)));
            }
        }
        shields
    }

    /// The squares a king's step from one of `squares`.
    pub fn around(&self, squares: B) -> B {
        squares.squares().fold(B::EMPTY, |around, square| around | self.tables.paths.neighbours(square))
    }

    /// Those of `among` that hold a pawn with a feature.
    pub fn pawns_with(&self, feature: PawnFeature, among: B) -> B {
        let tables = self.tables;
        let geometry = self.laws().geometry;
        let mut found = B::EMPTY;
        for color in Color::BOTH {
            let [own, enemy] = [color, !color].map(|color| self.pieces(color, tables.pawn));
            let has_feature = |square| {
                let (file, rank) = tables.coordinates(square);
                let [left, on_file, right] =
                    [file.wrapping_sub(1), file, file + 1].map(|file| tables.files[usize::from(file)]);
                match feature {
                    PawnFeature::Isolated => (own & (left | right)).none(),
                    PawnFeature::Doubled => (own & on_file).several(),
                    PawnFeature::Passed => {
                        let below =
                            |rank: u8| B::of_bits(u128::MAX.unbounded_shr(128 - u32::from(rank * geometry.files)));
                        let ahead = if color == Color::White { !below(rank + 1) } else { below(rank) };
                        (enemy & (left | on_file | right) & ahead).none()
                    }
                }
            };
            found |= (own & among).those(has_feature);
        }
        found
    }

    /// Whether the piece of `color` on `from` reaches `to` when the pieces in the way are `occupied`.
    #[inline]
    pub(super) fn reaches(&self, color: Color, from: Square, to: Square, aim: Aim, occupied: B) -> bool {
        self.arriving(self.tables.piece(color, self.kind_at(from)), B::of(from), to, aim, occupied).any()
    }
}
