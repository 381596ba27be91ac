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
        (self.pieces(color, castling.partner) & home).when((self.pieces(color, castling.king) & home).any())
    }

    /// Of the kinds that castle: the pieces that have not moved, and all the partners. A move that changes neither set
    /// leaves a FEN's castling field as it is.
    #[inline(always)]
    pub fn castling_pieces(&self) -> [B; 2] {
        let Some(castling) = self.laws().castling else { return [B::EMPTY; 2] };
        let kings = self.state.by_kind[castling.king.slot()];
        let partners = self.state.by_kind[castling.partner.slot()];
        [self.state.unmoved & (kings | partners), partners]
    }

    /// The king, royal or not, that could castle: the one on its first rank, or of several the one that has not moved.
    pub fn castling_king(&self, color: Color) -> Option<Square> {
        let kings = self.pieces(color, self.laws().castling?.king) & self.tables.first_rank(color);
        kings.only().or((kings & self.state.unmoved).only())
    }

    /// What the notation calls a castling move.
    pub fn wing_of(&self, mv: Move) -> Wing {
        if self.tables.mirrored.has(mv.from) { Wing::of(mv.to, mv.from) } else { Wing::of(mv.from, mv.to) }
    }

    /// Whether castling may start from any file.
    pub fn has_free_castling(&self) -> bool {
        self.state.free_castling
    }

    /// Castling on a wing, if the way is clear. Whether the king ends up safe is not yet asked.
    pub fn castle(&self, wing: Wing) -> Result<Move, CastlingError> {
        let castling = self.laws().castling.ok_or(CastlingError::NoSuchRule)?;
        let us = self.turn();
        let home = self.state.unmoved & self.tables.first_rank(us);
        let king = (self.pieces(us, castling.king) & home).only().ok_or(CastlingError::NoRight)?;
        let partners = (self.pieces(us, castling.partner) & home).squares();
        let mut moves = partners.map(|partner| Move::new(Action::Castle, castling.king, king, partner));
        let mv = moves.find(|&mv| self.wing_of(mv) == wing).ok_or(CastlingError::NoRight)?;
        let partner = mv.to;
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
        let [right, left] = self.tables.castled[mv.from];
        if mv.to > mv.from { (right, Square(right.0 - 1)) } else { (left, Square(left.0 + 1)) }
    }

    /// The pieces on a king's first rank who could be its partners on a wing, as FEN names those, the outermost first.
    pub fn would_be_partners(&self, color: Color, wing: Wing) -> Vec<Square> {
        let home = self.tables.first_rank(color);
        let (Some(castling), Some(king)) = (self.laws().castling, self.castling_king(color)) else {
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
        let Some(king) = self.castling_king(color) else { return false };
        let pair = B::of(king) | B::of(partner);
        let is_as_at_start = self
            .tables
            .starts
            .iter()
            .any(|start| start.unmoved & pair == pair && start.kinds[king] == self.kind_at(king));
        let wing_taken = self
            .castling_partners(color)
            .squares()
            .any(|other| other != partner && Wing::of(king, other) == Wing::of(king, partner));
        let granted = (self.state.free_castling || is_as_at_start) && !wing_taken;
        self.state.unmoved |= pair.when(granted);
        granted
    }
}
