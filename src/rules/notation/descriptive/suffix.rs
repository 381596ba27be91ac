//! What follows a descriptive move: its promotion, `en passant` and its check, in any order.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::tag,
    character::complete::one_of,
    combinator::{not, opt, value},
    sequence::{delimited, preceded, terminated},
};

use super::{
    names::{full_stop, name},
    phrases::{BECOMES, CHECKS, EN_PASSANT, LATER, QUEENS, one_of_phrases, phrase},
};
use crate::rules::notation::{Parsed, gap, san, san::Marks};

#[derive(Clone, Copy)]
pub(super) enum Suffix {
    Promotion(u8),
    EnPassant,
    Marks(Marks),
}

pub(super) fn suffix(input: &[u8]) -> Parsed<'_, Suffix> {
    let bracketed = alt((in_words, preceded(opt(tag("=")), name).map(Suffix::Promotion)));
    alt((
        preceded(alt((value((), one_of("=/")), value((), tag(" = ")))), name).map(Suffix::Promotion),
        preceded((opt(tag(",")), opt(gap)), alt((in_words, delimited(tag("("), bracketed, tag(")"))))),
        signs,
    ))
    .parse(input)
}

/// Transcribers put `_` around italics.
fn in_words(input: &[u8]) -> Parsed<'_, Suffix> {
    let words = || {
        alt((
            value(Suffix::EnPassant, alt((san::en_passant, terminated(phrase(EN_PASSANT), opt(full_stop))))),
            promotion.map(Suffix::Promotion),
            check.map(Suffix::Marks),
        ))
    };
    alt((words(), delimited(tag("_"), words(), (tag("_"), opt(full_stop))))).parse(input)
}

/// `queens`, or `and becomes a Knight`.
fn promotion(input: &[u8]) -> Parsed<'_, u8> {
    let becomes = (phrase(BECOMES), opt(full_stop), gap, opt((tag("a"), gap)));
    let queens = value(b'Q', (phrase(QUEENS), opt(full_stop)));
    preceded(opt((tag("and"), gap)), alt((preceded(becomes, name), queens))).parse(input)
}

fn check(input: &[u8]) -> Parsed<'_, Marks> {
    let verb = terminated(|input| one_of_phrases(CHECKS, input), opt(full_stop));
    let (rest, marks) = alt((verb.map(|marks| marks | Marks::LOOSE), san::check_word)).parse(input)?;
    let ends_sentence = matches!(input[..input.len() - rest.len()].last(), Some(b'.' | b')'));
    if marks.has(Marks::MATE) && !ends_sentence {
        not((gap, phrase(LATER))).parse(rest)?;
    }
    Ok((rest, marks))
}

/// `+` and the like.
fn signs(input: &[u8]) -> Parsed<'_, Suffix> {
    let (rest, marks) = san::suffix(input)?;
    if rest.len() < input.len() { Ok((rest, Suffix::Marks(marks))) } else { Err(nom::Err::Error(())) }
}
