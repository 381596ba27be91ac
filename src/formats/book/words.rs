//! The words of play as books print them.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, tag_no_case, take_while_m_n},
    character::complete::{one_of, u16 as number},
    combinator::{map_opt, not, opt, peek, recognize, value, verify},
    multi::many0_count,
    sequence::{preceded, terminated},
};

use crate::rules::{
    board::{Color, Outcome},
    notation::{
        Parsed,
        descriptive::descriptive,
        gap, result, san,
        san::{Marks, San},
        word_end,
    },
};

/// The longest remark in brackets that may stand among the moves.
const LONGEST_REMARK: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub(super) struct MoveNumber {
    pub value: u16,
    /// Whether dots stand for White's move.
    pub is_black: bool,
    pub is_dotted: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum BookNotation {
    Algebraic,
    Descriptive,
    #[default]
    Misprint,
}

/// The words that end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClosingWords {
    Result(Outcome),
    /// `Resigns`, or `and wins`: the side to move has lost.
    MoverLoses,
}

/// `12`, `12.` or `12)`, and any dots or dash that stand for White's move.
pub(super) fn move_number(input: &[u8]) -> Parsed<'_, MoveNumber> {
    let blanks = || take_while_m_n(0, 40, |byte| byte == b' ' || byte == b'\t');
    let dots = alt((tag(".."), tag(". ."), tag("…"), tag("--"), tag("—"), tag("–")));
    let filler = (blanks(), dots, many0_count(alt((tag("."), tag(" ."), tag("…"), tag("-"), tag("—")))));
    let stop = alt((terminated(tag("."), not(tag("."))), tag(")")));
    let value = terminated(verify(alt((scanned_number, number)), |value| (1..1000).contains(value)), not(one_of("-/")));
    (value, opt(stop), opt(filler))
        .map(|(value, stop, filler)| MoveNumber {
            value,
            is_black: filler.is_some(),
            is_dotted: stop.is_some() || filler.is_some(),
        })
        .parse(input)
}

/// `l0.` or `2O.`, as a scanner reads a number.
fn scanned_number(input: &[u8]) -> Parsed<'_, u16> {
    let figures = take_while_m_n(2, 3, |byte: u8| byte.is_ascii_digit() || b"lIO".contains(&byte));
    let figures = verify(terminated(figures, peek(tag("."))), |figures: &[u8]| figures.iter().any(u8::is_ascii_digit));
    let digit = |byte: u8| if byte.is_ascii_digit() { byte - b'0' } else { u8::from(byte != b'O') };
    figures.map(|figures: &[u8]| figures.iter().fold(0, |sum, &byte| 10 * sum + u16::from(digit(byte)))).parse(input)
}

/// Whether a word is a move but for a letter that a scanner has put for its rank: `Rel`, `exdS`.
pub(super) fn is_misscanned(word: &[u8]) -> bool {
    let word = word.strip_suffix(b"+").unwrap_or(word);
    let [start @ .., b'l' | b'I' | b'Z' | b'S' | b'G' | b'T' | b'B'] = word else { return false };
    matches!(a_move(&[start, b"1"].concat()), Ok(([], (BookNotation::Algebraic, _))))
}

pub(super) fn a_move(input: &[u8]) -> Parsed<'_, (BookNotation, Marks)> {
    let algebraic = verify(san::san, |san| !matches!(san, San::Null | San::Relative(_) | San::Usi(_)));
    let said = opt(preceded(gap, san::check_word));
    alt((
        (algebraic, said).map(|(san, said)| (BookNotation::Algebraic, san.marks() | said.unwrap_or_default())),
        descriptive.map(|read| (BookNotation::Descriptive, read.marks)),
    ))
    .parse(input)
}

/// `(a)`, `[7]` or `*`.
pub(super) fn footnote(input: &[u8]) -> Parsed<'_, ()> {
    let label = || {
        alt((
            take_while_m_n(1, 1, |byte: u8| byte.is_ascii_alphabetic()),
            take_while_m_n(1, 3, |byte: u8| byte.is_ascii_digit()),
        ))
    };
    value((), alt((recognize((one_of("(["), label(), one_of(")]"))), tag("*")))).parse(input)
}

/// The length of the brackets that a text starts with, if they close within the paragraph.
pub(super) fn remark(text: &[u8]) -> Option<usize> {
    let (open, close) =
        [(b'(', b')'), (b'[', b']'), (b'{', b'}')].into_iter().find(|(open, _)| text.first() == Some(open))?;
    let mut depth = 0;
    let length = 1 + text.iter().take(LONGEST_REMARK).position(|&byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    })?;
    let has_blank_line = text[..length].split(|&byte| byte == b'\n').any(|line| line.trim_ascii().is_empty());
    (!has_blank_line).then_some(length)
}

/// `Resigns.`, `and White wins`, `Drawn game` or `1-0`.
pub(super) fn ending(input: &[u8]) -> Parsed<'_, ClosingWords> {
    let word = |word| terminated(tag_no_case(word), word_end);
    let side = || opt(terminated(alt((value(Color::White, word("white")), value(Color::Black, word("black")))), gap));
    let won = |winner: Option<Color>| {
        winner.map_or(ClosingWords::MoverLoses, |winner| ClosingWords::Result(Outcome::win(winner)))
    };
    let resigns = terminated(side(), alt((word("resigns"), word("resigned"), word("surrenders"), word("gives up"))));
    let wins = terminated(side(), alt((word("wins"), word("won"))));
    let drawn = (
        opt(alt((tag_no_case("the game was "), tag_no_case("game ")))),
        alt((word("drawn"), word("draw"))),
        opt(alt((word(" game"), word(" agreed")))),
    );
    let worded = alt((
        resigns.map(|loser| won(loser.map(|loser| !loser))),
        wins.map(won),
        value(ClosingWords::Result(Outcome::Draw), drawn),
    ));
    // `wins a pawn` and `White won the exchange` end nothing.
    let stops = not((gap, take_while_m_n(1, 1, |byte: u8| byte.is_ascii_lowercase())));
    let marker = map_opt(result::marker, |marker| marker.outcome.map(ClosingWords::Result));
    terminated(alt((preceded(opt((word("and"), gap)), terminated(worded, stops)), marker)), opt(tag("."))).parse(input)
}
