//! One record's verdicts under several rulesets, and the rules on which they part.

use std::sync::Arc;

use serde::Serialize;

use super::{Detail, Replayer, results};
use crate::{
    game::{diagnostic::Code, record::Record},
    rules::{
        board::Outcome,
        ruleset::{Ruleset, describe},
    },
};

/// What one ruleset makes of a record.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct RulesetVerdict {
    pub ruleset: String,
    /// Whether every move of the main line is legal.
    pub replays: bool,
    pub valid: bool,
    pub plies: u32,
    pub outcome: Option<&'static str>,
    pub ending: Option<&'static str>,
    pub error: Option<&'static str>,
    /// The first error, or else how the game ended.
    pub reason: Option<String>,
}

/// A rule that decides the game under one ruleset, and reads otherwise in another.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct DecidingRule {
    pub rule: &'static str,
    /// What each ruleset says, in the order of the opinions.
    pub texts: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Comparison {
    #[serde(rename = "verdicts")]
    pub opinions: Vec<RulesetVerdict>,
    pub parts_on: Vec<DecidingRule>,
}

impl Comparison {
    /// With `only_fitting`, the rulesets kept are those under which every move is legal until the
    /// game is over; or if there are none, those that get furthest.
    pub fn new(
        replayer: &mut Replayer,
        record: Record<'_>,
        rulesets: &[Arc<Ruleset>],
        only_fitting: bool,
    ) -> Comparison {
        let mut kept: Vec<_> = rulesets.iter().collect();
        if only_fitting {
            let mut reach = |ruleset: &Arc<Ruleset>| {
                let game = replayer.replay_under(record, ruleset, Detail::Codes);
                let ends_early = game.plies() > 0 && game.finish.is_some() && game.has(Code::MoveAfterEnd);
                game.end.as_ref().map(|_| if game.is_whole || ends_early { u32::MAX } else { game.plies() })
            };
            let reaches: Vec<_> = kept.iter().map(|ruleset| reach(ruleset)).collect();
            let furthest = reaches.iter().copied().max().flatten();
            kept = kept
                .into_iter()
                .zip(reaches)
                .filter(|&(_, reach)| reach == furthest)
                .map(|(ruleset, _)| ruleset)
                .collect();
        }
        let mut deciding = Vec::new();
        let mut opinion = |&ruleset: &&Arc<Ruleset>| {
            let game = replayer.replay_under(record, ruleset, Detail::Words);
            deciding.extend(game.ending().map(describe::rule_behind).filter(|rule| !deciding.contains(rule)));
            let ending = || {
                game.finish.zip(game.end.as_ref()).map(|(finish, end)| results::describe(ruleset, finish, end.turn()))
            };
            RulesetVerdict {
                ruleset: ruleset.name().into(),
                replays: game.is_whole,
                valid: game.is_valid(),
                plies: game.plies(),
                outcome: game.outcome().map(Outcome::as_str),
                ending: game.ending().map(|ending| ending.as_str()),
                error: game.first_error().map(|error| error.code.as_str()),
                reason: game.first_error().map(|error| error.message.clone()).or_else(ending),
            }
        };
        let opinions = kept.iter().map(&mut opinion).collect();
        let parting = |rule| DecidingRule {
            rule: describe::topic(rule),
            texts: kept.iter().map(|ruleset| describe::ending(ruleset, rule)).collect(),
        };
        let parts_on = deciding
            .into_iter()
            .map(parting)
            .filter(|parting| parting.texts.iter().any(|text| *text != parting.texts[0]))
            .collect();
        Comparison { opinions, parts_on }
    }
}
