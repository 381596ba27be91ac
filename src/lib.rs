//! Reads game records, replays each under the rules that it declares, and lets you walk, search and export them.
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
//! | To | Use |
//! |---|---|
//! | Read games one by one, in any format | [`Reader`], which lends each [`Game`]; [`OwnedGame`] to keep one |
//! | Fold files of games on all cores | [`Scan`], with any [`ReadOptions`] |
//! | Walk a game's moves, comments and variations | [`Cursor`] |
//! | Play moves, under chess or any other rules | [`Position`], with rules from [`Rulesets`] |
//! | Choose games, or find moments in them | [`Filter`], [`Search`] |
//! | Get games, moves or hits as typed columns | [`Table`], with [`Scan::for_each_batch`] |
//! | Make arrays of positions, for training | [`Tensors`] |
//! | Write games | [`Exporter`] |
//! | Repair games | [`Scan::fix`] |
//! | Count, rank and rate | [`Scan::stats`] |
//! | Have an engine score the moves | [`Scan::analyse`] |
//! | Prove problems | [`Scan::solve`], [`Position::solve`] |
//! | Find copies | [`Scan::duplicates`] |
//! | Draw a position | [`Drawing`] |
//!
//! A broken game is a `Game` with [`Diagnostic`]s; an `Err` means that the input itself has failed.
//!
//! # Features
//!
//! All are on by default. Without them the library is light, and has no C in it.
//!
//! | Feature | Adds |
//! |---|---|
//! | `tools` | Repair, statistics, analysis, the solver, duplicates and drawings |
//! | `cli` | Those, and the `adli` command |
//! | `parquet` | Parquet, in and out |
//! | `compression` | zstd, gzip, bzip2, xz and zip |
//! | `chessbase` | ChessBase's databases, as input |
//! | `workbooks` | The workbooks of Excel and LibreOffice, as input |

// The lower floors hold much that only the command calls.
#![cfg_attr(not(all(feature = "cli", feature = "parquet", feature = "compression")), allow(dead_code, unused_imports))]

#[cfg(feature = "tools")]
mod analysis;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "tools")]
mod collection;
mod formats;
mod game;
#[cfg(feature = "tools")]
mod pool;
#[cfg(test)]
mod properties;
mod query;
#[cfg(feature = "tools")]
mod render;
#[cfg(feature = "tools")]
mod repair;
mod rules;
mod scan;
mod short;
#[cfg(feature = "tools")]
mod solve;
mod sort;
#[cfg(feature = "tools")]
mod stats;
mod tensors;
#[cfg(feature = "tools")]
mod tools;
mod words;

pub use formats::{
    Format,
    table::{Column, TableBatch, Texts, Values},
    write::Exporter,
};
pub use game::{
    cursor::Cursor,
    diagnostic::{Code, Diagnostic, Severity},
    replay::{Game, OwnedGame},
};
pub use query::{Filter, FilterError, Search};
pub use rules::{
    board::{Color, Outcome},
    engine::{Claim, Ending},
    play::{Move, Piece, Position, PositionError, Square},
    ruleset::{RulesError, Ruleset, Rulesets},
};
pub use scan::{Error, ReadOptions, Reader, Scan, Table};
pub use tensors::{Numbers, Tensor, TensorBatch, Tensors};
#[cfg(feature = "tools")]
pub use tools::{
    AnalyseOptions, Drawing, Duplicate, DuplicateOptions, FixOptions, Remark, RepairCounts, SolveOptions, Solved,
    Stats, StatsOptions,
};

/// The examples of the manual's page for Rust run as tests.
#[cfg(all(doctest, feature = "tools"))]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
