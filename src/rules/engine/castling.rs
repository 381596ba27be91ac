//! Castling. A right is a king and a partner who have not moved, wherever they stand.

use super::{Action, Move, Position};
use crate::rules::board::{Color, Square, SquareSet, Wing};

/// Why the king cannot castle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CastlingError {
    NoSuchRule,
    NoRight,
    /// A piece stands on this square.
    Blocked(Square),
    Attacked {
        square: Square,
        by: Square,
    },
}

impl<B: SquareSet> Position<'_, B> {
    /// The pieces with whom a king may still castle.
    pub fn castling_partners(&self, color: Color) -> B {
        let Some(castling) = self.laws().castling else { return B::EMPTY };
        let home = self.state.unmoved & self.tables.first_rank(color);
        (self.pieces(color, castling.partner) & home).when((self.pieces(color, self.tables.king) & home).any())
    }

    /// Whether castling may start from any file.
    pub fn has_free_castling(&self) -> bool {
        self.state.free_castling
    }

    /// Castling on a wing, if the way is clear. Whether the king ends up safe is not yet asked.
    pub fn castle(&self, wing: Wing) -> Result<Move, CastlingError> {
        self.laws().castling.ok_or(CastlingError::NoSuchRule)?;
        let us = self.turn();
        let king = self.king(us).ok_or(CastlingError::NoRight)?;
        let partner = self.castling_partners(us).squares().find(|&partner| Wing::of(king, partner) == wing);
        let partner = partner.ok_or(CastlingError::NoRight)?;
        let mv = Move::new(Action::Castle, self.tables.king, king, partner);
        let (king_to, partner_to) = self.castled_squares(mv);
        let travelled =
            self.crossed(king, king_to) | B::of(king_to) | self.crossed(partner, partner_to) | B::of(partner_to);
        let others = self.occupied() ^ B::of(king) ^ B::of(partner);
        if let Some(square) = (travelled & others).squares().next() {
            return Err(CastlingError::Blocked(square));
        }
        let start = B::of(king).when(self.in_check());
        for square in (self.crossed(king, king_to) | start).squares() {
            if let Some(by) = self.checkers_of(us, square, self.occupied() ^ B::of(king), B::EMPTY).squares().next() {
                return Err(CastlingError::Attacked { square, by });
            }
        }
        Ok(mv)
    }

    /// What [`Self::castle`] allows on either wing.
    pub fn castles(&self) -> impl Iterator<Item = Move> {
        [Wing::Short, Wing::Long].into_iter().filter_map(|wing| self.castle(wing).ok())
    }

    /// Where castling puts the king and its partner.
    pub fn castled_squares(&self, mv: Move) -> (Square, Square) {
        let [short, long] = self.laws().castling.map_or([0; 2], |castling| castling.files);
        let corner = mv.from.0 - self.tables.coordinates(mv.from).0;
        match Wing::of(mv.from, mv.to) {
            Wing::Short => (Square(corner + short), Square(corner + short - 1)),
            Wing::Long => (Square(corner + long), Square(corner + long + 1)),
        }
    }

    /// The pieces on a king's first rank who could be its partners on a wing, the outermost first.
    pub fn would_be_partners(&self, color: Color, wing: Wing) -> Vec<Square> {
        let home = self.tables.first_rank(color);
        let (Some(castling), Some(king)) = (self.laws().castling, self.king(color).filter(|&king| home.has(king)))
        else {
            return Vec::new();
        };
        let partners = (self.pieces(color, castling.partner) & home).squares();
        let mut partners: Vec<_> = partners.filter(|&partner| Wing::of(king, partner) == wing).collect();
        if wing == Wing::Short {
            partners.reverse();
        }
        partners
    }

    /// Lets a king castle with one of its [`Self::would_be_partners`], if the laws can.
    pub fn grant_castling(&mut self, color: Color, partner: Square) -> bool {
        let Some(king) = self.king(color) else { return false };
        let pair = B::of(king) | B::of(partner);
        // The first starting position sets the standard, so nothing is asked of it.
        let as_in_array = self.tables.starts.is_empty()
            || self
                .tables
                .starts
                .iter()
                .any(|start| start.unmoved & pair == pair && start.kinds[king] == self.tables.king);
        let wing_taken = self
            .castling_partners(color)
            .squares()
            .any(|other| other != partner && Wing::of(king, other) == Wing::of(king, partner));
        let granted = (self.state.free_castling || as_in_array) && !wing_taken;
        self.state.unmoved |= pair.when(granted);
        granted
    }
}
