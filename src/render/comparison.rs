//! A game's verdicts side by side.

use indexmap::IndexMap;

use super::text::{BOLD, Ink, indented, safe, table};
use crate::{
    game::replay::Comparison,
    words::{count, thousands},
};

/// Rulesets that agree share a row.
pub(crate) fn text(heading: &str, comparison: &Comparison, ink: Ink) -> String {
    let opinions = &comparison.opinions;
    let verdicts = opinions.iter().map(|opinion| {
        let ending =
            opinion.outcome.zip(opinion.ending).map_or("-".into(), |(outcome, ending)| format!("{outcome} {ending}"));
        // The ending of a valid game speaks for itself.
        let why = opinion
            .reason
            .as_ref()
            .filter(|_| !opinion.valid)
            .map(|reason| reason.replace(&opinion.ruleset, "these rules"));
        [opinion.error.unwrap_or("valid").into(), opinion.plies.to_string(), ending, why.unwrap_or_default()]
    });
    let rows = grouped(comparison, verdicts).map(|(names, cells)| [names].into_iter().chain(cells));
    let titles = [
        "rules",
        "verdict",
        "plies",
        "on the board",
        if opinions.iter().all(|opinion| opinion.valid) { "" } else { "why" },
    ];
    let mut text = format!("{}\n{}", ink.paint(BOLD, safe(heading)), indented(&table(&titles, rows)));
    for parting in &comparison.parts_on {
        let rows = grouped(comparison, parting.texts.iter().cloned()).map(<[String; 2]>::from);
        text += &indented(&format!("They differ in {}:\n{}", parting.rule, indented(&table(&[], rows))));
    }
    text + "\n"
}

/// How many of a number of games each ruleset replays.
pub(crate) fn summary(games: u64, mut fits: IndexMap<String, u64>) -> String {
    let games = count(games, "game");
    if fits.is_empty() {
        return format!("Of {games}, none replays to its end under any of these rules.\n");
    }
    fits.sort_by(|_, one, _, other| other.cmp(one));
    let rows = fits.into_iter().map(|(name, games)| [thousands(games), name]);
    format!("Of {games}, these replay to their end:\n{}", indented(&table(&[], rows)))
}

/// Each distinct item, with the names of the rulesets whose item it is.
fn grouped<T: std::hash::Hash + Eq>(
    comparison: &Comparison,
    items: impl Iterator<Item = T>,
) -> impl Iterator<Item = (String, T)> {
    let mut groups = IndexMap::<T, Vec<&str>>::new();
    comparison
        .opinions
        .iter()
        .zip(items)
        .for_each(|(opinion, item)| groups.entry(item).or_default().push(&opinion.ruleset));
    groups.into_iter().map(|(item, names)| (names.join(", "), item))
}
