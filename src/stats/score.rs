//! Wins, draws and losses, and what they are worth.

use std::ops::Add;

use super::{merge::mergeable, report::Cell};
use crate::rules::board::{Color, Outcome};

mergeable! {
    /// Declared results, as one side sees them.
    #[derive(Clone, Copy)]
    pub(super) struct Score {
        pub wins: u64,
        pub draws: u64,
        pub losses: u64,
        pub unfinished: u64,
    }
}

impl Score {
    pub fn record(&mut self, result: Option<Outcome>, side: Color) {
        match result.map(Outcome::winner) {
            None => self.unfinished += 1,
            Some(None) => self.draws += 1,
            Some(Some(winner)) if winner == side => self.wins += 1,
            Some(Some(_)) => self.losses += 1,
        }
    }

    pub fn finished(self) -> u64 {
        self.wins.saturating_add(self.draws).saturating_add(self.losses)
    }

    pub fn games(self) -> u64 {
        self.finished().saturating_add(self.unfinished)
    }

    /// Twice the points, which is whole.
    pub fn halves(self) -> u64 {
        self.wins.saturating_mul(2).saturating_add(self.draws)
    }

    pub fn points(self) -> f64 {
        self.halves() as f64 / 2.0
    }

    /// The points of a finished game, on average.
    pub fn share(self) -> Option<f64> {
        (self.finished() > 0).then(|| self.points() / self.finished() as f64)
    }

    pub fn share_cell(self) -> Cell {
        self.share().map(Cell::Share).into()
    }
}

impl Add for Score {
    type Output = Score;

    fn add(self, other: Score) -> Score {
        Score {
            wins: self.wins.saturating_add(other.wins),
            draws: self.draws.saturating_add(other.draws),
            losses: self.losses.saturating_add(other.losses),
            unfinished: self.unfinished.saturating_add(other.unfinished),
        }
    }
}

mergeable! {
    /// The mean of some whole numbers. It holds no fraction, so the order of adding cannot change it.
    pub(super) struct Mean {
        sum: u64,
        count: u64,
    }
}

impl Mean {
    pub fn add(&mut self, number: u32) {
        self.sum += u64::from(number);
        self.count += 1;
    }

    pub fn get(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }
}

/// A rating, to the nearest point.
pub(super) fn rating_cell(rating: Option<f64>) -> Cell {
    rating.map(|rating| Cell::Integer(rating.round() as i64)).into()
}
