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
    /// The squares from which a side's pieces, if they are of the kinds for it, may still castle.
    fn castling_home(&self, color: Color) -> B {
        let squares = self.tables.castling_squares | B::ALL.when(self.state.free_castling);
        self.state.unmoved & self.tables.home[color.index()] & squares
    }

    /// The pieces with whom a king may still castle.
    pub fn castling_partners(&self, color: Color) -> B {
        let Some(castling) = self.laws().castling else { return B::EMPTY };
        let home = self.castling_home(color);
        (self.pieces(color, castling.partner) & home).when((self.pieces(color, castling.king) & home).any())
    }

    /// The pieces that have not moved, and all the partners. A step that changes neither set leaves a FEN's castling
    /// field as it is.
    #[inline(always)]
    pub fn castling_pieces(&self) -> [B; 2] {
        let partners = self.laws().castling.map_or(B::EMPTY, |castling| self.state.by_kind[castling.partner.slot()]);
        [self.state.unmoved, partners]
    }

    /// The king, royal or not, that could castle: the one on its home rank, or of several the one that has not moved.
    pub fn castling_king(&self, color: Color) -> Option<Square> {
        let kind = self.laws().castling?.king;
        let kings = self.pieces(color, kind) & self.tables.home[color.index()];
        // A FEN's rights are granted before any piece is known not to have moved.
        let as_at_start = || (kings & self.tables.starts.first()?.by_kind[kind.slot()]).only();
        kings.only().or((kings & self.state.unmoved).only()).or_else(as_at_start)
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
        let home = self.castling_home(us);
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

    /// The pieces on a king's home rank who could be its partners on a wing, as FEN names those, the outermost first.
    pub fn would_be_partners(&self, color: Color, wing: Wing) -> Vec<Square> {
        let home = self.tables.home[color.index()];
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
        let granted =
            (self.state.free_castling || is_as_at_start || self.is_dropped_pair(king, partner)) && !wing_taken;
        self.state.unmoved |= pair.when(granted);
        granted
    }

    /// Whether a king and a partner stand where dropping them gives the right to castle.
    fn is_dropped_pair(&self, king: Square, partner: Square) -> bool {
        let laws = self.laws();
        let file = |square| laws.geometry.file(square);
        laws.castling.is_some_and(|castling| castling.dropped_king == Some(file(king)))
            && [0, laws.geometry.files - 1].contains(&file(partner))
    }

    /// Gives the rights that the mover has gained by dropping a king or a partner on a square.
    pub(super) fn grant_dropped_castling(&mut self, dropped: Square) {
        let us = self.turn();
        let Some((castling, king)) = self.laws().castling.zip(self.castling_king(us)) else { return };
        for partner in (self.pieces(us, castling.partner) & self.tables.home[us.index()]).squares() {
            let is_granted = (dropped == king || dropped == partner) && self.is_dropped_pair(king, partner);
            self.state.unmoved |= (B::of(king) | B::of(partner)).when(is_granted);
        }
    }

    /// Whether a side has a king and a partner that have not moved, but that stand where the laws let none castle.
    pub fn has_misplaced_castlers(&self, color: Color) -> bool {
        let unmoved = |kind| self.pieces(color, kind) & self.state.unmoved & self.tables.home[color.index()];
        self.laws().castling.is_some_and(|castling| {
            unmoved(castling.king).any() && unmoved(castling.partner) != self.castling_partners(color)
        })
    }
}
