//! A move as it is written: SAN and its looser kin, or one of the other notations.
//!
//! Letters stay letters here. Only a ruleset knows which piece each one means.

use std::ops::BitOr;

use nom::{
    Offset, Parser,
    branch::alt,
    bytes::complete::tag,
    character::complete::{one_of, satisfy},
    combinator::{consumed, map_opt, not, opt, peek, success, value, verify},
    sequence::{delimited, preceded, terminated},
};

use super::{
    Parsed, dash, digit, gap, glyph, one_of_table, relative, relative::Relative, result, usi, usi::Usi, word_end,
};
use crate::rules::board::{ANY_LINE, Wing};

/// Stands for a letter that is not written.
pub(crate) const NO_LETTER: u8 = 0;
/// Stands for a file or rank that is not written.
pub(crate) const UNSAID: u8 = ANY_LINE;

/// A written move, in eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum San {
    Step(Step),
    Drop {
        letter: u8,
        file: u8,
        rank: u8,
        marks: Marks,
    },
    Castle {
        wing: Wing,
        gate: Gate,
        marks: Marks,
    },
    Relative(Relative),
    Usi(Usi),
    /// Only its marks, since the rest would not fit. Its text is read again when it is replayed.
    Descriptive(Marks),
    Null,
}

/// A move named by its target. Files count from 0; ranks are the numbers written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub letter: u8,
    pub from_file: u8,
    pub from_rank: u8,
    pub file: u8,
    /// Unsaid in a pawn's capture such as `cd`.
    pub rank: u8,
    /// The letter after the target: the piece that it becomes, or one that enters behind it.
    pub promotion: u8,
    pub marks: Marks,
}

/// The piece that enters behind castling, and where, as in `O-O/Eh1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gate {
    pub letter: u8,
    pub file: u8,
    pub rank: u8,
}

impl Gate {
    pub const NONE: Gate = Gate { letter: NO_LETTER, file: UNSAID, rank: UNSAID };
}

/// What a move's text claims, and how well it is spelled. Bits keep [`San`] in one register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(u8);

impl Marks {
    pub const NONE: Marks = Marks(0);
    pub const CAPTURE: Marks = Marks(1);
    pub const CHECK: Marks = Marks(2);
    pub const MATE: Marks = Marks(4);
    /// Not spelled as the standard has it.
    pub const LOOSE: Marks = Marks(8);
    /// A lettered move that names its file of origin.
    pub const HINTED: Marks = Marks(16);
    /// Anything beyond `e4`, `exd5`, `Nf3` and `Nbxd2` with their check marks.
    pub const UNUSUAL: Marks = Marks(32);
    /// A slash stands before the last letter, as it should only where that piece is gated.
    pub const SLASH: Marks = Marks(64);
    /// Its piece is not written as one Latin capital.
    pub const OTHER_LETTER: Marks = Marks(128);

    #[inline(always)]
    pub fn has(self, any: Marks) -> bool {
        self.0 & any.0 != 0
    }

    /// Whether it claims a check just where one is given, and no mate.
    #[inline(always)]
    pub fn fits(self, gives_check: bool) -> bool {
        self.0 & (Marks::CHECK | Marks::MATE).0 == Marks::CHECK.when(gives_check).0
    }

    #[inline(always)]
    fn when(self, condition: bool) -> Marks {
        if condition { self } else { Marks::NONE }
    }
}

impl BitOr for Marks {
    type Output = Marks;

    #[inline(always)]
    fn bitor(self, other: Marks) -> Marks {
        Marks(self.0 | other.0)
    }
}

impl San {
    pub fn marks(self) -> Marks {
        match self {
            San::Step(Step { marks, .. })
            | San::Drop { marks, .. }
            | San::Castle { marks, .. }
            | San::Descriptive(marks) => marks,
            San::Relative(_) | San::Usi(_) | San::Null => Marks::NONE,
        }
    }

    /// The same move with the mark that a word after it spells out, if it can carry one and has none.
    pub fn with_check_word(mut self, said: Marks) -> Option<San> {
        let (San::Step(Step { marks, .. }) | San::Drop { marks, .. } | San::Castle { marks, .. }) = &mut self else {
            return None;
        };
        let is_unmarked = !marks.has(Marks::CHECK | Marks::MATE);
        *marks = *marks | said | Marks::UNUSUAL;
        is_unmarked.then_some(self)
    }

    /// Whether it is a pawn's capture that names only two files, and so may as well be a word, as `de` is.
    pub fn is_only_files(self) -> bool {
        matches!(self, San::Step(step) if step.rank == UNSAID)
    }

    /// The piece letters that the move uses.
    pub fn letters(self) -> impl Iterator<Item = u8> {
        let letters = match self {
            San::Step(step) => [step.letter, step.promotion],
            San::Drop { letter, .. } => [letter, NO_LETTER],
            San::Castle { gate, .. } => [gate.letter, NO_LETTER],
            San::Relative(_) | San::Usi(_) | San::Descriptive(_) | San::Null => [NO_LETTER; 2],
        };
        letters.into_iter().filter(|&letter| letter != NO_LETTER)
    }
}

impl Step {
    /// Whether it gives two squares and no letter, as `g1f3` does.
    pub fn is_coordinates(self) -> bool {
        self.letter == NO_LETTER && self.from_file != UNSAID && self.from_rank != UNSAID
    }

    /// Whether it names a piece and one half of its square, as `Nbd2` and `R1a3` do.
    pub fn names_part_of_origin(self) -> bool {
        self.letter != NO_LETTER && (self.from_file == UNSAID) != (self.from_rank == UNSAID)
    }

    /// Whether it is two squares and a plus sign, with which engines promote a piece that has a promoted form.
    pub fn is_coordinates_and_plus(self) -> bool {
        let has_only_plus = self.marks.has(Marks::CHECK) && !self.marks.has(Marks::CAPTURE | Marks::LOOSE);
        self.is_coordinates() && self.promotion == NO_LETTER && has_only_plus
    }
}

/// A move, up to where its word ends or a result is glued on.
pub(crate) fn san(input: &[u8]) -> Parsed<'_, San> {
    let ends = || alt((word_end, value((), peek(result::marker))));
    // `c8.5`, `c8=5` and `c8-1` are a cannon's moves in WXF, and no pawn's.
    let is_relative = (one_of(".=-"), not(result::glued), digit, word_end, not(tag(".")));
    alt((
        terminated(step.map(San::Step), (not(is_relative), ends())),
        terminated(castle, ends()),
        terminated(drop, ends()),
        terminated(null, word_end),
        terminated(relative::wxf.map(San::Relative), (word_end, not(tag(".")))),
        terminated(capital_coordinates.map(San::Step), word_end),
        terminated(usi::usi.map(San::Usi), word_end),
        relative::chinese.map(San::Relative),
        terminated(typed_step.map(San::Step), ends()),
    ))
    .parse(input)
}

fn step(input: &[u8]) -> Parsed<'_, Step> {
    let start = input;
    let (input, (letter, spelling)) = alt((letter, success((NO_LETTER, Marks::NONE)))).parse(input)?;
    let with_origin = (opt(file), opt(rank), link, file, rank);
    let without = (file, rank).map(|(file, rank)| (None, None, Marks::NONE, file, rank));
    let (input, (from_file, from_rank, link, file, rank)) = alt((with_origin, without)).parse(input)?;
    let marks = spelling | link | Marks::LOOSE.when(!start[..start.offset(input)].is_ascii());
    let (from_file, from_rank) = (from_file.unwrap_or(UNSAID), from_rank.unwrap_or(UNSAID));
    rest_of_step(input, Step { letter, from_file, from_rank, file, rank, promotion: NO_LETTER, marks })
}

/// Adds what follows a step's target.
fn rest_of_step(input: &[u8], step: Step) -> Parsed<'_, Step> {
    let (has_file, has_rank) = (step.from_file != UNSAID, step.from_rank != UNSAID);
    let (input, promoted) = opt(|input| promotion(input, has_file && has_rank)).parse(input)?;
    let (promotion, promotion_spelling) = promoted.unwrap_or((NO_LETTER, Marks::NONE));
    let (input, suffix) = suffix(input)?;

    let marks = step.marks | promotion_spelling | suffix;
    let odd_pawn = step.letter == NO_LETTER && has_file != marks.has(Marks::CAPTURE);
    let unusual = marks.has(Marks::LOOSE) || promoted.is_some() || has_rank || odd_pawn;
    let marks = marks | Marks::HINTED.when(step.letter != NO_LETTER && has_file) | Marks::UNUSUAL.when(unusual);
    Ok((input, Step { promotion, marks, ..step }))
}

/// A step as only people type it.
fn typed_step(input: &[u8]) -> Parsed<'_, Step> {
    alt((spaced_step, small_step, capture_by_files)).parse(input)
}

/// A long move with spaces in it: `R h4 - h8`, and Game Courier's `p d7-d6`.
pub(crate) fn spaced_step(input: &[u8]) -> Parsed<'_, Step> {
    let piece = terminated(alt((letter, small_piece)), opt(tag(" ")));
    let square = || (file, rank);
    let link = delimited(opt(gap), verify(link, |&link| link != Marks::NONE), opt(gap));
    let origin = alt(((piece, square()), (success((NO_LETTER, Marks::NONE)), square())));
    let (rest, (((letter, spelling), (from_file, from_rank)), link, (file, rank))) =
        (origin, link, square()).parse(input)?;
    // `N` also marks the move before it as a novelty. No knight then makes this one.
    let (across, along) = (from_file.abs_diff(file), from_rank.abs_diff(rank));
    if input.starts_with(b"N ") && (across == 0 || along == 0 || across == along) {
        return Err(nom::Err::Error(()));
    }
    let marks = spelling | link | Marks::LOOSE;
    terminated(
        |input| rest_of_step(input, Step { letter, from_file, from_rank, file, rank, promotion: NO_LETTER, marks }),
        word_end,
    )
    .parse(rest)
}

/// Whether a text starts with a dash and a space.
pub(crate) fn starts_with_lone_dash(input: &[u8]) -> bool {
    (dash, gap).parse(input).is_ok()
}

/// A move in small letters that names both a piece and its file, as `nbd2` does, or that promotes, as `e8q` does.
fn small_step(input: &[u8]) -> Parsed<'_, Step> {
    let loose = Marks::LOOSE | Marks::UNUSUAL;
    let lettered = map_opt((small_piece, step), |((letter, spelling), step)| {
        let is_hinted = step.letter == NO_LETTER && step.from_file != UNSAID;
        is_hinted.then_some(Step { letter, marks: step.marks | spelling | loose | Marks::HINTED, ..step })
    });
    let promoting = map_opt((step, one_of("qrbn"), suffix), |(step, piece, marks)| {
        let may_promote = step.letter == NO_LETTER && step.promotion == NO_LETTER && matches!(step.rank, 1 | 8);
        let promotion = piece.to_ascii_uppercase() as u8;
        may_promote.then_some(Step { promotion, marks: step.marks | marks | loose, ..step })
    });
    alt((lettered, promoting)).parse(input)
}

/// A pawn's capture that names only its two files: `cd` or `cxd`. They are neighbours, as the letters of few words are.
fn capture_by_files(input: &[u8]) -> Parsed<'_, Step> {
    const LAST_FILE: u8 = b'j' - b'a';
    let are_neighbours = |&(from, _, to): &(u8, Marks, u8)| from.abs_diff(to) == 1 && from.max(to) <= LAST_FILE;
    let (input, (from_file, _, file)) = verify((file, link, file), are_neighbours).parse(input)?;
    let marks = Marks::CAPTURE | Marks::LOOSE;
    let step =
        Step { letter: NO_LETTER, from_file, from_rank: UNSAID, file, rank: UNSAID, promotion: NO_LETTER, marks };
    rest_of_step(input, step)
}

fn small_piece(input: &[u8]) -> Parsed<'_, (u8, Marks)> {
    small_letter.map(|letter| (letter, Marks::LOOSE | Marks::OTHER_LETTER)).parse(input)
}

fn letter(input: &[u8]) -> Parsed<'_, (u8, Marks)> {
    const FOREIGN: &[(&str, u8)] = &[
        ("♔", b'K'),
        ("♕", b'Q'),
        ("♖", b'R'),
        ("♗", b'B'),
        ("♘", b'N'),
        ("♙", b'P'),
        ("♚", b'K'),
        ("♛", b'Q'),
        ("♜", b'R'),
        ("♝", b'B'),
        ("♞", b'N'),
        ("♟", b'P'),
        ("Ф", b'Q'),
        ("Л", b'R'),
        ("С", b'B'),
        ("К", b'N'),
    ];
    let other = Marks::LOOSE | Marks::OTHER_LETTER;
    let mut foreign =
        terminated(|input| one_of_table(FOREIGN, input), opt(tag("\u{FE0E}"))).map(|letter| (letter, other));
    match input {
        [b'K', b't', rest @ ..] => Ok((rest, (b'N', other))),
        [b'K', b'p' | 0x80..=0xFF, ..] | [0x80..=0xFF, ..] if let Ok((rest, ())) = russian_king(input) => {
            Ok((rest, (b'K', other)))
        }
        [0x80..=0xFF, ..] => foreign.parse(input),
        [letter @ b'A'..=b'Z', rest @ ..] => Ok((rest, (*letter, Marks::NONE))),
        _ => Err(nom::Err::Error(())),
    }
}

/// `Кр`, with either letter in Cyrillic or as the Latin one that looks the same. Before a rank, `p` is a file.
fn russian_king(input: &[u8]) -> Parsed<'_, ()> {
    value((), (alt((tag("К"), tag("K"))), alt((tag("р"), terminated(tag("p"), not(digit)))))).parse(input)
}

/// A lower-case letter, as its capital.
fn small_letter(input: &[u8]) -> Parsed<'_, u8> {
    satisfy(|letter| letter.is_ascii_lowercase()).map(|letter| letter.to_ascii_uppercase() as u8).parse(input)
}

/// Files run past any board's, so that `nf3` reaches the ruleset, which reads it as `Nf3`.
fn file(input: &[u8]) -> Parsed<'_, u8> {
    // Russian typists use the Cyrillic letters that look the same.
    const CYRILLIC: &[(&str, u8)] = &[("\u{430}", 0), ("\u{441}", 2), ("\u{435}", 4)];
    match input {
        [file @ b'a'..=b'w', rest @ ..] => Ok((rest, file - b'a')),
        [0x80..=0xFF, ..] => one_of_table(CYRILLIC, input),
        _ => Err(nom::Err::Error(())),
    }
}

/// In `Rf10-1` the rank is 1 and the rest a result.
pub(super) fn rank(input: &[u8]) -> Parsed<'_, u8> {
    alt((preceded((tag("1"), not(result::glued)), digit).map(|units| 10 + units), digit)).parse(input)
}

/// What stands between origin and target.
fn link(input: &[u8]) -> Parsed<'_, Marks> {
    alt((
        value(Marks::CAPTURE, tag("x")),
        value(Marks::CAPTURE | Marks::LOOSE, alt((tag(":"), tag("×"), tag("X"), tag("\u{445}")))),
        value(Marks::LOOSE, dash),
        success(Marks::NONE),
    ))
    .parse(input)
}

/// A lower-case letter counts only after `=`, or after coordinates.
fn promotion(input: &[u8], coordinates: bool) -> Parsed<'_, (u8, Marks)> {
    let bare = || letter.map(|(letter, _)| letter);
    let loose = alt((
        preceded(tag("="), small_letter),
        delimited(tag("("), bare(), tag(")")),
        bare(),
        map_opt(preceded((not(en_passant), not(check_word)), small_letter), |letter| coordinates.then_some(letter)),
    ));
    let slashed = preceded(tag("/"), letter).map(|(letter, marks)| (letter, marks | Marks::SLASH));
    alt((preceded(tag("="), letter), slashed, loose.map(|letter| (letter, Marks::LOOSE)))).parse(input)
}

/// `e.p.`, whether or not a space parts it from its move.
pub(crate) fn en_passant(input: &[u8]) -> Parsed<'_, ()> {
    value((), alt((tag("e.p."), tag("e.p"), tag("e. p."), tag("ep."), terminated(tag("ep"), word_end)))).parse(input)
}

/// `ch`, `dis. ch.`, `(check)` or `mate`.
pub(crate) fn check_word(input: &[u8]) -> Parsed<'_, Marks> {
    const KINDS: &[(&str, ())] =
        &[("discovered", ()), ("disc.", ()), ("disc ", ()), ("dis", ()), ("double", ()), ("dble", ()), ("dbl", ())];
    const WORDS: &[(&str, Marks)] = &[
        ("checkmate", Marks::MATE),
        ("check", Marks::CHECK),
        ("ch", Marks::CHECK),
        ("mate", Marks::MATE),
        ("Mate", Marks::MATE),
    ];
    let stop = || opt((tag("."), not(tag("."))));
    let kind = || opt((|input| one_of_table(KINDS, input), stop(), opt(gap)));
    let word = || delimited(kind(), |input| one_of_table(WORDS, input), (word_end, stop()));
    alt((word(), delimited(tag("("), word(), tag(")")))).map(|marks| marks | Marks::LOOSE).parse(input)
}

/// What follows a move's target: marks of check or mate, `e.p.`, and the old `:` of a capture.
pub(super) fn suffix(input: &[u8]) -> Parsed<'_, Marks> {
    let loose = |marks| marks | Marks::LOOSE;
    let older = || alt((value(Marks::LOOSE, en_passant), success(Marks::NONE)));
    let capture = alt((value(loose(Marks::CAPTURE), tag(":")), success(Marks::NONE)));
    let plus = || preceded(not(glyph::evaluation), tag("+"));
    let check = alt((
        value(loose(Marks::CHECK), alt((preceded(plus(), plus()), tag("†")))),
        value(Marks::CHECK, plus()),
        value(Marks::MATE, tag("#")),
        value(loose(Marks::MATE), tag("‡")),
        check_word,
        success(Marks::NONE),
    ));
    (capture, older(), check, older()).map(|(a, b, c, d)| a | b | c | d).parse(input)
}

fn castle(input: &[u8]) -> Parsed<'_, San> {
    let ring = || alt((value(false, tag("O")), value(true, alt((tag("0"), tag("o"), tag("О"))))));
    let next = || preceded(not((dash, result::glued)), (dash, ring())).map(|(dash, ring)| dash || ring);
    let dashed = (ring(), (dash, ring()), opt(next()))
        .map(|(first, (dash, second), third)| (third.is_some(), first || dash || second || third == Some(true)));
    // Zeros are no move number, but may be the start of a time.
    let zeros = delimited(tag("00"), opt(tag("0")), not(one_of("0123456789.:")));
    let joined = alt((preceded(tag("OO"), opt(tag("O"))), zeros)).map(|third| (third.is_some(), true));
    let spaced_with = |two, third| preceded(tag(two), opt(tag(third)));
    let spaced = alt((spaced_with("O - O", " - O"), spaced_with("0 - 0", " - 0"), spaced_with("o - o", " - o")))
        .map(|third| (third.is_some(), true));
    let (input, ((long, loose), gate, marks)) = (alt((dashed, joined, spaced)), opt(gate), suffix).parse(input)?;
    let wing = if long { Wing::Long } else { Wing::Short };
    Ok((input, San::Castle { wing, gate: gate.unwrap_or(Gate::NONE), marks: marks | Marks::LOOSE.when(loose) }))
}

fn gate(input: &[u8]) -> Parsed<'_, Gate> {
    let (input, ((letter, _), square)) = preceded(tag("/"), (letter, opt((file, rank)))).parse(input)?;
    let (file, rank) = square.unwrap_or((UNSAID, UNSAID));
    Ok((input, Gate { letter, file, rank }))
}

fn drop(input: &[u8]) -> Parsed<'_, San> {
    let letter = alt((letter, small_letter.map(|letter| (letter, Marks::LOOSE)), success((NO_LETTER, Marks::NONE))));
    (letter, tag("@"), consumed(file), rank, suffix)
        .map(|((letter, spelling), _, (written, file), rank, marks)| San::Drop {
            letter,
            file,
            rank,
            marks: marks | spelling | Marks::LOOSE.when(!written.is_ascii()),
        })
        .parse(input)
}

fn null(input: &[u8]) -> Parsed<'_, San> {
    let dashes = terminated(alt((tag("---"), tag("--"))), not(one_of("+-")));
    value(San::Null, alt((dashes, tag("Z0"), tag("0000"), tag("@@@@")))).parse(input)
}

/// ICCS as it is printed: `H2-E2`.
fn capital_coordinates(input: &[u8]) -> Parsed<'_, Step> {
    let file = || satisfy(|file| ('A'..='P').contains(&file)).map(|file| file as u8 - b'A');
    let marks = Marks::LOOSE | Marks::UNUSUAL;
    let (input, (from_file, from_rank, _, file, rank)) = (file(), rank, opt(dash), file(), rank).parse(input)?;
    Ok((input, Step { letter: NO_LETTER, from_file, from_rank, file, rank, promotion: NO_LETTER, marks }))
}
