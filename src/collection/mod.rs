//! Drops duplicates from a collection of games, sorts it and splits it. Knows no command line and no thread.
//!
//! Workers encode games into [`EncodedGames`]. One [`CollectionWriter`] takes those, keeps them on
//! disk until it has them all, and writes them in their new order.

mod dedupe;
mod encoded;
mod normalize;
mod order;
mod parts;
mod sorter;
mod spool;
mod store;
mod writer;

pub(crate) use encoded::{EncodedGames, Operations};
pub(crate) use writer::{CollectionWriter, Destination};
