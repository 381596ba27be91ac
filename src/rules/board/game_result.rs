//! What each side scored in a game, and whether it was played.

use std::fmt;

use super::{Color, Outcome};

/// A declared result. An arbiter may give less than one point in all, so not every one is an [`Outcome`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameResult {
    /// White's and Black's half points.
    pub halves: [u8; 2],
    pub play: PlayStatus,
}

/// Whether a game was played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PlayStatus {
    #[default]
    Played,
    /// A mark says that it was not.
    Forfeited,
    /// It was won before Black had moved. In a list of bare results, that says nothing.
    PresumedForfeit,
}

impl GameResult {
    pub const fn played(white: u8, black: u8) -> GameResult {
        GameResult { halves: [white, black], play: PlayStatus::Played }
    }

    pub const fn forfeited(white: u8, black: u8) -> GameResult {
        GameResult { halves: [white, black], play: PlayStatus::Forfeited }
    }

    pub fn outcome(self) -> Option<Outcome> {
        match self.halves {
            [2, 0] => Some(Outcome::WhiteWins),
            [0, 2] => Some(Outcome::BlackWins),
            [1, 1] => Some(Outcome::Draw),
            _ => None,
        }
    }

    /// Whether one of the standard's spellings says all of it.
    pub fn is_usual(self) -> bool {
        self.outcome().is_some() && self.play != PlayStatus::Forfeited
    }

    pub fn halves_of(self, side: Color) -> u8 {
        self.halves[side.index()]
    }

    pub fn points(self, side: Color) -> f64 {
        f64::from(self.halves_of(side)) / 2.0
    }

    pub fn is_forfeit(self) -> bool {
        self.play != PlayStatus::Played
    }
}

/// As a Result tag that is read back as the same.
impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [white, black] = self.halves.map(|halves| ["0", "1/2", "1"][usize::from(halves)]);
        match (self.play, self.halves) {
            (PlayStatus::Forfeited, [2, 0]) => f.write_str("+/-"),
            (PlayStatus::Forfeited, [0, 2]) => f.write_str("-/+"),
            (PlayStatus::Forfeited, [0, 0]) => f.write_str("-/-"),
            (PlayStatus::Forfeited, _) => write!(f, "{white}-{black} ff"),
            _ => write!(f, "{white}-{black}"),
        }
    }
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> GameResult {
        match outcome {
            Outcome::WhiteWins => GameResult::played(2, 0),
            Outcome::BlackWins => GameResult::played(0, 2),
            Outcome::Draw => GameResult::played(1, 1),
        }
    }
}
