//! Holds what the engine keeps up move by move to what it works out afresh.

use crate::rules::{
    board::{Color, SquareSet},
    engine::{Move, Position},
};

impl<B: SquareSet> Position<'_, B> {
    /// Whether every field is the same, those that only speed things up too.
    pub fn is_identical(&self, other: &Self) -> bool {
        self.state == other.state
    }

    /// Whether a legal move leaves the state that is found by working all out afresh, and closes the game alike.
    pub fn plays_as_in_full(&self, mv: Move) -> bool {
        let mut next = self.after(mv);
        let mut afresh = self.clone();
        afresh.play_in_full(mv);
        // The square of a king that was taken means nothing.
        for color in Color::BOTH.into_iter().filter(|&color| afresh.king(color).is_none()) {
            next.state.kings[color.index()] = afresh.state.kings[color.index()];
        }
        next.is_identical(&afresh) && next.is_closed() == afresh.is_closed_in_full()
    }
}
