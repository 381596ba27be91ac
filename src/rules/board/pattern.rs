//! One direction in which a piece moves.

use super::Color;

/// One direction in which a piece moves, as White sees it. A rook has four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MovePattern {
    /// Files to the right in one step.
    pub files: i8,
    /// Ranks forward in one step.
    pub ranks: i8,
    /// The most steps in one move.
    pub range: u8,
    pub purpose: Purpose,
    pub passage: Passage,
    /// Only as the piece's first move.
    pub first_move: bool,
}

/// What a pattern may end on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Either,
    MoveOnly,
    CaptureOnly,
}

/// What a pattern needs of the squares that it crosses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Passage {
    /// Each step lands on an empty square and leaps whatever lies within it.
    Open,
    /// A leap that a piece in the way blocks.
    Lame,
    /// Over exactly one piece, as far as it likes.
    Screened,
    /// Over exactly one piece, to the square just behind it.
    Hop,
}

impl MovePattern {
    /// The range of a rider that only the edge of the board stops.
    pub const UNLIMITED: u8 = u8::MAX;

    /// Black's pieces move as White's do with the board turned round.
    pub fn seen_by(self, color: Color) -> MovePattern {
        color.pick(self, MovePattern { files: -self.files, ranks: -self.ranks, ..self })
    }

    /// Whether it may be used for a capture, or for a move that is none.
    pub fn serves(self, capture: bool) -> bool {
        self.purpose != if capture { Purpose::MoveOnly } else { Purpose::CaptureOnly }
    }

    /// Whether a step goes to a neighbouring square.
    pub fn is_unit(self) -> bool {
        self.files.abs() <= 1 && self.ranks.abs() <= 1
    }

    /// Whether it repeats a leap, as a nightrider does. Its landings are not its [`Self::crossings`].
    pub fn is_leaping_ride(self) -> bool {
        self.range > 1 && !self.is_unit()
    }

    /// The offsets that a lame leap crosses: straight first, then diagonally.
    pub fn crossings(files: i8, ranks: i8) -> impl Iterator<Item = (i8, i8)> {
        let length = files.abs().max(ranks.abs());
        let along = move |total: i8, step: i8| total.signum() * (step - (length - total.abs())).max(0);
        (1..length).map(move |step| (along(files, step), along(ranks, step)))
    }
}

impl Passage {
    pub fn is_hop(self) -> bool {
        matches!(self, Passage::Screened | Passage::Hop)
    }
}
