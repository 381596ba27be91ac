//! What a descriptive move says, and its modern spelling.

use std::fmt;

use crate::rules::notation::san::{Marks, NO_LETTER};

/// A move as it is written. Its letters mean nothing until a ruleset reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Descriptive {
    pub action: Action,
    pub promotion: u8,
    /// Whether it is said to take in passing.
    pub en_passant: bool,
    pub marks: Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Step {
        piece: DescribedPiece,
        to: DescribedSquare,
    },
    Capture {
        piece: DescribedPiece,
        victim: DescribedPiece,
    },
    Drop {
        letter: u8,
        to: DescribedSquare,
    },
    Castle(Option<BoardSide>),
    /// A move that names no square and no victim, such as `B checks`.
    Unplaced {
        piece: DescribedPiece,
        purpose: Purpose,
    },
}

/// What a move that names no square is said to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Check,
    Mate,
    Capture,
    /// It stands in the way of a check.
    Block,
    /// It goes so many squares up its file.
    Advance(u8),
    Any,
}

/// A piece, and what is said to tell it from others of its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DescribedPiece {
    pub letter: u8,
    /// What stands before its letter: the `Q` of `QR`, or the `KB` of `KBP`.
    pub home: Files,
    /// What stands after it: `R(Q1)`, `R/1`.
    pub place: DescribedSquare,
    /// An algebraic file, as in `exP` and `RaxR`.
    pub file: Option<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DescribedSquare {
    pub files: Files,
    /// From 1.
    pub rank: Option<u8>,
}

/// One file, a pair of them, a half of the board, or all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Files {
    pub side: Option<BoardSide>,
    /// How many files lie between it and the edge.
    pub depth: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardSide {
    King,
    Queen,
}

/// The depth of the king's file and the queen's, which their side alone names.
pub(crate) const CENTRE: u8 = 3;

impl Files {
    /// Without its side, unless that is all that names the file: `B` for `KB`, but `K` for `K`.
    pub fn shortest(self) -> Files {
        if self.depth == Some(CENTRE) { self } else { Files { side: None, ..self } }
    }
}

impl Descriptive {
    /// With nothing after it.
    pub fn plain(action: Action) -> Descriptive {
        Descriptive { action, promotion: NO_LETTER, en_passant: false, marks: Marks::NONE }
    }

    /// Whether old algebraic has such a move too: a capture that names the piece taken.
    pub fn is_also_algebraic(self) -> bool {
        matches!(self.action, Action::Capture { .. } | Action::Castle(_))
    }

    /// The pieces that it names.
    pub fn pieces(self) -> impl Iterator<Item = DescribedPiece> {
        let pieces = match self.action {
            Action::Step { piece, .. } | Action::Unplaced { piece, .. } => [Some(piece), None],
            Action::Capture { piece, victim } => [Some(piece), Some(victim)],
            Action::Drop { .. } | Action::Castle(_) => [None; 2],
        };
        pieces.into_iter().flatten()
    }
}

/// In the modern compact form, without its marks.
impl fmt::Display for Descriptive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.action {
            Action::Step { piece, to } => write!(f, "{piece}-{to}"),
            Action::Capture { piece, victim } => write!(f, "{piece}x{victim}"),
            Action::Drop { letter, to } => write!(f, "{}@{to}", char::from(letter)),
            Action::Unplaced { piece, purpose } => write!(f, "{piece} {purpose}"),
            Action::Castle(None) => f.write_str("Castles"),
            Action::Castle(side) => write!(f, "Castles {}R", Files { side, depth: None }),
        }?;
        if self.promotion == NO_LETTER { Ok(()) } else { write!(f, "={}", char::from(self.promotion)) }
    }
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Purpose::Check => "checks",
            Purpose::Mate => "mates",
            Purpose::Capture => "takes",
            Purpose::Block => "interposes",
            Purpose::Advance(1) => "one square",
            Purpose::Advance(_) => "two squares",
            Purpose::Any => "moves",
        })
    }
}

impl fmt::Display for DescribedPiece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.home, char::from(self.letter))?;
        if let Some(file) = self.file {
            write!(f, "{}", char::from(b'a' + file))?;
        }
        if self.place == DescribedSquare::default() { Ok(()) } else { write!(f, "({})", self.place) }
    }
}

impl fmt::Display for DescribedSquare {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.files)?;
        if let Some(rank) = self.rank {
            write!(f, "{rank}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.side.map_or("", |side| if side == BoardSide::King { "K" } else { "Q" }))?;
        f.write_str(self.depth.and_then(|depth| ["R", "N", "B"].get(usize::from(depth))).unwrap_or(&""))
    }
}
