//! Statistics in a file: JSON, with a version.

use std::{collections::BTreeSet, io};

use serde::{Deserialize, Serialize};

use super::{counts::Part, merge::Bound, question::Question, source::Source, statistics::Statistics};

/// The newest version that this release reads, and the one that it writes.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct File<Q, S, P> {
    adli_statistics: u32,
    question: Q,
    #[serde(default)]
    source: S,
    bounds_reached: BTreeSet<Bound>,
    counts: P,
}

/// All that files of every version share.
#[derive(Deserialize)]
struct Version {
    adli_statistics: u32,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SavedError {
    #[error("this is not a whole file from `adli stats --save`: {0}")]
    Foreign(#[from] serde_json::Error),
    #[error("these statistics are in format {0}, and this adli reads up to format {FORMAT}; upgrade adli")]
    Newer(u32),
    #[error("these statistics were counted with `{found}`, and cannot be added to those with `{wanted}`")]
    Unlike { found: String, wanted: String },
}

/// Statistics that have been read from a file.
pub(crate) struct Saved(File<Question, Source, Part>);

impl Saved {
    pub fn read(bytes: &[u8]) -> Result<Saved, SavedError> {
        match serde_json::from_slice::<Version>(bytes)?.adli_statistics {
            ..=FORMAT => Ok(Saved(serde_json::from_slice(bytes)?)),
            newer => Err(SavedError::Newer(newer)),
        }
    }

    pub fn question(&self) -> &Question {
        &self.0.question
    }
}

impl Statistics {
    pub fn add_saved(&mut self, Saved(file): Saved) -> Result<(), SavedError> {
        if file.question != self.question {
            return Err(SavedError::Unlike { found: file.question.to_string(), wanted: self.question.to_string() });
        }
        self.budget.reached.extend(file.bounds_reached);
        self.source.add(file.source);
        self.add(file.counts);
        Ok(())
    }

    pub fn save(&self, mut out: impl io::Write) -> io::Result<()> {
        let bounds_reached = self.budget.reached.clone();
        let Statistics { question, source, counts, .. } = self;
        serde_json::to_writer(&mut out, &File { adli_statistics: FORMAT, question, source, bounds_reached, counts })?;
        out.write_all(b"\n")
    }
}
