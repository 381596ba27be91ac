//! A game's verdicts side by side.

use std::hash::Hash;

use indexmap::IndexMap;

use super::text::{BOLD, Coloring, indented, safe, table};
use crate::{
    game::replay::{Comparison, ComparisonCounts, Dispute, ResultCount},
    sort::ColdSort,
    words::{count, thousands},
};

/// The room for rulesets' names above a summary. Past it, columns are numbered.
const TITLES_WIDTH: usize = 88;
/// More columns than this would not fit with their results in full.
const MOST_WIDE_COLUMNS: usize = 10;

/// Rulesets that agree share a row.
pub(crate) fn text(heading: &str, comparison: &Comparison, coloring: Coloring) -> String {
    let verdicts = &comparison.verdicts;
    let cells = verdicts.iter().map(|verdict| {
        let ending =
            verdict.outcome.zip(verdict.ending).map_or("-".into(), |(outcome, ending)| format!("{outcome} {ending}"));
        // The ending of a valid game speaks for itself.
        let why = verdict
            .reason
            .as_ref()
            .filter(|_| !verdict.valid)
            .map(|reason| reason.replace(&verdict.ruleset, "these rules"));
        [verdict.error.unwrap_or("valid").into(), verdict.plies.to_string(), ending, why.unwrap_or_default()]
    });
    let rows = grouped(comparison, cells).map(|(names, cells)| [names].into_iter().chain(cells));
    let titles = [
        "rules",
        "verdict",
        "plies",
        "on the board",
        if verdicts.iter().all(|verdict| verdict.valid) { "" } else { "why" },
    ];
    let mut text = format!("{}\n{}", coloring.paint(BOLD, safe(heading)), indented(&table(&titles, rows)));
    for deciding in &comparison.parts_on {
        let rows = grouped(comparison, deciding.texts.iter().cloned()).map(<[String; 2]>::from);
        text += &indented(&format!("They differ in {}:\n{}", deciding.rule, indented(&table(&[], rows))));
    }
    text + "\n"
}

/// How many games each ruleset replays, and how many have one result here and another there.
pub(crate) fn totals(ComparisonCounts { games, fits, disputes, .. }: ComparisonCounts) -> String {
    let games = count(games, "game");
    let fits = commonest_first(fits);
    let mut text = if fits.is_empty() {
        format!("Of {games}, none replays to its end under any of these rules.\n")
    } else {
        let rows = fits.into_iter().map(|(name, games)| [thousands(games), name]);
        format!("Of {games}, these replay to their end:\n{}", indented(&table(&[], rows)))
    };
    if !disputes.is_empty() {
        let disputes = commonest_first(disputes);
        let rows = disputes.iter().map(|(dispute, games)| [thousands(*games), results(dispute)]);
        let games = count(disputes.iter().map(|(_, games)| games).sum(), "game");
        text += &format!("The rules change the result of {games}:\n{}", indented(&table(&[], rows)));
    }
    text
}

/// "1-0 as recorded; 1-0 under shatranj; 0-1 under indian-9c".
fn results(dispute: &Dispute) -> String {
    let groups = group(dispute.outcomes.iter().map(|(ruleset, outcome)| (ruleset, outcome)));
    let recorded = dispute.declared.map(|declared| format!("{declared} as recorded"));
    let parts = recorded.into_iter().chain(groups.map(|(names, outcome)| format!("{outcome} under {names}")));
    parts.collect::<Vec<_>>().join("; ")
}

/// The games by their results. Rulesets that agree on every game share a column.
pub(crate) fn summary(rulesets: &[String], rows: &[ResultCount<'_>]) -> String {
    let column = |at: usize| rows.iter().map(|row| row.results[at]).collect::<Vec<_>>();
    let (names, columns): (Vec<_>, Vec<_>) = group(rulesets.iter().zip((0..rulesets.len()).map(column))).unzip();
    let numbers: Vec<_> = (1..=names.len()).map(|number| format!("({number})")).collect();
    let is_crowded = names.iter().map(|name| name.len().max("1/2-1/2".len()) + 2).sum::<usize>() > TITLES_WIDTH;
    let legend =
        if is_crowded { table(&[], numbers.iter().zip(&names).map(<[_; 2]>::from)) + "\n" } else { String::new() };
    let titles: Vec<_> = ResultCount::columns(if is_crowded { &numbers } else { &names }).collect();
    let is_terse = names.len() > MOST_WIDE_COLUMNS;
    let cell = |result: &str| match result {
        "1/2-1/2" if is_terse => "1/2".to_owned(),
        "illegal" if is_terse => "x".to_owned(),
        _ => result.to_owned(),
    };
    let cells = |(at, row): (usize, &ResultCount<'_>)| {
        columns.iter().map(move |column| cell(column[at])).chain([thousands(row.games)])
    };
    legend + &table(&titles, rows.iter().enumerate().map(cells)) + if is_terse { "\nx: illegal\n" } else { "" }
}

/// Each distinct item of a comparison's verdicts, with the names of the rulesets whose item it is.
fn grouped<T: Hash + Eq>(comparison: &Comparison, items: impl Iterator<Item = T>) -> impl Iterator<Item = (String, T)> {
    group(comparison.verdicts.iter().map(|verdict| &verdict.ruleset).zip(items))
}

fn group<'n, T: Hash + Eq>(named: impl Iterator<Item = (&'n String, T)>) -> impl Iterator<Item = (String, T)> {
    let mut groups = IndexMap::<T, Vec<&str>>::new();
    for (name, item) in named {
        groups.entry(item).or_default().push(name);
    }
    groups.into_iter().map(|(item, names)| (names.join(", "), item))
}

fn commonest_first<K>(counts: impl IntoIterator<Item = (K, u64)>) -> Vec<(K, u64)> {
    let mut counts = Vec::from_iter(counts);
    counts.cold_sort_by(|(_, one), (_, other)| other.cmp(one));
    counts
}
