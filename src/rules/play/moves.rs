//! Moves and pieces as library users get them: they describe themselves, with no ruleset at hand.

use super::{Board, Square};
use crate::rules::{
    board::Color,
    engine::{self, Action},
    ruleset::Ruleset,
};

/// A piece of either side.
///
/// ```
/// let position = adli::Position::new(adli::Rulesets::new().get("shatranj")?);
/// let piece = position.piece_at(adli::Square::new(2, 7)).unwrap();
/// assert_eq!((piece.color(), piece.letter()), (adli::Color::Black, 'e'));
/// assert_eq!(position.ruleset().piece_names().nth(piece.kind()), Some("elephant"));
/// # Ok::<(), adli::RulesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    piece: engine::Piece,
    letter: char,
    is_promoted: bool,
}

impl Piece {
    pub(super) fn of(ruleset: &Ruleset, piece: engine::Piece) -> Piece {
        Piece {
            piece,
            letter: ruleset.names.fen_letter(piece),
            is_promoted: ruleset.laws().is_promoted_form(piece.kind),
        }
    }

    /// Whose it is.
    pub fn color(self) -> Color {
        self.piece.color
    }

    /// Its letter in FEN: a capital for White.
    pub fn letter(self) -> char {
        self.letter
    }

    /// Whether it is another piece's promoted form, as in shogi. A FEN then has a plus sign before its letter.
    pub fn is_promoted(self) -> bool {
        self.is_promoted
    }

    /// Its place among its ruleset's [`piece_names`](Ruleset::piece_names).
    pub fn kind(self) -> usize {
        self.piece.kind.ordinal()
    }
}

impl Ruleset {
    /// The name of each kind of piece, in the order of the ruleset's file.
    pub fn piece_names(&self) -> impl Iterator<Item = &str> {
        self.laws().kinds().map(|kind| self.names.piece(kind))
    }

    /// How many files the board has.
    pub fn files(&self) -> u8 {
        self.geometry().files
    }

    /// How many ranks the board has.
    pub fn ranks(&self) -> u8 {
        self.geometry().ranks
    }
}

/// A move in some [`Position`](crate::Position), which can spell it and play it.
///
/// ```
/// let position = adli::Position::default().after("e4")?.after("d5")?;
/// let capture = position.legal_moves().into_iter().find(|mv| mv.captured().is_some()).unwrap();
/// assert_eq!((capture.to(), position.san(capture)?), (adli::Square::named("d5"), "exd5".into()));
/// # Ok::<(), adli::PositionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(super) inner: engine::Move,
    from: Option<Square>,
    to: Option<Square>,
    piece: Option<Piece>,
    captured: Option<Piece>,
    promotion: Option<Piece>,
    gated: Option<(Square, Piece)>,
}

impl Move {
    pub(crate) fn on(board: &Board<'_>, mv: engine::Move) -> Move {
        let ruleset = board.ruleset();
        let mover = board.turn();
        let piece = |color, kind: Option<_>| kind.map(|kind| Piece::of(ruleset, engine::Piece { color, kind }));
        let square = |square| Square::on(ruleset.geometry(), square);
        Move {
            inner: mv,
            from: (!matches!(mv.action, Action::Drop | Action::Null)).then(|| square(mv.from)),
            to: (mv.action != Action::Null).then(|| square(board.destination(mv))),
            piece: piece(mover, mv.kind.some()),
            captured: piece(!mover, board.captured(mv)),
            promotion: piece(mover, mv.promotion.some()),
            gated: piece(mover, mv.gated.some()).map(|piece| (square(mv.gate), piece)),
        }
    }

    /// The square that the piece leaves; the king's, in castling. None for a drop or a null move.
    pub fn from(self) -> Option<Square> {
        self.from
    }

    /// The square that the piece reaches; the king's, in castling. None for a null move.
    pub fn to(self) -> Option<Square> {
        self.to
    }

    /// The piece that moves. None for a null move, which only a record can hold.
    pub fn piece(self) -> Option<Piece> {
        self.piece
    }

    /// The piece that it takes.
    pub fn captured(self) -> Option<Piece> {
        self.captured
    }

    /// What the piece becomes.
    pub fn promotion(self) -> Option<Piece> {
        self.promotion
    }

    /// The piece that enters behind it from the hand, as in Seirawan chess, and where.
    pub fn gated(self) -> Option<(Square, Piece)> {
        self.gated
    }

    /// Whether it is a pass that the rules allow, as in janggi. That goes from the king's square to the same.
    pub fn is_pass(self) -> bool {
        self.inner.action == Action::Pass
    }

    /// Whether it castles.
    pub fn is_castling(self) -> bool {
        self.inner.action == Action::Castle
    }

    /// Whether it captures en passant.
    pub fn is_en_passant(self) -> bool {
        self.inner.action == Action::EnPassant
    }
}
