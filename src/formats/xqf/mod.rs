//! XQStudio's binary files of xiangqi: a header of 1,024 bytes, and then a tree of moves.

mod header;
mod keys;
mod moves;
pub(crate) mod read;
mod text;
