//! The hot path: finds, judges and plays an ordinary step, or castling, in one go.
//!
//! It takes nearly every move of a real game, and leaves any doubt to the general path.

use std::hint;

use super::{
    Action, Kind, Move, Piece, Position,
    movement::{Aim, Movement},
};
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
    /// Plays the step if it is plainly legal and just as it is described, and notes it in `played`.
    /// Otherwise nothing changes.
    ///
    /// Without `SEARCH` it passes over the one move in five that needs a search: a king's, one that
    /// several pieces might make, and one that may uncover a check. With no call before it plays, it keeps to registers.
    #[inline(always)]
    pub fn play_fast<const SEARCH: bool>(&mut self, step: FastStep<B>, played: &mut Option<Move>) -> bool {
        if !SEARCH && step.kind == self.tables.king {
            return false;
        }
        // The sides take turns, so this branch is foreseen, and each copy knows its own offsets.
        match self.turn() {
            Color::White => self.play_plain_as::<SEARCH>(Color::White, step, played),
            Color::Black => self.play_plain_as::<SEARCH>(Color::Black, step, played),
        }
    }

    #[inline(always)]
    fn play_plain_as<const SEARCH: bool>(&mut self, us: Color, step: FastStep<B>, played: &mut Option<Move>) -> bool {
        let FastStep { kind, target, among, captures, has_rival } = step;
        let (tables, occupied) = (self.tables, self.occupied());
        let piece = tables.piece(us, kind);
        let open = hint::select_unpredictable(captures, self.side(!us), !occupied);
        if target.none() || (target & open & piece.fast_on).none() {
            return false;
        }
        let to = target.lowest();
        let pieces = self.pieces(us, kind) & piece.origins.get(Aim::of(captures), to);
        let mut origin = pieces & among;
        if origin.several() || has_rival {
            origin = if SEARCH { self.one_of_several(piece, pieces, to, among, has_rival) } else { B::EMPTY };
        }
        if origin.none() {
            return false;
        }
        let from = origin.lowest();
        // Whether the way is clear feeds only this branch, so the next move need not wait for it.
        let crossed = tables.paths.crossed(from, to);
        if (crossed & occupied & piece.stopped_by).any() {
            return false;
        }
        let after = (occupied ^ origin) | target;
        if SEARCH && kind == tables.king {
            let aiming = self.aiming_at(!us, to) & self.state.guarded[us.index()] & !target;
            if aiming.any() && self.any_checks(!us, aiming, to, after) {
                return false;
            }
            self.state.kings[us.index()] = to;
            self.state.aiming[(!us).index()] = aiming;
        } else {
            let (king, suspects) = self.pinners(us, from);
            if (suspects & !target).any() && (!SEARCH || self.any_checks(!us, suspects & !target, king, after)) {
                return false;
            }
        }
        *played = Some(Move::new(Action::Step, kind, from, to));
        self.shift(Piece { color: us, kind }, piece, (from, origin), (to, target), crossed, B::EMPTY);
        true
    }

    /// Castles, if that is plainly legal, and notes it in `played`. Otherwise nothing changes.
    #[inline(never)]
    pub fn play_castling(&mut self, wing: Wing, played: &mut Option<Move>) -> bool {
        let (us, tables) = (self.turn(), self.tables);
        let Ok(mv) = self.castle(wing) else { return false };
        let (partner, (king_to, partner_to)) = (self.kind_at(mv.to), self.castled_squares(mv));
        let (piece, other_king) = (tables.piece(us, partner), self.state.kings[(!us).index()]);
        let (origin, target, king_ends) = (B::of(mv.to), B::of(partner_to), B::of(mv.from) | B::of(king_to));
        // The king steps, and then its partner. That needs four squares, and a king that has no part in any check.
        let is_apart = mv.from != king_to && origin != target && ((origin | target) & king_ends).none();
        let opens = self.state.aiming[us.index()] & tables.paths.behind(mv.from, other_king);
        let aims = tables.piece(us, mv.kind).origins.get(Aim::CHECK, other_king) & king_ends;
        if piece.fast_on.none() || mv.kind != tables.king || !is_apart || (opens | aims).any() {
            return false;
        }
        let aiming = self.aiming_at(!us, king_to) & self.state.guarded[us.index()];
        if aiming.any() && self.any_checks(!us, aiming, king_to, self.occupied() ^ king_ends ^ origin ^ target) {
            return false;
        }
        self.state.clear(mv.from);
        self.state.put(king_to, Piece { color: us, kind: mv.kind });
        (self.state.kings[us.index()], self.state.aiming[(!us).index()]) = (king_to, aiming);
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

    /// The one piece that is meant, or none if that is in doubt.
    #[inline]
    fn one_of_several(&self, piece: &Movement<B>, pieces: B, to: Square, among: B, has_rival: bool) -> B {
        let able = self.arriving(piece, pieces, to, Aim::of(self.occupied().has(to)), self.occupied());
        // A rival who is pinned is none.
        let is_rival = || (able & !among).only().is_some_and(|rival| self.pinners(self.turn(), rival).1.none());
        (able & among).when(!(able & among).several() && (!has_rival || is_rival()))
    }

    /// The mover's king, and the pieces that might check it once a piece has left `from`.
    #[inline(always)]
    pub(super) fn pinners(&self, us: Color, from: Square) -> (Square, B) {
        let state = &self.state;
        let king = state.kings[us.index()];
        (king, state.aiming[(!us).index()] & (self.tables.paths.behind(from, king) | B::ALL.when(state.in_check)))
    }
}
