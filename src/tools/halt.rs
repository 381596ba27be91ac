//! Why a job that hands out its results one by one ends early.

use std::io;

use crate::scan::Error;

pub(super) enum Halt {
    Enough,
    Failed(io::Error),
}

impl Halt {
    /// To have had enough is no error.
    pub fn settle(ending: Result<(), Halt>) -> Result<(), Error> {
        match ending {
            Err(Halt::Failed(error)) => Err(error.into()),
            Err(Halt::Enough) | Ok(()) => Ok(()),
        }
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Halt {
        Halt::Failed(error)
    }
}
