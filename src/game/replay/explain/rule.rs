//! Says which rule forbids a move that the pieces could make.

use super::Explainer;
use crate::{
    rules::{
        board::{Square, SquareSet, Wing},
        engine::{Action, CastlingError, CheckedKing, Facing, IllegalMoveError, Move},
    },
    words::{count, list},
};

impl<B: SquareSet> Explainer<'_, '_, B> {
    /// Why a move that the piece could make breaks a rule, such as that of check.
    pub(super) fn why_illegal(&self, mv: Move) -> String {
        let position = self.position;
        let laws = position.laws();
        let [us, _] = self.sides();
        let rules = self.reader.ruleset.name();
        let king = self.king();
        let to = self.square(mv.to);
        let Some(error) = position.why_illegal(mv) else { return "the rules do not allow it".into() };
        match error {
            IllegalMoveError::Exposed(by) => self.why_exposed(mv, by),
            IllegalMoveError::BlowsUpOwnKing => format!("the explosion would take {us}'s own {king}"),
            IllegalMoveError::GivesCheck => match mv.action {
                Action::Drop if laws.giving_check => format!("a drop may not give check in {rules}"),
                Action::Promote if laws.giving_check => format!("a promotion may not give check in {rules}"),
                _ => format!("it would give check, which {rules} forbids"),
            },
            IllegalMoveError::CheckedKing if laws.checked_king == CheckedKing::OnlyCaptures => {
                format!("a {king} that is in check may move only to take a lone checker")
            }
            IllegalMoveError::CheckedKing => format!("a {king} that is in check may not make its first leap"),
            IllegalMoveError::StillFacing => format!("the two {king}s face each other, so {us} must part them or pass"),

            IllegalMoveError::MustCapture(capture) => format!("{us} must capture, as with {}", self.spelled(capture)),
            IllegalMoveError::MustDrop(drop) => format!("{us} must drop a piece, as with {}", self.spelled(drop)),
            IllegalMoveError::MustMove(other) => {
                format!("{us} may pass only with no other move, and has {}", self.spelled(other))
            }

            IllegalMoveError::NotPromoted if mv.action == Action::Promote => {
                format!("{} is neither on a square of promotion nor {us}'s last", self.piece(mv.from))
            }
            IllegalMoveError::NotPromoted => format!("{} is not promoted on {to}", self.piece(mv.from)),
            IllegalMoveError::NoSuchChoice => {
                let choices = position.promotions(mv).iter().map(|&choice| self.kind(choice));
                format!("a {} is promoted only to {}", self.kind(mv.kind), list(choices, "or"))
            }
            IllegalMoveError::AtLimit => {
                let held =
                    count(position.pieces(position.turn(), mv.promotion).count().into(), self.kind(mv.promotion));
                format!("{us} has {held}, and may not promote to another")
            }
            IllegalMoveError::MustPromote => format!("{} must be promoted on {to}", self.piece(mv.from)),
            IllegalMoveError::DeadPiece => format!("{} could never move again from {to}", self.piece(mv.from)),
            IllegalMoveError::PromotionAttacks(victim) => {
                format!(
                    "the new {} would attack {}, which a promotion may not",
                    self.kind(mv.promotion),
                    self.piece(victim)
                )
            }

            IllegalMoveError::FileFull => self.why_file_is_full(mv),
            IllegalMoveError::OneColour(kind) => format!("{us}'s {}s could not stand on both colours", self.kind(kind)),
            IllegalMoveError::DropMate => format!("a dropped {} may not give mate", self.kind(mv.kind)),
            IllegalMoveError::NothingToGate if !laws.gating => format!("{rules} has no gating"),
            IllegalMoveError::NothingToGate => format!("{us} has no {} in hand", self.kind(mv.gated)),
            IllegalMoveError::NoGate if position.gates_opened(mv).has(mv.gate) => {
                format!("no {} can enter on {}", self.kind(mv.gated), self.square(mv.gate))
            }
            IllegalMoveError::NoGate => {
                format!(
                    "a piece enters only where a first move leaves the back rank empty, and {} is no such square",
                    self.square(mv.gate)
                )
            }
        }
    }

    fn king(&self) -> &str {
        self.position.laws().king.map_or("king", |king| self.kind(king))
    }

    fn why_file_is_full(&self, mv: Move) -> String {
        let position = self.position;
        let kind = self.kind(mv.kind);
        let file = self.file(mv.to);
        match (position.pieces(position.turn(), mv.kind) & position.tables().file_of(mv.to)).count() {
            1 => format!("it would be a second {kind} on {file}"),
            there => format!("{} already has {there} {kind}s on {file}", self.sides()[0]),
        }
    }

    /// Why the piece on `by` would check the mover's king.
    fn why_exposed(&self, mv: Move, by: Square) -> String {
        let position = self.position;
        let laws = position.laws();
        let [us, _] = self.sides();
        let king = self.king();
        let is_pinned = |king| position.crossed(by, king).has(mv.from) && mv.from != mv.to;
        if Some(position.kind_at(by)) == laws.king && laws.facing == Facing::Forbidden {
            let on_file =
                position.after(mv).king(position.turn()).is_none_or(|king| position.tables().file_of(by).has(king));
            format!("the two {king}s would face each other on an open {}", if on_file { "file" } else { "rank" })
        } else if Some(mv.kind) == laws.king && mv.action != Action::Pass {
            let to = if mv.action == Action::Castle { position.castled_squares(mv).0 } else { mv.to };
            format!("the {king} would be in check on {} from {}", self.square(to), self.piece(by))
        } else if position.checkers(position.turn()).has(by) {
            format!("{us} is in check from {}, and would stay so", self.piece(by))
        } else if position.king(position.turn()).is_some_and(is_pinned) {
            format!("{} is pinned by {}", self.piece(mv.from), self.piece(by))
        } else {
            format!("it would leave the {king} in check from {}", self.piece(by))
        }
    }

    /// Why the side to move cannot castle on a wing.
    pub(super) fn castling(&self, wing: Wing) -> String {
        let position = self.position;
        let [us, _] = self.sides();
        match position.castle(wing) {
            Ok(mv) => self.why_illegal(mv),
            Err(CastlingError::NoSuchRule) => format!("{} has no castling", self.reader.ruleset.name()),
            Err(CastlingError::NoRight) => format!("{us} has lost the right to castle on that side, or never had it"),
            Err(CastlingError::Blocked(square)) => format!("{} is in the way", self.piece(square)),
            Err(CastlingError::Attacked { square, by }) if Some(square) == position.king(position.turn()) => {
                format!("{us} cannot castle while in check from {}", self.piece(by))
            }
            Err(CastlingError::Attacked { square, by }) => {
                format!("castling passes through {}, which {} attacks", self.square(square), self.piece(by))
            }
        }
    }
}
