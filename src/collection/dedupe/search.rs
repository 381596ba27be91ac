//! The search for copies among the games of one group, of which there may be millions.
//!
//! The richest game that is still open is kept, and claims each open game whose moves begin its
//! own and whose facts fit.

use std::{cmp::Reverse, io};

use super::{fingerprint::IndexEntry, index::Index};

/// Reorders the group, and gives `found` the index of each copy and of the game that is kept for
/// it. `prefixes` gives the line that each beginning of a game would have, the shortest first.
pub(super) fn copies(
    group: &mut [IndexEntry],
    mut prefixes: impl FnMut(&IndexEntry) -> io::Result<Vec<u64>>,
    mut found: impl FnMut([usize; 2]),
) -> io::Result<()> {
    let mut index = Index::new(group);
    let games = index.games();
    let lines = LineFilter::of(index.games());
    let mut richest_first: Vec<u32> = (0..games.len() as u32).collect();
    richest_first.sort_unstable_by_key(|&game| (Reverse(games[game as usize].quality), games[game as usize].game));
    for kept in richest_first.into_iter().map(|game| game as usize) {
        if !index.close(kept) {
            continue;
        }
        let mut facts = games[kept].facts;
        let beginnings = prefixes(&games[kept])?.into_iter().enumerate().rev();
        for (plies, line) in beginnings.filter(|&(_, line)| lines.may_hold(line)) {
            let is_cut_off = line != games[kept].line;
            for class in index.classes(line) {
                let known = index.known(class);
                while let Some(copy) = facts
                    .tests(known, plies, is_cut_off)
                    .iter()
                    .filter_map(|test| index.first_fitting(class, test))
                    .min()
                {
                    // A game without a date may be a copy of either of two dated games, but not of both.
                    facts.learn(&games[copy].facts);
                    index.close(copy);
                    found([copy, kept]);
                }
            }
        }
    }
    Ok(())
}

/// A bit for each line that a game ends with. It rules out nearly every beginning without a binary search.
struct LineFilter(Vec<u16>);

impl LineFilter {
    fn of(group: &[IndexEntry]) -> LineFilter {
        let mut filter = LineFilter(vec![0; group.len()]);
        for entry in group {
            let (word, bit) = filter.place(entry.line);
            filter.0[word] |= bit;
        }
        filter
    }

    fn place(&self, line: u64) -> (usize, u16) {
        ((line / 16 % self.0.len() as u64) as usize, 1 << (line % 16))
    }

    fn may_hold(&self, line: u64) -> bool {
        let (word, bit) = self.place(line);
        self.0[word] & bit != 0
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::collection::dedupe::{
        facts::{Facts, UNKNOWN},
        fingerprint::{Annotations, Quality},
    };

    /// A game whose moves are the bits of `line` after the highest.
    fn entry(game: usize, line: u64, facts: [u32; 3]) -> IndexEntry {
        let facts = Facts(std::array::from_fn(|fact| facts.get(fact).copied().unwrap_or(UNKNOWN)));
        let quality = Quality {
            plies: line.ilog2(),
            is_valid: true,
            has_result: facts.has_result(),
            notes: Annotations(0),
            input: Reverse(0),
            tags: 0,
        };
        IndexEntry { group: 0, line, facts, quality, game: game as u32 }
    }

    fn prefixes(entry: &IndexEntry) -> Vec<u64> {
        (0..=entry.line.ilog2()).rev().map(|cut| entry.line >> cut).collect()
    }

    fn fast(group: &mut [IndexEntry]) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        copies(group, |entry| Ok(prefixes(entry)), |pair| pairs.push(pair)).unwrap();
        pairs
    }

    /// Tries every game against every other.
    fn slow(group: &[IndexEntry]) -> Vec<[usize; 2]> {
        let (mut open, mut pairs): (Vec<_>, _) = ((0..group.len()).collect(), Vec::new());
        while let Some(&kept) = open.iter().max_by_key(|&&index| (group[index].quality, Reverse(group[index].game))) {
            open.retain(|&index| index != kept);
            let mut facts = group[kept].facts;
            for (plies, line) in prefixes(&group[kept]).into_iter().enumerate().rev() {
                open.retain(|&index| {
                    let other = &group[index];
                    let tests = facts.tests(other.facts.known(), plies, line != group[kept].line);
                    let is_copy = other.line == line && tests.iter().any(|test| test.fits(&other.facts));
                    if is_copy {
                        facts.learn(&group[index].facts);
                        pairs.push([index, kept]);
                    }
                    !is_copy
                });
            }
        }
        pairs
    }

    proptest! {
        #[test]
        fn the_index_finds_what_trying_every_pair_finds(
            games in prop::collection::vec((1..4u64, [0..4u32, 0..4, 0..4]), 1..200),
        ) {
            let mut group: Vec<_> = games.into_iter().enumerate().map(|(game, (line, facts))| entry(game, line, facts)).collect();
            prop_assert_eq!(fast(&mut group), slow(&group));
        }
    }

    /// Pair by pair, this would take hours.
    #[test]
    fn a_long_match_of_one_game_from_two_sources_is_halved() {
        const GAMES: u32 = 50_000;
        let facts = (1..=GAMES).flat_map(|game| [[game, game, 1], [UNKNOWN, game, 1]]);
        let mut group: Vec<_> = facts.enumerate().map(|(game, facts)| entry(game, 2, facts)).collect();
        assert_eq!(fast(&mut group).len(), GAMES as usize);
    }

    /// So would this, if games were only sorted by their facts.
    #[test]
    fn games_that_know_different_facts_are_not_tried_in_pairs() {
        let facts = (1..=30_000).flat_map(|game| {
            [[3 * game, 3 * game, UNKNOWN], [UNKNOWN, 3 * game + 1, game], [3 * game + 2, UNKNOWN, !game]]
        });
        let mut group: Vec<_> = facts.enumerate().map(|(game, facts)| entry(game, 2, facts)).collect();
        assert_eq!(fast(&mut group), [[0; 2]; 0]);
    }
}
