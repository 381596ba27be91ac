//! The fields of a block, and the small languages of their values.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{is_not, tag, tag_no_case, take_until, take_while1},
    character::complete::{alpha1, anychar, char, hex_digit1, multispace0, satisfy, u32 as number, usize as index},
    combinator::{all_consuming, map_opt, not, opt, value},
    multi::{fill, many0_count},
    sequence::{delimited, preceded, separated_pair, terminated},
};

use crate::{
    formats::{
        assembly::Fault,
        points::{Point, xiangqi::PIECES},
    },
    words::excerpt,
};

/// What starts every field.
pub(super) const FIELD_START: &str = "[DhtmlXQ_";
const FIELD_END: &str = "[/DhtmlXQ_";

#[derive(Clone, Copy, Debug)]
pub(super) struct Field<'t> {
    pub key: Key<'t>,
    pub value: &'t str,
}

/// What a field's name says. The main line is line 0, and plies count from the start of the game, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key<'t> {
    MainLine,
    Variation { parent: usize, ply: usize, line: usize },
    Comment { line: usize, ply: usize },
    Word(&'t str),
}

/// The fields of a block that are not blank.
pub(super) fn fields(block: &str) -> Result<Vec<Field<'_>>, Fault> {
    let fault = |rest, why: String| Fault::within(block, rest, why);
    let (mut rest, _) = (marker("["), gap).parse(block).map_err(|_| Fault::new(0, "it has no `[DhtmlXQ]`"))?;
    let mut fields = Vec::new();
    while marker("[/").parse(rest).is_err() {
        if rest.is_empty() {
            return Err(Fault::new(0, "it does not end with `[/DhtmlXQ]`"));
        }
        let (after, name) = opening(rest).map_err(|_| fault(rest, format!("`{}` is no field", first_line(rest))))?;
        let (_, key) = key(name).map_err(|_| fault(name, format!("no field is called `{}`", excerpt(name))))?;
        let (after, value) = terminated(|input| content(input, name), gap)
            .parse(after)
            .map_err(|_| fault(rest, format!("the field `{}` is not closed", excerpt(name))))?;
        if !value.is_empty() {
            fields.push(Field { key, value });
        }
        rest = after;
    }
    Ok(fields)
}

fn first_line(text: &str) -> String {
    excerpt(text.lines().next().unwrap_or_default()).into()
}

/// The start or the end of a block.
fn marker<'t>(bracket: &'static str) -> impl Parser<&'t str, Output = (), Error = nom::error::Error<&'t str>> {
    value((), (tag(bracket), tag("DhtmlXQ"), opt(tag("HTML")), char(']')))
}

/// Spaces, and the markup with which a page breaks its lines.
fn gap(input: &str) -> IResult<&str, usize> {
    let markup = delimited(char('<'), is_not("<>["), char('>'));
    many0_count(alt((take_while1(char::is_whitespace), tag("&nbsp;"), markup))).parse(input)
}

fn name(input: &str) -> IResult<&str, &str> {
    take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_').parse(input)
}

fn opening(input: &str) -> IResult<&str, &str> {
    delimited(tag(FIELD_START), name, char(']')).parse(input)
}

/// A field's value, and its closing tag. CCBridge closes `blacktime` as `time`.
fn content<'t>(input: &'t str, opened: &str) -> IResult<&'t str, &'t str> {
    let closing = delimited(tag(FIELD_END), name, char(']'));
    let checked = |(value, closed): (&'t str, &str)| {
        let is_pair = closed == opened || (closed == "time" && opened.ends_with("time"));
        (is_pair && !value.contains(FIELD_START)).then(|| value.trim())
    };
    map_opt((take_until(FIELD_END), closing), checked).parse(input)
}

fn key(name: &str) -> IResult<&str, Key<'_>> {
    let next = || preceded(char('_'), index);
    let variation = preceded(tag("move"), (next(), next(), next())).map(|numbers| match numbers {
        (0, 1, 0) => Key::MainLine,
        (parent, ply, line) => Key::Variation { parent, ply, line },
    });
    let comment = alt((separated_pair(index, char('_'), index), index.map(|ply| (0, ply))));
    all_consuming(alt((
        value(Key::MainLine, tag("movelist")),
        variation,
        preceded(tag("comment"), comment).map(|(line, ply)| Key::Comment { line, ply }),
        preceded(not(alt((tag("move"), tag("comment")))), alpha1).map(Key::Word),
    )))
    .parse(name)
}

/// A file from Red's left, and a rank from Black's side.
fn point(input: &str) -> IResult<&str, Point> {
    let digit = || satisfy(|c| c.is_ascii_digit()).map(|digit| digit as u8 - b'0');
    map_opt((digit(), digit()), |(file, rank)| Point::new(file, 9 - rank)).parse(input)
}

/// One move of a line.
pub(super) fn step(input: &str) -> IResult<&str, (Point, Point)> {
    terminated((point, point), multispace0).parse(input)
}

/// The value of `binit`.
pub(super) fn position(text: &str) -> Option<[Option<Point>; PIECES]> {
    let mut points = [None; PIECES];
    let piece = |input| alt((value(None, tag("99")), point.map(Some))).parse(input);
    all_consuming(fill(piece, &mut points)).parse(text).ok()?;
    Some(points)
}

/// A name or a comment, without the escapes of the format and of a web page.
pub(super) fn unescaped(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Ok((rest, character)) = alt((escape, anychar)).parse(text) {
        plain.push(character);
        text = rest;
    }
    plain
}

fn escape(input: &str) -> IResult<&str, char> {
    let line_break = (tag_no_case("<br"), opt(char(' ')), opt(char('/')), char('>'));
    let hexadecimal = map_opt(preceded(tag_no_case("x"), hex_digit1), |digits| u32::from_str_radix(digits, 16).ok());
    let entity = alt((
        value('&', tag("amp")),
        value('<', tag("lt")),
        value('>', tag("gt")),
        value('"', tag("quot")),
        value(' ', tag("nbsp")),
        map_opt(preceded(char('#'), alt((number, hexadecimal))), char::from_u32),
    ));
    alt((value('\n', tag("||")), value('\n', line_break), delimited(char('&'), entity, char(';')))).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::notation::ebnf::Grammar;

    #[test]
    fn the_parsers_take_what_the_grammar_makes() {
        let grammar = Grammar::new(
            include_str!("../../../grammar/dhtmlxq.ebnf"),
            &[
                ("a space or a line break", &[" ", "\r\n"]),
                ("a tag of HTML", &["<br>", "</p>"]),
                ("letters that start with neither move nor comment", &["red", "binit"]),
                ("any other character", &["a", "红", "[", "]"]),
                ("the number of a character", &["65", "x7EA2"]),
            ],
        );
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let [gap, name, text, moves, pieces] =
                ["gap", "name", "text", "moves", "position"].map(|rule| grammar.generate(rule, &mut random).text);
            let block = format!("[DhtmlXQ]{gap}[DhtmlXQ_{name}].{text}[/DhtmlXQ_{name}]{gap}[/DhtmlXQ]");
            assert_eq!(fields(&block).unwrap().len(), 1, "{block}");
            assert!(!unescaped(&text).contains(['|', '#', ';']), "{text}");
            assert!(all_consuming(many0_count(step)).parse(&moves).is_ok(), "{moves}");
            assert!(position(&pieces).is_some(), "{pieces}");
        }
    }
}
