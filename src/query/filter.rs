//! An expression as a test of whole games.

use std::{str::FromStr, sync::Arc};

use super::{
    FilterError, Needs, Prefilter,
    expression::{FieldSource, Scope},
    prepared::Prepared,
};
use crate::{
    game::{record::Record, replay::Game},
    rules::ruleset::Rulesets,
};

/// A test of games, in the language of `--where`.
///
/// ```
/// let filter: adli::Filter = r#"plies < 10 and any(mate and piece == "queen")"#.parse()?;
/// let mut reader = adli::Reader::new("1. f3 e5 2. g4 Qh4# 0-1".as_bytes());
/// assert!(reader.next_game()?.is_some_and(|game| filter.matches(&game)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Filter(Arc<Prepared>);

impl FromStr for Filter {
    type Err = FilterError;

    fn from_str(text: &str) -> Result<Filter, FilterError> {
        Prepared::new(text, Scope::MainLine).map(Arc::new).map(Filter)
    }
}

impl Filter {
    pub(crate) fn text(&self) -> &str {
        &self.0.text
    }

    /// Whether a game passes.
    pub fn matches(&self, game: &Game<'_>) -> bool {
        let walked = || self.0.run(game, Needs::default(), |run| run.holds());
        game.test(&self.0.test).or_else(walked) == Some(true)
    }

    /// Whether a game passes, if its record alone decides that.
    pub(crate) fn decides(&self, record: &Record<'_>) -> Option<bool> {
        record.test(&self.0.test)
    }

    /// Lets a reader leave out the games that cannot pass.
    pub(crate) fn add_to(&self, prefilter: &mut Prefilter) {
        prefilter.expressions.push(self.0.clone());
        prefilter.on_main_line.push(self.0.clone());
    }

    /// One for each piece that it names, and that no game had.
    pub(crate) fn warnings_after_scan(&self, rulesets: &Rulesets) -> Vec<String> {
        self.0.warnings_after_scan(rulesets)
    }

    /// One for each ruleset or piece that it names, and that none of these rulesets has.
    pub(crate) fn warnings_before_scan(&self, rulesets: &Rulesets) -> Vec<String> {
        self.0.warnings_before_scan(rulesets)
    }
}
