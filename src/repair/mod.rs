//! Repairs records by small edits to their text, so that all else keeps its bytes.
//! Knows no thread and no command line.
//!
//! Each pass proposes edits to a judged game. The edited text is read and judged afresh, and is
//! kept only if it is still the same game.

mod chunk;
mod diff;
mod edit;
mod guess;
mod moves;
mod options;
mod repairer;
mod results;
mod revision;
mod tags;
mod target;

pub(crate) use chunk::RepairedChunk;
pub(crate) use options::{RepairLevel, RepairOptions};
pub(crate) use repairer::Repairer;
pub(crate) use revision::Revision;
pub use revision::{Remark, RepairCounts};
pub(crate) use target::Target;
