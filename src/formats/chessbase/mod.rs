//! ChessBase databases: a `.cbh` with its companion files, or all of them in a `.cbv`.
//!
//! One thread at a time copies games' bytes out of the files, and the workers decode them.

mod annotations;
mod archive;
mod codec;
mod database;
mod game;
mod header;
mod moves;
mod names;
mod part;
mod piece_lists;
pub(crate) mod read;
mod setup;
mod text;
