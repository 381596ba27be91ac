//! The library's position: a board that owns its share of the rules.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use super::{
    Board, DetachedBoard, Move, Piece, Square,
    board::AnyPosition,
    resolve::{MoveReader, ResolveError},
};
use crate::{
    rules::{
        board::{Color, Outcome, SquareSet},
        engine::{self, Ending},
        notation::{san, whole},
        ruleset::{Ruleset, Rulesets, at_any_width},
    },
    words::excerpt,
};

/// A legal position under any ruleset. The default is the start of a game of chess.
///
/// ```
/// use adli::{Position, Rulesets};
///
/// let mut position = Position::new(Rulesets::new().get("shatranj")?);
/// assert_eq!(position.legal_moves().len(), 16);
/// let mv = position.parse_move("Ee3")?;
/// assert_eq!(position.uci(mv)?, "c1e3");
/// position.play(mv)?;
/// assert_eq!(position.fen(), "rnekfenr/pppppppp/8/8/8/4E3/PPPPPPPP/RN1KFENR b - - 1 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Two are equal if they repeat each other under the same rules, whatever their counters say.
#[derive(Clone)]
pub struct Position {
    ruleset: Arc<Ruleset>,
    board: DetachedBoard,
}

/// Why a FEN gives no position, or a move cannot be played. It displays as a sentence.
///
/// ```
/// let error = adli::Position::default().parse_move("e5").unwrap_err();
/// assert!(matches!(error, adli::PositionError::IllegalMove(_)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// The FEN cannot be read, or gives a position that cannot arise.
    #[error("{0}")]
    BadFen(String),
    /// The text is no move in any notation of the ruleset.
    #[error("{0}")]
    UnreadableMove(String),
    /// The rules do not allow the move here.
    #[error("{0}")]
    IllegalMove(String),
    /// More than one legal move fits the text.
    #[error("{0}")]
    AmbiguousMove(String),
}

impl Position {
    /// The usual starting position of a ruleset.
    pub fn new(ruleset: Arc<Ruleset>) -> Position {
        Position { board: Board::start(&ruleset, 0).detach(), ruleset }
    }

    /// The position that a FEN gives, in any of the ruleset's alphabets. Rights that cannot be used are dropped.
    ///
    /// # Errors
    /// If the FEN cannot be read, or its position cannot arise.
    pub fn from_fen(ruleset: Arc<Ruleset>, fen: &str) -> Result<Position, PositionError> {
        let bad = |why| PositionError::BadFen(format!("under {}, the FEN {why}", ruleset.name()));
        Ok(Position { board: Board::from_fen(&ruleset, fen).map_err(bad)?.detach(), ruleset })
    }

    pub(crate) fn of(ruleset: &Arc<Ruleset>, board: &Board<'_>) -> Position {
        Position { ruleset: ruleset.clone(), board: board.clone().detach() }
    }

    #[inline]
    pub(crate) fn board(&self) -> Board<'_> {
        self.board.attach(&self.ruleset)
    }

    /// The rules that it is played under.
    pub fn ruleset(&self) -> &Arc<Ruleset> {
        &self.ruleset
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.board().turn()
    }

    /// The number of the next move, from 1.
    pub fn move_number(&self) -> u32 {
        self.board().move_number()
    }

    /// How many plies have passed since the last capture or pawn's move.
    pub fn halfmoves(&self) -> u32 {
        self.board().halfmoves()
    }

    /// Whether the side to move is in check.
    pub fn is_check(&self) -> bool {
        self.board().in_check()
    }

    /// The result that the board forces.
    pub fn outcome(&self) -> Option<Outcome> {
        self.board().finish().map(|finish| finish.outcome)
    }

    /// Why the game is over on the board.
    pub fn ending(&self) -> Option<Ending> {
        self.board().finish().map(|finish| finish.ending)
    }

    /// The piece on a square. None too for a square that the board lacks.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let square = self.ruleset.geometry().square(square.file, square.rank)?;
        let piece = at_any_width!(AnyPosition, &self.board().position, position => position.piece_at(square));
        piece.map(|piece| Piece::of(&self.ruleset, piece))
    }

    /// Each piece on the board, with its square.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        let board = self.board();
        let ruleset = &self.ruleset;
        self.kinds().flat_map(move |piece| {
            let squares = board.squares_of(piece).squares();
            let piece = Piece::of(ruleset, piece);
            squares.map(move |square| (Square::on(ruleset.geometry(), square), piece))
        })
    }

    /// Each kind of piece that is in hand, to be dropped, with how many there are.
    pub fn pockets(&self) -> impl Iterator<Item = (Piece, u8)> {
        let board = self.board();
        self.kinds().filter_map(move |piece| {
            let held = board.in_hand(piece);
            (held > 0).then(|| (Piece::of(&self.ruleset, piece), held))
        })
    }

    fn kinds(&self) -> impl Iterator<Item = engine::Piece> {
        let of_side = |color| self.ruleset.laws().kinds().map(move |kind| engine::Piece { color, kind });
        Color::BOTH.into_iter().flat_map(of_side)
    }

    /// The position as FEN, in the ruleset's own letters.
    pub fn fen(&self) -> String {
        self.board().fen()
    }

    /// Every legal move, in no stated order.
    pub fn legal_moves(&self) -> Vec<Move> {
        let board = self.board();
        board.legal_moves().into_iter().map(|mv| Move::on(&board, mv)).collect()
    }

    /// The legal move that a text names, in SAN, in UCI, or in any other notation that a record may use.
    ///
    /// # Errors
    /// If it names no legal move, or several.
    pub fn parse_move(&self, text: &str) -> Result<Move, PositionError> {
        let board = self.board();
        let ruleset = &*self.ruleset;
        let reader = MoveReader::new(ruleset);
        let written = whole(san::san, text.trim().trim_end_matches(['!', '?'])).ok_or(ResolveError::Unreadable);
        let found = written.and_then(|san| at_any_width!(AnyPosition, &board.position, position => {
            reader.resolve(position, san).and_then(|mv| position.allows(mv).then_some(mv).ok_or(ResolveError::Illegal))
        }));
        let text = excerpt(text);
        found.map(|mv| Move::on(&board, mv)).map_err(|error| match error {
            ResolveError::Unreadable => {
                PositionError::UnreadableMove(format!("`{text}` is not a move in {}", ruleset.name()))
            }
            ResolveError::Illegal => PositionError::IllegalMove(format!("{text} is illegal in {}", board.fen())),
            ResolveError::Ambiguous => {
                PositionError::AmbiguousMove(format!("{text} could be several moves in {}", board.fen()))
            }
        })
    }

    /// A move as SAN, with its check mark.
    ///
    /// # Errors
    /// If the move is not legal here.
    pub fn san(&self, mv: Move) -> Result<String, PositionError> {
        self.allowing(mv).map(|board| board.spelled(mv.inner, &board.own_spelling()))
    }

    /// A move as engines write it.
    ///
    /// # Errors
    /// If the move is not legal here.
    pub fn uci(&self, mv: Move) -> Result<String, PositionError> {
        let board = self.allowing(mv)?;
        Ok(board.uci(mv.inner, &board.own_spelling()).chars().collect())
    }

    /// Plays a move.
    ///
    /// # Errors
    /// If the move is not legal here. The position then stays as it was.
    pub fn play(&mut self, mv: Move) -> Result<(), PositionError> {
        let mut board = self.allowing(mv)?;
        board.play(mv.inner);
        self.board = board.detach();
        Ok(())
    }

    /// The position after the move that a text names.
    ///
    /// # Errors
    /// As [`parse_move`](Self::parse_move).
    pub fn after(&self, text: &str) -> Result<Position, PositionError> {
        let mut next = self.clone();
        next.play(self.parse_move(text)?).map(|()| next)
    }

    /// The board, if a move is legal on it.
    fn allowing(&self, mv: Move) -> Result<Board<'_>, PositionError> {
        let board = self.board();
        let is_legal = at_any_width!(AnyPosition, &board.position, position => position.allows(mv.inner));
        if is_legal {
            Ok(board)
        } else {
            Err(PositionError::IllegalMove(format!("the move is illegal in {}", board.fen())))
        }
    }
}

impl Default for Position {
    fn default() -> Position {
        Position::new(Rulesets::usual())
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        let has_same_rules = Arc::ptr_eq(&self.ruleset, &other.ruleset) || self.ruleset.laws() == other.ruleset.laws();
        has_same_rules
            && match (self.board().position, other.board().position) {
                (AnyPosition::Narrow(one), AnyPosition::Narrow(other)) => one.repeats(&other),
                (AnyPosition::Wide(one), AnyPosition::Wide(other)) => one.repeats(&other),
                _ => false,
            }
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        at_any_width!(AnyPosition, &self.board().position, position => position.hash_identity(hasher));
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Position").field(&self.ruleset.name()).field(&self.fen()).finish()
    }
}

/// The FEN.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fen())
    }
}
