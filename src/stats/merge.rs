//! Counts that add up, and the bounds that keep them in memory.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, map::Entry};

use super::{histogram, report};
use crate::{
    sort::ColdSort,
    words::{option, thousands},
};

/// Counts of some games, to which those of the games that follow can be added.
pub(super) trait Merge: Default {
    fn merge(&mut self, later: Self, budget: &mut Budget);
}

/// Declares a struct that merges field by field. A [`Named`] table says which
/// [`Bound`] its rows count against, as in `players: Named<u64> => Players`.
macro_rules! mergeable {
    (@field $total:expr, $later:expr, $budget:ident) => { $crate::stats::merge::Merge::merge(&mut $total, $later, $budget) };
    (@field $total:expr, $later:expr, $budget:ident, $bound:ident) => {
        $total.merge_within($crate::stats::merge::Bound::$bound, $later, $budget)
    };
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident { $($(#[$doc:meta])* $inner:vis $field:ident: $type:ty $(=> $bound:ident)?,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Default)]
        $vis struct $name { $($(#[$doc])* $inner $field: $type,)+ }

        impl $crate::stats::merge::Merge for $name {
            fn merge(&mut self, later: Self, budget: &mut $crate::stats::merge::Budget) {
                $(mergeable!(@field self.$field, later.$field, budget $(, $bound)?);)+
            }
        }
    };
}
pub(super) use mergeable;

impl Merge for u64 {
    fn merge(&mut self, later: u64, _: &mut Budget) {
        /// No collection comes near it. It leaves a damaged file's counts room to be added and doubled.
        const CEILING: u64 = 1 << 53;
        *self = self.saturating_add(later).min(CEILING);
    }
}

/// Counts that only some reports keep.
impl<T: Merge> Merge for Option<Box<T>> {
    fn merge(&mut self, later: Self, budget: &mut Budget) {
        if let Some(later) = later {
            self.get_or_insert_default().merge(*later, budget);
        }
    }
}

/// Counts by index.
impl<T: Merge> Merge for Vec<T> {
    fn merge(&mut self, later: Self, budget: &mut Budget) {
        self.resize_with(self.len().max(later.len()), T::default);
        for (total, more) in self.iter_mut().zip(later) {
            total.merge(more, budget);
        }
    }
}

/// Text that is known from the first game that gives it.
#[derive(Default)]
pub(super) struct First(pub Option<Box<str>>);

impl Merge for First {
    fn merge(&mut self, later: First, _: &mut Budget) {
        self.0 = self.0.take().or(later.0);
    }
}

/// The least of some numbers.
#[derive(Default)]
pub(super) struct Least(pub Option<u32>);

impl Least {
    pub fn add(&mut self, number: Option<u32>) {
        self.0 = self.0.into_iter().chain(number).min();
    }
}

impl Merge for Least {
    fn merge(&mut self, later: Least, _: &mut Budget) {
        self.add(later.0);
    }
}

/// The first few of some texts, and how many there are.
#[derive(Default)]
pub(super) struct Examples {
    pub first: Vec<String>,
    pub count: u64,
}

impl Examples {
    const MOST: usize = 10;

    pub fn add(&mut self, text: impl FnOnce() -> String) {
        self.count += 1;
        if self.first.len() < Examples::MOST {
            self.first.push(text());
        }
    }
}

impl Merge for Examples {
    fn merge(&mut self, later: Examples, budget: &mut Budget) {
        self.count.merge(later.count, budget);
        self.first.extend(later.first);
        self.first.truncate(Examples::MOST);
    }
}

/// A text that each game gives, and whether any game's differs from the first.
#[derive(Default)]
pub(super) struct Same {
    pub first: Option<Box<str>>,
    pub differs: bool,
}

impl Same {
    pub fn add(&mut self, text: &str) {
        let first = self.first.get_or_insert_with(|| text.into());
        self.differs |= **first != *text;
    }

    pub fn is_uniform(&self) -> bool {
        !self.differs
    }

    pub fn get(&self) -> Option<&str> {
        if self.is_uniform() { self.first.as_deref() } else { None }
    }
}

impl Merge for Same {
    fn merge(&mut self, later: Same, _: &mut Budget) {
        self.differs |= later.differs;
        if let Some(text) = &later.first {
            self.add(text);
        }
    }
}

/// How often each number came up, to within `STEP`.
#[derive(Default)]
pub(super) struct Histogram<const STEP: u32>(pub BTreeMap<u32, u64>);

impl<const STEP: u32> Histogram<STEP> {
    pub fn add(&mut self, number: u32) {
        *self.0.entry(number / STEP * STEP).or_default() += 1;
    }

    pub fn section(&self) -> report::Section {
        report::Section::Histogram(histogram::Histogram { step: STEP, bins: self.0.clone() })
    }
}

impl<const STEP: u32> Merge for Histogram<STEP> {
    fn merge(&mut self, later: Self, budget: &mut Budget) {
        for (from, count) in later.0 {
            self.0.entry(from).or_default().merge(count, budget);
        }
    }
}

/// A kind of row, of which only so many are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bound {
    Groups,
    Rulesets,
    Pieces,
    Players,
    Pairings,
    Openings,
    Positions,
    Moves,
    Diagrams,
    Terminations,
    Codes,
    Rounds,
    Names,
    Games,
    MoveOrders,
    Events,
}

impl Bound {
    /// What its rows are called, and what each one weighs, where a small row weighs [`ROW`].
    fn noun_and_weight(self) -> (&'static str, u64) {
        match self {
            Bound::Groups => ("groups", 10 * ROW),
            Bound::Rulesets => ("rulesets", 10 * ROW),
            Bound::Pieces => ("kinds of piece", 10 * ROW),
            Bound::Players => ("players", ROW),
            Bound::Pairings => ("pairings of players", ROW),
            Bound::Rounds => ("rounds and forfeits of players", ROW),
            Bound::Names => ("players of matches and ratings", ROW / 4),
            Bound::Games => ("games of matches and ratings", 1),
            Bound::Openings => ("openings", ROW),
            Bound::Positions => ("positions", ROW),
            Bound::Moves => ("moves of the tree", ROW),
            Bound::Diagrams => ("positions for diagrams", 2 * ROW),
            Bound::MoveOrders => ("move orders for diagrams", ROW),
            Bound::Events => ("events and their forfeits", ROW),
            Bound::Terminations => ("terminations", 10 * ROW),
            // There are few of these, so no bound ever hides one.
            Bound::Codes => ("codes", 0),
        }
    }
}

/// The weight of a small row. One game in a log weighs 1.
const ROW: u64 = 40;

/// The rows that all the tables of a run may yet take, by kind.
pub(super) struct Budget {
    most: u64,
    used: BTreeMap<Bound, u64>,
    /// The kinds of which a row was turned away.
    pub reached: BTreeSet<Bound>,
    /// The size of the games that are kept as samples.
    pub sampled_bytes: usize,
}

impl Budget {
    pub fn new(most_rows: u64) -> Budget {
        Budget {
            most: most_rows.saturating_mul(ROW),
            used: BTreeMap::new(),
            reached: BTreeSet::new(),
            sampled_bytes: 0,
        }
    }

    pub fn most_rows(&self) -> u64 {
        self.most / ROW
    }

    /// How many small rows a row with this name counts for.
    pub fn rows_of(name: &str) -> u64 {
        const BYTES_PER_ROW: usize = 96;
        1 + (name.len() / BYTES_PER_ROW) as u64
    }

    /// Says so if this run has passed a bound without which a list of players would be untrue.
    pub fn refusal(&self, groups_are_players: bool) -> Option<String> {
        let vital = [Bound::Players, Bound::Pairings, Bound::Rounds, Bound::Names, Bound::Games];
        let mut vital = vital.into_iter().chain(groups_are_players.then_some(Bound::Groups));
        let passed = vital.find(|bound| self.used.get(bound).is_some_and(|&used| used > self.most))?;
        let (rows, weight) = passed.noun_and_weight();
        let most = thousands(self.most / weight);
        Some(format!(
            "there are more than {most} {rows}, and a list without some would be untrue; raise {}",
            option("max_rows")
        ))
    }

    /// Whether a new row fits under its bound. A row that is refused counts against the bound too. So once one is
    /// refused, every later row is, and no row is kept with only some of its games.
    pub fn admits(&mut self, bound: Bound, name: &str) -> bool {
        let used = self.used.entry(bound).or_default();
        *used += bound.noun_and_weight().1 + (Budget::rows_of(name) - 1) * ROW;
        if *used > self.most {
            self.reached.insert(bound);
        }
        *used <= self.most
    }

    /// A sentence for each bound that was reached.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.reached.iter().map(|bound| {
            let (rows, weight) = bound.noun_and_weight();
            if self.used.get(bound).is_some_and(|&used| used > self.most) {
                let most = thousands(self.most / weight.max(1));
                format!(
                    "the bound of {most} {rows} was reached, and those met later are left out; {} raises it",
                    option("max_rows")
                )
            } else {
                format!("the bound on {rows} was reached in a saved part, so their counts are incomplete")
            }
        })
    }
}

/// Counts by name, in the order in which the names were first met.
#[derive(Default)]
pub(super) struct Named<V>(pub IndexMap<Box<str>, V, foldhash::fast::RandomState>);

impl<V: Default> Named<V> {
    /// A name's counts, which are added if the name is new. The bounds apply later, when the chunk is merged.
    pub fn at(&mut self, name: &str) -> &mut V {
        let index = self.index_of(name);
        &mut self.0[index]
    }

    /// The index of a name's counts, which are added if the name is new.
    pub fn index_of(&mut self, name: &str) -> usize {
        self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.into(), V::default()).0)
    }

    pub fn at_index(&mut self, index: usize) -> &mut V {
        &mut self.0[index]
    }

    pub fn name_at(&self, index: usize) -> Option<&str> {
        self.0.get_index(index).map(|(name, _)| &**name)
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
        rows.cold_sort_by(|one, other| size(other.1).cmp(&size(one.1)).then_with(|| one.0.cmp(other.0)));
        rows
    }

    /// Like [`Self::index_of`], but None if a new name finds no room.
    pub fn admit(&mut self, bound: Bound, name: &str, budget: &mut Budget) -> Option<usize> {
        if let Some(index) = self.0.get_index_of(name) {
            return Some(index);
        }
        budget.admits(bound, name).then(|| self.index_of(name))
    }
}

impl<V: Merge> Named<V> {
    pub fn merge_within(&mut self, bound: Bound, later: Named<V>, budget: &mut Budget) {
        for (name, more) in later.0 {
            match self.0.entry(name) {
                Entry::Occupied(row) => row.into_mut().merge(more, budget),
                Entry::Vacant(row) if budget.admits(bound, row.key()) => {
                    row.insert(V::default()).merge(more, budget);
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
