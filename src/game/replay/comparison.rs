//! One record's verdicts under several rulesets, the rules in which they differ, and the counts over many.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::{Detail, Game, Replayer, results};
use crate::{
    game::{diagnostic::Code, record::Record},
    rules::{
        board::Outcome,
        ruleset::{Ruleset, describe},
    },
    sort::ColdSort,
};

/// For how many of the games' own rulesets the borrowed endings are kept compiled.
const CACHED_RULESETS: usize = 32;
/// How a game comes out that has an illegal move before its end.
const ILLEGAL: &str = "illegal";

/// What one ruleset makes of a record.
#[derive(Clone, Debug, Default, Serialize)]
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
    /// What each ruleset says, in the order of the verdicts.
    pub texts: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Comparison {
    pub verdicts: Vec<RulesetVerdict>,
    pub parts_on: Vec<DecidingRule>,
    #[serde(skip)]
    declared: Option<Outcome>,
}

/// A game's own ruleset with another's endings, or why there is none.
type Joined = Result<Arc<Ruleset>, (Code, String)>;

/// One thread's means to compare.
pub(crate) struct Comparer<'r> {
    rulesets: &'r [Arc<Ruleset>],
    /// Keeps only the rulesets under which every move is legal until the game is over; or if there
    /// are none, those that get furthest.
    only_fitting: bool,
    endings: &'r [Arc<Ruleset>],
    detail: Detail,
    joined: Vec<(Arc<Ruleset>, Vec<Joined>)>,
}

impl<'r> Comparer<'r> {
    pub fn new(rulesets: &'r [Arc<Ruleset>], only_fitting: bool, endings: &'r [Arc<Ruleset>], detail: Detail) -> Self {
        Comparer { rulesets, only_fitting, endings, detail, joined: Vec::new() }
    }

    /// The game's own ruleset with each of the borrowed endings.
    pub fn join(&mut self, game: &Game<'_>) -> Vec<Joined> {
        if self.endings.is_empty() {
            return Vec::new();
        }
        let Some(own) = game.ruleset else {
            let error = game.first_error().map_or(Code::BadRecord, |error| error.code);
            return vec![Err((error, "the game's own rules are not known".into())); self.endings.len()];
        };
        if let Some((_, joined)) = self.joined.iter().find(|(cached, _)| Arc::ptr_eq(cached, own)) {
            return joined.clone();
        }
        let join = |other: &Arc<Ruleset>| own.with_endings_of(other).map(Arc::new).map_err(|why| (Code::BadRules, why));
        let joined: Vec<_> = self.endings.iter().map(join).collect();
        self.joined.truncate(CACHED_RULESETS);
        self.joined.insert(0, (own.clone(), joined.clone()));
        joined
    }

    /// Judges a record under each ruleset, and under each of those that [`Self::join`] gave.
    pub fn compare(&self, replayer: &mut Replayer, record: Record<'_>, joined: &[Joined]) -> Comparison {
        let mut kept = self.fitting(replayer, record);
        let mut deciding = Vec::new();
        let mut declared = None;
        let mut judge = |ruleset: &Arc<Ruleset>| {
            let game = replayer.replay_under(record, ruleset, self.detail);
            if let Some(rule) = game.ending().map(describe::rule_behind)
                && !deciding.contains(&rule)
            {
                deciding.push(rule);
            }
            declared = game.result();
            RulesetVerdict::of(&game, ruleset)
        };
        let mut verdicts: Vec<_> = kept.iter().copied().map(&mut judge).collect();
        for (joined, endings) in joined.iter().zip(self.endings) {
            kept.push(joined.as_ref().unwrap_or(endings));
            verdicts.push(match joined {
                Ok(ruleset) => judge(ruleset),
                Err((code, why)) => RulesetVerdict {
                    ruleset: endings.endings_name(),
                    error: Some(code.as_str()),
                    reason: Some(why.clone()),
                    ..RulesetVerdict::default()
                },
            });
        }
        let rule = |rule| DecidingRule {
            rule: describe::topic(rule),
            texts: kept.iter().map(|ruleset| describe::ending(ruleset, rule)).collect(),
        };
        let differs = |rule: &DecidingRule| rule.texts.iter().any(|text| *text != rule.texts[0]);
        Comparison { verdicts, parts_on: deciding.into_iter().map(rule).filter(differs).collect(), declared }
    }

    /// The rulesets to judge a record under: all, or only those that get furthest through it.
    fn fitting(&self, replayer: &mut Replayer, record: Record<'_>) -> Vec<&'r Arc<Ruleset>> {
        if !self.only_fitting {
            return self.rulesets.iter().collect();
        }
        let reach = |ruleset| {
            let game = replayer.replay_under(record, ruleset, Detail::Codes);
            let ends_early = game.plies() > 0 && game.finish.is_some() && game.has(Code::MoveAfterEnd);
            let plies = if game.is_whole || ends_early { u32::MAX } else { game.plies() };
            game.end.is_some().then_some(plies)
        };
        let reaches: Vec<_> = self.rulesets.iter().map(reach).collect();
        let furthest = reaches.iter().copied().max().flatten();
        self.rulesets.iter().zip(reaches).filter(|&(_, reach)| reach == furthest).map(|(ruleset, _)| ruleset).collect()
    }
}

impl RulesetVerdict {
    fn of(game: &Game<'_>, ruleset: &Ruleset) -> RulesetVerdict {
        let ending =
            || game.finish.zip(game.end.as_ref()).map(|(finish, end)| results::describe(ruleset, finish, end.turn()));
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
    }

    /// How the game comes out. One that these rules end early comes out as they ended it.
    fn result(&self) -> &'static str {
        self.outcome.unwrap_or(if self.replays { Outcome::marker(None) } else { ILLEGAL })
    }
}

/// The results of a game that has more than one: the record's own, and each ruleset's.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Dispute {
    pub declared: Option<&'static str>,
    pub outcomes: Vec<(String, &'static str)>,
}

/// The totals of many comparisons.
#[derive(Default)]
pub(crate) struct ComparisonCounts {
    pub games: u64,
    /// How many games each ruleset replays.
    pub fits: IndexMap<String, u64>,
    pub disputes: IndexMap<Dispute, u64>,
    /// The games by their result under each ruleset.
    results: IndexMap<Vec<&'static str>, u64>,
}

/// The games by their result under each ruleset, the commonest first.
#[derive(Serialize)]
pub(crate) struct ResultCount<'a> {
    pub rulesets: &'a [String],
    pub results: Vec<&'static str>,
    pub games: u64,
}

impl ComparisonCounts {
    pub fn add(&mut self, Comparison { verdicts, declared, .. }: &Comparison) {
        self.games += 1;
        for verdict in verdicts.iter().filter(|verdict| verdict.replays) {
            *self.fits.entry(verdict.ruleset.clone()).or_default() += 1;
        }
        *self.results.entry(verdicts.iter().map(RulesetVerdict::result).collect()).or_default() += 1;
        let declared = declared.map(Outcome::as_str);
        let mut results = verdicts.iter().filter_map(|verdict| verdict.outcome).chain(declared);
        if results.next().is_some_and(|first| results.any(|other| other != first)) {
            let outcomes = verdicts.iter().filter_map(|verdict| Some((verdict.ruleset.clone(), verdict.outcome?)));
            *self.disputes.entry(Dispute { declared, outcomes: outcomes.collect() }).or_default() += 1;
        }
    }

    pub fn merge(&mut self, later: ComparisonCounts) {
        fn add<K: Eq + std::hash::Hash>(all: &mut IndexMap<K, u64>, more: IndexMap<K, u64>) {
            for (key, games) in more {
                *all.entry(key).or_default() += games;
            }
        }
        self.games += later.games;
        add(&mut self.fits, later.fits);
        add(&mut self.disputes, later.disputes);
        add(&mut self.results, later.results);
    }

    /// Leaves out those of the first `optional` rulesets under which every game is illegal.
    pub fn drop_unfit(&mut self, rulesets: &mut Vec<String>, optional: usize) {
        for column in (0..optional).rev() {
            if self.results.keys().all(|results| results[column] == ILLEGAL) {
                rulesets.remove(column);
                for (mut results, games) in std::mem::take(&mut self.results) {
                    results.remove(column);
                    self.results.insert(results, games);
                }
            }
        }
    }

    /// Every game must have been compared under just these rulesets.
    pub fn results(self, rulesets: &[String]) -> Vec<ResultCount<'_>> {
        let mut counts = Vec::from_iter(self.results);
        counts.cold_sort_by(|(_, one), (_, other)| other.cmp(one));
        counts.into_iter().map(|(results, games)| ResultCount { rulesets, results, games }).collect()
    }
}
