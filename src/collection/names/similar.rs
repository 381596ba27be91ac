//! Finds the names that a search for one player may have been meant to take too.

use std::collections::BTreeMap;

use crate::{
    collection::{normalize::letters, person::NameReading},
    game::record::Record,
    query::{Field, PlayerName},
    scan::Aliases,
    sort::ColdSort,
};

/// How many different names are counted.
const MOST_NAMES: usize = 100;

/// A name as the user typed it.
pub(crate) struct WantedName {
    player: PlayerName,
    /// Each with the [`letters`] of its surname.
    readings: Vec<(NameReading, String)>,
}

/// Names that have the surname sought and no other given name, with their games.
#[derive(Default)]
pub(crate) struct SimilarNames(BTreeMap<String, u64>);

impl WantedName {
    pub fn of(player: &PlayerName) -> WantedName {
        let readings = player.as_given().flat_map(NameReading::all).map(|reading| {
            let surname = letters(&reading.surname);
            (reading, surname)
        });
        WantedName { player: player.clone(), readings: readings.collect() }
    }

    /// The similar names in the records that are not the player's, even after the aliases.
    pub fn missed<'r>(&self, records: impl Iterator<Item = Record<'r>>, aliases: Option<&Aliases>) -> SimilarNames {
        let mut similar = SimilarNames::default();
        for record in records.filter(|record| self.player.side(record).is_none()) {
            let names = [Field::White, Field::Black].map(|field| field.of_record(&record));
            for name in names.iter().flatten().filter_map(|name| name.text()).filter(|name| self.resembles(name)) {
                let aliased = aliases.and_then(|aliases| aliases.apply(record));
                if aliased.is_none_or(|aliased| self.player.side(&aliased.borrow()).is_none()) {
                    similar.count(name.into(), 1);
                }
            }
        }
        similar
    }

    pub fn resembles(&self, name: &str) -> bool {
        let spelled = letters(name);
        // Taking a name apart is slow, and nearly every name fails this first test.
        self.readings.iter().filter(|(_, surname)| spelled.contains(surname)).any(|(own, _)| {
            let fits = |other: &NameReading| {
                own.surname == other.surname && (own.may_shorten(other) || other.may_shorten(own))
            };
            NameReading::all(name).iter().any(fits)
        })
    }
}

impl SimilarNames {
    fn count(&mut self, name: String, games: u64) {
        *self.0.entry(name).or_default() += games;
        // The first in the alphabet stay, so it makes no difference in which order names are met.
        if self.0.len() > MOST_NAMES {
            self.0.pop_last();
        }
    }

    pub fn add(&mut self, later: SimilarNames) {
        for (name, games) in later.0 {
            self.count(name, games);
        }
    }

    /// The commonest first.
    pub fn ranked(self) -> Vec<(String, u64)> {
        let mut names = Vec::from_iter(self.0);
        names.cold_sort_by_key(|&(_, games)| std::cmp::Reverse(games));
        names
    }
}
