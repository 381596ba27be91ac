//! JSON and JSONL: the full record of each game.

mod kinds;
pub(crate) mod read;
mod record;
mod sites;
mod source;
pub(crate) mod values;
pub(crate) mod write;
