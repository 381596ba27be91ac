//! How a run ends.

use std::{error::Error, io};

/// Why a run cannot go on. It ends with exit code 2.
pub(super) type Failure = Box<dyn Error + Send + Sync>;

/// How a run that reached its end went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Done = 0,
    /// `check` found, or `fix` left, an invalid game.
    Faults = 1,
    /// Something failed, and has been reported.
    Failed = 2,
}

pub(super) fn is_closed_pipe(failure: &Failure) -> bool {
    failure.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// What a scan met, apart from games.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScanSummary {
    /// [`Status::Failed`] if an input could not be read to its end.
    pub status: Status,
    /// How many runs of text were no game.
    pub strays: u64,
}
