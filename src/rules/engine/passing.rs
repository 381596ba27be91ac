//! The pass, and the facing kings that it can answer.

use super::{Action, Facing, IllegalMoveError, Move, Passing, Position};
use crate::rules::board::SquareSet;

impl<B: SquareSet> Position<'_, B> {
    /// The pass, legal or not, if the laws have one. It is written as a move of the king, or else of the first piece.
    pub fn pass(&self) -> Option<Move> {
        if self.laws().passing == Passing::None {
            return None;
        }
        let us = self.turn();
        let square = self.king(us).or(self.side(us).squares().next())?;
        Some(Move::new(Action::Pass, self.kind_at(square), square, square))
    }

    /// Why the side to move may not pass, check aside.
    pub(super) fn pass_fault(&self) -> Option<IllegalMoveError> {
        if self.laws().passing != Passing::IfStuck {
            return None;
        }
        self.find_move_but_pass(|_| true).map(IllegalMoveError::MustMove)
    }

    /// Whether the kings face each other, under laws by which they must then part.
    #[inline]
    pub(super) fn is_bikjang(&self) -> bool {
        let laws = self.laws();
        if laws.facing != Facing::Bikjang {
            return false;
        }
        let [white, black] = self.state.kings;
        let [(white_file, white_rank), (black_file, black_rank)] =
            [white, black].map(|king| self.tables.coordinates(king));
        (white_file == black_file || (white_rank == black_rank && laws.facing_on_ranks))
            && (self.crossed(white, black) & self.occupied()).none()
            && self.state.guarded.iter().all(|guarded| guarded.any())
    }
}
