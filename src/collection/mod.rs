//! Keeps a collection of games: merges and splits their trees, drops duplicates, sorts, cuts it
//! into parts, and matches names. Knows no command line and no thread.
//!
//! Each worker's [`CollectionEncoder`] makes [`EncodedGames`]. One [`CollectionWriter`] takes those,
//! keeps them on disk until it has them all, and writes them in their new order.

mod dedupe;
mod encoded;
mod hash;
pub(crate) mod names;
mod normalize;
mod operations;
mod order;
mod parts;
mod person;
mod sorter;
mod source;
mod spool;
mod store;
mod trees;
mod writer;

pub(crate) use dedupe::{Dropped, Duplicates, Fingerprint};
pub(crate) use encoded::{CollectionEncoder, EncodedGames};
pub(crate) use operations::{Dedupe, Operations, Reshape};
pub(crate) use spool::Offset;
pub(crate) use trees::Annotator;
pub(crate) use writer::{CollectionWriter, Destination};
