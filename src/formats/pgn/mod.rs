//! PGN as it is written out. Its grammar, which other formats need too, is in `game::record`.

mod rejects;
pub(crate) mod write;

pub(crate) use rejects::{Rejects, RejectsWriter};
pub(crate) use write::push_comment;
