//! USI, in which shogi's engines write moves: `7g7f`, `8h2b+`, `P*5e`.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::tag,
    character::complete::satisfy,
    combinator::{opt, verify},
    sequence::separated_pair,
};

use super::{Parsed, digit};
use crate::rules::board::{Geometry, Square};

/// A square as shogi counts it: from 1, at the upper right corner of White's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    pub file: u8,
    pub rank: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usi {
    Step { from: Address, to: Address, promotes: bool },
    Drop { letter: u8, to: Address },
}

impl Address {
    pub fn of(square: Square, geometry: Geometry) -> Address {
        Address { file: geometry.files - geometry.file(square), rank: geometry.ranks - geometry.rank(square) }
    }

    #[inline]
    pub fn on(self, geometry: Geometry) -> Option<Square> {
        geometry.square(geometry.files.checked_sub(self.file)?, geometry.ranks.checked_sub(self.rank)?)
    }
}

impl Usi {
    pub fn to(self) -> Address {
        let (Usi::Step { to, .. } | Usi::Drop { to, .. }) = self;
        to
    }

    /// Appends it without the formatting machinery, which would take longer than reading it did.
    pub fn push_to(self, out: &mut String) {
        let spelled = |Address { file, rank }| [char::from(b'0' + file), char::from(b'a' + rank - 1)];
        out.extend(match self {
            Usi::Step { from, .. } => spelled(from),
            Usi::Drop { letter, .. } => [letter.into(), '*'],
        });
        out.extend(spelled(self.to()));
        if let Usi::Step { promotes: true, .. } = self {
            out.push('+');
        }
    }
}

pub(crate) fn usi(input: &[u8]) -> Parsed<'_, Usi> {
    let step =
        (address, address, opt(tag("+"))).map(|(from, to, plus)| Usi::Step { from, to, promotes: plus.is_some() });
    let drop = separated_pair(satisfy(|letter| letter.is_ascii_uppercase()), tag("*"), address);
    alt((step, drop.map(|(letter, to)| Usi::Drop { letter: letter as u8, to }))).parse(input)
}

fn address(input: &[u8]) -> Parsed<'_, Address> {
    let rank = satisfy(|rank| ('a'..='p').contains(&rank)).map(|rank| rank as u8 - b'a' + 1);
    (verify(digit, |&file| file > 0), rank).map(|(file, rank)| Address { file, rank }).parse(input)
}
