//! Why a ruleset cannot be used.

use std::{io, path::PathBuf};

use crate::words::{did_you_mean, list, nearest};

/// Why a ruleset cannot be found or loaded.
///
/// ```
/// let error = adli::Rulesets::new().get("shatrang").unwrap_err();
/// assert!(error.to_string().contains("did you mean `shatranj`?"));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// No ruleset has the name.
    #[error("no ruleset is called `{name}`{}", did_you_mean(nearest.as_deref()))]
    #[non_exhaustive]
    Unknown {
        /// The name that was asked for.
        name: String,
        /// The known name that is most like it, if any is.
        nearest: Option<String>,
    },
    /// A file or folder cannot be read.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The file or folder.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// A file does not describe rules that can work.
    #[error("{}:{line}: {message}", path.display())]
    #[non_exhaustive]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The line at fault, from 1.
        line: usize,
        /// What is wrong there.
        message: String,
    },
}

impl RulesError {
    /// The same error again. That of an unreadable file keeps only the kind and the words of its cause.
    pub(super) fn duplicate(&self) -> RulesError {
        match self {
            RulesError::Unknown { name, nearest } => {
                RulesError::Unknown { name: name.clone(), nearest: nearest.clone() }
            }
            RulesError::Unreadable { path, source } => {
                RulesError::Unreadable { path: path.clone(), source: io::Error::new(source.kind(), source.to_string()) }
            }
            RulesError::Invalid { path, line, message } => {
                RulesError::Invalid { path: path.clone(), line: *line, message: message.clone() }
            }
        }
    }
}

/// A fault in a spec, located by its key.
#[derive(Debug)]
pub(super) struct Fault {
    pub key: Vec<String>,
    pub message: String,
}

impl Fault {
    pub fn new(key: &[&str], message: impl Into<String>) -> Fault {
        Fault { key: key.iter().map(|&part| part.into()).collect(), message: message.into() }
    }
}

/// Serde's complaint about an unknown key or value, with the nearest known one in place of the list.
pub(super) fn reworded(complaint: &str) -> String {
    let complaint = complaint.lines().next().unwrap_or_default();
    let what = match complaint.split(' ').take(2).collect::<Vec<_>>()[..] {
        ["unknown", "field"] => "key",
        ["unknown", "variant"] => "value",
        ["wanted", "string"] => {
            return "this key takes a word in quotes; `adli rules show NAME --format toml` has examples".into();
        }
        _ => return complaint.replace("a sequence", "a list in square brackets"),
    };
    let mut quoted = complaint.split('`').skip(1).step_by(2);
    let typed = quoted.next().unwrap_or_default();
    match nearest(typed, quoted.clone()) {
        Some(near) => format!("unknown {what} `{typed}`; did you mean `{near}`?"),
        None => format!("unknown {what} `{typed}`; expected {}", list(quoted.map(|known| format!("`{known}`")), "or")),
    }
}
