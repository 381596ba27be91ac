//! Makes new games of others: one of several copies, one tree of many games, a game of each line of a tree,
//! or a game with an engine's advice.

mod annotator;
mod copies;
mod draft;
mod forest;
mod lines;
mod notes;
mod tree;

pub(crate) use annotator::Annotator;
pub(super) use copies::MergedCopies;
pub(super) use draft::{Draft, Rebuilder};
pub(super) use forest::Forest;
pub(super) use lines::each_line;
