//! The words of play as books print them.

use std::ops::Range;

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_while_m_n},
    character::complete::{one_of, u16 as number},
    combinator::{not, opt, peek, recognize, value, verify},
    multi::many0_count,
    sequence::{delimited, preceded, terminated},
};

use crate::rules::notation::{
    Parsed,
    descriptive::descriptive,
    gap, san,
    san::{Marks, San},
};

/// The longest remark in brackets that may stand among the moves.
const LONGEST_REMARK: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub(super) struct MoveNumber {
    pub value: u16,
    /// Whether dots stand for White's move.
    pub is_black: bool,
    pub numbering: Numbering,
}

impl MoveNumber {
    /// Whether punctuation tells it from a figure in the prose.
    pub fn is_marked(self) -> bool {
        self.numbering != Numbering::Bare
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numbering {
    /// `12`
    Bare,
    /// `12.`, `12)` or `12 ...`
    Dotted,
    /// `(12)` or `[12]`
    Bracketed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum BookNotation {
    Algebraic,
    Descriptive,
    #[default]
    Misprint,
}

#[derive(Debug, Default)]
pub(super) struct BookMove {
    pub number: Option<MoveNumber>,
    /// Whether it, or its number, is the first thing on a later line of its run.
    pub starts_line: bool,
    pub span: Range<usize>,
    pub spelling: BookNotation,
    pub marks: Marks,
    pub glyphs: Vec<u8>,
    pub remarks: Vec<Range<usize>>,
}

/// `12`, `12.`, `12)` or `(12)`, and any dots or dash that stand for White's move.
pub(super) fn move_number(input: &[u8]) -> Parsed<'_, MoveNumber> {
    let dots = alt((tag(".."), tag(". ."), tag("…"), tag("--"), tag("—"), tag("–")));
    let filler = (blanks, dots, many0_count(alt((tag("."), tag(" ."), tag("…"), tag("-"), tag("—")))));
    let stop = alt((terminated(tag("."), not(tag("."))), tag(")")));
    let figures = || verify(alt((scanned_number, number)), |value| (1..1000).contains(value));
    let bracketed = delimited(one_of("(["), figures(), one_of(")]")).map(|value| (value, Numbering::Bracketed));
    let plain = (terminated(figures(), not(one_of("-/"))), opt(stop))
        .map(|(value, stop)| (value, if stop.is_some() { Numbering::Dotted } else { Numbering::Bare }));
    let (rest, ((value, numbering), filler)) = (alt((bracketed, plain)), opt(filler)).parse(input)?;
    let is_black = filler.is_some();
    let numbering = if is_black && numbering == Numbering::Bare { Numbering::Dotted } else { numbering };
    Ok((rest, MoveNumber { value, is_black, numbering }))
}

/// A number with a move after it on its line.
pub(super) fn numbered_move(input: &[u8]) -> Parsed<'_, MoveNumber> {
    terminated(move_number, (blanks, a_move)).parse(input)
}

pub(super) fn blanks(input: &[u8]) -> Parsed<'_, &[u8]> {
    take_while_m_n(0, 40, |byte| byte == b' ' || byte == b'\t').parse(input)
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
        wrapped_move.map(|marks| (BookNotation::Algebraic, marks)),
    ))
    .parse(input)
}

/// An algebraic move whose line is broken after its dash: `Kt-`, and `f6` on the next.
fn wrapped_move(input: &[u8]) -> Parsed<'_, Marks> {
    let start = recognize((take_while_m_n(1, 4, |byte: u8| byte.is_ascii_alphanumeric()), tag("-")));
    let end = take_while_m_n(2, 5, |byte: u8| byte.is_ascii_alphanumeric() || b"+#=".contains(&byte));
    let (rest, (start, (), end)) = (start, gap, end).parse(input)?;
    match san::san(&[start, end].concat()) {
        Ok(([], San::Step(step))) => Ok((rest, step.marks)),
        _ => Err(nom::Err::Error(())),
    }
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

pub(super) fn ends_sentence(text: &[u8]) -> bool {
    text.last().is_none_or(|last| b".!?:)]}".contains(last) || *last >= 0x80)
}
