//! What a game's summary must show, if a program is to hold at any ply of its main line.

use std::ops::RangeInclusive;

use wide::u8x16;

use super::{
    counters::Counters,
    text::{Summary, changes, sign},
};
use crate::{
    query::program::{Fact, Op, Program, Quantifier, Squares},
    rules::{
        board::{Color, MAX_SQUARES, SquareSet},
        engine::Piece,
        ruleset::Ruleset,
    },
};

/// So many sums are tested at once, as one vector. Any others are dropped, which only lets more games through.
const LANES: usize = 16;
/// How many operations are looked into. Operations share tracks, so there may be very many.
const MOST_OPERATIONS: usize = 256;

type Lanes = [u8; LANES];

pub(crate) enum Requirement {
    Any(Vec<Requirement>),
    All(Vec<Requirement>),
    /// At some point of the summary, all these sums are within their ranges at once.
    Moment(Box<Moment>),
}

pub(crate) struct Moment {
    /// How far each sum starts above its range's least, and how far above it may be.
    start: Lanes,
    widths: Lanes,
    /// What each letter adds to the sums.
    changes: Vec<Lanes>,
    /// Of the position, if only one will do.
    sign: Option<u8>,
}

/// What is required at one ply.
#[derive(Default)]
struct Constraints {
    sums: Vec<Sum>,
    /// Pieces, each with squares on all of which it must stand.
    placed: Vec<(Piece, u128)>,
}

/// A sum of counters, and its range.
struct Sum {
    /// A bit for the counter of each piece.
    pieces: u64,
    squares: u128,
    range: RangeInclusive<u32>,
}

impl Requirement {
    pub(in crate::query) fn of(program: &Program, ruleset: &Ruleset) -> Requirement {
        Compiler { program, counters: Counters::of(ruleset), room: MOST_OPERATIONS }.requirement(&program.root)
    }

    pub fn is_met_by(&self, summary: &Summary<'_>) -> bool {
        match self {
            Requirement::Any(parts) => parts.iter().any(|part| part.is_met_by(summary)),
            Requirement::All(parts) => parts.iter().all(|part| part.is_met_by(summary)),
            Requirement::Moment(moment) => moment.occurs_in(summary),
        }
    }
}

impl Moment {
    fn new(sums: &[Sum], sign: Option<u8>, counters: &Counters<'_>) -> Moment {
        let mut moment = Moment { start: [0; _], widths: [0; _], changes: vec![[0; _]; 2 * counters.len()], sign };
        for (lane, sum) in sums.iter().take(LANES).enumerate() {
            let pieces = counters.pieces().filter(|&piece| sum.pieces >> counters.of_piece(piece) & 1 == 1);
            let pieces = pieces.map(|piece| (counters.of_piece(piece), counters.start.count(piece)));
            let mut total = 0;
            for (counter, count) in pieces.chain(sum.squares.squares().map(|square| (counters.of_square(square), 1))) {
                total += count;
                moment.changes[counters.change(counter, false)][lane] = 1_u8.wrapping_neg();
                moment.changes[counters.change(counter, true)][lane] = 1;
            }
            moment.start[lane] = total.wrapping_sub(*sum.range.start()) as u8;
            moment.widths[lane] = sum.range.end().saturating_sub(*sum.range.start()) as u8;
        }
        moment
    }

    fn occurs_in(&self, summary: &Summary<'_>) -> bool {
        let mut sums = self.start;
        let occurs_early = self.follow(&mut sums, summary.early);
        self.holds(&self.start)
            || (occurs_early && self.sign.is_none_or(|sign| summary.signs.contains(&sign)))
            || self.holds(&sums)
            || self.follow(&mut sums, summary.late)
    }

    /// Changes the sums, and says whether they were all in range after any letter.
    #[inline(always)]
    fn follow(&self, sums: &mut Lanes, letters: &[u8]) -> bool {
        let mut occurs = false;
        for change in changes(letters) {
            let Some(change) = self.changes.get(change) else { return true };
            *sums = (u8x16::from_array(*sums) + u8x16::from_array(*change)).to_array();
            occurs |= self.holds(sums);
        }
        occurs
    }

    /// A sum below its range wraps round, and so lies above it.
    #[inline(always)]
    fn holds(&self, sums: &Lanes) -> bool {
        u8x16::from_array(*sums).min(u8x16::from_array(self.widths)).simd_eq(u8x16::from_array(*sums)).all()
    }
}

struct Compiler<'a> {
    program: &'a Program,
    counters: Counters<'a>,
    room: usize,
}

impl Compiler<'_> {
    fn requirement(&mut self, op: &Op) -> Requirement {
        let mut constraints = Constraints::default();
        let mut parts = Vec::new();
        self.add(op, &mut constraints, &mut parts);
        if !constraints.sums.is_empty() {
            let sign = self.sign(&constraints);
            parts
                .insert(0, Requirement::Moment(Box::new(Moment::new(&merged(constraints.sums), sign, &self.counters))));
        }
        <[Requirement; 1]>::try_from(parts).map_or_else(Requirement::All, |[only]| only)
    }

    /// The sign of the only position that meets the constraints: one with no room for a piece that they do not place.
    fn sign(&self, Constraints { sums, placed }: &Constraints) -> Option<u8> {
        let squares_of =
            |piece| placed.iter().filter(|(own, _)| *own == piece).fold(0, |all, (_, squares)| all | squares);
        let is_full = |color| {
            let pieces = self.counters.pieces().filter(|piece| piece.color == color);
            let count: u32 = pieces.map(|piece| squares_of(piece).count()).sum();
            sums.iter()
                .any(|sum| Some(sum.pieces) == self.whole_pieces(&Squares::Side(color)) && *sum.range.end() <= count)
        };
        let hash = |piece| {
            Counters::hash_all(self.counters.of_piece(piece), squares_of(piece) ^ self.counters.start.squares_of(piece))
        };
        Color::BOTH
            .into_iter()
            .all(is_full)
            .then(|| sign(self.counters.pieces().map(hash).fold(0, |all, hash| all ^ hash)))
    }

    /// Adds what follows from an operation at the ply where it holds, and what it requires of any ply.
    fn add(&mut self, op: &Op, here: &mut Constraints, parts: &mut Vec<Requirement>) {
        let Some(room) = self.room.checked_sub(1) else { return };
        self.room = room;
        let Program { facts, tracks, .. } = self.program;
        match op {
            Op::All(ops) => ops.iter().for_each(|op| self.add(op, here, parts)),
            Op::Any(ops) => parts.push(Requirement::Any(ops.iter().map(|op| self.requirement(op)).collect())),
            Op::NotEmpty(squares) => self.add_size(squares, 1..=MAX_SQUARES as u32, here),
            Op::Not(inner) if let Op::NotEmpty(squares) = &**inner => self.add_size(squares, 0..=0, here),
            Op::Size(squares, sizes) => self.add_size(squares, sizes.clone(), here),
            Op::Fact(index) if let Fact::Ever(inner) = &facts[*index] => parts.push(self.requirement(inner)),
            Op::Track { index, .. } if !matches!(tracks[*index].quantifier, Quantifier::Lasts(0)) => {
                parts.push(self.requirement(&tracks[*index].op));
            }
            _ => {}
        }
    }

    fn add_size(&self, squares: &Squares, sizes: RangeInclusive<u32>, here: &mut Constraints) {
        if let Some(pieces) = self.whole_pieces(squares) {
            return here.sums.push(Sum { pieces, squares: 0, range: sizes });
        }
        let &Squares::Piece(piece, among) = squares else { return };
        let (least, most) = sizes.into_inner();
        let among = among & self.program.board;
        let own = among & self.counters.start.squares_of(piece);
        // A square that holds what it started with cannot hold this piece too.
        let foreign = among & self.counters.start.occupied() & !own;
        here.placed.extend((least == among.count()).then_some((piece, among)));
        here.sums.extend([
            Sum { pieces: self.bit(piece), squares: 0, range: least..=MAX_SQUARES as u32 },
            Sum { pieces: 0, squares: own, range: least.saturating_sub((among & !own).count())..=most },
            Sum { pieces: 0, squares: foreign, range: 0..=among.count().saturating_sub(least) },
        ]);
    }

    fn bit(&self, piece: Piece) -> u64 {
        1 << self.counters.of_piece(piece)
    }

    /// The pieces, if the squares are those of certain pieces wherever they stand.
    fn whole_pieces(&self, squares: &Squares) -> Option<u64> {
        match squares {
            Squares::Piece(piece, u128::MAX) => Some(self.bit(*piece)),
            Squares::Side(color) => {
                Some(self.counters.pieces().filter(|piece| piece.color == *color).map(|piece| self.bit(piece)).sum())
            }
            Squares::Union(parts) => parts.iter().try_fold(0, |pieces, (adds, part)| {
                self.whole_pieces(part).map(|part| if *adds { pieces | part } else { pieces & !part })
            }),
            _ => None,
        }
    }
}

/// Makes one sum of the counters that must be 0, and one of the squares that must be held, so that a whole
/// position fits in the lanes. Drops the sums that say nothing.
fn merged(sums: Vec<Sum>) -> Vec<Sum> {
    let mut none = Sum { pieces: 0, squares: 0, range: 0..=0 };
    let mut held = 0;
    let mut others = Vec::new();
    for sum in sums {
        let (least, most) = (*sum.range.start(), *sum.range.end());
        let greatest = if sum.pieces == 0 { sum.squares.count() } else { MAX_SQUARES as u32 };
        if most == 0 {
            none.pieces |= sum.pieces;
            none.squares |= sum.squares;
        } else if sum.pieces == 0 && least == greatest {
            held |= sum.squares;
        } else if least > 0 || most < greatest {
            others.push(sum);
        }
    }
    let held = Sum { pieces: 0, squares: held, range: held.count()..=held.count() };
    [none, held].into_iter().chain(others).collect()
}
