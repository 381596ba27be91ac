//! The rows of a file of aliases, each with its evidence.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{
    census::{Census, Extent, Profile, Profiles},
    players::{self, Evidence, Likeness},
};
use crate::{collection::normalize::words, query::Value, scan::NameField, sort::ColdSort, words::count};

pub(crate) const SUGGESTION_COLUMNS: [&str; 8] =
    ["from", "to", "field", "evidence", "from_games", "from_years", "to_games", "to_years"];

pub(crate) struct Suggestion<'c> {
    from: (&'c str, &'c Profile),
    to: (&'c str, &'c Profile),
    field: NameField,
    evidence: Evidence,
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
        let entry = |index: u32| profiles.get_index(index as usize).map(|(name, profile)| (&**name, profile));
        let suggestion =
            |(from, to, evidence)| Some(Suggestion { from: entry(from)?, to: entry(to)?, field, evidence });
        suggestions.extend(matches.into_iter().filter_map(suggestion));
    }
    suggestions.cold_sort_by_key(|suggestion| (suggestion.field as u8, suggestion.to.0, suggestion.from.0));
    suggestions
}

/// Names that differ only in case, accents and punctuation.
fn same_words(profiles: &Profiles) -> Vec<(u32, u32, Evidence)> {
    let mut names: Vec<_> = (0..).zip(profiles).map(|(index, (name, profile))| (index, &**name, profile)).collect();
    names.cold_sort_by_cached_key(|(_, name, profile)| Reverse(players::fullness(name, profile)));
    let (mut fullest, evidence) =
        (HashMap::default(), Evidence { spelling: Some(Likeness::SameWords), ..Evidence::default() });
    let join = |(index, name, _)| {
        let key = Some(words(name).join(" ")).filter(|key| !key.is_empty())?;
        Some((index, *fullest.entry(key).or_insert(index), evidence)).filter(|(from, to, _)| from != to)
    };
    names.into_iter().filter_map(join).collect()
}

impl Suggestion<'_> {
    /// Under [`SUGGESTION_COLUMNS`].
    pub fn cells(&self) -> [Value<'_>; SUGGESTION_COLUMNS.len()] {
        let Evidence { spelling, fide_id, shared_games } = self.evidence;
        let spelling = spelling.map(|likeness| match likeness {
            Likeness::SameWords => "same words".into(),
            Likeness::Abbreviation | Likeness::Possible => "fits no other name".into(),
        });
        let shared = (shared_games > 0).then(|| count(shared_games.into(), "shared game"));
        let evidence: Vec<_> =
            [fide_id.map(|id| format!("FIDE id {id}")), spelling, shared].into_iter().flatten().collect();
        let years = |years: Extent| years.range().map(|years| format!("{} to {}", years.start(), years.end()));
        let ((from, old), (to, new)) = (self.from, self.to);
        [
            from.into(),
            to.into(),
            <&str>::from(self.field).into(),
            evidence.join("; ").into(),
            i64::from(old.games).into(),
            years(old.years).into(),
            i64::from(new.games).into(),
            years(new.years).into(),
        ]
    }
}
