//! Which moves the laws allow.

use super::{Action, CheckedKing, IllegalMoveError, Kind, Move, Position, movement::Aim};
use crate::rules::board::{Square, SquareSet};

impl<B: SquareSet> Position<'_, B> {
    /// Whether a step is legal, given that the piece can make it and need not be promoted.
    #[inline(always)]
    pub(super) fn is_legal_step(&self, kind: Kind, from: Square, to: Square) -> bool {
        let us = self.turn();
        let tables = self.tables;
        let state = &self.state;
        if tables.has_constraints && self.may_break_constraint(kind, from, to) {
            return self.why_illegal(Move::new(Action::Step, kind, from, to)).is_none();
        }
        let (king, suspects) = if kind == tables.king {
            (to, self.aiming_at(!us, to) & state.guarded[us.index()])
        } else {
            (state.kings[us.index()], self.may_expose(from, to))
        };
        let suspects = suspects & !B::of(to);
        suspects.none() || !self.any_checks(!us, suspects, king, (self.occupied() ^ B::of(from)) | B::of(to))
    }

    /// The pieces that might check the mover's king after another piece's step, or its drop.
    #[inline(always)]
    fn may_expose(&self, from: Square, to: Square) -> B {
        let us = self.turn();
        let state = &self.state;
        let disturbed = self.tables.disturbed(from, to, state.kings[us.index()]);
        state.aiming[(!us).index()] & (disturbed | B::ALL.when(state.in_check))
    }

    /// False only for a step that nothing but a check on the mover's king could forbid.
    #[inline(always)]
    fn may_break_constraint(&self, kind: Kind, from: Square, to: Square) -> bool {
        let laws = self.laws();
        let captures = self.occupied().has(to);
        (laws.explosions && captures)
            || (laws.forced_capture && !captures && self.may_capture())
            || (!laws.giving_check && self.may_give_check(kind, from, to))
            || (self.tables.has_rare_constraints && self.may_break_rare_constraint(kind, from, to))
    }

    #[inline(always)]
    fn may_break_rare_constraint(&self, kind: Kind, from: Square, to: Square) -> bool {
        let laws = self.laws();
        let is_king = kind == self.tables.king;
        (laws.forced_drop && !self.hand_is_empty(self.turn()))
            || (laws.checked_king != CheckedKing::MovesFreely && is_king && self.in_check())
            || (self.tables.has_choosy_hoppers && !is_king && self.may_expose(from, to).any())
            || self.is_bikjang()
    }

    /// False only for a drop, or a step without promotion or blast, that surely gives none.
    #[inline(always)]
    pub(super) fn may_give_check(&self, kind: Kind, from: Square, to: Square) -> bool {
        let us = self.turn();
        let tables = self.tables;
        let piece = tables.piece(us, kind);
        let king = self.state.kings[(!us).index()];
        let occupied = (self.occupied() ^ B::of(from)) | B::of(to);
        let uncovered = self.state.aiming[us.index()] & tables.disturbed(from, to, king);
        // A king that leaves the other's side ends a truce.
        (self.laws().explosions && kind == tables.king)
            || (uncovered.any() && (tables.has_choosy_hoppers || self.any_checks(us, uncovered, king, occupied)))
            || (piece.origins.get(Aim::CHECK, king).has(to) && self.arrives(piece, to, king, Aim::CHECK, occupied))
    }

    /// Whether a move that the pieces could make is legal.
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        let tables = self.tables;
        let is_unconstrained = !tables.has_constraints && mv.gated == Kind::NONE;
        match mv.action {
            Action::Step if is_unconstrained || mv.is_simple_step() => {
                self.promotion_fault(mv).is_none() && self.is_legal_step(mv.kind, mv.from, mv.to)
            }
            Action::Drop if is_unconstrained && mv.kind != tables.king && self.may_expose(mv.to, mv.to).none() => {
                self.drop_fault(mv).is_none()
            }
            _ => self.why_illegal(mv).is_none(),
        }
    }

    /// Why a move that the pieces could make is not legal. None if it is.
    pub fn why_illegal(&self, mv: Move) -> Option<IllegalMoveError> {
        if mv.gated != Kind::NONE {
            // The gated piece cannot make good a move that is illegal without it.
            let alone = Move { gated: Kind::NONE, gate: Square(0), ..mv };
            if let Some(fault) = self.gate_fault(mv).or_else(|| self.why_illegal(alone)) {
                return Some(fault);
            }
        }
        let own_fault = match mv.action {
            Action::Step | Action::EnPassant => self.promotion_fault(mv),
            Action::Promote => self.promotion_move_fault(mv),
            Action::Drop => self.drop_fault(mv),
            Action::Pass => self.pass_fault(),
            Action::Castle | Action::Null => None,
        };
        own_fault.or_else(|| self.neglected_duty(mv)).or_else(|| self.king_fault(mv))
    }

    /// The capture or the drop that must be made in place of a move.
    fn neglected_duty(&self, mv: Move) -> Option<IllegalMoveError> {
        let laws = self.laws();
        match mv.action {
            Action::Null => None,
            _ if laws.forced_capture && self.captured(mv).is_none() => {
                self.first_capture().map(IllegalMoveError::MustCapture)
            }
            action if laws.forced_drop && action != Action::Drop => self.first_drop().map(IllegalMoveError::MustDrop),
            _ => None,
        }
    }

    /// What is wrong with a move, for what it does to either king.
    fn king_fault(&self, mv: Move) -> Option<IllegalMoveError> {
        let us = self.turn();
        let king = self.tables.king;
        let blast = self.blast(mv);
        if blast.any() && (mv.kind == king || (blast & self.pieces(us, king)).any()) {
            return Some(IllegalMoveError::BlowsUpOwnKing);
        }
        // These end the game, whatever else is in the air.
        if (blast & self.pieces(!us, king)).any() || (mv.action == Action::Pass && self.is_bikjang()) {
            return None;
        }
        if let Some(checker) = self.checkers_after(mv, blast).squares().next() {
            return Some(IllegalMoveError::Exposed(checker));
        }
        if mv.action == Action::Step && mv.kind == king && self.in_check() && !self.may_flee_by(mv) {
            return Some(IllegalMoveError::CheckedKing);
        }
        if mv.action != Action::Null && self.is_bikjang() && self.after(mv).is_bikjang() {
            return Some(IllegalMoveError::StillFacing);
        }
        (!self.laws().giving_check && self.after(mv).in_check()).then_some(IllegalMoveError::GivesCheck)
    }

    /// The pieces that would check the mover's king after a move that clears the squares of `blast`.
    fn checkers_after(&self, mv: Move, blast: B) -> B {
        let us = self.turn();
        let is_king = mv.kind == self.tables.king;
        // Here it is not enough to know which squares would be occupied.
        if self.tables.has_choosy_hoppers || mv.gated != Kind::NONE || (is_king && mv.action == Action::Drop) {
            return self.after(mv).checkers(us);
        }
        let mut king = self.state.kings[us.index()];
        let mut gone = B::EMPTY;
        let occupied = match mv.action {
            Action::Step | Action::EnPassant | Action::Promote => {
                if is_king {
                    king = mv.to;
                }
                gone = blast | B::of(self.victim(mv));
                ((self.occupied() & !gone & !B::of(mv.from)) | B::of(mv.to)) & !blast
            }
            Action::Castle => {
                let (king_to, partner_to) = self.castled_squares(mv);
                king = king_to;
                (self.occupied() ^ B::of(mv.from) ^ B::of(mv.to)) | B::of(king_to) | B::of(partner_to)
            }
            Action::Drop => self.occupied() | B::of(mv.to),
            Action::Pass | Action::Null => self.occupied(),
        };
        self.checkers_of(us, king, occupied, gone)
    }

    /// Whether a king that is in check may make a step that gets it out.
    fn may_flee_by(&self, mv: Move) -> bool {
        match self.laws().checked_king {
            CheckedKing::MovesFreely => true,
            CheckedKing::OnlyCaptures => self.checkers(self.turn()) == B::of(mv.to),
            CheckedKing::NoFirstMove => {
                let mut moved = self.clone();
                moved.state.unmoved = B::EMPTY;
                moved.origins(mv.kind, mv.to).has(mv.from)
            }
        }
    }
}
