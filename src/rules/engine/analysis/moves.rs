//! Moves as a solver sorts them: those that can be taken back, and those from which there is no return.
//!
//! A *shift* is a move that changes nothing but one piece's square and the turn.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::rules::{
    board::{Color, Square, SquareSet},
    engine::{Action, Kind, Move, Position, movement::Aim},
};

impl<B: SquareSet> Position<'_, B> {
    /// The first legal move that is `wanted`, whether or not the game is over.
    #[inline]
    pub fn find_move(&self, mut wanted: impl FnMut(Move) -> bool) -> Option<Move> {
        let mut found = None;
        self.any_move(|mv| {
            found = wanted(mv).then_some(mv);
            found.is_some()
        });
        found
    }

    /// Visits each legal move, whether or not the game is over.
    #[inline]
    pub fn each_move(&self, mut visit: impl FnMut(Move)) {
        self.any_move(|mv| {
            visit(mv);
            false
        });
    }

    /// Whether a legal move is a shift.
    #[inline]
    pub fn is_shift(&self, mv: Move) -> bool {
        (mv.is_simple_step() && self.can_shift(self.turn(), mv.kind) && self.kind_at(mv.to) == Kind::NONE)
            && (self.state.passed.none() && !self.state.unmoved.has(mv.from))
            && (self.laws().check_limit.is_none() || !self.after(mv).in_check())
            && !self.has_no_shifts()
    }

    /// Whether a kind's moves can count as shifts. A pawn's do not, nor those of a piece that some moves must promote.
    #[inline]
    fn can_shift(&self, color: Color, kind: Kind) -> bool {
        kind != self.tables.pawn && self.tables.piece(color, kind).barred_on.none()
    }

    /// Whether the laws forbid some moves here that they allow elsewhere, or give them effects. None then counts as a
    /// shift, since taking one back would not show that.
    #[inline]
    fn has_no_shifts(&self) -> bool {
        let tables = self.tables;
        self.state.passes > 0
            || (tables.has_rare_effects && self.state.unmoved.any())
            || (tables.has_rare_constraints && (self.in_check() || self.is_bikjang()))
    }

    /// The squares from which the piece on `to` may just have been shifted. The caller must know
    /// that the position before could arise, and that its side was not bound to capture.
    #[inline]
    pub fn shift_origins(&self, to: Square) -> B {
        let mover = !self.turn();
        let kind = self.kind_at(to);
        let laws = self.laws();
        let is_free = self.side(mover).has(to) && self.can_shift(mover, kind) && !self.state.unmoved.has(to);
        let check_matters = laws.check_limit.is_some() || !laws.giving_check;
        if !is_free || self.state.passed.any() || (check_matters && self.in_check()) {
            return B::EMPTY;
        }
        self.arriving(self.tables.piece(mover, kind), !self.occupied(), to, Aim::MOVE, self.occupied())
    }

    /// Whether no play from `after`, to which the move leads, can come back to a position like this.
    pub fn is_irreversible(&self, mv: Move, after: &Self) -> bool {
        let laws = self.laws();
        let advances = || {
            let rank = |square| self.tables.coordinates(square).1;
            rank(mv.from) != rank(mv.to) && laws.piece(mv.kind).patterns().all(|pattern| pattern.ranks >= 0)
        };
        let spends_material = self.captured(mv).is_some() || mv.promotion != Kind::NONE || mv.action == Action::Drop;
        let rights_return = laws.captures_to_hand && laws.castles_dropped();
        self.state.checks_given != after.state.checks_given
            || (self.state.unmoved != after.state.unmoved && !rights_return)
            || (!laws.captures_to_hand && (spends_material || (mv.kind == self.tables.pawn && advances())))
    }

    /// A hash of all that bears on how the game can go on, wide enough that no two positions share one.
    pub fn fingerprint(&self) -> [u64; 2] {
        let state = &self.state;
        let laws = self.laws();
        let kinds = &state.by_kind[1..=laws.pieces.len()];
        let rights = (state.unmoved, state.passed, state.passed.any().then_some(state.passer));
        let drops = laws.has_hands().then_some((&state.pockets, state.promoted));
        let all = (state.by_color[0], kinds, state.turn, state.checks_given, state.passes, rights, drops);
        [1, 2].map(|seed| FixedState::with_seed(seed).hash_one(all))
    }
}
