//! Rulesets: from a file or a game's headers to checked laws and letters. Knows no game.

mod catalog;
mod compile;
pub(crate) mod describe;
pub(crate) mod diff;
mod endings;
mod error;
pub(crate) mod fen;
mod fen_rank;
pub(crate) mod fen_writer;
mod file;
pub(crate) mod headers;
mod spec;

pub use catalog::Rulesets;
pub use error::RulesError;
pub(crate) use spec::{SCHEMA, Spec};

use super::{
    board::{Color, Geometry, Square},
    engine::{KIND_SLOTS, Kind, Laws, Tables},
    notation::{betza, language::Language, san::NO_LETTER},
};
use crate::short::Short;

/// The rules of one game, checked and ready to replay.
///
/// ```
/// let xiangqi = adli::Rulesets::new().get("Chinese chess")?;
/// assert_eq!((xiangqi.name(), xiangqi.files(), xiangqi.ranks()), ("xiangqi", 9, 10));
/// # Ok::<(), adli::RulesError>(())
/// ```
#[derive(Debug)]
pub struct Ruleset {
    /// With all that it inherits filled in.
    pub(crate) spec: Spec,
    /// The built-in ruleset that it descends from.
    pub(crate) family: Option<String>,
    /// Whether a game's own tags define it.
    pub(crate) from_headers: bool,
    pub(crate) engine: Engine,
    pub(crate) names: PieceNames,
    /// Each starting position, as FEN is written.
    pub(crate) start_fens: Vec<String>,
}

/// Tables in the narrowest set of squares that holds the board.
#[derive(Debug)]
pub(crate) enum Engine {
    Narrow(Box<Tables<u64>>),
    Wide(Box<Tables<u128>>),
}

/// Runs the same code on either width of an [`Engine`], or of an enum shaped like it.
macro_rules! at_any_width {
    ($enum:ident, $value:expr, $inner:pat => $body:expr) => {
        match $value {
            $enum::Narrow($inner) => $body,
            $enum::Wide($inner) => $body,
        }
    };
}
pub(crate) use at_any_width;

/// What a ruleset calls its pieces.
#[derive(Debug)]
pub(crate) struct PieceNames {
    /// By [`Kind::ordinal`].
    pieces: Vec<String>,
    /// By [`Kind::slot`]: those names that are short, plain words. That of [`Kind::NONE`] is empty.
    short_pieces: [Option<Short>; KIND_SLOTS],
    /// By colour and [`Kind::slot`]. That of [`Kind::NONE`] is 0.
    fen_letters: [[u8; KIND_SLOTS]; 2],
    /// The first is the ruleset's own.
    pub alphabets: Vec<Alphabet>,
    /// The letters of all alphabets, which never clash.
    pub letters: Letters,
    /// Whether a number in a FEN's en passant field is a counting limit.
    counting_field: bool,
}

/// One letter for each kind of piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Alphabet {
    pub name: String,
    letters: Vec<u8>,
}

/// The piece that each capital letter means. No letter at all means the pawn.
#[derive(Clone, Debug)]
pub(crate) struct Letters {
    kinds: [Kind; 256],
    /// The same, without the pawn's own letter, which plain SAN leaves out.
    plain: [Kind; 256],
}

impl Ruleset {
    /// The name by which reports and the Variant tag know it.
    pub fn name(&self) -> &str {
        &self.spec.name
    }

    /// Whether a Variant tag with this value names it.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.spec.answers_to(name) || self.spec.answers_with_fen_to(name)
    }

    /// The kind that has this name, or else has it among its other names.
    pub(crate) fn kind_named(&self, name: &str) -> Option<Kind> {
        self.spec.pieces.get_index_of(self.spec.piece_named(name)?).map(Kind::nth)
    }

    /// Every name that a piece answers to.
    pub(crate) fn all_piece_names(&self) -> impl Iterator<Item = &str> {
        self.spec.pieces.iter().flat_map(|(name, piece)| [name].into_iter().chain(&piece.aliases)).map(String::as_str)
    }

    /// Whether it has the pieces of modern chess, under their English letters.
    pub(crate) fn has_modern_pieces(&self) -> bool {
        // A king may have a leap besides. Each other letter is also its piece's moves in Betza's notation.
        let has = |letter: &str| {
            let moves_so = |moves: &str| letter == "K" || betza::parse(moves).ok() == betza::parse(letter).ok();
            self.spec
                .pieces
                .values()
                .any(|piece| piece.letter == letter && piece.moves.as_deref().is_some_and(moves_so))
        };
        ["K", "Q", "R", "B", "N"].into_iter().all(has)
    }

    pub(crate) fn laws(&self) -> &Laws {
        at_any_width!(Engine, &self.engine, tables => &tables.laws)
    }

    pub(crate) fn geometry(&self) -> Geometry {
        self.laws().geometry
    }

    pub(crate) fn start_count(&self) -> usize {
        at_any_width!(Engine, &self.engine, tables => tables.start_count())
    }

    /// A square's name where White's first rank has the number `first_rank`.
    pub(crate) fn square_name(&self, square: Square, first_rank: u8) -> String {
        let geometry = self.geometry();
        format!("{}{}", geometry.file_letter(square), geometry.rank(square) + first_rank)
    }
}

impl PieceNames {
    fn new(spec: &Spec, alphabets: Vec<Alphabet>, laws: &Laws) -> PieceNames {
        let pieces: Vec<String> = spec.pieces.keys().cloned().collect();
        let mut short_pieces = [Some(Short::EMPTY); _];
        let mut fen_letters = [[0; _]; 2];
        for (kind, name) in laws.kinds().zip(&pieces) {
            short_pieces[kind.slot()] = if name.chars().all(char::is_alphanumeric) { Short::new(name) } else { None };
            for color in Color::BOTH {
                fen_letters[color.index()][kind.slot()] = color.case(alphabets[0].letter(kind)) as u8;
            }
        }
        let letters = Letters::new(&alphabets, laws.pawn);
        PieceNames {
            pieces,
            short_pieces,
            fen_letters,
            alphabets,
            letters,
            counting_field: spec.notation.counting_field,
        }
    }

    #[inline]
    pub fn short_piece(&self, kind: Kind) -> Option<Short> {
        self.short_pieces[kind.slot()]
    }

    #[inline]
    fn fen_letter(&self, color: Color, kind: Kind) -> u8 {
        self.fen_letters[color.index()][kind.slot()]
    }

    pub fn piece(&self, kind: Kind) -> &str {
        &self.pieces[kind.ordinal()]
    }

    pub fn alphabet(&self, name: &str) -> Option<&Alphabet> {
        self.alphabets.iter().find(|alphabet| alphabet.name.eq_ignore_ascii_case(name))
    }

    pub fn own_alphabet(&self) -> &Alphabet {
        &self.alphabets[0]
    }

    /// The letters of a record written in another language.
    pub fn letters_in(&self, language: &Language) -> Letters {
        let mut kinds = self.letters.kinds;
        for (english, _) in language.pairs() {
            kinds[usize::from(english)] = Kind::NONE;
        }
        for (english, foreign) in language.pairs() {
            kinds[usize::from(foreign)] = self.letters.kind(english);
        }
        Letters::of(kinds)
    }
}

impl Alphabet {
    #[inline]
    pub fn letter(&self, kind: Kind) -> u8 {
        self.letters[kind.ordinal()]
    }

    pub fn has(&self, letter: u8) -> bool {
        self.letters.contains(&letter)
    }
}

impl Letters {
    fn new(alphabets: &[Alphabet], pawn: Option<Kind>) -> Letters {
        let mut kinds = [Kind::NONE; 256];
        for (ordinal, &letter) in alphabets.iter().flat_map(|alphabet| alphabet.letters.iter().enumerate()) {
            kinds[usize::from(letter)] = Kind::nth(ordinal);
        }
        kinds[usize::from(NO_LETTER)] = pawn.unwrap_or(Kind::NONE);
        Letters::of(kinds)
    }

    /// The same, with the pawn's letter for a promoted pawn.
    pub fn with_promoted(&self, promoted: Kind) -> Letters {
        let pawn = self.kind(NO_LETTER);
        let mut kinds = self.kinds.map(|kind| if kind == pawn { promoted } else { kind });
        kinds[usize::from(NO_LETTER)] = pawn;
        Letters::of(kinds)
    }

    fn of(kinds: [Kind; 256]) -> Letters {
        let pawn = kinds[usize::from(NO_LETTER)];
        let mut plain = kinds.map(|kind| if kind == pawn { Kind::NONE } else { kind });
        plain[usize::from(NO_LETTER)] = pawn;
        Letters { kinds, plain }
    }

    /// Like [`Self::kind`], but the pawn's own letter means no piece.
    #[inline(always)]
    pub fn plain_kind(&self, letter: u8) -> Kind {
        self.plain[usize::from(letter)]
    }

    /// [`Kind::NONE`] for a letter that means no piece.
    #[inline(always)]
    pub fn kind(&self, letter: u8) -> Kind {
        self.kinds[usize::from(letter)]
    }
}
