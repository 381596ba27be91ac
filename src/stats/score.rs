//! Wins, draws and losses, and what they are worth.

use std::ops::Add;

use super::{elo, facts, merge::mergeable, report::Cell};
use crate::{
    game::replay::Game,
    rules::board::{Color, Outcome},
};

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
    pub const COLUMNS: [(&str, &str); 5] =
        [("score", "Score"), ("", "Results"), ("wins", "Won"), ("draws", "Drawn"), ("losses", "Lost")];

    /// A cell for each of the [`Self::COLUMNS`].
    pub fn cells(self) -> [Cell; 5] {
        [self.share_cell(), self.bar(), self.wins.into(), self.draws.into(), self.losses.into()]
    }

    pub fn bar(self) -> Cell {
        Cell::Results([self.wins, self.draws, self.losses])
    }

    /// As the other side sees it, if `side` is Black.
    pub fn for_side(self, side: Color) -> Score {
        side.pick(self, Score { wins: self.losses, losses: self.wins, ..self })
    }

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
    #[derive(Clone, Copy)]
    pub(super) struct Mean {
        pub sum: u64,
        pub count: u64,
    }
}

impl Mean {
    #[inline]
    pub fn extend(&mut self, number: Option<u32>) {
        self.sum += u64::from(number.unwrap_or(0));
        self.count += u64::from(number.is_some());
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn get(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }
}

impl Add for Mean {
    type Output = Mean;

    fn add(self, other: Mean) -> Mean {
        Mean { sum: self.sum.saturating_add(other.sum), count: self.count.saturating_add(other.count) }
    }
}

mergeable! {
    /// The finished games against rated opponents, and those opponents' ratings.
    #[derive(Clone, Copy)]
    pub(super) struct Performance {
        pub rated: Score,
        pub opponents: Mean,
    }
}

impl Performance {
    /// How far a performance may lie from the opponents' rating, as in FIDE's table.
    const WIDEST_MARGIN: f64 = 800.0;

    pub fn record(&mut self, game: &Game<'_>, side: Color) {
        if let Some(rating) = facts::rating(game, !side)
            && game.result().is_some()
        {
            self.rated.record(game.result(), side);
            self.opponents.extend(Some(rating));
        }
    }

    pub fn with(self, other: Performance) -> Performance {
        Performance { rated: self.rated + other.rated, opponents: self.opponents + other.opponents }
    }

    pub fn get(&self) -> Option<f64> {
        let score = self.rated.share()?;
        let margin = elo::difference(score).unwrap_or(Self::WIDEST_MARGIN.copysign(score - 0.5));
        Some(self.opponents.get()? + margin.clamp(-Self::WIDEST_MARGIN, Self::WIDEST_MARGIN))
    }
}

/// A rating, to the nearest point.
pub(super) fn rating_cell(rating: Option<f64>) -> Cell {
    rating.map(|rating| Cell::Integer(rating.round() as i64)).into()
}
