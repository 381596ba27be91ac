//! Reads, plays and writes moves under a ruleset, on a board of any size.

pub(crate) mod board;
mod codes;
pub(crate) mod descriptive;
mod detached;
pub(crate) mod diagram;
pub(crate) mod lineage;
mod moves;
mod position;
mod relative;
pub(crate) mod resolve;
mod sets;
pub(crate) mod spell;
mod square;

pub(crate) use board::Board;
pub(crate) use codes::Codes;
pub(crate) use detached::DetachedBoard;
pub use moves::{Move, Piece};
pub use position::{Position, PositionError};
pub(crate) use spell::{Notation, Spelling};
pub use square::Square;

#[cfg(test)]
mod agreement;
