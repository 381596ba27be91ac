//! A position of any width, with its ruleset's names. Code above the replay sees only this.

use std::hash::{BuildHasher, Hash, Hasher};

use super::{Notation, Spelling, diagram::diagram, spell};
use crate::rules::{
    board::{Color, Diagram, Square, SquareSet},
    engine::{Action, Claims, Finish, Kind, Move, Piece, Position},
    ruleset::{
        Engine, Ruleset, at_any_width, fen,
        fen::FenError,
        fen_writer::{FenWriter, epd_of, fen_of},
    },
};
use crate::short::Short;

#[derive(Clone, Debug)]
pub(crate) struct Board<'r> {
    pub(super) ruleset: &'r Ruleset,
    pub(crate) position: AnyPosition<'r>,
}

/// The usual kind is unboxed, so that a game needs no allocation. The other would double every copy.
#[expect(clippy::large_enum_variant)]
#[derive(Clone, Debug)]
pub(crate) enum AnyPosition<'r> {
    Narrow(Position<'r, u64>),
    Wide(Box<Position<'r, u128>>),
}

macro_rules! with {
    ($position:expr, $name:pat => $body:expr) => {
        at_any_width!(AnyPosition, $position, $name => $body)
    };
}

/// What reading a FEN had to leave out.
#[derive(Default)]
pub(crate) struct Dropped {
    pub fields: Vec<String>,
    pub castling: bool,
}

impl<'r> Board<'r> {
    /// One of the ruleset's starting positions, the usual one being 0.
    #[inline]
    pub fn start(ruleset: &'r Ruleset, start: usize) -> Board<'r> {
        let position = match &ruleset.engine {
            Engine::Narrow(tables) => AnyPosition::Narrow(tables.start(start)),
            Engine::Wide(tables) => AnyPosition::Wide(Box::new(tables.start(start))),
        };
        Board { ruleset, position }
    }

    /// The position that a FEN gives. Rights that cannot be used are dropped in silence.
    pub fn from_fen(ruleset: &'r Ruleset, text: &str) -> Result<Board<'r>, FenError> {
        Board::read_fen(ruleset, text, false).map(|(board, _)| board)
    }

    pub(crate) fn read_fen(
        ruleset: &'r Ruleset,
        text: &str,
        free_castling: bool,
    ) -> Result<(Board<'r>, Dropped), FenError> {
        fn parts<'t, B: SquareSet>(
            read: fen::Read<'t, B>,
            wrap: impl FnOnce(Position<'t, B>) -> AnyPosition<'t>,
        ) -> (AnyPosition<'t>, Dropped) {
            (wrap(read.position), Dropped { fields: read.dropped, castling: read.lost_castling })
        }
        // Sites give every game of a variant the FEN of its usual start.
        if !free_castling && let Some(start) = ruleset.start_fens.iter().position(|fen| fen == text) {
            return Ok((Board::start(ruleset, start), Dropped::default()));
        }
        let (position, dropped) = match &ruleset.engine {
            Engine::Narrow(tables) => {
                parts(fen::read(tables, &ruleset.names, text, free_castling)?, AnyPosition::Narrow)
            }
            Engine::Wide(tables) => parts(fen::read(tables, &ruleset.names, text, free_castling)?, |position| {
                AnyPosition::Wide(Box::new(position))
            }),
        };
        Ok((Board { ruleset, position }, dropped))
    }

    #[inline]
    pub fn ruleset(&self) -> &'r Ruleset {
        self.ruleset
    }

    /// SAN in the ruleset's own letters.
    pub fn own_spelling(&self) -> Spelling {
        Spelling::new(self.ruleset, self.ruleset.names.own_alphabet(), 1)
    }

    #[inline]
    pub fn turn(&self) -> Color {
        with!(&self.position, position => position.turn())
    }

    #[inline]
    pub fn move_number(&self) -> u32 {
        with!(&self.position, position => position.move_number())
    }

    /// Plies since White's first move.
    pub fn ply(&self) -> u32 {
        with!(&self.position, position => position.ply())
    }

    /// The number to write before the next move: `12.` or `12...`.
    pub fn numeral(&self) -> String {
        format!("{}{}", self.move_number(), self.turn().pick(".", "..."))
    }

    pub fn halfmoves(&self) -> u32 {
        with!(&self.position, position => position.halfmoves())
    }

    #[inline]
    pub fn in_check(&self) -> bool {
        with!(&self.position, position => position.in_check())
    }

    pub fn finish(&self) -> Option<Finish> {
        with!(&self.position, position => position.finish())
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        with!(&self.position, position => position.legal_moves())
    }

    /// Where the pieces of a kind stand that could go to a square, legally or not.
    pub fn origins(&self, kind: Kind, to: Square) -> Vec<Square> {
        at_any_width!(AnyPosition, &self.position, position => {
            position.candidates(kind, to, position.occupied()).map(|mv| mv.from).collect()
        })
    }

    pub fn perft(&self, depth: u32) -> u64 {
        with!(&self.position, position => position.perft(depth))
    }

    /// How many pieces of a kind a side has on the board.
    #[inline]
    pub fn count(&self, piece: Piece) -> u32 {
        with!(&self.position, position => position.pieces(piece.color, piece.kind).count())
    }

    /// How many it has in hand.
    #[inline]
    pub fn in_hand(&self, piece: Piece) -> u8 {
        with!(&self.position, position => position.in_hand(piece.color, piece.kind))
    }

    /// The kind of piece that a move takes.
    #[inline]
    pub fn captured(&self, mv: Move) -> Option<Kind> {
        with!(&self.position, position => position.captured(mv))
    }

    /// The square on which the piece that makes a move ends up. For castling, the king's.
    pub fn destination(&self, mv: Move) -> Square {
        if mv.action == Action::Castle {
            with!(&self.position, position => position.castled_squares(mv).0)
        } else {
            mv.to
        }
    }

    #[inline]
    pub fn play(&mut self, mv: Move) {
        with!(&mut self.position, position => position.play(mv));
    }

    /// Plays a move, and gives the kind of piece that it takes, which may be [`Kind::NONE`].
    #[inline(always)]
    pub fn play_and_take(&mut self, mv: Move) -> Kind {
        match &mut self.position {
            AnyPosition::Narrow(position) => position.play_and_take(mv),
            AnyPosition::Wide(position) => {
                let captured = position.captured(mv).unwrap_or(Kind::NONE);
                position.play(mv);
                captured
            }
        }
    }

    /// Appends a move with its check mark, and plays it.
    #[inline]
    pub fn write_and_play(&mut self, out: &mut String, mv: Move, spelling: &Spelling) {
        self.write_unmarked(out, mv, spelling);
        self.play(mv);
        if let Some(mark) = self.mark(spelling) {
            out.push(mark);
        }
    }

    #[inline]
    pub fn write_unmarked(&self, out: &mut String, mv: Move, spelling: &Spelling) {
        with!(&self.position, position => spelling.push_move(out, position, mv));
    }

    /// The check mark of the move that led here.
    #[inline]
    pub fn mark(&self, spelling: &Spelling) -> Option<char> {
        if matches!(spelling.notation, Notation::Uci | Notation::Usi) {
            return None;
        }
        with!(&self.position, position => spell::mark(position))
    }

    /// A move with its check mark.
    pub fn spelled(&self, mv: Move, spelling: &Spelling) -> String {
        let mut text = String::new();
        self.clone().write_and_play(&mut text, mv, spelling);
        text
    }

    /// A move as engines write it.
    #[inline(always)]
    pub fn uci(&self, mv: Move, spelling: &Spelling) -> Short {
        with!(&self.position, position => spelling.uci(position, mv))
    }

    pub fn fen_writer(&self) -> FenWriter {
        with!(&self.position, position => FenWriter::new(position, &self.ruleset.names))
    }

    /// Brings a writer here from the position before `mv`.
    #[inline(always)]
    pub fn advance_fen_writer(&self, writer: &mut FenWriter, mv: Move) {
        with!(&self.position, position => writer.follow(mv, position, &self.ruleset.names));
    }

    /// Appends the FEN. The writer must be at this position.
    #[inline(always)]
    pub fn write_fen(&self, out: &mut Vec<u8>, writer: &FenWriter) {
        with!(&self.position, position => writer.write(out, position, &self.ruleset.names));
    }

    pub fn fen(&self) -> String {
        with!(&self.position, position => fen_of(position, &self.ruleset.names))
    }

    /// The FEN without its counters. Transpositions give the same text.
    pub fn epd(&self) -> String {
        with!(&self.position, position => epd_of(position, &self.ruleset.names))
    }

    /// A hash that transpositions share. It may differ between releases, so it is never stored.
    pub fn key(&self) -> u64 {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        with!(&self.position, position => {
            position.hash_identity(&mut hasher);
            // A promoted piece goes to the hand as a pawn, so other moves follow from it.
            position.promoted().hash(&mut hasher);
        });
        hasher.finish()
    }

    /// The same, but one that differs between rulesets.
    pub fn key_with_rules(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one((self.ruleset.name(), self.key()))
    }

    /// Whether its king and partners may castle from any squares.
    pub fn has_free_castling(&self) -> bool {
        with!(&self.position, position => position.has_free_castling())
    }

    /// What may be claimed here, after `moves` from `start`.
    pub(crate) fn claims(&self, start: &Board<'r>, moves: impl Iterator<Item = Move>) -> Claims {
        match (&self.position, &start.position) {
            (AnyPosition::Narrow(end), AnyPosition::Narrow(start)) => end.claims(start, moves),
            (AnyPosition::Wide(end), AnyPosition::Wide(start)) => end.claims(start, moves),
            _ => Claims::default(),
        }
    }

    /// The position to be drawn, with the letters and rank numbers of a spelling.
    pub fn diagram(&self, spelling: &Spelling) -> Diagram {
        with!(&self.position, position => diagram(position, self.ruleset, spelling))
    }
}
