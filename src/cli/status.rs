//! How a run ends.

use std::{error::Error, io, path::Path};

use super::terminal::Terminal;
use crate::{formats::pgn::RejectsWriter, scan::ScanSummary, words::count};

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

    /// Fails if an output file should not be kept: when an input was not read to its end, or when bad records
    /// left nothing to write and an older file would be lost. That happens when a site sends an error for its games.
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

/// Closes the file of rejects at `path`, and reports the unreadable records. One that is not in that file fails the run.
pub(super) fn finish_rejects(writer: RejectsWriter, path: Option<&Path>, terminal: Terminal) -> io::Result<Status> {
    let counts = writer.finish()?;
    if let Some(path) = path
        && counts.set_aside > 0
    {
        terminal.warn(format!("{} set aside in {}", count(counts.set_aside, "unreadable record"), path.display()));
    }
    if counts.lost == 0 {
        return Ok(Status::Done);
    }
    let advice = if path.is_some() { "" } else { "; --rejects FILE keeps such records" };
    terminal.warn(format!("{} could not be read, and went unwritten{advice}", count(counts.lost, "record")));
    Ok(Status::Faults)
}
