//! Plays a record out under its ruleset, and says what is wrong and why.
//! Knows no file and no format.

mod comparison;
mod diagnostics;
mod explain;
mod game;
mod gap_watch;
mod line;
mod owned;
mod reading;
mod replayer;
mod resolver;
mod results;
mod search;
mod tags;

pub(crate) use comparison::{Comparer, Comparison, ComparisonCounts, Dispute, ResultCount, RulesetVerdict};
pub(crate) use diagnostics::Detail;
pub use game::Game;
pub(crate) use game::{Departure, Opening};
pub use owned::OwnedGame;
pub(crate) use replayer::Replayer;
pub(crate) use resolver::{InputLetters, InputNotation, RulesetResolver};
