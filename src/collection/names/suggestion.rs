//! The rows of a file of aliases, each with its evidence.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{
    census::{Census, Extent, Profile, Profiles},
    players::{self, Evidence, Likeness},
};
use crate::{
    collection::normalize::words,
    formats::write::{Row, RowColumn},
    scan::{Aliases, NameField},
    sort::ColdSort,
    words::count,
};

/// That one name is a spelling of another.
pub(crate) struct Suggestion<'c> {
    from: Name<'c>,
    to: Name<'c>,
    field: NameField,
    evidence: Evidence,
}

struct Name<'c> {
    text: &'c str,
    profile: &'c Profile,
}

/// Players, then events, then sites; each in the order of the names that they lead to.
pub(crate) fn suggestions(census: &mut Census) -> Vec<Suggestion<'_>> {
    let players = players::matches(&census.players, std::mem::take(&mut census.appearances));
    let fields = [
        (NameField::Player, &census.players, players),
        (NameField::Event, &census.events, same_words(&census.events)),
        (NameField::Site, &census.sites, same_words(&census.sites)),
    ];
    let mut suggestions = Vec::new();
    for (field, profiles, matches) in fields {
        let name = |index: u32| profiles.get_index(index as usize).map(|(text, profile)| Name { text, profile });
        for (from, to, evidence) in matches {
            if let (Some(from), Some(to)) = (name(from), name(to)) {
                suggestions.push(Suggestion { from, to, field, evidence });
            }
        }
    }
    suggestions.cold_sort_by_key(|suggestion| (suggestion.field as u8, suggestion.to.text, suggestion.from.text));
    suggestions
}

/// Names that differ only in case, accents and punctuation.
fn same_words(profiles: &Profiles) -> Vec<(u32, u32, Evidence)> {
    let mut names: Vec<_> = (0..).zip(profiles).map(|(index, (name, profile))| (index, &**name, profile)).collect();
    names.cold_sort_by_cached_key(|(_, name, profile)| Reverse(players::fullness(name, profile)));
    let evidence = Evidence { spelling: Some(Likeness::SameWords), ..Evidence::default() };
    let mut fullest = HashMap::default();
    let mut matches = Vec::new();
    for (index, name, _) in names {
        let key = words(name).join(" ");
        if key.is_empty() {
            continue;
        }
        let target = *fullest.entry(key).or_insert(index);
        if target != index {
            matches.push((index, target, evidence));
        }
    }
    matches
}

impl Suggestion<'_> {
    /// Whether a file of aliases has had its say on the name already, and left it as it is.
    pub fn is_settled_by(&self, aliases: &Aliases) -> bool {
        aliases.knows(self.field, self.from.text)
    }
}

impl Row for Suggestion<'_> {
    fn columns<'c>() -> &'c [RowColumn<Self>] {
        &[
            ("from", |row| row.from.text.into()),
            ("to", |row| row.to.text.into()),
            ("field", |row| <&str>::from(row.field).into()),
            ("evidence", |row| describe(row.evidence).into()),
            ("from_games", |row| i64::from(row.from.profile.games).into()),
            ("from_years", |row| years(row.from.profile.years).into()),
            ("to_games", |row| i64::from(row.to.profile.games).into()),
            ("to_years", |row| years(row.to.profile.years).into()),
        ]
    }
}

fn describe(evidence: Evidence) -> String {
    let mut reasons = Vec::new();
    if let Some(id) = evidence.fide_id {
        reasons.push(format!("FIDE id {id}"));
    }
    match evidence.spelling {
        Some(Likeness::SameWords) => reasons.push("same words".into()),
        Some(Likeness::Abbreviation | Likeness::Possible) => reasons.push("fits no other name".into()),
        None => {}
    }
    if evidence.shared_games > 0 {
        reasons.push(count(evidence.shared_games.into(), "shared game"));
    }
    reasons.join("; ")
}

fn years(years: Extent) -> Option<String> {
    years.range().map(|years| format!("{} to {}", years.start(), years.end()))
}
