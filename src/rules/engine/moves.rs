//! One move.

use super::Kind;
use crate::rules::board::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Move {
    pub action: Action,
    pub kind: Kind,
    /// For a drop, the same as `to`.
    pub from: Square,
    /// For castling, the square of the king's partner.
    pub to: Square,
    /// [`Kind::NONE`] unless a pawn is promoted.
    pub promotion: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Action {
    Step,
    EnPassant,
    Castle,
    Drop,
    Null,
}

impl Move {
    pub const NULL: Move = Move::new(Action::Null, Kind::NONE, Square(0), Square(0));

    #[inline(always)]
    pub const fn new(action: Action, kind: Kind, from: Square, to: Square) -> Move {
        Move { action, kind, from, to, promotion: Kind::NONE }
    }
}
