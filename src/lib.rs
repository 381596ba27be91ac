//! Reads game records, replays each under the rules that it declares, and exports them.
//!
//! ```
//! use adli::{Exporter, Format, Reader};
//!
//! let pgn = "[Variant \"shatranj\"]\n\n1. Ee3 Ed6 2. e4 *";
//! let mut reader = Reader::new(pgn.as_bytes());
//! let mut exporter = Exporter::new(Format::Jsonl, Vec::new())?;
//! while let Some(game) = reader.next_game()? {
//!     assert_eq!((game.is_valid(), game.moves()), (false, vec!["Ee3".into(), "Ed6".into()]));
//!     assert_eq!(game.diagnostics()[0].code, adli::Code::IllegalMove);
//!     exporter.write(&game)?;
//! }
//! assert!(exporter.finish()?.starts_with(br#"{"format":1,"#));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! A [`Reader`] takes PGN, JSON or CSV, compressed or not, and gives one [`Game`] at a time. A
//! broken game is a `Game` with [`Diagnostic`]s; an `Err` means that the input itself has failed.
//! [`Rulesets`] holds the built-in rules and loads your own.

#[doc(hidden)]
pub mod cli;
mod collection;
mod formats;
mod game;
#[cfg(test)]
mod properties;
mod query;
mod render;
mod repair;
mod rules;
mod scan;
mod stats;
mod words;

pub use formats::{Format, write::Exporter};
pub use game::{
    cursor::Cursor,
    diagnostic::{Code, Diagnostic, Severity},
    replay::Game,
};
pub use query::{Filter, FilterError};
pub use rules::{
    board::Outcome,
    engine::{Claim, Ending},
    ruleset::{RulesError, Ruleset, Rulesets},
};
pub use scan::{Reader, Scan};
