//! How a game came out.

use std::fmt;

use super::Color;

/// The result of a finished game.
///
/// ```
/// let mut reader = adli::Reader::new("1. e4 1/2-1/2".as_bytes());
/// let game = reader.next_game()?.unwrap();
/// assert_eq!((game.result(), game.outcome()), (Some(adli::Outcome::Draw), None));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// `1-0`
    WhiteWins,
    /// `0-1`
    BlackWins,
    /// `1/2-1/2`
    Draw,
}

impl Outcome {
    pub(crate) fn win(winner: Color) -> Outcome {
        winner.pick(Outcome::WhiteWins, Outcome::BlackWins)
    }

    pub(crate) fn winner(self) -> Option<Color> {
        match self {
            Outcome::WhiteWins => Some(Color::White),
            Outcome::BlackWins => Some(Color::Black),
            Outcome::Draw => None,
        }
    }

    /// The outcome as PGN spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Outcome::WhiteWins => "1-0",
            Outcome::BlackWins => "0-1",
            Outcome::Draw => "1/2-1/2",
        }
    }

    /// A declared result as PGN spells it: `*` when there is none.
    pub(crate) fn marker(result: Option<Outcome>) -> &'static str {
        result.map_or("*", Outcome::as_str)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
