//! The statements of CSA.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{is_not, tag},
    character::complete::{char, digit1, satisfy, space0, u32 as number},
    combinator::{map_opt, opt, recognize, rest, value},
    multi::{count, many0},
    sequence::{preceded, separated_pair, terminated},
};

use crate::{
    formats::shogi::{
        Parsed,
        ending::{ENDINGS, Ending},
        grid::owned_by,
        moves::{Elapsed, Origin, Words, piece_by},
        whole,
    },
    rules::{
        board::Color,
        notation::{fen::FenPiece, usi::Address},
    },
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Statement<'t> {
    /// The version, or the line between two games.
    Furniture,
    Comment(&'t str),
    Header(&'t str, &'t str),
    /// The usual start, less some pieces.
    Usual(Vec<(Address, FenPiece)>),
    /// A rank's number, and its squares.
    Row(u8, Vec<Option<FenPiece>>),
    Placed(Color, Vec<Placement>),
    Turn(Color),
    Move(Words),
    Time(Elapsed<'t>),
    End(&'static Ending),
    /// The side that has lost by a foul.
    Foul(Color),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    Board(Address, FenPiece),
    Hand(FenPiece),
    /// All the pieces that are nowhere else go to the hand.
    Rest,
}

/// The statements of a line. A comma parts them, but is text in a comment or a header.
pub(super) fn statements(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let parts = if line.starts_with(['\'', '$', 'N']) { None } else { line.split_once(',') };
        let (first, rest) = parts.unwrap_or((line, ""));
        let is_done = line.is_empty();
        line = rest.trim_start();
        (!is_done).then(|| first.trim_end())
    })
    .filter(|statement| !statement.is_empty())
}

/// None for a statement that cannot be read.
pub(super) fn statement(text: &str) -> Option<Statement<'_>> {
    let time = (number, recognize(opt((char('.'), digit1))))
        .map(|(seconds, fraction)| Statement::Time(Elapsed { seconds, fraction }));
    let version = recognize((char('V'), digit1, opt((char('.'), digit1))));
    let ending = map_opt(rest, |code| ENDINGS.iter().find(|ending| ending.code == Some(code)));
    let any = alt((
        step,
        preceded(char('T'), time),
        preceded(char('\''), rest).map(Statement::Comment),
        (alt((tag("N+"), tag("N-"))), rest).map(|(key, name)| Statement::Header(key, name)),
        preceded(char('$'), separated_pair(is_not(":"), char(':'), rest))
            .map(|(key, value)| Statement::Header(key, value)),
        preceded(char('P'), position),
        preceded(
            char('%'),
            alt((terminated(side, tag("ILLEGAL_ACTION")).map(Statement::Foul), ending.map(Statement::End))),
        ),
        side.map(Statement::Turn),
        value(Statement::Furniture, alt((version, tag("/")))),
    ));
    whole(any, text)
}

fn side(input: &str) -> Parsed<'_, Color> {
    alt((value(Color::White, char('+')), value(Color::Black, char('-')))).parse(input)
}

fn figure(input: &str) -> Parsed<'_, u8> {
    satisfy(|c| ('1'..='9').contains(&c)).map(|c| c as u8 - b'0').parse(input)
}

fn square(input: &str) -> Parsed<'_, Address> {
    (figure, figure).map(|(file, rank)| Address { file, rank }).parse(input)
}

fn piece(input: &str) -> Parsed<'_, FenPiece> {
    piece_by(input, |text, name| text.strip_prefix(name.code))
}

fn step(input: &str) -> Parsed<'_, Statement<'_>> {
    (side, alt((square.map(Origin::Square), value(Origin::Hand, tag("00")))), square, piece)
        .map(|(side, origin, to, piece)| {
            Statement::Move(Words { side: Some(side), to: Some(to), piece, origin, promotes: false })
        })
        .parse(input)
}

/// What follows a `P`.
fn position(input: &str) -> Parsed<'_, Statement<'_>> {
    let cell =
        preceded(space0, alt((value(None, char('*')), (side, piece).map(|(side, piece)| Some(owned_by(side, piece))))));
    let placement = alt((
        (square, piece).map(|(square, piece)| Placement::Board(square, piece)),
        preceded(tag("00"), alt((piece.map(Placement::Hand), value(Placement::Rest, tag("AL"))))),
    ));
    alt((
        preceded(char('I'), many0((square, piece))).map(Statement::Usual),
        (figure, count(cell, 9)).map(|(rank, cells)| Statement::Row(rank, cells)),
        (side, many0(placement)).map(|(side, pieces)| Statement::Placed(side, pieces)),
    ))
    .parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::notation::ebnf::Grammar;

    #[test]
    fn the_parsers_take_what_the_grammar_makes() {
        let samples: &[(&str, &[&str])] =
            &[("a key", &["EVENT", "Round"]), ("text on one line", &["名人戦", "a, b:c"])];
        let grammar = Grammar::new(include_str!("../../../../grammar/csa.ebnf"), samples);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let line = grammar.generate("line", &mut random).text;
            assert!(statements(&line).map(statement).all(|read| read.is_some()), "{line}");
        }
    }
}
