//! Numeric annotation glyphs, and the signs that stand for them.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::tag,
    character::complete::u8 as number,
    sequence::{preceded, terminated},
};

use super::{Parsed, one_of_table, word_end};

/// A longer sign comes before any that it starts with.
const SIGNS: &[(&str, u8)] = &[
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("!", 1),
    ("?", 2),
    ("‼", 3),
    ("⁇", 4),
    ("⁉", 5),
    ("⁈", 6),
    ("□", 7),
    ("=/∞", 44),
    ("=∞", 44),
    ("=/+", 15),
    ("=+", 15),
    ("=", 10),
    ("∞", 13),
    ("~", 13),
    ("+/=", 14),
    ("+=", 14),
    ("⩲", 14),
    ("⩱", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+--", 20),
    ("--+", 21),
    ("+-", 18),
    ("+−", 18),
    ("+–", 18),
    ("-+", 19),
    ("−+", 19),
    ("–+", 19),
    ("⨀", 22),
    ("⊙", 22),
    ("⟳", 32),
    ("↑", 36),
    ("→", 40),
    ("⇆", 132),
    ("⨁", 138),
    ("∆", 140),
    ("Δ", 140),
    ("⌓", 142),
];

/// Signs that are letters, and so must stand alone.
const WORDS: &[(&str, u8)] = &[("inf", 13), ("RR", 145), ("TN", 146), ("N", 146)];

/// `$14`, or a sign such as `!?` or `±`.
pub(crate) fn nag(input: &[u8]) -> Parsed<'_, u8> {
    let word = terminated(|input| one_of_table(WORDS, input), word_end);
    // Text that has been through Markdown has a backslash before the dollar.
    alt((preceded(alt((tag("$"), tag("\\$"))), number), |input| one_of_table(SIGNS, input), word)).parse(input)
}

/// Succeeds on a sign that starts with `+` but is no check.
pub(super) fn evaluation(input: &[u8]) -> Parsed<'_, u8> {
    // Nearly every move ends otherwise, and need not wait for the table.
    if input.starts_with(b"+") { one_of_table(SIGNS, input) } else { Err(nom::Err::Error(())) }
}
