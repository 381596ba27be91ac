//! The hot path: finds, judges and plays an ordinary step, a drop or castling, in one go.
//!
//! It takes nearly every move of a real game, and leaves any doubt to the general path. Each function notes
//! the move in `played` and gives true, or else changes nothing.

use std::hint;

use super::{Action, Kind, Move, Piece, Position, movement::Aim};
use crate::rules::board::{Color, Square, SquareSet, Wing};

/// A step as SAN gives it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FastStep<B> {
    pub kind: Kind,
    /// The one square that it goes to; or none, if the board lacks that.
    pub target: B,
    /// Where the piece may stand.
    pub among: B,
    pub captures: bool,
    /// Whether `among` is there to tell the piece from a rival, who must then exist.
    pub has_rival: bool,
}

impl<B: SquareSet> Position<'_, B> {
    /// Whether [`Self::play_plain`] takes any step under these laws.
    #[inline]
    pub fn has_plain_laws(&self) -> bool {
        self.tables.is_plain
    }

    /// Plays a step that is just as it is described, if its laws are plain and it needs no search.
    ///
    /// With no loop and no call before it plays, it keeps to registers.
    #[inline(always)]
    pub fn play_plain(&mut self, step: FastStep<B>, played: &mut Option<Move>) -> bool {
        if step.kind == self.tables.king {
            hint::cold_path();
            return !step.has_rival && self.play_plain_king(step.target, step.among, step.captures, played);
        }
        // The sides take turns, so this branch is foreseen, and each copy knows its own offsets.
        match self.turn() {
            Color::White => self.play_plain_as(Color::White, step, played),
            Color::Black => self.play_plain_as(Color::Black, step, played),
        }
    }

    /// [`Self::play_plain`] for a piece other than the king. `us` is a constant where this is inlined.
    #[inline(always)]
    fn play_plain_as(&mut self, us: Color, step: FastStep<B>, played: &mut Option<Move>) -> bool {
        let FastStep { kind, target, among, captures, has_rival } = step;
        let piece = self.tables.piece(us, kind);
        let occupied = self.occupied();
        if (target & self.open_to(us, captures) & piece.plain_on).none() {
            return false;
        }
        let to = target.lowest();
        let mut origin = self.pieces(us, kind) & piece.origins.get(Aim::of(captures), to);
        if origin.several() {
            hint::cold_path();
            origin = self.one_of_two(us, step, origin, occupied & piece.stopped_by);
        } else if has_rival {
            return false;
        }
        origin &= among;
        if origin.none() {
            return false;
        }
        let from = origin.lowest();
        // Whether the way is clear feeds only this branch, so the next move need not wait for it.
        let crossed = self.crossed(from, to);
        if (crossed & occupied & piece.stopped_by).any() {
            return false;
        }
        let pinners = self.pinners(us, from) & !target;
        if pinners.any() {
            hint::cold_path();
            // Out of check, a piece that aims at the king is one that others stop.
            let shields = self.crossed(pinners.lowest(), self.state.kings[us.index()]) & ((occupied ^ origin) | target);
            if self.in_check() | pinners.several() | shields.none() {
                return false;
            }
        }
        *played = Some(Move::new(Action::Step, kind, from, to));
        self.shift(Piece { color: us, kind }, piece, (from, origin), (to, target), crossed, B::EMPTY);
        true
    }

    /// Which of two pieces `in_range` a plain step means. None if that is in doubt, or if there are more.
    #[inline(always)]
    fn one_of_two(&self, us: Color, step: FastStep<B>, in_range: B, hurdles: B) -> B {
        let to = step.target.lowest();
        let second = in_range.without_lowest();
        let if_able = |piece: B| piece.when((self.crossed(piece.lowest(), to) & hurdles).none());
        let able = if_able(in_range ^ second) | if_able(second);
        let meant = able & step.among;
        let rival = able & !step.among;
        // A pinned piece is no rival. `&` and `|` spare the branches of `&&` and `||`.
        let is_rival = rival.any() & self.pinners(us, rival.lowest()).none();
        // Two calls of `several` would be merged into a count of bits, which is slow without an instruction for it.
        let surplus = second.without_lowest() | meant.without_lowest();
        meant.when(surplus.none() & (is_rival | !step.has_rival))
    }

    /// [`Self::play_plain`] for the king, whose new square must be tested for check.
    #[inline(never)]
    fn play_plain_king(&mut self, target: B, among: B, captures: bool, played: &mut Option<Move>) -> bool {
        let us = self.turn();
        let kind = self.tables.king;
        let to = target.lowest();
        let occupied = self.occupied();
        let piece = self.tables.piece(us, kind);
        let from = self.state.kings[us.index()];
        if (target & self.open_to(us, captures) & piece.plain_on).none() {
            return false;
        }
        let origin = self.pieces(us, kind) & piece.origins.get(Aim::of(captures), to) & among;
        let crossed = self.crossed(from, to);
        let aiming = self.aiming_at(!us, to) & self.state.guarded[us.index()];
        if origin.none()
            || (crossed & occupied & piece.stopped_by).any()
            || (aiming.any() && self.any_checks(!us, aiming, to, occupied ^ origin))
        {
            return false;
        }
        self.state.kings[us.index()] = to;
        self.state.aiming[(!us).index()] = aiming;
        *played = Some(Move::new(Action::Step, kind, from, to));
        self.shift(Piece { color: us, kind }, piece, (from, origin), (to, target), crossed, B::EMPTY);
        true
    }

    /// Plays any legal step that is just as it is described, under any laws, unless it must promote or may take in passing.
    #[inline(always)]
    pub fn play_searched(&mut self, step: FastStep<B>, played: &mut Option<Move>) -> bool {
        let FastStep { kind, target, among, captures, has_rival } = step;
        let us = self.turn();
        let aim = Aim::of(captures);
        let piece = self.tables.piece(us, kind);
        let special = piece.barred_on | self.state.passed.when(kind == self.tables.pawn);
        if (target & self.open_to(us, captures) & !special).none() {
            return false;
        }
        let to = target.lowest();
        let in_range = self.pieces(us, kind) & piece.origins.get(aim, to);
        let mut origin = in_range & among;
        if origin.several() || has_rival {
            origin = self.one_of_several(step, in_range);
        }
        origin &= !piece.barred_from;
        let from = origin.lowest();
        if origin.none() || !self.arrives(piece, from, to, aim, self.occupied()) || !self.is_legal_step(kind, from, to)
        {
            return false;
        }
        *played = Some(Move::new(Action::Step, kind, from, to));
        self.step(kind, from, to);
        true
    }

    /// The only one of the pieces `in_range` that a step can mean, or none. Its move may yet be illegal.
    #[inline(always)]
    fn one_of_several(&self, step: FastStep<B>, in_range: B) -> B {
        let FastStep { kind, target, among, captures, has_rival } = step;
        let piece = self.tables.piece(self.turn(), kind);
        let to = target.lowest();
        let able = self.arriving(piece, in_range, to, Aim::of(captures), self.occupied());
        // A pinned piece is no rival.
        let is_rival = |from| self.is_legal(Move::new(Action::Step, kind, from, to));
        (able & among).when(!(able & among).several() && (!has_rival || (able & !among).squares().any(is_rival)))
    }

    /// Drops a piece, if that is legal.
    #[inline(never)]
    pub fn play_drop(&mut self, kind: Kind, to: Square, played: &mut Option<Move>) -> bool {
        let Some(mv) = self.drop(kind, to).filter(|&mv| self.is_legal(mv)) else { return false };
        self.play(mv);
        *played = Some(mv);
        true
    }

    /// Castles, if that is plainly legal.
    #[inline(never)]
    pub fn play_castling(&mut self, wing: Wing, played: &mut Option<Move>) -> bool {
        let us = self.turn();
        let tables = self.tables;
        let Ok(mv) = self.castle(wing) else { return false };
        let partner = self.kind_at(mv.to);
        let (king_to, partner_to) = self.castled_squares(mv);
        let piece = tables.piece(us, partner);
        let other_king = self.state.kings[(!us).index()];
        let origin = B::of(mv.to);
        let target = B::of(partner_to);
        let king_ends = B::of(mv.from) | B::of(king_to);
        // The king steps, and then its partner. That needs four squares, and a king that has no part in any check.
        let is_apart = mv.from != king_to && origin != target && ((origin | target) & king_ends).none();
        let opens = self.state.aiming[us.index()] & tables.paths.behind(mv.from, other_king);
        let aims = tables.piece(us, mv.kind).origins.get(Aim::CHECK, other_king) & king_ends;
        if piece.plain_on.none() || mv.kind != tables.king || !is_apart || (opens | aims).any() {
            return false;
        }
        let aiming = self.aiming_at(!us, king_to) & self.state.guarded[us.index()];
        if aiming.any() && self.any_checks(!us, aiming, king_to, self.occupied() ^ king_ends ^ origin ^ target) {
            return false;
        }
        self.state.clear(mv.from);
        self.state.put(king_to, Piece { color: us, kind: mv.kind });
        self.state.kings[us.index()] = king_to;
        self.state.aiming[(!us).index()] = aiming;
        self.shift(
            Piece { color: us, kind: partner },
            piece,
            (mv.to, origin),
            (partner_to, target),
            B::EMPTY,
            B::EMPTY,
        );
        self.state.passer = mv.to;
        *played = Some(mv);
        true
    }

    /// The squares on which a capture, or a move that is none, may end.
    #[inline(always)]
    fn open_to(&self, us: Color, captures: bool) -> B {
        hint::select_unpredictable(captures, self.side(!us), !self.occupied())
    }

    /// Under plain laws, the pieces that might check the mover's king once a piece has left `from`.
    #[inline(always)]
    pub(super) fn pinners(&self, us: Color, from: Square) -> B {
        let state = &self.state;
        let behind = self.tables.paths.behind(from, state.kings[us.index()]);
        state.aiming[(!us).index()] & (behind | B::ALL.when(state.in_check))
    }
}
