//! The small languages of a record, as nom parsers from text to plain values.
//! Never knows whether a move is legal.

pub(crate) mod betza;
pub(crate) mod descriptive;
#[cfg(test)]
pub(crate) mod ebnf;
pub(crate) mod fen;
pub(crate) mod glyph;
pub(crate) mod language;
pub(crate) mod relative;
pub(crate) mod result;
pub(crate) mod san;
pub(crate) mod script;
pub(crate) mod typing;
pub(crate) mod usi;

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{tag, take_while_m_n},
    character::complete::satisfy,
    combinator::{opt, value},
};

/// What a parser returns. Failure says nothing: whoever asked knows better what to say.
pub(crate) type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

/// The value of the first spelling in `table` that the input starts with.
fn one_of_table<'a, T: Copy>(table: &[(&str, T)], input: &'a [u8]) -> Parsed<'a, T> {
    let mut likely = table.iter().filter(|(text, _)| text.is_empty() || text.as_bytes().first() == input.first());
    let found = likely.find_map(|&(text, value)| Some((input.strip_prefix(text.as_bytes())?, value)));
    found.ok_or(nom::Err::Error(()))
}

fn digit(input: &[u8]) -> Parsed<'_, u8> {
    satisfy(|digit| digit.is_ascii_digit()).map(|digit| digit as u8 - b'0').parse(input)
}

/// What may stand within one move: a space, or the end of a line and the next one's indent.
pub(crate) fn gap(input: &[u8]) -> Parsed<'_, ()> {
    let blanks = || take_while_m_n(0, 80, |byte| byte == b' ' || byte == b'\t');
    let line_break = (opt(tag(" ")), alt((tag("\r\n"), tag("\n"), tag("\r"))), blanks());
    alt((value((), line_break), value((), alt((tag(" "), tag("\u{A0}")))))).parse(input)
}

/// A hyphen, or what a word processor makes of one. True if it is not the plain hyphen.
fn dash(input: &[u8]) -> Parsed<'_, bool> {
    alt((value(false, tag("-")), value(true, alt((tag("–"), tag("—"), tag("−"), tag("‑")))))).parse(input)
}

/// Succeeds, taking nothing, where a word can end.
pub(crate) fn word_end(input: &[u8]) -> Parsed<'_, ()> {
    if input.first().is_some_and(u8::is_ascii_alphanumeric) { Err(nom::Err::Error(())) } else { Ok((input, ())) }
}

/// What `parser` makes of the text, if it takes all of it.
pub(crate) fn whole<'a, T>(mut parser: impl FnMut(&'a [u8]) -> Parsed<'a, T>, text: &'a str) -> Option<T> {
    parser(text.as_bytes()).ok().filter(|(rest, _)| rest.is_empty()).map(|(_, value)| value)
}
