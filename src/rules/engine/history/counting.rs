//! The count of moves within which an endgame must be won.

use super::trail::Trail;
use crate::rules::{
    board::{Color, SquareSet},
    engine::{Kind, Position},
};

/// A count that is running, in plies.
#[derive(Clone, Copy)]
struct Count {
    reached: u32,
    limit: u32,
}

impl<B: SquareSet> Trail<'_, '_, B> {
    /// Whether the count has passed its limit. It begins as soon as it may, and again when a king is bared.
    pub fn is_counted_out(&self) -> bool {
        let from_pieces = self.start.laws().claims.counting.from_pieces;
        let mut position = self.start.clone();
        let given = u32::from(position.state.count_limit);
        let mut count = (given > 0).then(|| Count { reached: position.halfmoves(), limit: given });
        for ply in &self.plies {
            let taken = position.captured(ply.mv);
            position.play(ply.mv);
            let pieces = 2 * position.occupied().count();
            let is_bare = |color| position.side(color).count() == 1;
            if let Some(count) = &mut count {
                count.reached += 1;
            }
            // A bare king that takes the last pawn counts from that very move.
            if from_pieces
                && taken.is_some_and(|kind| kind == position.tables.pawn)
                && is_bare(ply.mover)
                && let Some(limit) = position.count_limit(ply.mover)
            {
                count = Some(Count { reached: pieces - 1, limit });
            }
            let next = position.turn();
            let has_changed = taken.is_some() || ply.mv.promotion != Kind::NONE;
            if (count.is_none() || (has_changed && is_bare(next)))
                && let Some(limit) = position.count_limit(next)
            {
                count = Some(Count { reached: if from_pieces && is_bare(next) { pieces } else { 0 }, limit });
            }
        }
        count.is_some_and(|count| count.reached > count.limit)
    }
}

impl<B: SquareSet> Position<'_, B> {
    fn has_pawns(&self) -> bool {
        self.state.by_kind[self.tables.pawn.slot()].any()
    }

    /// False only if no count can be running.
    pub(super) fn may_be_counted(&self) -> bool {
        let laws = self.laws();
        !self.has_pawns() || laws.claims.counting.pieces.is_some() || laws.has_hands() || self.state.count_limit > 0
    }

    /// The plies that a side must last if it begins to count now. None if it may not.
    fn count_limit(&self, color: Color) -> Option<u32> {
        let laws = self.laws();
        let counting = laws.claims.counting;
        let [own, other] = [color, !color].map(|color| self.side(color).count());
        let against = |kind| {
            let counts = &laws.piece(kind).counts;
            counts.iter().take(self.pieces(!color, kind).count() as usize).next_back().copied()
        };
        let moves = match own {
            _ if other == 1 => None,
            1 if self.has_pawns() => None,
            1 => laws.kinds().filter_map(against).min(),
            _ => counting.limit.filter(|_| counting.pieces.map_or(!self.has_pawns(), |most| own <= most.into())),
        };
        moves.map(|moves| 2 * u32::from(moves))
    }
}
