//! Decides which player's name each name stands for.
//!
//! Names are taken from the fullest to the barest, and each joins at most one that came before it.
//! So a name that fits two people joins neither, and cannot become a bridge between them.

use std::{cmp::Reverse, ops::Range};

use foldhash::HashMap;

use super::census::{Appearance, Profile, Profiles};
use crate::{
    collection::{
        normalize::words,
        person::{NameReading, is_initial, length, sound, without_markers},
    },
    sort::ColdSort,
};

/// A name that might stand for more names than this is not looked into.
const MOST_CANDIDATES: usize = 64;
/// Names whose years lie further apart than this are two people's.
const YEARS_APART: u16 = 20;
/// A shortened name needs more: to come this near the fuller one's years, and this near its ratings.
const YEARS_NEAR: u16 = 10;
const RATINGS_NEAR: u16 = 300;

/// Why a name is taken for another.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence {
    pub spelling: Option<Likeness>,
    pub fide_id: Option<u32>,
    pub shared_games: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// A given name is cut short, or missing. That alone proves nothing.
    Possible,
    Abbreviation,
    SameWords,
}

/// Names are indices of the profiles.
struct Matcher<'c> {
    profiles: &'c Profiles,
    /// By name, then by round.
    appearances: Vec<Appearance>,
    /// In order, each with its name.
    readings: Vec<(NameReading, u32)>,
    /// Each name and another under which one of its games is recorded, in order; once for each game.
    shared_games: Vec<(u32, u32)>,
    /// The fullest name that each name stands for, once it has been taken.
    roots: Vec<Option<u32>>,
    /// For a root, what is known under all of its names.
    people: Vec<Profile>,
    by_fide_id: HashMap<u32, u32>,
}

/// Each name that stands for a fuller one, with that name.
pub(super) fn matches(profiles: &Profiles, appearances: Vec<Appearance>) -> Vec<(u32, u32, Evidence)> {
    let mut matcher = Matcher::new(profiles, appearances);
    let mut names: Vec<_> = (0..profiles.len() as u32).collect();
    names.cold_sort_by_cached_key(|&name| Reverse(fullness(matcher.name(name), matcher.profile(name))));
    names.into_iter().filter_map(|name| matcher.take(name)).collect()
}

/// Greater for the spelling that is to be preferred.
pub(super) fn fullness(name: &str, profile: &Profile) -> impl Ord + use<> {
    let is_plain = without_markers(name) == name && !name.contains(['(', '[']);
    let has_given_name =
        NameReading::all(name).first().is_some_and(|reading| reading.given_names().any(|name| !is_initial(name)));
    let is_mixed_case = name.contains(char::is_lowercase) && name.contains(char::is_uppercase);
    let is_spaced = name.contains(", ") && !name.contains("  ") && !name.contains(" ,");
    (
        has_given_name,
        length(name),
        is_plain,
        is_mixed_case,
        name.contains(','),
        !name.is_ascii(),
        is_spaced,
        profile.games,
    )
}

impl<'c> Matcher<'c> {
    fn new(profiles: &'c Profiles, mut appearances: Vec<Appearance>) -> Matcher<'c> {
        appearances.sort_unstable_by_key(|appearance| (appearance.game, appearance.name));
        let mut shared_games = Vec::new();
        for copies in appearances.chunk_by(|one, next| one.game == next.game).filter(|copies| copies[0].game != 0) {
            let names = || copies.chunk_by(|one, next| one.name == next.name).map(|copies| copies[0].name);
            // Moves that more than four names have played are a known line, and not one game.
            if names().count() <= 4 {
                for one in names() {
                    shared_games.extend(names().filter(|&other| other != one).map(|other| (one, other)));
                }
            }
        }
        shared_games.sort_unstable();
        appearances.sort_unstable_by_key(|appearance| (appearance.name, appearance.round));
        let mut readings = Vec::new();
        for (index, name) in (0..).zip(profiles.keys()) {
            readings.extend(NameReading::all(name).into_iter().map(|reading| (reading, index)));
        }
        readings.cold_sort();
        let roots = vec![None; profiles.len()];
        let people = profiles.values().copied().collect();
        Matcher { profiles, appearances, readings, shared_games, roots, people, by_fide_id: HashMap::default() }
    }

    fn name(&self, name: u32) -> &'c str {
        self.profiles.get_index(name as usize).map_or("", |(name, _)| name)
    }

    fn profile(&self, name: u32) -> &'c Profile {
        &self.profiles[name as usize]
    }

    /// Joins a name to the fuller one that it stands for, if there is one. Gives both, and the evidence.
    fn take(&mut self, name: u32) -> Option<(u32, u32, Evidence)> {
        let profile = self.profile(name);
        let found = if profile.is_shared { None } else { self.by_id(name).or_else(|| self.by_spelling(name)) };
        let root = found.map_or(name, |(root, _)| root);
        self.roots[name as usize] = Some(root);
        if let Some(id) = profile.fide_id
            && !profile.is_shared
        {
            self.by_fide_id.entry(id).or_insert(root);
        }
        let (root, evidence) = found?;
        self.people[root as usize].merge(profile);
        Some((name, root, evidence))
    }

    /// The name that has the same FIDE id. Ids are mistyped and copied too, so a word of the names must sound alike.
    fn by_id(&self, name: u32) -> Option<(u32, Evidence)> {
        let fide_id = self.profile(name).fide_id;
        let root = *self.by_fide_id.get(&fide_id?)?;
        let sounds =
            |name| words(self.name(name)).into_iter().filter(|word| !is_initial(word)).map(|word| sound(&word));
        let has_common_word = sounds(name).any(|own| sounds(root).any(|other| own == other));
        (has_common_word && !self.have_met(name, root)).then_some((root, Evidence { fide_id, ..Evidence::default() }))
    }

    fn by_spelling(&self, name: u32) -> Option<(u32, Evidence)> {
        let (mut candidates, is_complete) = self.candidates(name);
        let profile = self.profile(name);
        candidates.retain(|&(other, _)| {
            let person = &self.people[self.roots[other as usize].unwrap_or(other) as usize];
            !profile.has_other_id(person) && profile.years.gap(person.years) <= YEARS_APART
        });
        let same_words = candidates.iter().filter(|(_, evidence)| evidence.spelling == Some(Likeness::SameWords));
        let same_words: Vec<_> = same_words.copied().collect();
        if is_complete && let Some(person) = self.only_person(name, &candidates) {
            return Some(person);
        }
        self.only_person(name, &same_words)
    }

    /// The one person whom all candidates stand for, if the evidence is enough.
    fn only_person(&self, name: u32, candidates: &[(u32, Evidence)]) -> Option<(u32, Evidence)> {
        let root = self.roots[candidates.first()?.0 as usize]?;
        let profile = self.profile(name);
        let person = &self.people[root as usize];
        let is_other = |&(other, _): &(u32, _)| self.roots[other as usize] != Some(root) || self.have_met(name, other);
        if person.is_shared || candidates.iter().any(is_other) || self.have_met(name, root) {
            return None;
        }
        let spelling = candidates.iter().filter_map(|(_, evidence)| evidence.spelling).max();
        let shared_games = candidates.iter().map(|(_, evidence)| evidence.shared_games).sum();
        let is_near =
            profile.years.gap(person.years) <= YEARS_NEAR && profile.ratings.gap(person.ratings) <= RATINGS_NEAR;
        let is_enough = match spelling {
            _ if profile.years.excess(person.years) > YEARS_APART => false,
            _ if shared_games > 0 => true,
            Some(Likeness::SameWords) => true,
            Some(Likeness::Abbreviation) => is_near,
            Some(Likeness::Possible) | None => false,
        };
        is_enough.then_some((root, Evidence { spelling, fide_id: None, shared_games }))
    }

    /// The fuller names that a name may stand for, and whether those are all.
    fn candidates(&self, name: u32) -> (Vec<(u32, Evidence)>, bool) {
        let mut candidates = Vec::new();
        let mut is_complete = true;
        let readings = NameReading::all(self.name(name));
        for reading in &readings {
            let range = self.beginning_with(reading);
            is_complete &= range.len() <= MOST_CANDIDATES;
            for (other, index) in self.readings[range].iter().take(MOST_CANDIDATES) {
                let spelling = self.compare((reading, name), (other, *index));
                if spelling.is_some() {
                    candidates.push((*index, Evidence { spelling, ..Evidence::default() }));
                }
            }
        }
        let shared = run_of(&self.shared_games, name, |pair| pair.0);
        for games in shared.chunk_by(|one, next| one == next) {
            let others = NameReading::all(self.name(games[0].1));
            if readings.iter().any(|own| others.iter().any(|other| sound_alike(own, other))) {
                candidates.push((games[0].1, Evidence { shared_games: games.len() as u32, ..Evidence::default() }));
            }
        }
        candidates.retain(|&(other, _)| self.roots[other as usize].is_some());
        (candidates, is_complete)
    }

    fn compare(&self, (own, name): (&NameReading, u32), (other, index): (&NameReading, u32)) -> Option<Likeness> {
        // `Deep Blue` is not short for `Deep Blue Junior`, nor a player for a team.
        let lacks_only_middle = || {
            let [own, other] = [name, index].map(|name| words(self.name(name)));
            (own.first(), own.last()) == (other.first(), other.last())
        };
        let is_personal = || {
            (self.name(name).contains(',') || own.given_names().any(is_initial) || lacks_only_middle())
                && !self.name(index).contains(['&', '/', '+'])
                && !other.is_qualified()
        };
        if own == other {
            Some(Likeness::SameWords)
        } else if own.abbreviates(other) && is_personal() {
            Some(Likeness::Abbreviation)
        } else {
            own.may_shorten(other).then_some(Likeness::Possible)
        }
    }

    /// The readings with the same surname whose first given name begins with this one's.
    fn beginning_with(&self, reading: &NameReading) -> Range<usize> {
        let first = reading.given_names().next().unwrap_or_default();
        let start =
            self.readings.partition_point(|(other, _)| (&other.surname, &*other.given) < (&reading.surname, first));
        let begins =
            |(other, _): &(NameReading, u32)| other.surname == reading.surname && other.given.starts_with(first);
        start..start + self.readings[start..].partition_point(begins)
    }

    /// Whether the two have played each other, or different games in one round.
    fn have_met(&self, one: u32, other: u32) -> bool {
        let mut lists = [one, other].map(|name| run_of(&self.appearances, name, |appearance| appearance.name));
        lists.cold_sort_by_key(|list| list.len());
        let [few, many] = lists;
        few.iter().any(|own| {
            let rivals = if own.round == 0 { &[] } else { run_of(many, own.round, |appearance| appearance.round) };
            own.opponent == Some(many[0].name) || matches!(rivals, [rival] if rival.opening != own.opening)
        })
    }
}

/// Whether two names could be one person's in two transliterations.
fn sound_alike(one: &NameReading, other: &NameReading) -> bool {
    let is_alike = |(one, other): (&str, &str)| {
        one.starts_with(other)
            || other.starts_with(one)
            || (one.chars().next() == other.chars().next() && sound(one) == sound(other))
    };
    sound(&one.surname) == sound(&other.surname)
        && one.is_qualified() == other.is_qualified()
        && one.given_names().zip(other.given_names()).all(is_alike)
}

/// The items with a key, in a list that is sorted by it.
fn run_of<T>(items: &[T], wanted: u32, key: impl Fn(&T) -> u32) -> &[T] {
    let rest = &items[items.partition_point(|item| key(item) < wanted)..];
    &rest[..rest.partition_point(|item| key(item) == wanted)]
}
