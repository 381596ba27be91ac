//! The words of descriptive notation. Where one entry starts another, the longer stands first.

use nom::{
    Parser,
    bytes::complete::{tag, tag_no_case},
    combinator::opt,
};

use super::written::{BoardSide, Purpose};
use crate::rules::notation::{Parsed, gap, san::Marks, word_end};

pub(super) const PIECES: &[(&str, u8)] = &[
    ("King", b'K'),
    ("Queen", b'Q'),
    ("Rook", b'R'),
    ("Bishop", b'B'),
    ("Knight", b'N'),
    ("Kt", b'N'),
    ("KT", b'N'),
    ("Pawn", b'P'),
    ("king", b'K'),
    ("queen", b'Q'),
    ("rook", b'R'),
    ("bishop", b'B'),
    ("knight", b'N'),
    ("pawn", b'P'),
];

pub(super) const RANKS: &[(&str, u8)] = &[
    ("first", 1),
    ("second", 2),
    ("third", 3),
    ("fourth", 4),
    ("fifth", 5),
    ("sixth", 6),
    ("seventh", 7),
    ("eighth", 8),
];

pub(super) const TAKES: &[&str] = &["takes", "take", "tks.", "tks", "captures"];

/// What stands for the square, in a move that names none.
pub(super) const PURPOSES: &[(&str, Purpose)] = &[
    ("interposes", Purpose::Block),
    ("interposed", Purpose::Block),
    ("covers", Purpose::Block),
    ("takes", Purpose::Capture),
    ("retakes", Purpose::Capture),
    ("recaptures", Purpose::Capture),
    ("moves", Purpose::Any),
    ("retires", Purpose::Any),
    ("retreats", Purpose::Any),
    ("one square", Purpose::Advance(1)),
    ("one step", Purpose::Advance(1)),
    ("one sq", Purpose::Advance(1)),
    ("one", Purpose::Advance(1)),
    ("two squares", Purpose::Advance(2)),
    ("two steps", Purpose::Advance(2)),
    ("two sq", Purpose::Advance(2)),
    ("two", Purpose::Advance(2)),
];

/// Besides `ch` and `mate`, which algebraic notation has too.
pub(super) const CHECKS: &[(&str, Marks)] = &[
    ("checks", Marks::CHECK),
    ("checking", Marks::CHECK),
    ("gives check", Marks::CHECK),
    ("giving check", Marks::CHECK),
    ("discovers check", Marks::CHECK),
    ("discovering check", Marks::CHECK),
    ("mates", Marks::MATE),
    ("mating", Marks::MATE),
    ("checkmates", Marks::MATE),
    ("checkmating", Marks::MATE),
    ("checkmate", Marks::MATE),
    ("check-mate", Marks::MATE),
    ("gives mate", Marks::MATE),
    ("giving mate", Marks::MATE),
    ("gives checkmate", Marks::MATE),
    ("giving checkmate", Marks::MATE),
];

/// After `mate` or `mates`, these say that the mate is still to come.
pub(super) const LATER: &[&str] = &["in", "next", "follows", "by"];

pub(super) const EN_PASSANT: &[&str] = &["en passant", "en pass", "en pas", "in passing", "e. p", "i.p"];

/// These stand before the name of the new piece.
pub(super) const BECOMES: &[&str] =
    &["becomes", "becoming", "bec", "makes", "making", "claims", "claiming", "promotes to", "promoting to"];

pub(super) const QUEENS: &[&str] = &["queens", "queening"];

pub(super) const CASTLES: &[&str] = &["castles", "castle", "castled"];

/// These may stand between `Castles` and its side.
pub(super) const TOWARDS: &[&str] = &["on the", "on his", "on", "with the", "with his", "with", "to the", "to"];

pub(super) const CASTLING_SIDES: &[(&str, BoardSide)] = &[
    ("kingside", BoardSide::King),
    ("queenside", BoardSide::Queen),
    ("short", BoardSide::King),
    ("long", BoardSide::Queen),
];

/// The words that may follow a move which leaves something unsaid.
pub(super) const AFTER_A_MOVE: &[&str] = &["and", "resigns", "best", "but", "if", "not", "now", "the"];

/// The first of a table's phrases that the input starts with, and its value.
pub(crate) fn one_of_phrases<'a, T: Copy>(table: &[(&str, T)], input: &'a [u8]) -> Parsed<'a, T> {
    let found = table.iter().find_map(|&(words, value)| Some((whole_words(words, input).ok()?.0, value)));
    found.ok_or(nom::Err::Error(()))
}

/// The first of some phrases that the input starts with.
pub(crate) fn phrase<'a>(phrases: &[&str]) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    move |input| phrases.iter().find_map(|words| whole_words(words, input).ok()).ok_or(nom::Err::Error(()))
}

/// Words in any case, and however they are wrapped.
fn whole_words<'a>(words: &str, mut input: &'a [u8]) -> Parsed<'a, ()> {
    for (index, word) in words.split(' ').enumerate() {
        if index > 0 {
            (input, _) = (gap, opt(tag(" "))).parse(input)?;
        }
        (input, _) = tag_no_case(word).parse(input)?;
    }
    word_end(input)
}
