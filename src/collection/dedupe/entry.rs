//! What memory holds of each game.

use super::{facts::Facts, fingerprint::Quality};
use crate::collection::spool::Offset;

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub pairing: u64,
    /// The hash of its whole main line.
    pub line: u64,
    pub facts: Facts,
    pub quality: Quality,
    /// The row of its moves, its place and its encoding's offset. Rows are in the order of the input.
    pub details: Offset,
}
