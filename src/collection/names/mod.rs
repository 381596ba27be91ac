//! Suggests which names are spellings of one. In doubt it suggests nothing.

mod census;
mod file;
mod players;
mod similar;
mod suggestion;

pub(crate) use census::Census;
pub(crate) use file::AliasFile;
pub(crate) use similar::{SimilarNames, WantedName};
pub(crate) use suggestion::suggestions;
