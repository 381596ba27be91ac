//! What a ruleset calls its sides and pieces: their names, their letters in moves, and their symbols in FEN.

use super::Spec;
use crate::{
    rules::{
        board::Color,
        engine::{KIND_SLOTS, Kind, Kinds, Laws, Piece},
        notation::{language::Language, san::NO_LETTER},
    },
    short::Short,
};

/// Added to a letter in [`Names::fen_byte`], for a plus sign before it.
pub(super) const PLUS: u8 = 0x40;

#[derive(Debug)]
pub(crate) struct Names {
    /// By [`Color::index`].
    pub sides: [String; 2],
    /// By [`Kind::ordinal`].
    pieces: Vec<String>,
    /// By [`Kind::slot`]: those names that are short, plain words. That of [`Kind::NONE`] is empty.
    short_pieces: [Option<Short>; KIND_SLOTS],
    /// By colour and [`Kind::slot`]. That of [`Kind::NONE`] is 0.
    fen_bytes: [[u8; KIND_SLOTS]; 2],
    /// The kinds that a FEN writes with a plus sign.
    pub promoted_forms: Kinds,
    /// By [`Kind::slot`]: the kinds that have its letter in moves, itself among them.
    pub namesakes: [Kinds; KIND_SLOTS],
    /// The first is the ruleset's own.
    pub alphabets: Vec<Alphabet>,
    /// The letters of all alphabets.
    pub letters: Letters,
    /// Whether a number in a FEN's en passant field is a counting limit.
    pub(super) counting_field: bool,
    /// Whether a position may be given as SFEN.
    pub(super) reads_sfen: bool,
}

/// One letter for each kind of piece, as moves have it. Only a promoted form may share another's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Alphabet {
    pub name: String,
    pub(super) letters: Vec<u8>,
}

/// The pieces that each capital letter means. No letter at all means the pawn.
#[derive(Clone, Debug)]
pub(crate) struct Letters {
    meanings: [Meaning; 256],
    /// Each letter's one kind. A shared letter has none, and nor has the pawn's, which plain SAN leaves out.
    plain: [Kind; 256],
}

#[derive(Clone, Copy, Debug, Default)]
struct Meaning {
    /// The one that is no promoted form, if there is one.
    first: Kind,
    all: Kinds,
}

impl Names {
    pub(super) fn new(spec: &Spec, alphabets: Vec<Alphabet>, laws: &Laws) -> Names {
        let pieces: Vec<String> = spec.pieces.keys().cloned().collect();
        let letters = Letters::new(&alphabets, laws);
        let mut short_pieces = [Some(Short::EMPTY); _];
        let mut fen_bytes = [[0; _]; 2];
        let mut namesakes = [Kinds::NONE; _];
        for (kind, name) in laws.kinds().zip(&pieces) {
            short_pieces[kind.slot()] = if name.chars().all(char::is_alphanumeric) { Short::new(name) } else { None };
            let (base, sign) = laws.piece(kind).unpromoted.map_or((kind, 0), |base| (base, PLUS));
            for color in Color::BOTH {
                fen_bytes[color.index()][kind.slot()] = color.case(alphabets[0].letter(base)) as u8 + sign;
            }
            namesakes[kind.slot()] =
                alphabets.iter().flat_map(|alphabet| letters.kinds(alphabet.letter(kind)).iter()).collect();
        }
        let usual_sides = || [if spec.diagram.discs { "Red" } else { "White" }, "Black"].map(String::from);
        Names {
            sides: spec.sides.clone().unwrap_or_else(usual_sides),
            pieces,
            short_pieces,
            fen_bytes,
            promoted_forms: laws.kinds().filter(|&kind| laws.is_promoted_form(kind)).collect(),
            namesakes,
            alphabets,
            letters,
            counting_field: spec.notation.counting_field,
            reads_sfen: spec.notation.sfen,
        }
    }

    #[inline]
    pub fn short_piece(&self, kind: Kind) -> Option<Short> {
        self.short_pieces[kind.slot()]
    }

    /// A piece's symbol in one byte: its letter, and [`PLUS`] more if it is a promoted form.
    #[inline]
    pub(super) fn fen_byte(&self, color: Color, kind: Kind) -> u8 {
        self.fen_bytes[color.index()][kind.slot()]
    }

    /// A piece's letter in FEN. That of a promoted form is the one after its plus sign.
    pub fn fen_letter(&self, Piece { color, kind }: Piece) -> char {
        char::from(self.fen_byte(color, kind) - if self.promoted_forms.has(kind) { PLUS } else { 0 })
    }

    pub fn side(&self, color: Color) -> &str {
        &self.sides[color.index()]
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
        let mut meanings = self.letters.meanings;
        for (english, _) in language.pairs() {
            meanings[usize::from(english)] = Meaning::default();
        }
        for (english, foreign) in language.pairs() {
            meanings[usize::from(foreign)] = self.letters.meanings[usize::from(english)];
        }
        Letters::of(meanings)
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

impl Meaning {
    fn of(kind: Kind) -> Meaning {
        Meaning { first: kind, all: Kinds::of(kind) }
    }
}

impl Letters {
    fn new(alphabets: &[Alphabet], laws: &Laws) -> Letters {
        let mut meanings = [Meaning::default(); 256];
        for alphabet in alphabets {
            for kind in laws.kinds() {
                let meaning = &mut meanings[usize::from(alphabet.letter(kind))];
                meaning.all = meaning.all | Kinds::of(kind);
                if meaning.first == Kind::NONE || !laws.is_promoted_form(kind) {
                    meaning.first = kind;
                }
            }
        }
        meanings[usize::from(NO_LETTER)] = laws.pawn.map(Meaning::of).unwrap_or_default();
        Letters::of(meanings)
    }

    /// The same, with the pawn's letter for a promoted pawn.
    pub fn with_promoted(&self, promoted: Kind) -> Letters {
        let pawn = self.kind(NO_LETTER);
        let mut meanings =
            self.meanings.map(|meaning| if meaning.first == pawn { Meaning::of(promoted) } else { meaning });
        meanings[usize::from(NO_LETTER)] = Meaning::of(pawn);
        Letters::of(meanings)
    }

    fn of(meanings: [Meaning; 256]) -> Letters {
        let pawn = meanings[usize::from(NO_LETTER)].first;
        let mut plain =
            meanings.map(|Meaning { first, all }| if first == pawn || all.several() { Kind::NONE } else { first });
        plain[usize::from(NO_LETTER)] = pawn;
        Letters { meanings, plain }
    }

    /// Like [`Self::kind`], but a shared letter and the pawn's own mean no piece.
    #[inline(always)]
    pub fn plain_kind(&self, letter: u8) -> Kind {
        self.plain[usize::from(letter)]
    }

    /// The piece whose own letter it is. [`Kind::NONE`] for a letter that means no piece.
    #[inline(always)]
    pub fn kind(&self, letter: u8) -> Kind {
        self.meanings[usize::from(letter)].first
    }

    /// That piece, and the promoted forms that share its letter in moves.
    #[inline(always)]
    pub fn kinds(&self, letter: u8) -> Kinds {
        self.meanings[usize::from(letter)].all
    }
}
