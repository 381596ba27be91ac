//! The public face of each job: it takes options and gives values. Python, and some of the verbs, are built on these.

mod analyse;
mod drawing;
mod duplicates;
mod fix;
mod halt;
mod solve;
mod stats;

pub use analyse::AnalyseOptions;
pub(crate) use analyse::{AnalysisRun, AnalysisStep};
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
