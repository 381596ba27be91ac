//! Picks from a master the few games that could be copies of some new ones. Most are ruled out without a fingerprint.

use foldhash::{HashMap, HashSet};

use super::{
    fingerprint::{Fingerprint, MoveHash, hash_of_move, letter_sums},
    fuzzy::opening,
};
use crate::game::replay::Game;

/// With so many lines of one opening, every game of that opening is picked.
const MOST_LINES: usize = 16;

/// What the new games have that any copy of them must share.
#[derive(Default)]
pub(crate) struct Sieve {
    is_fuzzy: bool,
    letter_sums: HashSet<[u32; 2]>,
    /// The main lines, by their openings.
    lines: HashMap<u64, Vec<Box<[MoveHash]>>>,
    groups: HashSet<u64>,
}

impl Sieve {
    pub(in crate::collection) fn add(&mut self, new: &Fingerprint) {
        self.is_fuzzy = new.fuzzy.is_some();
        self.letter_sums.insert(new.letter_sums);
        if let Some(opening) = opening(new.moves.iter().copied()).filter(|_| self.is_fuzzy) {
            let lines = self.lines.entry(opening).or_default();
            if lines.len() < MOST_LINES {
                lines.push(new.moves.as_slice().into());
            }
        }
        self.groups.extend(new.groups());
    }

    /// The fingerprint of a game of the master, if it is to be compared with any new one.
    pub fn pick(&self, game: &Game<'_>) -> Option<Fingerprint> {
        // The moves of an invalid game count by their text, and a game without any goes by its round.
        let may_be_fuzzy_copy = || !game.is_valid() || game.plies() == 0 || self.shares_line(game);
        if !(self.letter_sums.contains(&letter_sums(game)) || (self.is_fuzzy && may_be_fuzzy_copy())) {
            return None;
        }
        Some(Fingerprint::of(game, self.is_fuzzy)).filter(|old| old.groups().any(|group| self.groups.contains(&group)))
    }

    /// Whether a game's main line may be the start of a new game's, or may go on from one.
    fn shares_line(&self, game: &Game<'_>) -> bool {
        let moves = || game.main_line().map(|mv| hash_of_move(mv.packed()));
        let lines = opening(moves()).and_then(|opening| self.lines.get(&opening));
        let agrees = |line: &[MoveHash]| moves().zip(line).all(|(own, other)| own == *other);
        lines.is_some_and(|lines| lines.len() == MOST_LINES || lines.iter().any(|line| agrees(line)))
    }
}
