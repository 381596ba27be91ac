//! What memory holds of each game.

use super::{facts::Facts, fingerprint::Quality};

#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// Only games that share it are compared.
    pub group: u64,
    /// The hash of its whole main line.
    pub line: u64,
    pub facts: Facts,
    pub quality: Quality,
    /// Its number among all games, in the order of the input.
    pub game: u32,
}
