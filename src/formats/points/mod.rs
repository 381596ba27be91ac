//! What the formats of xiangqi and janggi share: a move is two points of a board of nine files and ten ranks.
//! Knows no rule of either game. The replay judges the moves.

mod fault;
mod grid;
mod tags;
mod tree;
pub(super) mod xiangqi;

pub(super) use fault::Fault;
pub(super) use grid::{Grid, Point};
pub(super) use tags::{add_result, add_tag};
pub(super) use tree::{LineId, MoveTree, Ply, PlyId};
