//! A game's record in the `.cbh` file.

use super::part::big_endian;
use crate::rules::board::{Color, GameResult};

/// The length of each record, and of the file's own header.
pub(super) const LENGTH: usize = 46;

#[derive(Clone, Copy)]
pub(super) struct Header(pub [u8; LENGTH]);

impl Header {
    /// What such records are called, if it is no game to be read.
    pub fn other_kind(&self) -> Option<&'static str> {
        const TEXT: u8 = 0x02;
        const DELETED: u8 = 0x80;
        if self.0[0] & DELETED != 0 {
            Some("records that are marked as deleted")
        } else {
            (self.0[0] & TEXT != 0).then_some("pages of text")
        }
    }

    /// The offset in the `.cbg` file.
    pub fn moves(&self) -> u64 {
        self.number(1, 4)
    }

    /// The offset in the `.cba` file, or 0.
    pub fn annotations(&self) -> u64 {
        self.number(5, 4)
    }

    pub fn player(&self, color: Color) -> u64 {
        self.number(color.pick(9, 12), 3)
    }

    pub fn event(&self) -> u64 {
        self.number(15, 3)
    }

    pub fn annotator(&self) -> u64 {
        self.number(18, 3)
    }

    pub fn source(&self) -> u64 {
        self.number(21, 3)
    }

    pub fn date(&self) -> u64 {
        self.number(24, 3)
    }

    /// None if the code is none of ChessBase's. The inner one is for a line of analysis.
    pub fn result(&self) -> Option<Option<GameResult>> {
        Some(Some(match self.0[27] {
            white @ 0..=2 => GameResult::played(white, 2 - white),
            3 => return Some(None),
            code @ 4..=6 => GameResult::forfeited(code - 4, 6 - code),
            7 => GameResult::played(0, 0),
            _ => return None,
        }))
    }

    /// The NAG that a line of analysis has in place of a result.
    pub fn evaluation(&self) -> Option<&u8> {
        const LINE: u8 = 3;
        Some(&self.0[28]).filter(|&&nag| self.0[27] == LINE && nag != 0)
    }

    /// How many whole moves the main line has, up to 255. 0 is unknown.
    pub fn length(&self) -> usize {
        self.0[45].into()
    }

    /// With the round within it. 0 is unknown.
    pub fn round(&self) -> [u8; 2] {
        [self.0[29], self.0[30]]
    }

    pub fn rating(&self, color: Color) -> Option<u64> {
        Some(self.number(color.pick(31, 33), 2)).filter(|&rating| rating > 0)
    }

    pub fn eco(&self) -> Option<[u8; 3]> {
        let code = (self.number(35, 2) >> 7).checked_sub(1).filter(|&code| code < 500)?;
        Some([b'A' + (code / 100) as u8, b'0' + (code / 10 % 10) as u8, b'0' + (code % 10) as u8])
    }

    fn number(&self, start: usize, length: usize) -> u64 {
        big_endian(&self.0[start..start + length])
    }
}

/// A packed date as PGN writes it.
pub(super) fn date(packed: u64) -> [u8; 10] {
    let mut text = *b"????.??.??";
    for (digits, mut number) in [(0..4, packed >> 9 & 0xFFF), (5..7, packed >> 5 & 15), (8..10, packed & 31)] {
        for digit in digits.rev().take(if number == 0 { 0 } else { 4 }) {
            text[digit] = b'0' + (number % 10) as u8;
            number /= 10;
        }
    }
    text
}
