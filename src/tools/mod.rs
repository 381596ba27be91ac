//! The public face of each job: it takes options and gives values. Python, and some of the verbs, are built on these.

mod drawing;
mod duplicates;
mod fix;
mod solve;
mod stats;

pub use drawing::Drawing;
pub use duplicates::{Duplicate, DuplicateOptions};
pub use fix::FixOptions;
pub(crate) use fix::RepairRun;
pub(crate) use solve::PROBLEMS_AT_ONCE;
pub use solve::SolveOptions;
pub(crate) use stats::Showing;
pub use stats::{Stats, StatsOptions};

pub use crate::{
    render::solution::Solved,
    repair::{Remark, RepairCounts},
};
