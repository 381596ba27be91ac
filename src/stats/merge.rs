//! Counts that add up, and the bounds that keep them in memory.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, map::Entry};
use serde::{Deserialize, Serialize};

use super::{histogram, report};
use crate::words::thousands;

/// Counts of some games, to which those of the games that follow can be added.
pub(super) trait Merge: Default {
    fn merge(&mut self, later: Self, room: &mut Room);
}

/// Declares a struct that is saved, and that merges field by field. A [`Named`] table says which
/// [`Bound`] its rows count against, as in `players: Named<u64> => Players`.
macro_rules! mergeable {
    (@field $total:expr, $later:expr, $room:ident) => { $crate::stats::merge::Merge::merge(&mut $total, $later, $room) };
    (@field $total:expr, $later:expr, $room:ident, $bound:ident) => {
        $total.merge_within($crate::stats::merge::Bound::$bound, $later, $room)
    };
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident { $($(#[$doc:meta])* $inner:vis $field:ident: $type:ty $(=> $bound:ident)?,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Default, serde::Serialize, serde::Deserialize)]
        $vis struct $name { $($(#[$doc])* $inner $field: $type,)+ }

        impl $crate::stats::merge::Merge for $name {
            fn merge(&mut self, later: Self, room: &mut $crate::stats::merge::Room) {
                $(mergeable!(@field self.$field, later.$field, room $(, $bound)?);)+
            }
        }
    };
}
pub(super) use mergeable;

impl Merge for u64 {
    fn merge(&mut self, later: u64, _: &mut Room) {
        /// No collection comes near it. It leaves a damaged file's counts room to be added and doubled.
        const CEILING: u64 = 1 << 53;
        *self = self.saturating_add(later).min(CEILING);
    }
}

/// Counts that only some reports keep.
impl<T: Merge> Merge for Option<Box<T>> {
    fn merge(&mut self, later: Self, room: &mut Room) {
        if let Some(later) = later {
            self.get_or_insert_default().merge(*later, room);
        }
    }
}

/// Counts by index.
impl<T: Merge> Merge for Vec<T> {
    fn merge(&mut self, later: Self, room: &mut Room) {
        self.resize_with(self.len().max(later.len()), T::default);
        self.iter_mut().zip(later).for_each(|(total, more)| total.merge(more, room));
    }
}

/// Text that is known from the first game that gives it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct First(pub Option<Box<str>>);

impl Merge for First {
    fn merge(&mut self, later: First, _: &mut Room) {
        self.0 = self.0.take().or(later.0);
    }
}

/// How often each number came up, to within `STEP`.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Histogram<const STEP: u32>(BTreeMap<u32, u64>);

impl<const STEP: u32> Histogram<STEP> {
    pub fn add(&mut self, number: u32) {
        *self.0.entry(number / STEP * STEP).or_default() += 1;
    }

    pub fn section(&self) -> report::Section {
        report::Section::Histogram(histogram::Histogram { step: STEP, bins: self.0.clone() })
    }
}

impl<const STEP: u32> Merge for Histogram<STEP> {
    fn merge(&mut self, later: Self, room: &mut Room) {
        later.0.into_iter().for_each(|(from, count)| self.0.entry(from).or_default().merge(count, room));
    }
}

/// A kind of row, of which only so many are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Bound {
    Groups,
    Rulesets,
    Pieces,
    Players,
    Pairings,
    Openings,
    Positions,
    Moves,
    Tabiyas,
    Terminations,
    Codes,
}

impl Bound {
    /// What its rows are called, and how many small rows each one is worth.
    fn terms(self) -> (&'static str, u64) {
        match self {
            Bound::Groups => ("groups", 10),
            Bound::Rulesets => ("rulesets", 10),
            Bound::Pieces => ("kinds of piece", 10),
            Bound::Players => ("players", 1),
            Bound::Pairings => ("pairings of players", 1),
            Bound::Openings => ("openings", 1),
            Bound::Positions => ("positions", 1),
            Bound::Moves => ("moves of the tree", 1),
            Bound::Tabiyas => ("positions for diagrams", 2),
            Bound::Terminations => ("terminations", 10),
            // There are few of these, so no bound ever hides one.
            Bound::Codes => ("codes", 0),
        }
    }
}

/// The rows that all the tables of a run may yet take, by kind.
pub(super) struct Room {
    most_rows: u64,
    used: BTreeMap<Bound, u64>,
    /// The kinds of which a row was turned away.
    pub reached: BTreeSet<Bound>,
}

impl Room {
    pub fn new(most_rows: u64) -> Room {
        Room { most_rows, used: BTreeMap::new(), reached: BTreeSet::new() }
    }

    /// A refusal uses up room too. So no later row gets in, and none has only some of its games.
    fn admits(&mut self, bound: Bound, name: &str) -> bool {
        const BYTES_PER_ROW: usize = 96;
        let used = self.used.entry(bound).or_default();
        *used += bound.terms().1 + (name.len() / BYTES_PER_ROW) as u64;
        if *used > self.most_rows {
            self.reached.insert(bound);
        }
        *used <= self.most_rows
    }

    /// A sentence for each bound that was reached.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.reached.iter().map(|bound| {
            let (rows, weight) = bound.terms();
            if self.used.get(bound).is_some_and(|&used| used > self.most_rows) {
                let most = thousands(self.most_rows / weight);
                format!(
                    "the bound of {most} {rows} was reached, and those met later are left out; --max-rows raises it"
                )
            } else {
                format!("the bound on {rows} was reached in a saved part, so their counts are incomplete")
            }
        })
    }
}

/// Counts by name, in the order in which the names were first met.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Named<V>(IndexMap<Box<str>, V, foldhash::fast::RandomState>);

impl<V: Merge> Named<V> {
    /// A name's counts. They are not bounded until they are merged, which one chunk's soon are.
    pub fn at(&mut self, name: &str) -> &mut V {
        let index = self.index_of(name);
        &mut self.0[index]
    }

    /// Where [`Self::at`] would look.
    pub fn index_of(&mut self, name: &str) -> usize {
        self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.into(), V::default()).0)
    }

    pub fn at_index(&mut self, index: usize) -> &mut V {
        &mut self.0[index]
    }

    pub fn get(&self, name: &str) -> Option<&V> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &V)> {
        self.0.iter().map(|(name, counts)| (&**name, counts))
    }

    /// The largest first, and equals by name.
    pub fn ranked(&self, size: impl Fn(&V) -> u64) -> Vec<(&str, &V)> {
        let mut rows: Vec<_> = self.iter().collect();
        rows.sort_unstable_by(|one, other| size(other.1).cmp(&size(one.1)).then_with(|| one.0.cmp(other.0)));
        rows
    }

    pub fn merge_within(&mut self, bound: Bound, later: Named<V>, room: &mut Room) {
        for (name, more) in later.0 {
            match self.0.entry(name) {
                Entry::Occupied(row) => row.into_mut().merge(more, room),
                Entry::Vacant(row) if room.admits(bound, row.key()) => {
                    row.insert(V::default()).merge(more, room);
                }
                Entry::Vacant(_) => {}
            }
        }
    }
}

impl Named<u64> {
    /// The `most` commonest, as shares of a whole.
    pub fn section(&self, most: usize, whole: u64) -> report::Section {
        let counts = self.ranked(|&count| count).into_iter().map(|(name, &count)| (name.to_owned(), count));
        report::Section::Counts { counts: report::Listing::first(most, counts), whole }
    }
}

pub(super) fn total(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}
