//! Lists the legal moves, or finds one.

use std::{iter, ops::ControlFlow};

use super::{Action, Kind, Move, Position, movement::Aim};
use crate::rules::board::{Square, SquareSet};

impl<B: SquareSet> Position<'_, B> {
    /// The moves to `to` that pieces of a kind on `from` could make, legal or not, without promotion or gating.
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

    /// Those forms of a candidate or of castling that are legal: as it is, promoted, or with a piece gated.
    pub(super) fn legal_forms(&self, mv: Move) -> impl Iterator<Item = Move> {
        let promoted = self.promotions(mv).iter().map(move |&promotion| Move { promotion, ..mv });
        iter::once(mv).chain(promoted).chain(self.gatings(mv)).filter(|&mv| self.is_legal(mv))
    }

    /// Whether a move, which may come from any position or ruleset, is among the legal ones.
    pub fn allows(&self, mv: Move) -> bool {
        let area = self.laws().geometry.area();
        let is_offered = || match mv.action {
            Action::Step | Action::EnPassant => {
                let mut candidates = self.candidates(mv.kind, mv.to, B::of(mv.from));
                candidates.any(|candidate| self.legal_forms(candidate).any(|legal| legal == mv))
            }
            _ => self.any_move(|legal| legal == mv),
        };
        mv.from.index() < area && mv.to.index() < area && !self.is_closed() && is_offered()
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
        let us = self.turn();
        let kind = self.kind_at(from);
        let piece = self.tables.piece(us, kind);
        let victims = self.side(!us) | self.state.passed.when(kind == self.tables.pawn);
        let targets = (self.range_of(from, false) & !self.occupied()) | (self.range_of(from, true) & victims);
        let has_forms = (piece.promotes_from | self.gates(us)).has(from);
        let special = piece.promotes_on | piece.barred_on | self.state.passed | B::ALL.when(has_forms);
        for to in (targets & among).squares() {
            if special.has(to) {
                for mv in self.candidates(kind, to, B::of(from)) {
                    self.legal_forms(mv).try_for_each(&mut *visit)?;
                }
            } else if self.origins(kind, to).has(from) && self.is_legal_step(kind, from, to) {
                visit(Move::new(Action::Step, kind, from, to))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether the king of the side to move has a legal move to its goal.
    pub(super) fn king_can_reach_goal(&self) -> bool {
        let us = self.turn();
        let goal = self.tables.goal[us.index()];
        self.king(us).is_some_and(|king| self.steps_from(king, goal, &mut |_| ControlFlow::Break(())).is_break())
            || self.castles().any(|mv| goal.has(self.castled_squares(mv).0) && self.is_legal(mv))
    }

    /// Some legal capture, if the side to move has one.
    pub(super) fn first_capture(&self) -> Option<Move> {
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
                self.legal_forms(mv).next()
            })
        })
    }

    /// Some legal drop, if it has one.
    pub(super) fn first_drop(&self) -> Option<Move> {
        self.drops(B::ALL).find(|&mv| self.is_legal(mv))
    }

    /// The first legal move that is `wanted`, other than a pass. An ending does not stop them.
    pub(super) fn find_move_but_pass(&self, mut wanted: impl FnMut(Move) -> bool) -> Option<Move> {
        let visit = |mv| if wanted(mv) { ControlFlow::Break(mv) } else { ControlFlow::Continue(()) };
        self.try_moves(visit).break_value()
    }

    /// Offers each legal move but the pass, until `visit` has seen enough.
    fn try_moves<T>(&self, mut visit: impl FnMut(Move) -> ControlFlow<T>) -> ControlFlow<T> {
        let us = self.turn();
        // Out of check any other piece is likelier to have a move than the king; in check, the king.
        let king = self.pieces(us, self.tables.king);
        let first = if self.in_check() { king } else { self.side(us) ^ king };
        let answers = self.answers();
        for from in first.squares().chain((self.side(us) ^ first).squares()) {
            self.steps_from(from, answers | B::ALL.when(king.has(from)), &mut visit)?;
        }
        for mv in self.castles() {
            self.legal_forms(mv).try_for_each(&mut visit)?;
        }
        if self.laws().drops {
            self.drops(answers).filter(|&mv| self.is_legal(mv)).try_for_each(&mut visit)?;
        }
        if self.laws().promotion_as_move {
            self.promotion_moves(B::ALL).filter(|&mv| self.is_legal(mv)).try_for_each(&mut visit)?;
        }
        ControlFlow::Continue(())
    }

    /// Whether any legal move is `wanted`. It stops at the first. An ending does not stop them.
    pub(super) fn any_move(&self, mut wanted: impl FnMut(Move) -> bool) -> bool {
        self.find_move_but_pass(&mut wanted).is_some() || self.pass().is_some_and(|mv| self.is_legal(mv) && wanted(mv))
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
