//! What the readers of xiangqi, janggi and shogi use to put a record together.

mod fault;
mod padded;
mod tags;
mod tree;

pub(super) use fault::Fault;
pub(super) use padded::add_padded;
pub(super) use tags::{add_result, add_tag};
pub(super) use tree::{LineId, MoveTree, PlyId, WrittenMove};
