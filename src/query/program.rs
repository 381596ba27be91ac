//! An expression compiled for one ruleset: operations on sets of squares.

use std::ops::RangeInclusive;

use super::{
    Needs, Ply, PlyField, Value,
    condition::{Condition, Relation},
    expression::{Term, Test},
    syntax::Arithmetic,
};
use crate::rules::{
    board::{Color, SquareSet},
    engine::{Action, Kind, PawnFeature, Piece},
};

#[derive(Debug)]
pub(super) struct Program {
    pub root: Op,
    /// What the root needs of the material. Few moves change that, so it is tested only after those.
    pub material: Option<Op>,
    /// Whether it wants pieces where none starts, so that a game's footprint may rule it out.
    pub wants_arrivals: bool,
    pub facts: Vec<Fact>,
    pub tracks: Vec<Track>,
    pub needs: Needs,
    /// Every square.
    pub board: u128,
}

/// A value that is the same at every ply. It is worked out once for a game, when it is first needed.
#[derive(Debug)]
pub(super) enum Fact {
    Test(Test),
    Term(Term),
    Ever(Op),
    Count(Op),
}

/// A truth for each ply of a line. It is worked out in one walk, when it is first needed, so
/// looking ahead takes linear time however deep it is nested.
#[derive(Debug)]
pub(super) struct Track {
    pub op: Op,
    pub quantifier: Quantifier,
}

/// At which plies a track's operation must hold.
#[derive(Clone, Copy, Debug)]
pub(super) enum Quantifier {
    Here,
    Later,
    Lasts(u32),
}

/// True or false at a ply.
#[derive(Clone, Debug)]
pub(super) enum Op {
    Any(Vec<Op>),
    All(Vec<Op>),
    Not(Box<Op>),
    NotEmpty(Squares),
    Size(Squares, RangeInclusive<u32>),
    Numbers(NumberOp, Relation, NumberOp),
    Values(Condition<Operand>),
    /// The piece that moves, is captured or is promoted to is of this kind; or with none, of any.
    Kind(PlyField, Option<Kind>),
    Mover(Color),
    Turn(Color),
    Action(Action),
    Check,
    Mate,
    Fact(usize),
    Track {
        index: usize,
        ahead: usize,
    },
}

/// NaN stands for null.
#[derive(Clone, Debug)]
pub(super) enum NumberOp {
    Constant(f64),
    Size(Squares),
    Arithmetic(Box<NumberOp>, Vec<(Arithmetic, NumberOp)>),
    Of(Box<Operand>),
}

#[derive(Clone, Debug)]
pub(super) enum Operand {
    Literal(Value<'static>),
    Fact(usize),
    Ply(PlyField),
    /// `color`, with the colours swapped.
    OtherColor,
    Number(NumberOp),
}

#[derive(Clone, Debug)]
pub(super) enum Squares {
    Fixed(u128),
    /// Those of some squares that hold a piece.
    Piece(Piece, u128),
    Side(Color),
    Empty,
    From,
    To,
    Attacks(Box<Squares>),
    Attackers(Box<Squares>),
    Around(Box<Squares>),
    Pawns(PawnFeature),
    Pinned,
    Intersection(Vec<Squares>),
    /// From left to right, each is added, or with `false` taken away.
    Union(Vec<(bool, Squares)>),
}

impl Squares {
    /// Its squares at a ply that are also in `among`. The slow sets test no others. `board` is every square.
    #[inline(always)]
    pub fn at(&self, ply: &Ply<'_>, among: u128, board: u128) -> u128 {
        match self {
            Squares::Fixed(squares) => squares & among,
            Squares::Piece(piece, squares) => ply.board().squares_of(*piece) & squares & among,
            _ => self.at_by_call(ply, among, board),
        }
    }

    /// The cases of [`Self::at`] that are too large to be inlined.
    fn at_by_call(&self, ply: &Ply<'_>, among: u128, all: u128) -> u128 {
        let board = ply.board();
        among
            & match self {
                _ if among == 0 => 0,
                Squares::Fixed(_) | Squares::Piece(..) => self.at(ply, among, all),
                Squares::Side(color) => board.side(*color),
                Squares::Empty => !board.occupied(),
                Squares::From => ply.from().map_or(0, u128::of),
                Squares::To => ply.to().map_or(0, u128::of),
                Squares::Attacks(pieces) => board.attacks(pieces.at(ply, all, all), among),
                Squares::Attackers(targets) => board.attackers(targets.at(ply, all, all), among),
                Squares::Around(squares) => board.around(squares.at(ply, all, all)),
                Squares::Pawns(feature) => board.pawns_with(*feature, among),
                Squares::Pinned => board.pinned(among),
                Squares::Intersection(parts) => parts.iter().fold(among, |left, part| part.at(ply, left, all)),
                Squares::Union(parts) => {
                    let mut found = 0;
                    for (adds, part) in parts {
                        if *adds {
                            found |= part.at(ply, among & !found, all);
                        } else {
                            found ^= part.at(ply, found, all);
                        }
                    }
                    found
                }
            }
    }

    /// Whether their number follows from the material, wherever the pieces stand.
    fn is_material(&self) -> bool {
        match self {
            Squares::Piece(_, u128::MAX) | Squares::Side(_) => true,
            Squares::Union(parts) => parts.iter().all(|(_, part)| part.is_material()),
            _ => false,
        }
    }

    pub fn cost(&self) -> u32 {
        match self {
            Squares::Fixed(_) => 0,
            Squares::Piece(..) | Squares::Side(_) | Squares::Empty | Squares::From | Squares::To => 1,
            Squares::Around(inner) => 3 + inner.cost(),
            Squares::Pawns(_) | Squares::Pinned => 20,
            Squares::Attacks(inner) | Squares::Attackers(inner) => 20 + inner.cost(),
            Squares::Intersection(parts) => parts.iter().map(Squares::cost).sum(),
            Squares::Union(parts) => parts.iter().map(|(_, part)| part.cost()).sum(),
        }
    }
}

impl Op {
    /// An operation that looks at other plies costs at least this.
    pub const LOOKS_AHEAD: u32 = 1 << 16;

    /// A test of the material alone that holds wherever this does, if there is one.
    pub fn material_needed(&self) -> Option<Op> {
        match self {
            Op::Any(parts) => parts.iter().map(Op::material_needed).collect::<Option<_>>().map(Op::Any),
            Op::All(parts) => {
                let needs: Vec<_> = parts.iter().filter_map(Op::material_needed).collect();
                (!needs.is_empty()).then_some(Op::All(needs))
            }
            _ => self.is_material().then(|| self.clone()),
        }
    }

    fn is_material(&self) -> bool {
        match self {
            Op::Any(parts) | Op::All(parts) => parts.iter().all(Op::is_material),
            Op::Not(inner) => inner.is_material(),
            Op::NotEmpty(squares) | Op::Size(squares, _) => squares.is_material(),
            _ => false,
        }
    }

    /// Roughly how long it takes at one ply, so that the cheap can go first.
    pub fn cost(&self) -> u32 {
        match self {
            Op::Any(parts) | Op::All(parts) => parts.iter().map(Op::cost).fold(0, u32::saturating_add),
            Op::Not(inner) => inner.cost(),
            Op::Kind(..) | Op::Mover(_) | Op::Turn(_) | Op::Action(_) | Op::Check | Op::Mate => 0,
            Op::NotEmpty(squares) => squares.cost(),
            Op::Size(squares, _) => 1 + squares.cost(),
            Op::Numbers(one, _, other) => one.cost() + other.cost(),
            Op::Values(condition) => condition.terms().map(Operand::cost).sum(),
            Op::Fact(_) => 1,
            Op::Track { .. } => Op::LOOKS_AHEAD,
        }
    }
}

impl NumberOp {
    fn cost(&self) -> u32 {
        match self {
            NumberOp::Constant(_) => 0,
            NumberOp::Size(squares) => 2 + squares.cost(),
            NumberOp::Arithmetic(first, others) => {
                first.cost() + others.iter().map(|(_, number)| number.cost()).sum::<u32>()
            }
            NumberOp::Of(operand) => operand.cost(),
        }
    }
}

impl Operand {
    fn cost(&self) -> u32 {
        match self {
            Operand::Literal(_) => 0,
            Operand::Fact(_) | Operand::OtherColor | Operand::Ply(PlyField::Ply) => 2,
            Operand::Ply(PlyField::LegalMoves) => 500,
            Operand::Ply(PlyField::Fen | PlyField::FenBefore) => 100,
            Operand::Ply(_) => 10,
            Operand::Number(number) => number.cost(),
        }
    }
}
