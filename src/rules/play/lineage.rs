//! Where each piece on the board stood when the game began.

use crate::rules::{
    board::{MAX_SQUARES, Square, SquareSet},
    engine::{Action, Kind, Move, Position},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lineage {
    /// By the square that it is on. An empty square is its own origin, so that equal boards have equal lineages.
    origins: [Square; MAX_SQUARES],
    promoted: u128,
}

impl Lineage {
    pub fn new() -> Lineage {
        Lineage { origins: std::array::from_fn(|square| Square(square as u8)), promoted: 0 }
    }

    pub fn origin(&self, square: Square) -> Square {
        self.origins[square.index()]
    }

    pub fn is_promoted(&self, square: Square) -> bool {
        self.promoted.has(square)
    }

    /// Follows a move. Any position of its game will do.
    pub fn play<B: SquareSet>(&mut self, position: &Position<'_, B>, mv: Move) {
        let mut lift = |square: Square| std::mem::replace(&mut self.origins[square.index()], square);
        match mv.action {
            Action::Step | Action::EnPassant | Action::Promote => {
                self.origins[mv.to.index()] = lift(mv.from);
                let is_promoted = self.promoted.has(mv.from) || mv.promotion != Kind::NONE;
                self.promoted =
                    (self.promoted & !u128::of(mv.from) & !u128::of(mv.to)) | u128::of(mv.to).when(is_promoted);
            }
            Action::Castle => {
                let [king, partner] = [mv.from, mv.to].map(lift);
                let (king_to, partner_to) = position.castled_squares(mv);
                self.origins[king_to.index()] = king;
                self.origins[partner_to.index()] = partner;
            }
            Action::Drop => self.origins[mv.to.index()] = mv.to,
            Action::Pass | Action::Null => {}
        }
    }
}
