//! Positions, legal moves and endings under any [`Laws`]. Knows no text and no variant's name.

#[cfg(feature = "tools")]
pub(crate) mod analysis;
mod attacks;
mod castling;
mod endings;
mod fast_path;
mod features;
mod laws;
mod legality;
mod material;
mod movement;
mod moves;
mod paths;
mod piece;
mod play;
mod position;
mod setup;
mod state;
mod tables;

pub(crate) use castling::CastlingError;
pub(crate) use endings::Finish;
pub use endings::{Claim, Ending};
pub(crate) use fast_path::FastStep;
pub(crate) use features::PawnFeature;
pub(crate) use laws::{
    Baring, Castling, CastlingStyle, ClaimRule, EndingRule, Goal, Laws, NoMen, PieceLaws, Stalemate,
};
pub(crate) use legality::IllegalMoveError;
pub(crate) use moves::{Action, Move};
pub(crate) use piece::{KIND_SLOTS, Kind, MAX_KINDS, Piece};
pub(crate) use position::Position;
pub(crate) use setup::{Impossible, Setup};
pub(crate) use state::State;
pub(crate) use tables::Tables;

#[cfg(test)]
pub(crate) mod reference;
