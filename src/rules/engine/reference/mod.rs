//! The reference for tests: moves made forwards on a plain array, straight from the laws, with no table
//! and no shortcut. Tests hold the engine to it.

mod board;
mod judge;
mod moves;
mod play;
mod shortcuts;

pub(crate) use board::Reference;
