//! PGN files. Its grammar, which other formats need too, is in `game::record`.

pub(crate) mod marked;
pub(crate) mod read;
mod rejects;
pub(crate) mod write;

pub(crate) use rejects::{Rejects, RejectsWriter};
