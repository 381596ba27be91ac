//! What is changed in a game's tags before any work sees it.

mod aliases;
mod edits;
mod lifetime;
mod table;

pub(crate) use aliases::{Aliases, NameField};
pub(crate) use edits::TagEdits;
pub(crate) use table::{RowOutcome, TagTable};
