//! Reads and writes saved statistics: JSON, with a version.

use std::{collections::BTreeSet, io};

use serde::Deserialize;

use super::{
    schema::{FORMAT, File},
    stored::Stored,
};
use crate::stats::{counts::Part, merge::Bound, question::Question, source::Provenance, statistics::Statistics};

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
    #[error("{0}")]
    TooMany(String),
}

/// Statistics that have been read from a file.
pub(crate) struct Saved {
    question: Question,
    source: Provenance,
    bounds_reached: BTreeSet<Bound>,
    counts: Part,
}

impl Saved {
    pub fn read(bytes: &[u8]) -> Result<Saved, SavedError> {
        let version = serde_json::from_slice::<Version>(bytes)?.adli_statistics;
        if version > FORMAT {
            return Err(SavedError::Newer(version));
        }
        let file: File = serde_json::from_slice(bytes)?;
        Ok(Saved {
            question: file.question.load(),
            source: file.source.load(),
            bounds_reached: file.bounds_reached.into_iter().map(Stored::load).collect(),
            counts: file.counts.load(),
        })
    }

    pub fn question(&self) -> &Question {
        &self.question
    }
}

impl Statistics {
    pub fn add_saved(&mut self, saved: Saved) -> Result<(), SavedError> {
        if saved.question != self.question {
            return Err(SavedError::Unlike { found: saved.question.to_string(), wanted: self.question.to_string() });
        }
        self.budget.reached.extend(saved.bounds_reached);
        self.source.add(saved.source);
        self.add(saved.counts).map_err(SavedError::TooMany)
    }

    pub fn save(&self, mut out: impl io::Write) -> io::Result<()> {
        let file = File {
            adli_statistics: FORMAT,
            question: Stored::store(&self.question),
            source: Stored::store(&self.source),
            bounds_reached: self.budget.reached.iter().map(Stored::store).collect(),
            counts: Stored::store(&self.counts),
        };
        serde_json::to_writer(&mut out, &file)?;
        out.write_all(b"\n")
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::Value;

    use super::*;

    /// Whether `new` has all that `old` has. It may have more keys.
    fn includes(new: &Value, old: &Value) -> bool {
        match old {
            Value::Object(old) => old.iter().all(|(key, old)| new.get(key).is_some_and(|new| includes(new, old))),
            _ => new == old,
        }
    }

    #[test]
    fn a_released_file_is_saved_again_under_the_same_names() {
        for name in ["", "-accuracy", "-clocks", "-crosstable", "-match", "-player", "-players", "-ratings", "-root"] {
            let old = fs::read(format!("fixtures/stored/stats-1{name}.json")).unwrap();
            let saved = Saved::read(&old).unwrap();
            let mut statistics = Statistics::new(saved.question().clone(), Provenance::default(), 1000);
            statistics.add_saved(saved).unwrap();
            let mut new = Vec::new();
            statistics.save(&mut new).unwrap();
            let [old, new] = [old, new].map(|bytes| serde_json::from_slice::<Value>(&bytes).unwrap());
            assert!(includes(&new, &old), "stats-1{name}.json became {new}");
        }
    }
}
