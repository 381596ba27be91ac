//! A ruleset in plain words, for `rules show`, `rules diff` and the reasons behind faults.

mod claims;
mod endings;
mod movement;
mod moves;
mod rows;
mod words;

pub(crate) use endings::{ending, rule_behind, topic};
pub(crate) use movement::movement;
pub(crate) use rows::{DescribedRule, Section, Topic, rows};
pub(super) use rows::{piece, rows_in};
pub(super) use words::Words;
