//! Reads, plays and writes moves under a ruleset, on a board of any size.

pub(crate) mod board;
pub(crate) mod diagram;
pub(crate) mod resolve;
pub(crate) mod spell;

pub(crate) use board::Board;
pub(crate) use spell::{Notation, Spelling};

#[cfg(test)]
mod agreement;
