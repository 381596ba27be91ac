//! FEN as its producers write it, read without a ruleset.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::tag,
    character::complete::{satisfy, u8 as number},
    combinator::opt,
    multi::many1,
    sequence::{preceded, separated_pair},
};

use super::{Parsed, whole};
use crate::{
    rules::board::{Color, MAX_SIDE},
    words::excerpt,
};

/// Far longer than any real FEN, and short enough that a hostile one costs nothing.
const LONGEST: usize = 2048;

/// The fields of a FEN. Only the board and the side to move have been checked.
#[derive(Debug, Default)]
pub(crate) struct Fen<'a> {
    /// From Black's side down. One past the board's last may be a pocket.
    pub rows: Vec<Vec<Option<FenPiece>>>,
    /// The letters between brackets.
    pub pocket: &'a str,
    pub turn: Option<Color>,
    pub castling: Option<&'a str>,
    pub en_passant: Option<&'a str>,
    /// The halfmove clock and the move number.
    pub counters: Vec<&'a str>,
    pub checks: Option<Checks>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FenPiece {
    pub letter: u8,
    /// After a `+`: it is the promoted form of the piece that has the letter.
    pub is_form: bool,
    /// Before a `~`: it returns to a pocket as a pawn.
    pub promoted: bool,
}

/// A count of checks, for White and for Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Checks {
    /// `+1+0`, as Lichess writes it.
    Given([u8; 2]),
    /// `2+3`, as engines write it.
    Remaining([u8; 2]),
}

impl Fen<'_> {
    /// The files and ranks of the board. A last row that is short and has no gaps is a pocket.
    pub fn size(&self) -> (usize, usize) {
        let files = self.rows.first().map_or(0, Vec::len);
        let pocket = self.rows.last().is_some_and(|row| row.len() < files && row.iter().all(Option::is_some));
        (files, self.rows.len() - usize::from(pocket))
    }
}

/// Reads a FEN, or says in words why it cannot.
pub(crate) fn parse(text: &str) -> Result<Fen<'_>, String> {
    if text.len() > LONGEST {
        return Err("it is far too long".into());
    }
    let mut fields = text.split_whitespace();
    let board = fields.next().ok_or("it is empty")?;
    let (board, pocket) = board.strip_suffix(']').and_then(|board| board.split_once('[')).unwrap_or((board, ""));
    let rows = board.split('/').map(row).collect::<Result<_, _>>()?;
    let turn = match fields.next() {
        None => None,
        // Xiangqi's first player is Red.
        Some("w" | "W" | "r") => Some(Color::White),
        Some("b" | "B") => Some(Color::Black),
        Some(other) => return Err(format!("`{}` is no side to move: it is w or b", excerpt(other))),
    };
    let mut fen = Fen { rows, pocket: pocket.trim_matches('-'), turn, ..Fen::default() };
    let mut rest = Vec::new();
    for field in fields {
        match whole(checks, field) {
            Some(checks) => fen.checks = Some(checks),
            None => rest.push(field),
        }
    }
    // XBoard leaves out castling and en passant where a game has neither.
    let is_number = |field: &&str| field.bytes().all(|byte| byte.is_ascii_digit());
    let named = if rest.first().is_some_and(is_number) {
        0
    } else if rest.len() == 3 && rest[1..].iter().all(is_number) {
        1
    } else {
        2
    };
    fen.counters = rest.split_off(named.min(rest.len()));
    let given = |index: usize| rest.get(index).copied().filter(|&field| !matches!(field, "-" | "–"));
    fen.castling = given(0);
    fen.en_passant = given(1);
    Ok(fen)
}

/// Pieces in a row, as in `Kq+P`. None for any other text.
pub(crate) fn pieces(text: &str) -> Option<Vec<FenPiece>> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'+');
    row(text).ok().filter(|_| is_plain)?.into_iter().collect()
}

/// The FEN that an SFEN stands for. There `b` is the side of the capitals, the pieces in hand follow it with their
/// counts, and the last field counts plies. None for a text of any other shape.
pub(crate) fn of_sfen(text: &str) -> Option<String> {
    let fields = Vec::from_iter(text.strip_prefix("sfen ").unwrap_or(text).split_whitespace());
    let (board, turn, hands, ply) = match fields[..] {
        [board, turn, hands] => (board, turn, hands, 1),
        [board, turn, hands, ply] => (board, turn, hands, ply.parse::<u32>().ok()?.max(1)),
        _ => return None,
    };
    let pocket = if hands == "-" { String::new() } else { whole(held, hands)? };
    let (turn, number) = match turn {
        "b" => ('w', ply / 2 + 1),
        "w" => ('b', ply.div_ceil(2)),
        _ => return None,
    };
    (!board.contains('[')).then(|| format!("{board}[{pocket}] {turn} - - 0 {number}"))
}

/// Pieces with their counts, as in `2Pr`, spelled out.
fn held(input: &[u8]) -> Parsed<'_, String> {
    let run = (opt(number), satisfy(|letter| letter.is_ascii_alphabetic()))
        .map(|(count, letter)| letter.to_string().repeat(count.unwrap_or(1).into()));
    many1(run).map(|runs| runs.concat()).parse(input)
}

fn row(text: &str) -> Result<Vec<Option<FenPiece>>, String> {
    let mut cells = Vec::with_capacity(MAX_SIDE.into());
    let mut input = text.as_bytes();
    while !input.is_empty() {
        if let Ok((rest, piece)) = piece(input) {
            cells.push(Some(piece));
            input = rest;
        } else if let Parsed::Ok((rest, empty)) = number(input) {
            cells.resize(cells.len() + usize::from(empty), None);
            input = rest;
        } else {
            let stray = String::from_utf8_lossy(input).chars().next().unwrap_or_default();
            return Err(format!("`{stray}` in `{}` is neither a piece nor a count of squares", excerpt(text)));
        }
    }
    Ok(cells)
}

/// Matched as a slice, which takes half the time that combinators do.
#[inline(always)]
fn piece(input: &[u8]) -> Parsed<'_, FenPiece> {
    let (is_form, input) = input.strip_prefix(b"+").map_or((false, input), |rest| (true, rest));
    match *input {
        [letter, b'~', ref rest @ ..] if letter.is_ascii_alphabetic() => {
            Ok((rest, FenPiece { letter, is_form, promoted: true }))
        }
        [letter, ref rest @ ..] if letter.is_ascii_alphabetic() => {
            Ok((rest, FenPiece { letter, is_form, promoted: false }))
        }
        _ => Err(nom::Err::Error(())),
    }
}

fn checks(input: &[u8]) -> Parsed<'_, Checks> {
    let pair = || separated_pair(number, tag("+"), number).map(<[u8; 2]>::from);
    alt((preceded(tag("+"), pair()).map(Checks::Given), pair().map(Checks::Remaining))).parse(input)
}

/// A square such as `e6`, as its file from 0 and its rank as written.
pub(crate) fn square(input: &[u8]) -> Parsed<'_, (u8, u8)> {
    (satisfy(|file| file.is_ascii_lowercase()).map(|file| file as u8 - b'a'), number).parse(input)
}
