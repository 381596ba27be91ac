//! Writes a legal move.

use super::descriptive::{Describer, FILES, KingSides};
use crate::rules::{
    board::{Color, Geometry, Square, SquareSet, Wing},
    engine::{Action, Ending, KIND_SLOTS, Kind, Kinds, MAX_KINDS, Move, NoMen, Position},
    notation::{
        language,
        language::Language,
        usi::{Address, Usi},
    },
    ruleset::{Alphabet, Ruleset},
};
use crate::short::Short;

/// A way to write moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Notation {
    /// Nf3
    #[default]
    San,
    /// Ng1-f3
    Long,
    /// g1f3
    Uci,
    /// 7g7f, for shogi and its kin
    Usi,
    /// ♘f3
    Figurine,
    /// N-KB3, on a board of eight files
    Descriptive,
}

/// All that decides how a game's moves are written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling {
    pub notation: Notation,
    /// By [`Kind::ordinal`].
    letters: [u8; MAX_KINDS],
    /// What engines call each piece.
    engine_letters: [u8; MAX_KINDS],
    /// By [`Kind::slot`]: the kinds that share its letter.
    namesakes: [Kinds; KIND_SLOTS],
    pub first_rank: u8,
    /// Only descriptive notation needs them.
    pub king_sides: KingSides,
    pawn_letter: bool,
}

/// Which parts of its origin a move names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Disambiguation {
    pub file: bool,
    pub rank: bool,
}

impl Disambiguation {
    const WHOLE: Disambiguation = Disambiguation { file: true, rank: true };
}

impl Spelling {
    pub fn new(ruleset: &Ruleset, alphabet: &Alphabet, first_rank: u8) -> Spelling {
        let mut letters = [0; MAX_KINDS];
        for kind in ruleset.laws().kinds() {
            letters[kind.ordinal()] = alphabet.letter(kind);
        }
        // The programs that count ranks from 0 give pawns no letter.
        let pawn_letter = ruleset.spec.notation.pawn_letter && first_rank == 1;
        // A dropped piece goes by its letter in FEN.
        let mut engine_letters = letters;
        for kind in ruleset.laws().kinds().filter(|_| ruleset.laws().drops) {
            engine_letters[kind.ordinal()] = ruleset.names.own_alphabet().letter(kind);
        }
        Spelling {
            notation: Notation::San,
            letters,
            engine_letters,
            namesakes: ruleset.names.namesakes,
            first_rank,
            king_sides: KingSides::default(),
            pawn_letter,
        }
    }

    /// With a language's letters, unless one of them already means another piece.
    pub fn in_language(self, ruleset: &Ruleset, language: &Language) -> Option<Spelling> {
        let mut letters = self.letters;
        for (english, foreign) in language.pairs() {
            letters[ruleset.names.letters.kind(english).some()?.ordinal()] = foreign;
        }
        let read = ruleset.names.letters_in(language);
        let reads_back =
            |kind: Kind| Some(kind) == ruleset.laws().pawn || read.kinds(letters[kind.ordinal()]).has(kind);
        ruleset.laws().kinds().all(reads_back).then_some(Spelling { letters, ..self })
    }

    /// A FEN with its pieces in these letters.
    pub fn respelled_fen(&self, ruleset: &Ruleset, fen: &str) -> String {
        let (pieces, rest) = fen.trim_start().split_once(' ').unwrap_or((fen, ""));
        let respelled = |c: char| {
            let letter = u8::try_from(c).ok().filter(u8::is_ascii_alphabetic)?;
            let kind = ruleset.names.letters.kind(letter.to_ascii_uppercase()).some()?;
            Some(Color::of_letter(letter).case(self.letters[kind.ordinal()]))
        };
        let pieces: String = pieces.chars().map(|c| respelled(c).unwrap_or(c)).collect();
        format!("{pieces} {rest}").trim_end().into()
    }

    /// A piece's letter. The mask shows the compiler that it is ASCII, so pushing it takes one byte and no test.
    #[inline]
    pub fn letter(&self, kind: Kind) -> char {
        char::from(self.letters[kind.ordinal()] & 0x7F)
    }

    #[inline]
    fn push_piece(&self, out: &mut String, kind: Kind) {
        let figurine =
            if self.notation == Notation::Figurine { language::figurine(self.letters[kind.ordinal()]) } else { None };
        out.push(figurine.unwrap_or(self.letter(kind)));
    }

    /// Appends a move, without its check mark.
    #[inline]
    pub(crate) fn push_move<B: SquareSet>(&self, out: &mut String, position: &Position<'_, B>, mv: Move) {
        match mv.action {
            _ if self.notation == Notation::Uci => out.extend(self.uci(position, mv).chars()),
            _ if self.notation == Notation::Usi
                && let Some(usi) = self.usi(position.laws().geometry, mv) =>
            {
                usi.push_to(out);
            }
            _ if self.notation == Notation::Descriptive && self.push_descriptive(out, position, mv) => {}
            Action::Null => out.push_str("--"),
            Action::Castle => {
                out.push_str(if position.wing_of(mv) == Wing::Short { "O-O" } else { "O-O-O" });
                if mv.gated != Kind::NONE {
                    out.extend(['/', self.letter(mv.gated)]);
                    push_square(out, position, mv.gate, Disambiguation::WHOLE, self.first_rank);
                }
            }
            Action::Drop => {
                out.push(self.letter(mv.kind));
                out.push('@');
                push_square(out, position, mv.to, Disambiguation::WHOLE, self.first_rank);
            }
            Action::Step | Action::EnPassant | Action::Promote | Action::Pass => self.push_step(out, position, mv),
        }
    }

    #[inline(always)]
    fn push_step<B: SquareSet>(&self, out: &mut String, position: &Position<'_, B>, mv: Move) {
        let lettered = self.pawn_letter || position.laws().pawn != Some(mv.kind);
        let long = self.notation == Notation::Long;
        if lettered {
            self.push_piece(out, mv.kind);
        }
        let origin = if long {
            Disambiguation::WHOLE
        } else {
            origin(position, mv, lettered.then(|| self.namesakes[mv.kind.slot()]))
        };
        if origin != Disambiguation::default() {
            push_square(out, position, mv.from, origin, self.first_rank);
        }
        match position.captured(mv) {
            Some(_) => out.push('x'),
            None if long => out.push('-'),
            None => {}
        }
        push_square(out, position, mv.to, Disambiguation::WHOLE, self.first_rank);
        if mv.promotion != Kind::NONE {
            out.push('=');
            self.push_piece(out, mv.promotion);
        } else if mv.gated != Kind::NONE {
            out.push('/');
            self.push_piece(out, mv.gated);
        }
    }

    /// False, with nothing appended, for a move that is written as in SAN.
    #[cold]
    fn push_descriptive<B: SquareSet>(&self, out: &mut String, position: &Position<'_, B>, mv: Move) -> bool {
        let describer = Describer { position, sides: self.king_sides, lineage: None };
        let laws = position.laws();
        if laws.geometry.files != FILES || laws.kinds().any(|kind| laws.is_promoted_form(kind)) {
            return false;
        }
        let Some(written) = describer.describe(mv, |kind| self.letter(kind) as u8) else { return false };
        out.push_str(&written.to_string());
        true
    }

    /// None for a move that is neither a step nor a drop.
    pub(crate) fn usi(&self, geometry: Geometry, mv: Move) -> Option<Usi> {
        let [from, to] = [mv.from, mv.to].map(|square| Address::of(square, geometry));
        match mv.action {
            Action::Step => Some(Usi::Step { from, to, promotes: mv.promotion != Kind::NONE }),
            Action::Drop => Some(Usi::Drop { letter: self.engine_letters[mv.kind.ordinal()], to }),
            _ => None,
        }
    }

    /// A move as engines write it, with ranks from 1. Any position of its game will do.
    #[inline(always)]
    pub(crate) fn uci<B: SquareSet>(&self, position: &Position<'_, B>, mv: Move) -> Short {
        let name = |square| position.tables().square_name(square);
        let letter = |kind: Kind| self.engine_letters[kind.ordinal()];
        let [from, to] = uci_squares(position, mv);
        let origin = match mv.action {
            Action::Null => return const { Short::literal("0000") },
            Action::Drop => Short::of_byte(letter(mv.kind)).then(Short::of_byte(b'@')),
            _ => name(from),
        };
        let squares = origin.then(name(to));
        match mv.promotion.some().or(mv.gated.some()) {
            Some(kind) if position.laws().is_promoted_form(kind) => squares.then(Short::of_byte(b'+')),
            Some(kind) => squares.then(Short::of_byte(letter(kind).to_ascii_lowercase())),
            None => squares,
        }
    }
}

/// The squares of a move in UCI. Where a castling king's own move would say too little, it takes its partner; and a
/// partner on whose square a piece is gated takes the king.
#[inline(always)]
pub(super) fn uci_squares<B: SquareSet>(position: &Position<'_, B>, mv: Move) -> [Square; 2] {
    if mv.action != Action::Castle {
        return [mv.from, mv.to];
    }
    let (king_to, _) = position.castled_squares(mv);
    if mv.gated != Kind::NONE && mv.gate == mv.to {
        [mv.to, mv.from]
    } else if position.has_free_castling()
        || king_to == mv.from
        || position.tables().could_step(mv.kind, mv.from, king_to)
    {
        [mv.from, mv.to]
    } else {
        [mv.from, king_to]
    }
}

#[inline(always)]
fn push_square<B: SquareSet>(
    out: &mut String,
    position: &Position<'_, B>,
    square: Square,
    parts: Disambiguation,
    first_rank: u8,
) {
    let (file, rank) = position.tables().coordinates(square);
    if parts.file {
        out.push(char::from((b'a' + file) & 0x7F));
    }
    if parts.rank {
        let number = rank + first_rank;
        if number >= 10 {
            out.push('1');
        }
        out.push(char::from(b'0' + number % 10));
    }
}

/// The least that a step must say of its origin. `namesakes` are the kinds that its letter means, if it has one.
#[inline]
pub(crate) fn origin<B: SquareSet>(position: &Position<'_, B>, mv: Move, namesakes: Option<Kinds>) -> Disambiguation {
    if matches!(mv.action, Action::Promote | Action::Pass) {
        return if mv.from == mv.to { Disambiguation::default() } else { Disambiguation::WHOLE };
    }
    let tables = position.tables();
    let (file, rank) = tables.coordinates(mv.from);
    let on_file = tables.files[usize::from(file)];
    let on_rank = tables.ranks[usize::from(rank)];
    let kinds = namesakes.unwrap_or(Kinds::of(mv.kind));
    let may_have_rivals = kinds.several() || position.origins(mv.kind, mv.to).several() || position.is_passed(mv.to);
    let rivals = if may_have_rivals { rivals(position, mv, kinds) } else { B::EMPTY };
    let shares_file = (rivals & on_file).any();
    if namesakes.is_some() {
        Disambiguation { file: rivals.any() && (!shares_file || (rivals & on_rank).any()), rank: shares_file }
    } else {
        Disambiguation {
            file: shares_file || !on_file.has(mv.to) || position.captured(mv).is_some(),
            rank: shares_file,
        }
    }
}

/// The other pieces of some kinds that could go where a step does, and promote or gate alike.
fn rivals<B: SquareSet>(position: &Position<'_, B>, mv: Move, kinds: Kinds) -> B {
    let alike = |other: Move| {
        let gate = if mv.gated == Kind::NONE { mv.gate } else { other.from };
        Move { promotion: mv.promotion, gated: mv.gated, gate, ..other }
    };
    let others = kinds.iter().flat_map(|kind| position.candidates(kind, mv.to, !B::of(mv.from)));
    others.filter(|&other| position.is_legal(alike(other))).fold(B::EMPTY, |rivals, other| rivals | B::of(other.from))
}

/// The check mark that the move which led here has earned.
#[inline]
pub(crate) fn mark<B: SquareSet>(position: &Position<'_, B>) -> Option<char> {
    // Where losing every piece wins, so does having no move, and it is marked alike.
    let marks_stalemate = position.laws().no_men == NoMen::Wins;
    if !position.in_check() && !position.is_closed() && !marks_stalemate {
        return None;
    }
    // Lichess marks the wins of its variants as mates; no one marks a bare king.
    let marked = |ending| {
        matches!(
            ending,
            Ending::Checkmate | Ending::KingExploded | Ending::GoalReached | Ending::CheckCount | Ending::NoMen
        ) || (marks_stalemate && ending == Ending::Stalemate)
    };
    let mates = position.finish().is_some_and(|finish| finish.outcome.winner().is_some() && marked(finish.ending));
    if mates { Some('#') } else { position.in_check().then_some('+') }
}
