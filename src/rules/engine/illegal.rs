//! The reasons for which the laws refuse a move.

use super::{Kind, Move};
use crate::rules::board::Square;

/// Why a move that a piece could make is forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IllegalMoveError {
    /// The piece on this square would check the mover's king.
    Exposed(Square),
    BlowsUpOwnKing,
    GivesCheck,
    /// A king that is in check may not move so.
    CheckedKing,
    /// The kings face each other, and would go on doing so.
    StillFacing,

    /// This capture, among others, is on offer.
    MustCapture(Move),
    /// So is this drop.
    MustDrop(Move),
    /// A pass needs a side that has no move, and it has this one.
    MustMove(Move),

    /// The move promotes nothing.
    NotPromoted,
    /// It does not promote to that kind.
    NoSuchChoice,
    /// The side has as many of that kind as it may.
    AtLimit,
    MustPromote,
    /// The piece could never move again.
    DeadPiece,
    /// The newly promoted piece would attack the one on this square.
    PromotionAttacks(Square),

    /// The file has as many of the dropped kind as it may.
    FileFull,
    /// This kind could not be set on both colours.
    OneColour(Kind),
    DropMate,

    /// The piece to be gated is not in hand.
    NothingToGate,
    /// The move leaves no square, for the first time, on which that piece may enter.
    NoGate,
}
