//! Pieces in hand, and the two ways in which they enter: dropped, or gated behind a piece's first move.

use super::{Action, IllegalMoveError, Kind, Move, Position};
use crate::rules::board::{Color, Square, SquareSet};

impl<B: SquareSet> Position<'_, B> {
    #[inline]
    pub fn in_hand(&self, color: Color, kind: Kind) -> u8 {
        self.state.pockets[color.index()][kind.slot()]
    }

    #[inline]
    pub(super) fn hand_is_empty(&self, color: Color) -> bool {
        self.state.pockets[color.index()] == [0; _]
    }

    /// The drop, legal or not, if the piece is in hand and may stand there.
    #[inline]
    pub fn drop(&self, kind: Kind, to: Square) -> Option<Move> {
        self.drop_squares(kind).has(to).then(|| Move::new(Action::Drop, kind, to, to))
    }

    /// All that [`Self::drop`] gives on some squares.
    pub(super) fn drops(&self, among: B) -> impl Iterator<Item = Move> {
        let drops = move |kind| {
            (self.drop_squares(kind) & among).squares().map(move |to| Move::new(Action::Drop, kind, to, to))
        };
        self.laws().kinds().filter(|_| self.laws().drops).flat_map(drops)
    }

    #[inline]
    fn drop_squares(&self, kind: Kind) -> B {
        let us = self.turn();
        (self.tables.piece(us, kind).drops_on & !self.occupied()).when(self.laws().drops && self.in_hand(us, kind) > 0)
    }

    /// Whether the mover's piece of a kind may not stand on a square, for having no move from it.
    pub fn is_dead_on(&self, kind: Kind, square: Square) -> bool {
        !self.laws().dead_pieces && self.tables.piece(self.turn(), kind).is_stuck_on(square)
    }

    /// Why a drop breaks one of the limits on drops.
    #[inline]
    pub(super) fn drop_fault(&self, mv: Move) -> Option<IllegalMoveError> {
        if !self.tables.has_drop_limits {
            return None;
        }
        let laws = self.laws();
        let piece = laws.piece(mv.kind);
        let on_file = self.pieces(self.turn(), mv.kind) & self.tables.file_of(mv.to);
        if on_file.any() && piece.drops_per_file.is_some_and(|most| on_file.count() >= most.into()) {
            return Some(IllegalMoveError::FileFull);
        }
        if let Some(kind) = self.tables.both_colours.iter().find(|&kind| !self.leaves_both_colours(kind, mv)) {
            return Some(IllegalMoveError::OneColour(kind));
        }
        if (!laws.drop_check || !piece.drop_mate) && self.may_give_check(mv.kind, mv.to, mv.to) {
            return self.checking_drop_fault(mv);
        }
        None
    }

    #[inline(never)]
    fn checking_drop_fault(&self, mv: Move) -> Option<IllegalMoveError> {
        let next = self.after(mv);
        match next.in_check() {
            true if !self.laws().drop_check => Some(IllegalMoveError::GivesCheck),
            // A drop that leaves its own king in check fails for that, and its replies need not be searched.
            true if next.checkers(self.turn()).none() && !next.can_move() => Some(IllegalMoveError::DropMate),
            _ => None,
        }
    }

    /// Whether the mover's pieces of a kind can still be shared out between the colours after a drop.
    #[cold]
    fn leaves_both_colours(&self, kind: Kind, mv: Move) -> bool {
        let us = self.turn();
        let placed = self.pieces(us, kind);
        let total = placed.count() + u32::from(self.in_hand(us, kind));
        let geometry = self.laws().geometry;
        let dark: B = geometry.select(|square| geometry.is_dark(square));
        if mv.kind == kind {
            let alike = if dark.has(mv.to) { dark } else { !dark };
            return (placed & alike).count() < total.div_ceil(2);
        }
        let room = placed | (self.tables.piece(us, kind).drops_on & !self.occupied() & !B::of(mv.to));
        [dark, !dark].into_iter().all(|shade| (room & shade).count() >= total / 2)
    }

    /// Whether a side has a piece to gate, or may come by one.
    #[inline]
    pub fn may_gate(&self, color: Color) -> bool {
        let laws = self.laws();
        laws.gating && (laws.captures_to_hand || !self.hand_is_empty(color))
    }

    /// The squares on which it may yet do so.
    #[inline]
    pub fn gates(&self, color: Color) -> B {
        if self.may_gate(color) { self.state.unmoved & self.side(color) } else { B::EMPTY }
    }

    /// The gates that a move leaves empty.
    pub fn gates_opened(&self, mv: Move) -> B {
        let left = match mv.action {
            Action::Step if mv.promotion == Kind::NONE => B::of(mv.from),
            Action::Castle => {
                let (king_to, partner_to) = self.castled_squares(mv);
                (B::of(mv.from) | B::of(mv.to)) & !(B::of(king_to) | B::of(partner_to))
            }
            _ => B::EMPTY,
        };
        left & self.gates(self.turn())
    }

    /// A move with each piece, legal or not, that could enter behind it.
    pub(super) fn gatings(&self, mv: Move) -> impl Iterator<Item = Move> {
        let held = move || self.laws().kinds().filter(|&kind| self.in_hand(self.turn(), kind) > 0);
        self.gates_opened(mv).squares().flat_map(move |gate| held().map(move |gated| Move { gated, gate, ..mv }))
    }

    /// Why a move may not gate the piece that it does.
    pub(super) fn gate_fault(&self, mv: Move) -> Option<IllegalMoveError> {
        let us = self.turn();
        if self.in_hand(us, mv.gated.some()?) == 0 {
            return Some(IllegalMoveError::NothingToGate);
        }
        let open = self.gates_opened(mv) & self.tables.piece(us, mv.gated).drops_on;
        (!open.has(mv.gate)).then_some(IllegalMoveError::NoGate)
    }
}
