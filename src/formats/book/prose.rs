//! A book's text between the moves.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_while_m_n},
    character::complete::digit1,
    combinator::{opt, value},
};

use crate::rules::notation::Parsed;

/// What a transcriber adds: `{12}`, `{PGN 12}`, `[Pg 12]`, `[Illustration]`, and `/*` and `*/` around what is not to be wrapped.
pub(super) fn page_mark(input: &[u8]) -> Parsed<'_, ()> {
    let named = alt((tag("[Illustration"), tag("[Diagram"), tag("[Pg"), tag("[Page"), tag("[p. ")));
    alt((
        value((), (tag("{"), opt(tag("PGN ")), digit1, tag("}"))),
        value((), alt((tag("/*"), tag("*/")))),
        value((), (named, opt(take_while_m_n(1, 200, |byte| byte != b']')), tag("]"))),
    ))
    .parse(input)
}

/// A text as a comment: on one line, without page marks, and with no brace to end it early.
pub(super) fn comment(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some(at) = text.find(['{', '[', '/', '*']) {
        let length = page_mark(&text.as_bytes()[at..]).map(|(rest, ())| text.len() - at - rest.len());
        kept.extend([&text[..at], if length.is_ok() { " " } else { &text[at..=at] }]);
        text = &text[at + length.unwrap_or(1)..];
    }
    let kept = (kept + text).replace('{', "(").replace('}', ")");
    let words = Vec::from_iter(kept.split_whitespace()).join(" ");
    if words.contains(char::is_alphanumeric) {
        words.trim_start_matches([',', ';', '.', ' ']).into()
    } else {
        String::new()
    }
}

/// Each line without its line break, and where it starts.
pub(super) fn lines(text: &str) -> impl DoubleEndedIterator<Item = (usize, &str)> {
    let lines = text.split(if text.contains('\n') { '\n' } else { '\r' });
    lines.map(|line| (line.as_ptr().addr() - text.as_ptr().addr(), line.trim_end()))
}

/// Whether a line is only stars or dashes, as between two sections.
pub(super) fn is_rule(line: &str) -> bool {
    let mut signs = line.chars().filter(|sign| !sign.is_whitespace());
    signs.clone().count() >= 3 && signs.all(|sign| "*-=_—~".contains(sign))
}

/// How much of the text after a game is about that game: three paragraphs at most, before any rule or title.
pub(super) fn closing_remarks(text: &str) -> &str {
    let mut paragraphs = 0;
    let mut is_apart = false;
    for (at, line) in lines(text).filter(|&(at, line)| at > 0 || !line.is_empty()) {
        let is_title = line.contains(char::is_uppercase) && !line.contains(char::is_lowercase) && is_apart;
        paragraphs += usize::from(is_apart && !comment(line).is_empty());
        if is_rule(line) || is_title || paragraphs > 3 {
            return &text[..at];
        }
        is_apart = line.is_empty();
    }
    text
}
