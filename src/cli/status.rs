//! How a run ends.

use std::{error::Error, path::Path};

/// Why a run cannot go on. It ends with exit code 2.
pub(super) type Failure = Box<dyn Error + Send + Sync>;

/// How a run that reached its end went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Done = 0,
    /// `check` found, or `fix` left, an invalid game; or a record could not be written.
    Faults = 1,
    /// Something failed, and has been reported.
    Failed = 2,
}

/// What a scan met, apart from games.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScanSummary {
    /// [`Status::Failed`] if an input could not be read to its end.
    pub status: Status,
    /// How many runs of text were no game.
    pub strays: u64,
}

impl ScanSummary {
    /// An output file that lacks part of its input must not pass for whole.
    pub fn require_whole(self, output: Option<&Path>) -> Result<(), Failure> {
        if self.status == Status::Failed && output.is_some() {
            return Err("no output was written, since an input could not be read to its end".into());
        }
        Ok(())
    }
}
