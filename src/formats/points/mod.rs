//! What the formats of xiangqi and janggi share: a move is two points of a board of nine files and ten ranks.
//! Knows no rule of either game. The replay judges the moves.

mod grid;
mod ply;
pub(super) mod xiangqi;

pub(super) use grid::{Grid, Point};
pub(super) use ply::Ply;
