//! One move.

use super::Kind;
use crate::rules::board::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(align(8))]
pub(crate) struct Move {
    pub action: Action,
    pub kind: Kind,
    /// For a drop or a pass, the same as `to`.
    pub from: Square,
    /// For castling, the square of the king's partner.
    pub to: Square,
    /// [`Kind::NONE`] unless the piece is promoted.
    pub promotion: Kind,
    /// [`Kind::NONE`] unless a piece in hand enters behind the move.
    pub gated: Kind,
    /// Where that piece enters. Square 0 if there is none.
    pub gate: Square,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Action {
    Step,
    EnPassant,
    Castle,
    Drop,
    /// A promotion that is a move of its own.
    Promote,
    /// A pass that the rules allow. It is written as a piece's move to its own square.
    Pass,
    /// A pass that only an annotator makes.
    Null,
}

impl Move {
    pub const NULL: Move = Move::new(Action::Null, Kind::NONE, Square(0), Square(0));

    #[inline(always)]
    pub const fn new(action: Action, kind: Kind, from: Square, to: Square) -> Move {
        Move { action, kind, from, to, promotion: Kind::NONE, gated: Kind::NONE, gate: Square(0) }
    }

    /// All of it as one number, which is quick to hash.
    #[inline]
    pub fn packed(self) -> u64 {
        let [kind, promotion, gated] = [self.kind, self.promotion, self.gated].map(|kind| kind.slot() as u8);
        u64::from_le_bytes([self.action as u8, kind, self.from.0, self.to.0, promotion, gated, self.gate.0, 0])
    }

    /// Whether it is a step that neither promotes nor gates.
    #[inline(always)]
    pub fn is_simple_step(self) -> bool {
        self.action == Action::Step && self.promotion == Kind::NONE && self.gated == Kind::NONE
    }

    /// Whether it leaves the board as it is.
    #[inline]
    pub fn is_pass(self) -> bool {
        matches!(self.action, Action::Pass | Action::Null)
    }
}
