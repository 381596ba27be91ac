//! Finds an open game of a line whose facts fit, without trying those that do not.
//!
//! Games that know the same facts form a class. Two games fit if they agree in the facts that both
//! know, so within a class that is a matter of equality, and a hash table answers it. A class gets a
//! table for each set of shared facts that it is asked about, of which there are few.

use std::ops::Range;

use foldhash::HashMap;

use super::{
    facts::{FactSet, Facts},
    fingerprint::IndexEntry,
};
use crate::collection::hash::hash;

/// A class of at most this many games is searched without a table.
const SMALL_CLASS: usize = 8;
const END: u32 = u32::MAX;

pub(super) struct Index<'g> {
    games: &'g [IndexEntry],
    /// Where each class starts, and where the last ends.
    starts: Vec<u32>,
    /// By class, and by the facts that count.
    tables: HashMap<(usize, FactSet), Chains>,
    /// Whether each game is neither kept nor dropped yet.
    is_open: Vec<bool>,
}

/// A chained hash table of one class. The first half holds the head of each chain, the second each game's successor.
struct Chains(Vec<u32>);

impl<'g> Index<'g> {
    /// Sorts the games, each class in the order of the input.
    pub fn new(games: &'g mut [IndexEntry]) -> Index<'g> {
        let class = |game: &IndexEntry| (game.line, game.facts.known());
        games.sort_unstable_by_key(|game| (class(game), game.game));
        let mut starts = vec![0];
        for games in games.chunk_by(|one, next| class(one) == class(next)) {
            starts.push(starts[starts.len() - 1] + games.len() as u32);
        }
        Index { starts, tables: HashMap::default(), is_open: vec![true; games.len()], games }
    }

    pub fn games(&self) -> &'g [IndexEntry] {
        self.games
    }

    /// Says whether the game was still open.
    pub fn close(&mut self, game: usize) -> bool {
        std::mem::take(&mut self.is_open[game])
    }

    /// The classes of the games that end with a line.
    pub fn classes(&self, line: u64) -> Range<usize> {
        let starts = &self.starts[..self.starts.len() - 1];
        let line_of = |start: &u32| self.games[*start as usize].line;
        let first = starts.partition_point(|start| line_of(start) < line);
        first..first + starts[first..].iter().take_while(|start| line_of(start) == line).count()
    }

    /// The facts that the games of a class know.
    pub fn known(&self, class: usize) -> FactSet {
        self.games[self.starts[class] as usize].facts.known()
    }

    /// The first open game of a class that has no conflict with the facts.
    pub fn first_fitting(&mut self, class: usize, facts: &Facts) -> Option<usize> {
        let range = self.starts[class] as usize..self.starts[class + 1] as usize;
        let games = &self.games[range.clone()];
        let is_open = &self.is_open[range.clone()];
        let found = if games.len() <= SMALL_CLASS {
            (0..games.len()).find(|&game| is_open[game] && facts.fits(&games[game].facts))
        } else {
            let shared = facts.known() & games[0].facts.known();
            let table = self.tables.entry((class, shared)).or_insert_with(|| Chains::new(games, shared));
            table.find(chain(facts, shared, games.len()), is_open, |game| facts.fits(&games[game].facts))
        };
        found.map(|game| range.start + game)
    }
}

fn chain(facts: &Facts, shared: FactSet, chains: usize) -> usize {
    (hash(facts.only(shared)) % chains as u64) as usize
}

impl Chains {
    fn new(games: &[IndexEntry], shared: FactSet) -> Chains {
        let mut links = vec![END; 2 * games.len()];
        for (index, game) in games.iter().enumerate().rev() {
            let head = chain(&game.facts, shared, games.len());
            links[games.len() + index] = std::mem::replace(&mut links[head], index as u32);
        }
        Chains(links)
    }

    /// Closed games are unlinked on the way, so that none is met twice.
    fn find(&mut self, mut link: usize, is_open: &[bool], fits: impl Fn(usize) -> bool) -> Option<usize> {
        while self.0[link] != END {
            let game = self.0[link] as usize;
            if !is_open[game] {
                self.0[link] = self.0[is_open.len() + game];
            } else if fits(game) {
                return Some(game);
            } else {
                link = is_open.len() + game;
            }
        }
        None
    }
}
