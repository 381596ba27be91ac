//! Boards, legal moves, ruleset files, and the notations of one move or position.
//! Knows no record and no file of games.

pub(crate) mod board;
pub(crate) mod engine;
pub(crate) mod notation;
pub(crate) mod play;
pub(crate) mod ruleset;
