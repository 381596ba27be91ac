//! Which moves the laws allow.

use std::ops::ControlFlow;

use super::{Action, Kind, Move, Position, movement::Aim};
use crate::rules::board::{Square, SquareSet};

/// Why a move that a piece could make is forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IllegalMoveError {
    /// The piece on this square would check the mover's king.
    Exposed(Square),
    BlowsUpOwnKing,
    GivesCheck,
    /// This capture, among others, is on offer.
    MustCapture(Move),
}

impl<B: SquareSet> Position<'_, B> {
    /// Whether a step to `to` might promote or take in passing.
    #[inline(always)]
    pub fn is_special(&self, kind: Kind, to: Square) -> bool {
        (self.tables.piece(self.turn(), kind).promotes_on | self.state.passed).has(to)
    }

    /// Whether a step that is not special is legal, given that the piece can make it.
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
    }

    /// False only for a step, without promotion or blast, that surely gives none.
    #[inline(always)]
    fn may_give_check(&self, kind: Kind, from: Square, to: Square) -> bool {
        let us = self.turn();
        let tables = self.tables;
        let piece = tables.piece(us, kind);
        let king = self.state.kings[(!us).index()];
        let occupied = (self.occupied() ^ B::of(from)) | B::of(to);
        let uncovered = self.state.aiming[us.index()] & tables.disturbed(from, to, king);
        // A king that leaves the other's side ends a truce.
        (self.laws().explosions && kind == tables.king)
            || (uncovered.any() && self.any_checks(us, uncovered, king, occupied))
            || (piece.origins.get(Aim::CHECK, king).has(to) && self.arrives(piece, to, king, Aim::CHECK, occupied))
    }

    /// Whether a move from [`Self::candidates`], [`Self::drop`] or [`Self::castle`] is legal.
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        match mv.action {
            Action::Step if mv.promotion == Kind::NONE || !self.tables.has_constraints => {
                self.is_legal_step(mv.kind, mv.from, mv.to)
            }
            Action::Drop if !self.tables.has_constraints && self.may_expose(mv.to, mv.to).none() => true,
            _ => self.why_illegal(mv).is_none(),
        }
    }

    /// Whether a move, which may come from any position or ruleset, is among the legal ones.
    pub fn allows(&self, mv: Move) -> bool {
        let area = self.laws().geometry.area();
        let is_offered = || match mv.action {
            Action::Step | Action::EnPassant => {
                let mut candidates = self.candidates(mv.kind, mv.to, B::of(mv.from));
                candidates.any(|candidate| self.legal_choices(candidate).any(|legal| legal == mv))
            }
            Action::Castle | Action::Drop | Action::Null => self.any_move(|legal| legal == mv),
        };
        mv.from.index() < area && mv.to.index() < area && !self.is_closed() && is_offered()
    }

    /// Why a move that the piece could make is not legal. None if it is.
    pub fn why_illegal(&self, mv: Move) -> Option<IllegalMoveError> {
        let us = self.turn();
        let laws = self.laws();
        if laws.forced_capture
            && mv.action != Action::Null
            && self.captured(mv).is_none()
            && let Some(capture) = self.first_capture()
        {
            return Some(IllegalMoveError::MustCapture(capture));
        }
        let mut king = self.state.kings[us.index()];
        let mut gone = B::EMPTY;
        let occupied = match mv.action {
            Action::Step | Action::EnPassant => {
                let blast = self.blast(mv);
                if blast.any() && (mv.kind == self.tables.king || (blast & self.pieces(us, self.tables.king)).any()) {
                    return Some(IllegalMoveError::BlowsUpOwnKing);
                }
                if (blast & self.pieces(!us, self.tables.king)).any() {
                    return None;
                }
                if mv.kind == self.tables.king {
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
            Action::Null => self.occupied(),
        };
        if let Some(checker) = self.checkers_of(us, king, occupied, gone).squares().next() {
            return Some(IllegalMoveError::Exposed(checker));
        }
        (!laws.giving_check && self.after(mv).in_check()).then_some(IllegalMoveError::GivesCheck)
    }

    /// Whether the mover's king has a legal move to one of these squares.
    pub(super) fn king_can_reach(&self, squares: B) -> bool {
        self.king(self.turn())
            .is_some_and(|king| self.steps_from(king, squares, &mut |_| ControlFlow::Break(())).is_break())
            || self.castles().any(|mv| squares.has(self.castled_squares(mv).0) && self.is_legal(mv))
    }

    /// The moves to `to` that pieces of a kind on `from` could make, legal or not, without promotion.
    pub fn candidates(&self, kind: Kind, to: Square, from: B) -> impl Iterator<Item = Move> + use<B> {
        let us = self.turn();
        let occupied = self.occupied();
        let steps = self.origins(kind, to) & from;
        let mut passing = B::EMPTY;
        if kind == self.tables.pawn && (self.state.passed & !occupied).has(to) {
            passing =
                self.arriving(self.tables.piece(us, kind), self.pieces(us, kind) & from, to, Aim::CAPTURE, occupied);
        }
        (steps | passing).squares().map(move |from| {
            Move::new(if passing.has(from) { Action::EnPassant } else { Action::Step }, kind, from, to)
        })
    }

    /// What a piece that moves to `to` must choose from; nothing if it is not promoted there.
    pub fn promotions(&self, kind: Kind, to: Square) -> &[Kind] {
        if self.tables.piece(self.turn(), kind).promotes_on.has(to) { &self.laws().promotion } else { &[] }
    }

    /// A candidate with each promotion that is legal, or as it is if it needs none and is legal.
    fn legal_choices(&self, mv: Move) -> impl Iterator<Item = Move> {
        let choices = match self.promotions(mv.kind, mv.to) {
            [] => &[Kind::NONE],
            promotions => promotions,
        };
        choices.iter().map(move |&promotion| Move { promotion, ..mv }).filter(|&mv| self.is_legal(mv))
    }

    /// The drop, legal or not, if the piece is in hand and may stand there.
    #[inline]
    pub fn drop(&self, kind: Kind, to: Square) -> Option<Move> {
        self.drop_squares(kind).has(to).then(|| Move::new(Action::Drop, kind, to, to))
    }

    fn drop_squares(&self, kind: Kind) -> B {
        (self.tables.piece(self.turn(), kind).drops_on & !self.occupied()).when(self.in_hand(self.turn(), kind) > 0)
    }

    /// The squares on which a piece other than the king might answer a check. All, if there is none.
    fn answers(&self) -> B {
        let us = self.turn();
        let tables = self.tables;
        if !self.in_check() || tables.has_constraints || (tables.screened | tables.always_suspect).any() {
            return B::ALL;
        }
        let checker = self.checkers(us).lowest();
        B::of(checker) | self.crossed(checker, self.state.kings[us.index()]) | self.state.passed
    }

    /// Offers each legal move of the piece on `from` to a square in `among`.
    fn steps_from<T>(&self, from: Square, among: B, visit: &mut impl FnMut(Move) -> ControlFlow<T>) -> ControlFlow<T> {
        let kind = self.kind_at(from);
        let victims = self.side(!self.turn()) | self.state.passed.when(kind == self.tables.pawn);
        let targets = (self.range_of(from, false) & !self.occupied()) | (self.range_of(from, true) & victims);
        for to in (targets & among).squares() {
            if !self.is_special(kind, to) {
                if self.origins(kind, to).has(from) && self.is_legal_step(kind, from, to) {
                    visit(Move::new(Action::Step, kind, from, to))?;
                }
                continue;
            }
            for mv in self.candidates(kind, to, B::of(from)) {
                self.legal_choices(mv).try_for_each(&mut *visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Some legal capture, if the side to move has one.
    fn first_capture(&self) -> Option<Move> {
        let us = self.turn();
        let occupied = self.occupied();
        self.side(us).squares().find_map(|from| {
            let kind = self.kind_at(from);
            let victims = self.side(!us) | self.state.passed.when(kind == self.tables.pawn);
            let mut targets = (self.range_of(from, true) & victims).squares();
            targets.find_map(|to| {
                let mv = self
                    .candidates(kind, to, B::of(from))
                    .find(|mv| occupied.has(to) || mv.action == Action::EnPassant)?;
                self.legal_choices(mv).next()
            })
        })
    }

    /// Offers each legal move until `visit` has seen enough. An ending does not stop them.
    fn try_moves<T>(&self, mut visit: impl FnMut(Move) -> ControlFlow<T>) -> ControlFlow<T> {
        let us = self.turn();
        // Out of check any other piece is likelier to have a move than the king; in check, the king.
        let king = self.pieces(us, self.tables.king);
        let first = if self.in_check() { king } else { self.side(us) ^ king };
        let answers = self.answers();
        for from in first.squares().chain((self.side(us) ^ first).squares()) {
            self.steps_from(from, answers | B::ALL.when(king.has(from)), &mut visit)?;
        }
        let drops = self.laws().kinds().flat_map(|kind| {
            (self.drop_squares(kind) & answers).squares().map(move |to| Move::new(Action::Drop, kind, to, to))
        });
        self.castles().chain(drops).filter(|&mv| self.is_legal(mv)).try_for_each(visit)
    }

    /// Whether any legal move is `wanted`. It stops at the first.
    pub(super) fn any_move(&self, mut wanted: impl FnMut(Move) -> bool) -> bool {
        self.try_moves(|mv| if wanted(mv) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }).is_break()
    }

    /// Whether there is any legal move. An ending does not stop them.
    pub fn can_move(&self) -> bool {
        let us = self.turn();
        let tables = self.tables;
        // A step to the next square crosses nothing, and most positions have one that uncovers nothing.
        let can_edge = |from| {
            let piece = tables.piece(us, self.kind_at(from));
            let free = piece.targets.get(Aim::MOVE, from) & tables.paths.neighbours(from) & piece.plain_on;
            (free & !self.occupied()).any() & self.pinners(us, from).none()
        };
        let pieces = self.side(us) & !self.pieces(us, tables.king);
        (!self.in_check() && pieces.squares().any(can_edge)) || self.any_move(|_| true)
    }

    /// Every move that a record may hold next.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        if !self.is_closed() {
            self.any_move(|mv| {
                moves.push(mv);
                false
            });
        }
        moves
    }

    /// How many lines of play are `depth` plies long.
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.legal_moves().len() as u64,
            _ => self.legal_moves().into_iter().map(|mv| self.after(mv).perft(depth - 1)).sum(),
        }
    }
}
