//! One line of an INI file.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::is_not,
    character::complete::{alphanumeric1, char, one_of, space0},
    combinator::{all_consuming, opt, rest, success},
    sequence::{delimited, preceded, separated_pair, terminated},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Line<'a> {
    Blank,
    /// `[name]` or `[name:parent]`.
    Header {
        name: &'a str,
        parent: Option<&'a str>,
    },
    Entry {
        key: &'a str,
        value: &'a str,
    },
}

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// None if the line is none of those. A comment runs from `#` or `;` to the end.
pub(super) fn line(text: &str) -> Option<Line<'_>> {
    let comment = opt((one_of("#;"), rest));
    let mut line = all_consuming(terminated(alt((header, entry, success(Line::Blank))), (space0, comment)));
    line.parse(text.trim()).ok().map(|(_, line)| line)
}

fn header(input: &str) -> Parsed<'_, Line<'_>> {
    let name = || is_not(":[]").map(str::trim);
    let names = (name(), opt(preceded(char(':'), name())));
    delimited(char('['), names, char(']')).map(|(name, parent)| Line::Header { name, parent }).parse(input)
}

fn entry(input: &str) -> Parsed<'_, Line<'_>> {
    let value = opt(is_not("#;")).map(|value: Option<&str>| value.unwrap_or_default().trim());
    separated_pair(alphanumeric1, (space0, char('=')), value)
        .map(|(key, value)| Line::Entry { key, value })
        .parse(input)
}
