//! The search for copies among the games of one pairing, of which there may be millions.
//!
//! The richest game that is still open is kept, and claims each open game whose moves begin its
//! own and whose occasion fits. Games lie sorted by moves and then by occasion, so those that do
//! not fit are leapt over, never tried one by one.

use std::{array, cmp::Reverse, io};

use super::{
    Entry,
    occasion::{FACTS, Occasion, UNKNOWN},
};

/// Reorders the group, and gives `found` the index of each copy and of the game that is kept for
/// it. `beginnings` gives the line that each beginning of a game would have, the shortest first.
pub(super) fn copies(
    group: &mut [Entry],
    mut beginnings: impl FnMut(&Entry) -> io::Result<Vec<u64>>,
    mut found: impl FnMut([usize; 2]),
) -> io::Result<()> {
    lead_with_common_facts(group);
    group.sort_unstable_by_key(|entry| (entry.line, entry.occasion, entry.details));
    let mut richest_first: Vec<u32> = (0..group.len() as u32).collect();
    richest_first.sort_unstable_by_key(|&index| (Reverse(group[index as usize].merit), group[index as usize].details));
    let (lines, mut open) = (Sieve::of(group), Open::all(group.len()));
    for kept in richest_first.into_iter().map(|index| index as usize) {
        if open.first_from(kept) != kept {
            continue;
        }
        open.close(kept);
        let mut occasion = group[kept].occasion;
        for line in beginnings(&group[kept])?.into_iter().rev().filter(|&line| lines.may_hold(line)) {
            let mut at = group.partition_point(|entry| entry.line < line);
            while let Some(copy) = next_fitting(group, &mut open, at, line, &occasion) {
                // A game without a date may be a copy of either of two dated games, but not of both.
                occasion.learn(&group[copy].occasion);
                open.close(copy);
                found([copy, kept]);
                at = copy;
            }
        }
    }
    Ok(())
}

/// A fact that a game does not know cannot guide its search, so such facts are best sorted last.
fn lead_with_common_facts(group: &mut [Entry]) {
    let mut facts: [usize; FACTS] = array::from_fn(|fact| fact);
    facts.sort_by_cached_key(|&fact| group.iter().filter(|entry| entry.occasion.0[fact] == UNKNOWN).count());
    for Entry { occasion, .. } in group {
        *occasion = Occasion(facts.map(|fact| occasion.0[fact]));
    }
}

/// The first open game from `at` on that has the line, and an occasion without conflict.
fn next_fitting(group: &[Entry], open: &mut Open, mut at: usize, line: u64, occasion: &Occasion) -> Option<usize> {
    loop {
        at = open.first_from(at);
        let met = &group.get(at).filter(|entry| entry.line == line)?.occasion;
        let Some(fact) = occasion.conflict(met) else { return Some(at) };
        // Among those that agree with it so far, go on to the wanted value, or past them all.
        let wanted = Some(occasion.0[fact]).filter(|&wanted| wanted > met.0[fact]);
        at += group[at..].partition_point(|entry| {
            let facts = &entry.occasion.0;
            entry.line == line && facts[..fact] == met.0[..fact] && wanted.is_none_or(|wanted| facts[fact] < wanted)
        });
    }
}

/// The games that are neither kept nor dropped yet. An open one points to itself, and a closed
/// one somewhere ahead.
struct Open(Vec<u32>);

impl Open {
    /// One more stands at the end, and is never closed.
    fn all(games: usize) -> Open {
        Open((0..=games as u32).collect())
    }

    fn close(&mut self, index: usize) {
        self.0[index] += 1;
    }

    fn first_from(&mut self, mut index: usize) -> usize {
        while self.0[index] as usize != index {
            // Each walk halves the path for the next.
            self.0[index] = self.0[self.0[index] as usize];
            index = self.0[index] as usize;
        }
        index
    }
}

/// A bit for each line that a game ends with. It spares nearly every beginning its binary search.
struct Sieve(Vec<u16>);

impl Sieve {
    fn of(group: &[Entry]) -> Sieve {
        let mut sieve = Sieve(vec![0; group.len()]);
        for entry in group {
            let (word, bit) = sieve.place(entry.line);
            sieve.0[word] |= bit;
        }
        sieve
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

    use super::{super::fingerprint::Notes, *};
    use crate::collection::{dedupe::Merit, spool::Offset};

    /// A game whose moves are the bits of `line` after the highest.
    fn entry(game: usize, line: u64, facts: [u32; 3]) -> Entry {
        let occasion = Occasion(array::from_fn(|fact| facts.get(fact).copied().unwrap_or(UNKNOWN)));
        let merit = Merit { plies: line.ilog2(), is_valid: true, notes: Notes(0), tags: 0 };
        Entry { pairing: 0, line, occasion, merit, details: Offset(game as u64) }
    }

    fn beginnings(entry: &Entry) -> Vec<u64> {
        (0..=entry.line.ilog2()).rev().map(|cut| entry.line >> cut).collect()
    }

    fn fast(group: &mut [Entry]) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        copies(group, |entry| Ok(beginnings(entry)), |pair| pairs.push(pair)).unwrap();
        pairs
    }

    /// Tries every game against every other.
    fn slow(group: &[Entry]) -> Vec<[usize; 2]> {
        let (mut open, mut pairs): (Vec<_>, _) = ((0..group.len()).collect(), Vec::new());
        while let Some(&kept) = open.iter().max_by_key(|&&index| (group[index].merit, Reverse(group[index].details))) {
            open.retain(|&index| index != kept);
            let mut occasion = group[kept].occasion;
            for line in beginnings(&group[kept]).into_iter().rev() {
                open.retain(|&index| {
                    let is_copy = group[index].line == line && occasion.conflict(&group[index].occasion).is_none();
                    if is_copy {
                        occasion.learn(&group[index].occasion);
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
        fn leaping_finds_what_trying_every_pair_finds(
            games in prop::collection::vec((1..8u64, [0..4u32, 0..4, 0..4]), 1..60),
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
}
