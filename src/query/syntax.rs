//! The words of the filter language, and mistakes located among them.

use std::{fmt, ops::Range};

use nom::{
    IResult, Offset, Parser,
    branch::alt,
    bytes::complete::{is_not, tag, take, take_while, take_while1},
    character::complete::{char, satisfy},
    combinator::{opt, recognize},
    multi::many0_count,
    sequence::delimited,
};
use unicode_width::UnicodeWidthStr;

/// A fault in an argument, shown with a caret under it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) struct ArgumentError {
    pub text: String,
    pub at: Range<usize>,
    pub message: String,
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.text.replace(char::is_control, " ");
        let width = |range: Range<usize>| self.text[range].replace(char::is_control, " ").width();
        write!(
            f,
            "{}\n  {text}\n  {}{}",
            self.message,
            " ".repeat(width(0..self.at.start)),
            "^".repeat(width(self.at.clone()).max(1))
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Word<'a> {
    /// A field, a function or a keyword.
    Name(&'a str),
    /// Starts with a digit or a minus: a number, a date or a result.
    Figures(&'a str),
    Quoted(String),
    Symbol(&'a str),
    End,
}

/// Each word of a filter with its place, and then [`Word::End`].
pub(super) fn words(text: &str) -> Result<Vec<(Word<'_>, Range<usize>)>, ArgumentError> {
    let mut words = Vec::new();
    let mut input = text.trim_start();
    while let Some(next) = input.chars().next() {
        let start = text.offset(input);
        let (rest, word) = word(input).map_err(|_| {
            let message =
                if "\"'".contains(next) { "this quote is never closed" } else { "this sign means nothing in a filter" };
            ArgumentError { text: text.into(), at: start..start + next.len_utf8(), message: message.into() }
        })?;
        words.push((word, start..text.offset(rest)));
        input = rest.trim_start();
    }
    words.push((Word::End, text.len()..text.len()));
    Ok(words)
}

fn word(input: &str) -> IResult<&str, Word<'_>, ()> {
    let name = recognize((
        satisfy(|c| c.is_alphabetic() || c == '_'),
        take_while(|c: char| c.is_alphanumeric() || "_.".contains(c)),
    ));
    let figures = recognize((
        opt(char('-')),
        satisfy(|c| c.is_ascii_digit()),
        take_while(|c: char| c.is_ascii_digit() || ".-/?".contains(c)),
    ));
    let operator = take_while1(|c| "=!<>~&|".contains(c));
    let bracket = recognize(satisfy(|c| "()[],".contains(c)));
    alt((
        name.map(Word::Name),
        figures.map(Word::Figures),
        quoted('"', "\"\\"),
        quoted('\'', "'\\"),
        alt((operator, bracket)).map(Word::Symbol),
    ))
    .parse(input)
}

/// A backslash escapes only the quote. Any other is left for a regular expression.
fn quoted<'a>(quote: char, special: &'static str) -> impl Parser<&'a str, Output = Word<'a>, Error = ()> {
    let inside = recognize(many0_count(alt((is_not(special), recognize((tag("\\"), take(1usize)))))));
    delimited(char(quote), inside, char(quote))
        .map(move |text: &str| Word::Quoted(text.replace(&format!("\\{quote}"), &quote.to_string())))
}
