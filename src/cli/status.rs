//! How a run ends.

use std::{error::Error, path::Path};

use crate::scan::ScanSummary;

/// Why a run cannot go on. It ends with exit code 2.
pub(super) type Failure = Box<dyn Error + Send + Sync>;

/// How a run that reached its end went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Done = 0,
    /// `check` found, or `fix` left, an invalid game; a record could not be written; or an option could not be applied.
    Faults = 1,
    /// Something failed, and has been reported.
    Failed = 2,
}

/// What a scan means for a run.
impl ScanSummary {
    pub(super) fn status(self) -> Status {
        if self.is_whole { Status::Done } else { Status::Failed }
    }

    /// An output file that lacks part of its input must not pass for whole. Nor must bad records that leave nothing
    /// to write, as when a site has sent an error for its games, cost an older file.
    pub(super) fn require_whole(self, output: Option<&Path>, written: u64) -> Result<(), Failure> {
        match output {
            Some(_) if !self.is_whole => {
                Err("no output was written, since an input could not be read to its end".into())
            }
            Some(path) if self.bad_records > 0 && written == 0 && path.exists() => Err(format!(
                "{} is left as it was, since the input has bad records and gave nothing to write",
                path.display()
            )
            .into()),
            _ => Ok(()),
        }
    }

    /// Whether a report has something to say. One that has not must not replace an earlier report.
    pub(super) fn is_worth_reporting(self) -> bool {
        self.readable_records > 0 || (self.is_whole && self.bad_records == 0)
    }
}
