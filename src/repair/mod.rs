//! Mends records by small edits to their text, so that all else keeps its bytes.
//! Knows no thread and no command line.
//!
//! Each pass proposes edits to a judged game. The edited text is read and judged afresh, and is
//! kept only if it is still the same game.

mod diff;
mod edit;
mod guess;
mod moves;
mod repairer;
mod results;
mod revision;
mod tags;
mod typo;

pub(crate) use diff::Diff;
pub(crate) use repairer::{RepairLevel, Repairer};
pub(crate) use revision::{Remark, Revision, Tally};
