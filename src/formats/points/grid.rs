//! The board's points, and what stands on them.

use std::{
    fmt,
    ops::{Index, IndexMut},
};

use crate::rules::board::Color;

const FILES: usize = 9;
const RANKS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    file: u8,
    rank: u8,
}

impl Point {
    /// Both count from 0, from the corner at White's left hand.
    pub fn new(file: u8, rank: u8) -> Option<Point> {
        (usize::from(file) < FILES && usize::from(rank) < RANKS).then_some(Point { file, rank })
    }
}

/// As in PGN: `a1` to `i10`.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file), self.rank + 1)
    }
}

/// The letter that FEN has for the piece on each point. The ranks are listed from White's side.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Grid(pub [[Option<u8>; FILES]; RANKS]);

impl Grid {
    /// The first point on which such a piece stands.
    pub fn find(&self, letter: u8) -> Option<Point> {
        let index = self.0.as_flattened().iter().position(|&piece| piece == Some(letter))?;
        Point::new((index % FILES) as u8, (index / FILES) as u8)
    }

    pub fn fen(&self, turn: Color) -> String {
        let ranks: Vec<String> = self.0.iter().rev().map(|rank| spell_rank(rank)).collect();
        format!("{} {} - - 0 1", ranks.join("/"), turn.pick('w', 'b'))
    }
}

fn spell_rank(rank: &[Option<u8>]) -> String {
    let runs = rank.chunk_by(|one, next| one.is_none() && next.is_none());
    runs.map(|run| char::from(run[0].unwrap_or(b'0' + run.len() as u8))).collect()
}

impl Index<Point> for Grid {
    type Output = Option<u8>;

    fn index(&self, point: Point) -> &Option<u8> {
        &self.0[usize::from(point.rank)][usize::from(point.file)]
    }
}

impl IndexMut<Point> for Grid {
    fn index_mut(&mut self, point: Point) -> &mut Option<u8> {
        &mut self.0[usize::from(point.rank)][usize::from(point.file)]
    }
}
