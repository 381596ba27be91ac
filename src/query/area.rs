//! Sets of squares as an expression names them, before any board is known.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::tag,
    character::complete::{satisfy, u8 as number},
    combinator::{map_opt, opt, value},
    sequence::preceded,
};

use crate::rules::{
    board::{Color, Geometry, MAX_SIDE},
    notation::{Parsed, whole},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Area {
    /// Between two files and two ranks, each counted from 0 and in either order.
    Rectangle {
        files: [u8; 2],
        ranks: [u8; 2],
    },
    Shade {
        is_light: bool,
    },
}

impl Area {
    /// `d4`, `d`, `7`, a range of any of those, `light` or `dark`.
    pub fn parse(word: &str) -> Option<Area> {
        const ALL: [u8; 2] = [0, MAX_SIDE];
        fn range<'a, T: Copy>(
            end: fn(&'a [u8]) -> Parsed<'a, T>,
        ) -> impl Parser<&'a [u8], Output = [T; 2], Error = ()> {
            (end, opt(preceded(tag("-"), end))).map(|(first, last)| [first, last.unwrap_or(first)])
        }
        let word = word.to_ascii_lowercase();
        let mut area = alt((
            value(Area::Shade { is_light: true }, tag("light")),
            value(Area::Shade { is_light: false }, tag("dark")),
            range(|input| (file, rank).parse(input))
                .map(|corners| Area::Rectangle { files: corners.map(|at| at.0), ranks: corners.map(|at| at.1) }),
            range(file).map(|files| Area::Rectangle { files, ranks: ALL }),
            range(rank).map(|ranks| Area::Rectangle { files: ALL, ranks }),
        ));
        whole(|input| area.parse(input), &word)
    }

    /// Its squares on a board, as one side sees them: for Black the ranks are mirrored, and the shades swapped.
    pub fn on(self, geometry: Geometry, viewer: Color) -> u128 {
        let is_between = |[one, other]: [u8; 2], line| (one.min(other)..=one.max(other)).contains(&line);
        geometry.select(|square| match self {
            Area::Rectangle { files, ranks } => {
                is_between(files, geometry.file(square))
                    && is_between(ranks, geometry.rank(geometry.seen_by(viewer, square)))
            }
            Area::Shade { is_light } => {
                ((geometry.file(square) + geometry.rank(square)) % 2 == 1) == viewer.pick(is_light, !is_light)
            }
        })
    }
}

fn file(input: &[u8]) -> Parsed<'_, u8> {
    satisfy(|letter| ('a'..char::from(b'a' + MAX_SIDE)).contains(&letter))
        .map(|letter| letter as u8 - b'a')
        .parse(input)
}

fn rank(input: &[u8]) -> Parsed<'_, u8> {
    map_opt(number, |rank| rank.checked_sub(1).filter(|&rank| rank < MAX_SIDE)).parse(input)
}
