//! JSON and JSONL: the full record of each game.

pub(crate) mod item;
mod kinds;
pub(crate) mod read;
mod record;
pub(crate) mod rows;
mod sites;
mod source;
pub(crate) mod values;
pub(crate) mod write;
