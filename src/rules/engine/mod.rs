//! Positions, legal moves and endings under any [`Laws`]. Knows no text and no variant's name.

#[cfg(feature = "tools")]
pub(crate) mod analysis;
mod attacks;
mod castling;
mod endings;
mod fast_path;
mod features;
mod generate;
mod hands;
mod history;
mod illegal;
mod laws;
mod legality;
mod material;
mod movement;
mod moves;
mod options;
mod passing;
mod paths;
mod piece;
mod play;
mod position;
mod promotion;
mod setup;
mod state;
mod tables;

pub(crate) use castling::CastlingError;
pub use endings::Ending;
pub(crate) use endings::Finish;
pub(crate) use fast_path::FastStep;
pub(crate) use features::PawnFeature;
pub use history::Claim;
pub(crate) use history::Claims;
pub(crate) use illegal::IllegalMoveError;
pub(crate) use laws::{
    Castling, ClaimLaws, Counting, EnPassant, Facing, Goal, Impasse, Laws, PieceLaws, Promotion, Stride,
};
pub(crate) use moves::{Action, Move};
pub(crate) use options::{
    Baring, CastlingStyle, CheckedKing, ClaimRule, EndingRule, NoMen, Passing, PerpetualCheck, Repetition, Stalemate,
    Tiebreak,
};
pub(crate) use piece::{KIND_SLOTS, Kind, Kinds, MAX_KINDS, Piece};
pub(crate) use position::Position;
pub(crate) use setup::{Impossible, Setup};
pub(crate) use state::State;
pub(crate) use tables::Tables;

#[cfg(test)]
pub(crate) mod reference;
