//! JSON and JSONL: the full record of each game.

pub(crate) mod read;
pub(crate) mod source;
pub(crate) mod write;
