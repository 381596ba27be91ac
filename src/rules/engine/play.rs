//! Making a move that is known to be legal.

use std::{hint, mem};

use super::{
    Action, Kind, Move, Piece, Position,
    movement::{Aim, Movement},
};
use crate::rules::board::{Square, SquareSet};

impl<B: SquareSet> Position<'_, B> {
    #[inline]
    pub fn play(&mut self, mv: Move) {
        match mv.action {
            _ if mv.is_simple_step() => self.step(mv.kind, mv.from, mv.to),
            Action::Drop if mv.kind != self.tables.king && self.tables.has_simple_drops => self.place(mv.kind, mv.to),
            _ => self.play_in_full(mv),
        }
    }

    /// The same for a loop over a game's moves, into which it is inlined. Gives the kind that is taken, if any.
    #[inline(always)]
    pub fn play_and_take(&mut self, mv: Move) -> Kind {
        if mv.is_simple_step() {
            let captured = self.kind_at(mv.to);
            self.step(mv.kind, mv.from, mv.to);
            captured
        } else {
            hint::cold_path();
            let captured = self.captured(mv).unwrap_or(Kind::NONE);
            self.play(mv);
            captured
        }
    }

    /// The position after a move.
    pub fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.play(mv);
        next
    }

    /// Plays a step without promotion.
    #[inline(always)]
    pub(super) fn step(&mut self, kind: Kind, from: Square, to: Square) {
        let tables = self.tables;
        let laws = self.laws();
        let us = self.turn();
        if tables.has_effects {
            if laws.explosions && self.occupied().has(to) {
                return self.play_in_full(Move::new(Action::Step, kind, from, to));
            }
            self.state.passes = 0;
            if laws.captures_to_hand {
                self.pocket(to);
                let promoted = &mut self.state.promoted;
                *promoted = (*promoted & !(B::of(from) | B::of(to))) | B::of(to).when(promoted.has(from));
            }
        }
        let piece = tables.piece(us, kind);
        let doubtful = self.doubtful(kind, from, to);
        self.shift(
            Piece { color: us, kind },
            piece,
            (from, B::of(from)),
            (to, B::of(to)),
            self.crossed(from, to),
            doubtful,
        );
        if kind == tables.king {
            self.state.kings[us.index()] = to;
            self.state.aiming[(!us).index()] = self.aiming_at(!us, to) & self.state.guarded[us.index()];
        }
        if tables.has_effects {
            // There is no check while the kings touch.
            if laws.explosions && (kind == tables.king || self.in_check()) {
                self.refresh_check();
            }
            self.count_check();
            if tables.has_rare_effects {
                self.play_rare_effects(Move::new(Action::Step, kind, from, to));
            }
        }
    }

    /// Drops a piece other than a king.
    fn place(&mut self, kind: Kind, to: Square) {
        let us = self.turn();
        let piece = self.tables.piece(us, kind);
        let doubtful = self.doubtful(kind, to, to);
        self.state.pockets[us.index()][kind.slot()] -= 1;
        self.state.passes = 0;
        self.shift(Piece { color: us, kind }, piece, (to, B::EMPTY), (to, B::of(to)), B::EMPTY, doubtful);
        self.count_check();
    }

    /// The squares from which a piece might give check after a move, in a way that [`Self::shift`] does not see.
    #[inline(always)]
    fn doubtful(&self, kind: Kind, from: Square, to: Square) -> B {
        let tables = self.tables;
        let us = self.turn();
        let is_mixed = tables.piece(us, kind).mixed.is_some();
        tables.disturbed(from, to, self.state.kings[(!us).index()]) | B::of(to).when(is_mixed)
    }

    /// Puts any piece on `victim` in the mover's hand, as it was before any promotion.
    #[inline(always)]
    fn pocket(&mut self, victim: Square) {
        let tables = self.tables;
        let kind = if self.is_promoted(victim) { tables.pawn } else { tables.in_hand_as[self.kind_at(victim).slot()] };
        let held = &mut self.state.pockets[self.state.turn.index()][kind.slot()];
        *held = held.saturating_add((kind != Kind::NONE).into());
    }

    /// Moves a piece, takes what stands there, and finds whether that gives check, with hardly a
    /// branch. The pieces on `doubtful` are tested for check in full. The caller sees to a king's move,
    /// and gives each square as a set too, since it has both. A drop's origin is the empty set.
    #[inline(always)]
    pub(super) fn shift(
        &mut self,
        Piece { color, kind }: Piece,
        piece: &Movement<B>,
        (from, origin): (Square, B),
        (to, target): (Square, B),
        crossed: B,
        doubtful: B,
    ) {
        let paths = &self.tables.paths;
        let state = &mut self.state;
        let us = color.index();
        let them = (!color).index();

        // Each value is used up as early as it can be, since registers are few.
        state.passed = crossed & piece.passes;
        state.passer = to;
        state.kinds[from] = Kind::NONE;
        let captured = mem::replace(&mut state.kinds[to], kind);
        state.by_kind[captured.slot()] &= !target;
        state.by_kind[kind.slot()] ^= origin | target;
        state.halfmoves =
            hint::select_unpredictable(captured == Kind::NONE, state.halfmoves.wrapping_add(1), 0) & piece.clock_mask;
        state.by_color[us] ^= origin | target;
        state.by_color[them] &= !target;
        state.aiming[them] &= !target;
        state.unmoved &= !(origin | target);
        state.ply = state.ply.wrapping_add(1);
        state.turn = !color;

        // Check comes from the piece that moved, or from one whose line it opened.
        let king = state.kings[them];
        let occupied = state.by_color[0] | state.by_color[1];
        let aims = piece.origins.get(Aim::CHECK, king) & target & state.guarded[them];
        let aiming = (state.aiming[us] & !origin) | aims;
        state.aiming[us] = aiming;
        state.in_check = aims.any() & (paths.crossed(to, king) & occupied & piece.stopped_by).none();
        let suspects = aiming & (paths.behind(from, king) | doubtful);
        if suspects.any() {
            hint::cold_path();
            self.state.in_check = self.any_checks(color, suspects | aims, king, occupied);
        }
    }

    /// Plays any move, with all its effects.
    #[inline(never)]
    pub(super) fn play_in_full(&mut self, mv: Move) {
        let color = self.turn();
        let laws = self.laws();
        let piece = self.tables.piece(color, mv.kind);
        let is_for_good = self.captured(mv).is_some()
            || mv.promotion != Kind::NONE
            || (mv.action == Action::Drop && !laws.captures_to_hand);
        let mut passed = B::EMPTY;
        match mv.action {
            Action::Step | Action::EnPassant | Action::Promote => {
                self.carry(mv);
                passed = (self.crossed(mv.from, mv.to) & piece.passes).when(self.kind_at(mv.to) == mv.kind);
            }
            Action::Castle => {
                let partner = self.kind_at(mv.to);
                let (king_to, partner_to) = self.castled_squares(mv);
                self.state.clear(mv.from);
                self.state.clear(mv.to);
                self.state.put(king_to, Piece { color, kind: mv.kind });
                self.state.put(partner_to, Piece { color, kind: partner });
            }
            Action::Drop => {
                self.enter(mv.kind, mv.to);
                self.grant_dropped_castling(mv.to);
            }
            Action::Pass | Action::Null => {}
        }
        if mv.gated != Kind::NONE {
            self.enter(mv.gated, mv.gate);
        }
        let state = &mut self.state;
        let clock_mask = if mv.is_pass() { !0 } else { piece.clock_mask };
        state.passed = passed;
        state.passer = mv.to;
        state.passes = if mv.action == Action::Pass { state.passes + 1 } else { 0 };
        state.halfmoves = if is_for_good { 0 } else { state.halfmoves.wrapping_add(1) & clock_mask };
        state.ply = state.ply.wrapping_add(1);
        state.turn = !color;
        self.refresh();
        self.count_check();
        if self.tables.has_rare_effects && matches!(mv.action, Action::Step | Action::EnPassant | Action::Drop) {
            self.play_rare_effects(mv);
        }
    }

    /// Takes the mover's piece from one square to another, with what it captures and what it becomes.
    fn carry(&mut self, mv: Move) {
        let color = self.turn();
        let laws = self.laws();
        let victim = self.victim(mv);
        let blast = self.blast(mv);
        let returns_as_pawn = match mv.promotion.some() {
            Some(chosen) => self.tables.marks_promoted && !laws.is_promoted_form(chosen),
            None => self.is_promoted(mv.from),
        };
        self.state.clear(mv.from);
        if laws.captures_to_hand {
            self.pocket(victim);
        }
        self.state.clear(victim);
        self.state.put(mv.to, Piece { color, kind: mv.promotion.some().unwrap_or(mv.kind) });
        self.state.promoted |= B::of(mv.to).when(returns_as_pawn);
        for square in blast.squares() {
            self.state.clear(square);
        }
    }

    /// Puts a piece from the mover's hand on an empty square.
    fn enter(&mut self, kind: Kind, square: Square) {
        let color = self.turn();
        self.state.pockets[color.index()][kind.slot()] -= 1;
        self.state.put(square, Piece { color, kind });
    }

    /// After a step or a drop: restarts the clock if it cannot be taken back, and ends the first moves that it
    /// lines up with.
    #[inline(never)]
    fn play_rare_effects(&mut self, mv: Move) {
        let laws = self.laws();
        let them = self.turn();
        let piece = self.tables.piece(!them, mv.kind);
        if laws.piece(mv.kind).resets_clock && !piece.targets.get(Aim::MOVE, mv.to).has(mv.from) {
            self.state.halfmoves = 0;
        }
        let in_line = piece.targets.get(Aim::CAPTURE, mv.to) & self.side(them) & self.state.unmoved;
        let loses = |square| laws.piece(self.kind_at(square)).first_moves_lost_to == Some(mv.kind);
        self.state.unmoved ^= in_line.those(loses);
    }

    /// Counts a check that the last move gave, under laws that limit checks.
    #[inline]
    fn count_check(&mut self) {
        if self.laws().check_limit.is_some() && self.in_check() {
            let given = &mut self.state.checks_given[(!self.turn()).index()];
            *given = given.saturating_add(1);
        }
    }

    /// The square of the piece that a step takes, if it takes one.
    pub fn victim(&self, mv: Move) -> Square {
        if mv.action == Action::EnPassant { self.state.passer } else { mv.to }
    }

    /// The squares that a move's explosion clears: the target, and all but pawns around it.
    pub(super) fn blast(&self, mv: Move) -> B {
        if !self.laws().explosions || self.captured(mv).is_none() {
            return B::EMPTY;
        }
        let fragile = self.occupied() & !self.state.by_kind[self.tables.pawn.slot()];
        B::of(mv.to) | (self.tables.paths.neighbours(mv.to) & fragile)
    }
}
