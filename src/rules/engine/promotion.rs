//! Which moves may promote a piece, and which must.

use super::{Action, IllegalMoveError, Kind, Move, Position, movement::Aim};
use crate::rules::board::{Square, SquareSet};

impl<B: SquareSet> Position<'_, B> {
    /// What a move's piece may become by it. A choice may yet be at its limit.
    #[inline]
    pub fn promotions(&self, mv: Move) -> &[Kind] {
        let piece = self.tables.piece(self.turn(), mv.kind);
        let promotes = match mv.action {
            Action::Step | Action::EnPassant => {
                (piece.promotes_on.has(mv.to) || piece.promotes_from.has(mv.from)) && !self.is_exempt(mv)
            }
            Action::Promote => self.ready_pawns().has(mv.from),
            Action::Castle | Action::Drop | Action::Pass | Action::Null => false,
        };
        if promotes { self.laws().choices(mv.kind) } else { &[] }
    }

    /// Whether it is a capture in passing, under laws that never let one promote.
    fn is_exempt(&self, mv: Move) -> bool {
        mv.action == Action::EnPassant && self.laws().en_passant.is_some_and(|en_passant| !en_passant.promotes)
    }

    /// Whether a step may be made without promotion.
    #[inline]
    fn may_stay(&self, mv: Move) -> bool {
        let piece = self.tables.piece(self.turn(), mv.kind);
        !(piece.barred_on.has(mv.to) || piece.barred_from.has(mv.from)) || self.is_exempt(mv)
    }

    /// What a step stands for when its text names no promotion. That is itself, unless it must be promoted to a
    /// piece of the player's choice, which books leave out.
    pub fn with_promotion_unsaid(&self, mv: Move) -> impl Iterator<Item = Move> {
        let is_implied = !self.may_stay(mv) && self.laws().promoted_form(mv.kind).is_none();
        let choices = match self.promotions(mv) {
            choices @ [_, ..] if is_implied => choices,
            _ => &[Kind::NONE],
        };
        choices.iter().map(move |&promotion| Move { promotion, ..mv })
    }

    /// Why a move may not promote as it does, or may not fail to.
    #[inline]
    pub(super) fn promotion_fault(&self, mv: Move) -> Option<IllegalMoveError> {
        if mv.promotion == Kind::NONE && self.may_stay(mv) {
            return None;
        }
        let choices = self.promotions(mv);
        let is_at_limit = |limit: u8| self.pieces(self.turn(), mv.promotion).count() >= limit.into();
        match mv.promotion.some() {
            None if choices.is_empty() => Some(IllegalMoveError::DeadPiece),
            None => Some(IllegalMoveError::MustPromote),
            Some(_) if choices.is_empty() => Some(IllegalMoveError::NotPromoted),
            Some(chosen) if !choices.contains(&chosen) => Some(IllegalMoveError::NoSuchChoice),
            Some(chosen) if self.laws().piece(chosen).promotion_limit.is_some_and(is_at_limit) => {
                Some(IllegalMoveError::AtLimit)
            }
            Some(_) => None,
        }
    }

    /// The pawns that may be promoted as a move of its own: those in the zone, or a last one anywhere.
    fn ready_pawns(&self) -> B {
        let us = self.turn();
        let pawns = self.pieces(us, self.tables.pawn);
        match &self.laws().piece(self.tables.pawn).promotion {
            Some(promotion) if pawns.several() => pawns & promotion.zone.of(us),
            _ => pawns,
        }
    }

    /// The promotions, legal or not, that pawns on `from` could make as a move of its own. The new piece stays on the
    /// pawn's square, or makes a move from it that takes nothing.
    pub fn promotion_moves(&self, from: B) -> impl Iterator<Item = Move> {
        let us = self.turn();
        let pawn = self.tables.pawn;
        let occupied = self.occupied();
        let pawns = (self.pieces(us, pawn) & from).when(self.laws().promotion_as_move);
        let moves = move |from: Square, promotion: Kind| {
            let piece = self.tables.piece(us, promotion);
            let in_range = piece.targets.get(Aim::MOVE, from) & !occupied;
            let targets = in_range.those(|to| self.arrives(piece, from, to, Aim::MOVE, occupied)) | B::of(from);
            targets.squares().map(move |to| Move { promotion, ..Move::new(Action::Promote, pawn, from, to) })
        };
        pawns.squares().flat_map(move |from| self.laws().choices(pawn).iter().flat_map(move |&to| moves(from, to)))
    }

    /// Why one of the [`Self::promotion_moves`] is not allowed. It may threaten nothing.
    pub(super) fn promotion_move_fault(&self, mv: Move) -> Option<IllegalMoveError> {
        self.promotion_fault(mv).or_else(|| {
            let next = self.after(mv);
            match next.attacks(B::of(mv.to), next.side(next.turn())).squares().next() {
                Some(victim) => Some(IllegalMoveError::PromotionAttacks(victim)),
                None => next.in_check().then_some(IllegalMoveError::GivesCheck),
            }
        })
    }
}
