//! A few of the games that reached a position, for a page to play through. They are never saved.

use super::merge::{Budget, Merge};
use crate::game::replay::OwnedGame;

const MOST: usize = 3;
/// Each time that a run has kept so many more bytes of games, a position needs twice as many to keep any. So memory
/// grows only with the logarithm of the collection, and the common positions always have theirs.
const BYTES_PER_DOUBLING: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Samples {
    pub games: Vec<OwnedGame>,
    /// How many there were to choose from.
    offered: u64,
}

impl Samples {
    pub fn offer(&mut self, game: impl FnOnce() -> OwnedGame) {
        self.offered += 1;
        if self.games.len() < MOST {
            self.games.push(game());
        }
    }
}

impl Merge for Samples {
    fn merge(&mut self, later: Samples, budget: &mut Budget) {
        self.offered.merge(later.offered, budget);
        if self.offered.checked_ilog2() >= u32::try_from(budget.sampled_bytes / BYTES_PER_DOUBLING).ok() {
            for game in later.games.into_iter().take(MOST - self.games.len()) {
                budget.sampled_bytes += game.size();
                self.games.push(game);
            }
        }
    }
}
