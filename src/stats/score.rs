//! Wins, draws and losses, and what they are worth.

use std::ops::Add;

use super::{
    elo,
    events::{self, Presumption},
    facts,
    merge::{Named, mergeable},
    report::Cell,
};
use crate::{
    game::replay::Game,
    rules::board::{Color, GameResult, Outcome, PlayStatus},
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

    /// Counts what a side scored, which is a draw if it is half a point, whatever the other side got.
    pub fn record_scored(&mut self, result: Option<GameResult>, side: Color) {
        match result.map(|result| result.halves_of(side)) {
            None => self.unfinished += 1,
            Some(0) => self.losses += 1,
            Some(1) => self.draws += 1,
            Some(_) => self.wins += 1,
        }
    }

    /// Without some of its games.
    pub fn without(self, some: Score) -> Score {
        Score {
            wins: self.wins.saturating_sub(some.wins),
            draws: self.draws.saturating_sub(some.draws),
            losses: self.losses.saturating_sub(some.losses),
            unfinished: self.unfinished.saturating_sub(some.unfinished),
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

    fn record(&mut self, result: GameResult, side: Color, opponent: u32) {
        self.rated.record_scored(Some(result), side);
        self.opponents.extend(Some(opponent));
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

mergeable! {
    /// A player's performance, with the games kept apart that only their event can show to be forfeits.
    pub(super) struct Performances {
        pub played: Performance,
        pub presumed: Option<Box<PresumedForfeits>>,
    }
}

mergeable! {
    pub(super) struct PresumedForfeits {
        pub by_event: Named<Performance> => Events,
    }
}

impl Performances {
    pub fn record(&mut self, game: &Game<'_>, result: Option<GameResult>, side: Color) {
        let Some((result, opponent)) = result.zip(facts::rating(game, !side)) else { return };
        match result.play {
            PlayStatus::Played => self.played.record(result, side, opponent),
            PlayStatus::PresumedForfeit => {
                self.presumed.get_or_insert_default().by_event.at(&events::name(game)).record(result, side, opponent);
            }
            PlayStatus::Forfeited => {}
        }
    }

    /// Over the games that were played.
    pub fn settled(&self, presumption: Presumption<'_>) -> Performance {
        let presumed = self.presumed.iter().flat_map(|presumed| presumed.by_event.iter());
        presumed.filter(|(event, _)| !presumption.holds_in(event)).fold(self.played, |all, (_, &more)| all.with(more))
    }
}

/// A rating, to the nearest point.
pub(super) fn rating_cell(rating: Option<f64>) -> Cell {
    rating.map(|rating| Cell::Integer(rating.round() as i64)).into()
}
