//! Why a job cannot be done.

use std::{fmt::Display, io};

use crate::{rules::ruleset::RulesError, words::option};

/// Why a job cannot be done. A broken game is never one: it has [`Diagnostic`](crate::Diagnostic)s.
///
/// ```
/// let mut options = adli::ReadOptions::default();
/// options.encoding = Some("morse".into());
/// let error = adli::Scan::with_options(["games.pgn"], &options).err();
/// assert!(matches!(error, Some(adli::Error::Option { name: "encoding", .. })));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option has a value that cannot be used.
    #[error("{}: {message}", option(name))]
    #[non_exhaustive]
    Option {
        /// The option's field; or `where`, for a filter.
        name: &'static str,
        /// What is wrong with it.
        message: String,
    },
    /// The options do not go together, or ask for what the input does not have.
    #[error("{0}")]
    Request(String),
    /// A ruleset cannot be had.
    #[error(transparent)]
    Rules(#[from] RulesError),
    /// A file cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    /// Makes the errors of one option.
    pub(crate) fn in_option<E: Display>(name: &'static str) -> impl Fn(E) -> Error {
        move |error| Error::Option { name, message: error.to_string() }
    }
}
