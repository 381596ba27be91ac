//! The header: the keys, the starting position, the result and the names.

use nom::{
    Parser,
    bytes::complete::take,
    combinator::{map_parser, map_res},
    multi::length_data,
    number::complete::u8 as byte,
};

use super::keys::{Keys, NEWEST, keys};
use crate::{
    formats::{
        assembly::Fault,
        points::{
            Point,
            xiangqi::{PIECES, Start},
        },
    },
    rules::{
        board::{Color, Outcome},
        notation::Parsed,
    },
};

pub(super) const LENGTH: usize = 1024;

// Where the parts that can be at fault start.
const VERSION_AT: usize = 2;
const SEEDS_AT: usize = 12;
const PIECES_AT: usize = 16;
const RESULT_AT: usize = 51;

/// The tag, the offset and the size of each text. Its first byte is its length.
const TEXTS: [(&str, usize, usize); 12] = [
    ("Event", 0xD0, 64),
    ("Site", 0x120, 16),
    ("Date", 0x110, 16),
    ("White", 0x130, 16),
    ("Black", 0x140, 16),
    ("Title", 0x50, 64),
    ("Subtitle", 0x90, 64),
    ("TimeRule", 0x150, 64),
    ("WhiteTime", 0x190, 16),
    ("BlackTime", 0x1A0, 16),
    ("Annotator", 0x1D0, 16),
    ("Author", 0x1E0, 16),
];

pub(super) struct Header<'b> {
    pub keys: Keys,
    pub start: Start,
    pub turn: Color,
    pub outcome: Option<Outcome>,
    /// The name of each tag, and its bytes.
    pub texts: Vec<(&'static str, &'b [u8])>,
}

impl Header<'_> {
    pub fn parse(bytes: &[u8; LENGTH]) -> Result<Header<'_>, Fault> {
        let pieces = map_res(take(PIECES), <[u8; PIECES]>::try_from);
        let move_shown = take(2usize);
        let (_, (keys, pieces, _, turn, result)) = (keys, pieces, move_shown, byte, byte)
            .parse(&bytes[..])
            .map_err(|_| Fault::new(0, "it does not start with `XQ`"))?;
        if keys.version > NEWEST {
            let why = format!("it is in version {}, and adli reads those up to {NEWEST}", keys.version);
            return Err(Fault::new(VERSION_AT, why));
        }
        if keys.are_damaged {
            return Err(Fault::new(SEEDS_AT, "the keys that unscramble it are damaged"));
        }
        let start = Start::new(keys.unscramble_pieces(pieces).map(point)).map_err(|why| Fault::new(PIECES_AT, why))?;
        let outcome = match result {
            0 => None,
            1 => Some(Outcome::WhiteWins),
            2 => Some(Outcome::BlackWins),
            3 | 4 => Some(Outcome::Draw),
            _ => return Err(Fault::new(RESULT_AT, "its result is damaged")),
        };
        let mut texts = Vec::new();
        for (name, at, size) in TEXTS {
            let too_long = |_| Fault::new(at, format!("the text for the tag {name} is longer than its field"));
            let (_, value) = text(&bytes[at..], size).map_err(too_long)?;
            texts.push((name, value));
        }
        let turn = if turn == 1 { Color::Black } else { Color::White };
        Ok(Header { keys, start, turn, outcome, texts })
    }
}

/// The tens are the file and the units the rank. Any larger number is off the board.
pub(super) fn point(number: u8) -> Option<Point> {
    Point::new(number / 10, number % 10)
}

fn text(input: &[u8], size: usize) -> Parsed<'_, &[u8]> {
    map_parser(take(size), length_data(byte)).parse(input)
}
