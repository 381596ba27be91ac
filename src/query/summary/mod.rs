//! A game in a few dozen letters, from which a search can tell that it has no hit.
//!
//! A summary follows some counters through the main line: how many of each piece stand on the board, and for each
//! square of the usual start, whether it holds the piece that starts there. It has a letter for each change of a counter
//! by one, in order. So the counters of every position occur in it, whatever the rules.
//!
//! Many openings share their counters. So each of the first positions has a *sign* too: a letter for its hash.
//!
//! ```text
//! summary = ruleset ":" edition ":" digest " " [signs "!" changes "!"] changes
//! ```
//!
//! The part in brackets covers the first plies. A game with a FEN lacks it, and begins with the changes from the usual start.

mod counters;
mod requirement;
mod text;
mod write;

pub(crate) use requirement::Requirement;
pub(crate) use text::{Summary, heading_fits, heading_of, ruleset_name};
pub(crate) use write::write;
