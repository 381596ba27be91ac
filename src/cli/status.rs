//! How a run ends.

use std::{error::Error, path::Path};

use crate::scan::notices::Notice;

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

impl Status {
    pub fn of(notice: &Notice) -> Status {
        match notice {
            Notice::Note(_) | Notice::Warning(_) => Status::Done,
            Notice::Fault(_) => Status::Faults,
            Notice::Error(_) => Status::Failed,
        }
    }
}

/// What a scan met, apart from games.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScanSummary {
    /// [`Status::Failed`] if an input could not be read to its end.
    pub status: Status,
    /// How many runs of text were no game.
    pub strays: u64,
    /// How many records held no game, and how many did.
    pub bad_records: u64,
    pub readable_records: u64,
}

impl ScanSummary {
    /// An output file that lacks part of its input must not pass for whole. Nor must bad records that leave nothing
    /// to write, as when a site has sent an error for its games, cost an older file.
    pub fn require_whole(self, output: Option<&Path>, written: u64) -> Result<(), Failure> {
        match output {
            Some(_) if self.status == Status::Failed => {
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
    pub fn is_worth_reporting(self) -> bool {
        self.readable_records > 0 || (self.status != Status::Failed && self.bad_records == 0)
    }
}
