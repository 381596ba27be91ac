//! The tags and moves of a record, and the small languages of the tags' values.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{is_not, tag, take_till, take_till1, take_until, take_while},
    character::complete::{anychar, char, one_of, satisfy, space0, usize as number},
    combinator::{all_consuming, consumed, eof, map_opt, not, opt, peek, rest, value, verify},
    multi::{fill, many_m_n, separated_list1},
    sequence::{delimited, preceded, separated_pair, terminated},
};

use crate::{
    formats::points::{Grid, Point},
    rules::board::{Color, Outcome},
};

/// Each piece's letter in FEN, its name, and its signs in Hangul and in Hanja. The chariot has two code points.
const PIECES: [(u8, &str, &str, &str); 7] = [
    (b'K', "general", "장궁", "將帥楚漢"),
    (b'A', "guard", "사", "士"),
    (b'B', "elephant", "상", "象"),
    (b'N', "horse", "마", "馬"),
    (b'R', "chariot", "차", "車\u{F902}"),
    (b'C', "cannon", "포", "包砲"),
    (b'P', "soldier", "졸병", "卒兵"),
];

/// What follows the tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'t> {
    /// It counts plies.
    Number(usize),
    Step(Step),
    Pass,
    Comment(&'t str),
    /// A word that is none of those.
    Unreadable,
}

/// Pieces are given by White's letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub from: Point,
    pub side: Option<Color>,
    pub piece: u8,
    pub to: Point,
    pub taken: Option<u8>,
}

/// The name of a piece of either side.
pub(super) fn piece_name(letter: u8) -> &'static str {
    PIECES.iter().find(|piece| piece.0.eq_ignore_ascii_case(&letter)).map_or("piece", |piece| piece.1)
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{FEFF}'
}

pub(super) fn skip_space(text: &str) -> &str {
    text.trim_start_matches(is_space)
}

/// A tag's name and value. Quotes within a value are not escaped.
pub(super) fn tag_pair(input: &str) -> IResult<&str, (&str, &str)> {
    let name = take_till1(|c| is_space(c) || "[]\"".contains(c));
    let quoted =
        delimited(char('"'), verify(take_until("\"]"), |value: &str| !value.contains(['\r', '\n'])), tag("\"]"));
    preceded(char('['), separated_pair(name, space0, quoted.map(str::trim))).parse(input)
}

/// A token and its text. Fails only at the end, and at a comment that is not closed.
pub(super) fn token(input: &str) -> IResult<&str, (&str, Token<'_>)> {
    let ends_word = |c| is_space(c) || c == '{';
    let word_end = || peek(alt((value((), satisfy(ends_word)), value((), eof))));
    let comment = delimited(char('{'), take_till(|c| c == '}'), char('}'));
    let pass = (tag("한수"), opt(char(' ')), char('쉼'), opt(check));
    consumed(alt((
        comment.map(Token::Comment),
        terminated(number, char('.')).map(Token::Number),
        terminated(step, word_end()).map(Token::Step),
        value(Token::Pass, (pass, word_end())),
        value(Token::Unreadable, take_till1(ends_word)),
    )))
    .parse(input)
}

fn step(input: &str) -> IResult<&str, Step> {
    // 楚 and 漢 name a side before a piece, and a general alone. 장 is a general, and also starts 장군.
    let mover = alt(((side.map(Some), piece), piece.map(|piece| (None, piece))));
    let taken = preceded(not(check), alt((preceded(side, piece), piece)));
    (point, mover, point, opt(taken), opt(check))
        .map(|(from, (side, piece), to, taken, _)| Step { from, side, piece, to, taken })
        .parse(input)
}

/// The calls of check and of its answer. Records make them loosely, so they are not held against the board.
fn check(input: &str) -> IResult<&str, &str> {
    alt((tag("장군"), tag("멍군"))).parse(input)
}

/// A rank from Han's side, with 0 for the tenth, and a file from Cho's left. Or a file's letter, and a rank from 0 on
/// Cho's side.
fn point(input: &str) -> IResult<&str, Point> {
    let letter = satisfy(|c| c.is_ascii_lowercase()).map(|letter| letter as u8 - b'a');
    alt((
        map_opt((digit, digit), |(rank, file)| Point::new(file.checked_sub(1)?, (10 - rank) % 10)),
        map_opt((letter, digit), |(file, rank)| Point::new(file, rank)),
    ))
    .parse(input)
}

fn digit(input: &str) -> IResult<&str, u8> {
    satisfy(|c| c.is_ascii_digit()).map(|digit| digit as u8 - b'0').parse(input)
}

fn side(input: &str) -> IResult<&str, Color> {
    alt((value(Color::White, one_of("초楚")), value(Color::Black, one_of("한漢")))).parse(input)
}

fn piece(input: &str) -> IResult<&str, u8> {
    placed_piece.map(|letter| letter.to_ascii_uppercase()).parse(input)
}

/// A piece's letter in FEN. In a position, Cho's pieces are in Hangul and Han's in Hanja.
fn placed_piece(input: &str) -> IResult<&str, u8> {
    let letter = |sign| {
        PIECES.into_iter().find_map(|(letter, _, hangul, hanja)| {
            hangul.contains(sign).then_some(letter).or(hanja.contains(sign).then_some(letter.to_ascii_lowercase()))
        })
    };
    map_opt(anychar, letter).parse(input)
}

/// The horses and elephants of one side, from Cho's left. Each wing has one of each.
pub(super) fn array(text: &str) -> Option<[u8; 4]> {
    let mut letters = [0; 4];
    all_consuming(fill(|input| preceded(space0, piece).parse(input), &mut letters)).parse(text).ok()?;
    letters.chunks(2).all(|wing| matches!(wing, b"NB" | b"BN")).then_some(letters)
}

/// A set position, and the side to move. The ranks are listed from Cho's side, and may leave out their last empty points.
pub(super) fn position(text: &str) -> Option<(Grid, Color)> {
    let run = alt((digit.map(|empty| vec![None; empty.into()]), placed_piece.map(|letter| vec![Some(letter)])));
    let rank = map_opt(many_m_n(0, 9, run), |runs| padded(&runs.concat()));
    let kind = preceded(char(' '), rest);
    let turn = opt(delimited(char(' '), side, opt(kind)));
    let (_, (ranks, turn)) = all_consuming((separated_list1(char('/'), rank), turn)).parse(text).ok()?;
    Some((Grid(ranks.try_into().ok()?), turn.unwrap_or(Color::White)))
}

fn padded<const FILES: usize>(points: &[Option<u8>]) -> Option<[Option<u8>; FILES]> {
    let mut rank = [None; FILES];
    rank.get_mut(..points.len())?.copy_from_slice(points);
    Some(rank)
}

/// A side, any words on how the game ended, and whether that side won or lost. Or a draw.
pub(super) fn outcome(text: &str) -> Option<Outcome> {
    let verdict = |(side, _, last): (Color, &str, char)| Outcome::win(if last == '승' { side } else { !side });
    let decided = (side, take_while(|c| !"승패".contains(c)), one_of("승패")).map(verdict);
    let drawn = value(Outcome::Draw, alt((tag("무승부"), tag("빅"))));
    let remark = (space0, char('('), is_not(")"), char(')'));
    let (_, outcome) = all_consuming(terminated(alt((drawn, decided)), opt(remark))).parse(text).ok()?;
    Some(outcome)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::notation::ebnf::Grammar;

    #[test]
    fn the_parsers_take_what_the_grammar_makes() {
        let grammar = Grammar::new(
            include_str!("../../../grammar/gib.ebnf"),
            &[
                ("a name", &["회전", "Note"]),
                ("text on one line", &["접장기", "a \"b\" c"]),
                ("how the game ended", &[" 완", " 0.5점 "]),
                ("text without a closing brace", &["", "좋은 수\n{1. 71졸72"]),
                ("a line break", &["\n", "\r\n"]),
            ],
        );
        let mut random = fastrand::Rng::with_seed(1);
        let mut positions = 0;
        for _ in 0..500 {
            let mut make = |rule| grammar.generate(rule, &mut random).text;
            let (mv, comment, tag) = (make("move"), make("comment"), make("tag"));
            assert!(matches!(token(&mv), Ok(("", (_, Token::Step(_) | Token::Pass)))), "{mv}");
            assert!(matches!(token(comment.trim_end()), Ok(("", (_, Token::Comment(_))))), "{comment}");
            assert!(matches!(tag_pair(&tag), Ok(("", _))), "{tag}");
            let (wings, result, ranks) = (make("array"), make("result"), make("position"));
            assert!(array(&wings).is_some(), "{wings}");
            assert!(outcome(&result).is_some(), "{result}");
            let width = |rank: &str| rank.chars().map(|sign| sign.to_digit(10).unwrap_or(1)).sum::<u32>();
            let fits = ranks.split(' ').next().unwrap().split('/').all(|rank| width(rank) <= 9);
            assert_eq!(position(&ranks).is_some(), fits, "{ranks}");
            positions += u32::from(fits);
        }
        assert!(positions > 0);
    }
}
