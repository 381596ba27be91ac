//! Compiles an expression for one ruleset: letters become kinds, and names of squares become bits.

use std::{collections::HashMap, iter, mem, ptr};

use super::{
    Needs, PlyField, Value,
    condition::{Condition, Relation},
    expression::{Scope, Set, Term, Test},
    footprint::Footprint,
    program::{Fact, NumberOp, Op, Operand, Program, Quantifier, Squares, Track},
};
use crate::{
    rules::{
        board::{Color, MAX_SQUARES},
        engine::{Action, Piece},
        notation::fen::FenPiece,
        play::Board,
        ruleset::Ruleset,
    },
    sort::ColdSort,
};

const NEVER: Op = Op::Any(Vec::new());

pub(super) fn compile(test: &Test, ruleset: &Ruleset) -> Program {
    let mut compiler = Compiler {
        ruleset,
        viewer: Color::White,
        is_in_either: false,
        facts: Vec::new(),
        tracks: Vec::new(),
        needs: Needs::default(),
        eithers: HashMap::default(),
    };
    let root = compiler.test(test);
    let Compiler { facts, tracks, needs, .. } = compiler;
    let material = root.material_needed();
    let board = ruleset.geometry().select(|_| true);
    let program = Program { root, material, wants_arrivals: false, facts, tracks, needs, board };
    let unplayed = Footprint::of(&Board::start(ruleset, 0), iter::empty());
    Program { wants_arrivals: !unplayed.allows(&program), ..program }
}

struct Compiler<'r> {
    ruleset: &'r Ruleset,
    /// The side that the expression's White stands for.
    viewer: Color,
    is_in_either: bool,
    facts: Vec<Fact>,
    tracks: Vec<Track>,
    needs: Needs,
    /// Each `either` within another. Both sides share it, or nesting would double the work at each level.
    eithers: HashMap<*const Test, Op>,
}

impl Compiler<'_> {
    fn test(&mut self, test: &Test) -> Op {
        if test.scope() == Scope::Fields {
            return Op::Fact(self.fact(Fact::Test(test.clone())));
        }
        match test {
            Test::Any(parts) => any(parts.iter().map(|part| self.test(part)).collect()),
            Test::All(parts) => all(parts.iter().map(|part| self.test(part)).collect()),
            Test::Not(inner) => Op::Not(Box::new(self.test(inner))),
            Test::Condition(condition) => self.condition(condition),
            Test::Under(_) => Op::Fact(self.fact(Fact::Test(test.clone()))),
            Test::Ever(inner) => {
                let op = self.test(inner);
                Op::Fact(self.fact(Fact::Ever(op)))
            }
            Test::Either(inner) => self.either(inner),
            Test::NotEmpty(set) => Op::NotEmpty(self.set(set)),
            Test::Mate => Op::Mate,
            Test::Castle => Op::Action(Action::Castle),
            Test::EnPassant => Op::Action(Action::EnPassant),
            Test::Reaches(fen) => self.reaches(fen).unwrap_or(NEVER),
            Test::Material(sides) => self.material(sides).unwrap_or(NEVER),
            Test::Sequence(steps) => {
                let step = |(ahead, step)| match self.test(step) {
                    op if ahead == 0 => op,
                    op => self.track(op, Quantifier::Here, ahead),
                };
                all(steps.iter().enumerate().map(step).collect())
            }
            Test::Later(inner) => {
                let op = self.test(inner);
                self.track(op, Quantifier::Later, 0)
            }
            Test::Lasts(plies, inner) => {
                // Testing this ply first spares most games the walk ahead.
                let op = self.test(inner);
                let mut parts = Vec::new();
                if op.cost() < Op::LOOKS_AHEAD {
                    parts.push(op.clone());
                }
                parts.push(self.track(op, Quantifier::Lasts(*plies), 0));
                all(parts)
            }
        }
    }

    /// Adds something that is worked out once for a game, and gives its index.
    fn fact(&mut self, fact: Fact) -> usize {
        self.facts.push(fact);
        self.facts.len() - 1
    }

    /// Adds an operation that is worked out for every ply of a line, and gives one that reads it `ahead` plies on.
    fn track(&mut self, op: Op, quantifier: Quantifier, ahead: usize) -> Op {
        self.tracks.push(Track { op, quantifier });
        Op::Track { index: self.tracks.len() - 1, ahead }
    }

    /// Compiles a test once for each colour.
    fn either(&mut self, inner: &Test) -> Op {
        if let Some(known) = self.eithers.get(&ptr::from_ref(inner)) {
            return known.clone();
        }
        let outer_viewer = self.viewer;
        let was_in_either = mem::replace(&mut self.is_in_either, true);
        let mut sides = Vec::new();
        for viewer in Color::BOTH {
            self.viewer = viewer;
            sides.push(self.test(inner));
        }
        let op = any(sides);
        self.viewer = outer_viewer;
        self.is_in_either = was_in_either;
        if !self.is_in_either {
            return op;
        }
        let shared = self.track(op, Quantifier::Here, 0);
        self.eithers.entry(ptr::from_ref(inner)).or_insert(shared).clone()
    }

    /// The side that a colour in the expression stands for.
    fn color(&self, color: Color) -> Color {
        self.viewer.pick(color, !color)
    }

    fn condition(&mut self, condition: &Condition<Term>) -> Op {
        use PlyField::{Captured, Check, Color as Mover, Piece as Moved, Promotion};
        let is_number = |term: &Term| matches!(term, Term::Size(_) | Term::Count(_) | Term::Arithmetic(..));
        match condition {
            Condition::Holds(Term::Ply(Check)) => Op::Check,
            Condition::Holds(Term::Ply(field @ (Moved | Captured | Promotion))) => Op::Kind(*field, None),
            Condition::Compare(Term::Ply(Mover), Relation::EQUAL, Term::Literal(Value::Text(name))) => {
                Op::Mover(self.color(if name == "white" { Color::White } else { Color::Black }))
            }
            Condition::Compare(
                Term::Ply(field @ (Moved | Captured | Promotion)),
                Relation::EQUAL,
                Term::Literal(Value::Text(name)),
            ) => self.ruleset.kind_named(name).map_or(NEVER, |kind| Op::Kind(*field, Some(kind))),
            Condition::Compare(Term::Size(set), relation, Term::Literal(Value::Real(number))) => {
                let mut sizes =
                    (0..=MAX_SQUARES as u32).filter(|&size| relation.holds(f64::from(size).partial_cmp(number)));
                sizes.next().map_or(NEVER, |least| size(self.set(set), least, sizes.next_back().unwrap_or(least)))
            }
            Condition::Compare(one, relation, other) if is_number(one) || is_number(other) => {
                Op::Numbers(self.number(one), *relation, self.number(other))
            }
            _ => Op::Values(condition.map(|term| self.operand(term))),
        }
    }

    fn operand(&mut self, term: &Term) -> Operand {
        match term {
            Term::Literal(value) => Operand::Literal(value.clone()),
            Term::Field(_) => Operand::Fact(self.fact(Fact::Term(term.clone()))),
            Term::Count(inner) => {
                let op = self.test(inner);
                Operand::Fact(self.fact(Fact::Count(op)))
            }
            Term::Ply(PlyField::Color) if self.viewer == Color::Black => Operand::OtherColor,
            Term::Ply(field) => {
                self.needs = self.needs.with(*field);
                Operand::Ply(*field)
            }
            Term::Arithmetic(..) | Term::Size(_) => Operand::Number(self.number(term)),
        }
    }

    fn number(&mut self, term: &Term) -> NumberOp {
        match term {
            Term::Literal(value) => NumberOp::Constant(value.number_or_nan()),
            Term::Size(set) => NumberOp::Size(self.set(set)),
            Term::Arithmetic(first, others) => {
                let first = Box::new(self.number(first));
                NumberOp::Arithmetic(
                    first,
                    others.iter().map(|(operator, term)| (*operator, self.number(term))).collect(),
                )
            }
            Term::Field(_) | Term::Count(_) | Term::Ply(_) => NumberOp::Of(Box::new(self.operand(term))),
        }
    }

    /// The piece that a FEN letter means. None if the ruleset lacks it.
    fn piece(&self, symbol: FenPiece) -> Option<Piece> {
        Some(Piece { color: self.color(Color::of_letter(symbol.letter)), kind: self.ruleset.kind_of(symbol)? })
    }

    fn every_piece(&self) -> impl Iterator<Item = Piece> {
        Color::BOTH.into_iter().flat_map(|color| self.ruleset.laws().kinds().map(move |kind| Piece { color, kind }))
    }

    fn set(&self, set: &Set) -> Squares {
        let inner = |set| Box::new(self.set(set));
        match set {
            Set::Areas(areas) => Squares::Fixed(
                areas.iter().fold(0, |squares, area| squares | area.on(self.ruleset.geometry(), self.viewer)),
            ),
            Set::Pieces(symbols) => {
                match symbols.iter().filter_map(|&symbol| self.piece(symbol)).collect::<Vec<_>>()[..] {
                    [only] => Squares::Piece(only, u128::MAX),
                    ref pieces => {
                        Squares::Union(pieces.iter().map(|&piece| (true, Squares::Piece(piece, u128::MAX))).collect())
                    }
                }
            }
            Set::Side(color) => Squares::Side(self.color(*color)),
            Set::Empty => Squares::Empty,
            Set::From => Squares::From,
            Set::To => Squares::To,
            Set::Attacks(pieces) => Squares::Attacks(inner(pieces)),
            Set::Attackers(targets) => Squares::Attackers(inner(targets)),
            Set::Around(squares) => Squares::Around(inner(squares)),
            Set::Pawns(feature) => Squares::Pawns(*feature),
            Set::Pinned => Squares::Pinned,
            Set::Intersection(parts) => {
                let mut parts: Vec<_> = parts.iter().map(|part| self.set(part)).collect();
                parts.cold_sort_by_cached_key(Squares::cost);
                match parts[..] {
                    [Squares::Fixed(among), Squares::Piece(piece, squares)] => Squares::Piece(piece, squares & among),
                    _ => Squares::Intersection(parts),
                }
            }
            Set::Union(parts) => Squares::Union(parts.iter().map(|(adds, part)| (*adds, self.set(part))).collect()),
        }
    }

    /// None if the ruleset lacks a letter.
    fn material(&self, symbols: &[FenPiece]) -> Option<Op> {
        let wanted = symbols.iter().map(|&symbol| self.piece(symbol)).collect::<Option<Vec<_>>>()?;
        let exactly = |squares, count: usize| size(squares, count as u32, count as u32);
        let on_side = |color| exactly(Squares::Side(color), wanted.iter().filter(|piece| piece.color == color).count());
        let of_kind =
            |piece| exactly(Squares::Piece(piece, u128::MAX), wanted.iter().filter(|&&other| other == piece).count());
        let kinds = self.every_piece().filter(|piece| wanted.contains(piece)).map(of_kind);
        Some(Op::All(Color::BOTH.into_iter().map(on_side).chain(kinds).collect()))
    }

    /// The pieces must stand as in the FEN, and the side to move must be the FEN's if it names one.
    /// None if the position cannot arise.
    fn reaches(&self, fen: &str) -> Option<Op> {
        let ruleset = self.ruleset;
        let geometry = self.ruleset.geometry();
        let board = Board::from_fen(ruleset, fen).or_else(|_| Board::from_fen(ruleset, &format!("{fen} b"))).ok()?;
        let seen = |squares| self.viewer.pick(squares, geometry.mirrored(squares));
        let on_side = |color| {
            let count = board.side(color).count_ones();
            size(Squares::Side(self.color(color)), count, count)
        };
        let mut parts = Vec::from(Color::BOTH.map(on_side));
        // With those counts, the tests of where no piece stands follow. They are there for a game's summary.
        let mut absences = Vec::new();
        for piece in self.every_piece() {
            let squares = seen(board.squares_of(piece));
            let piece = Piece { color: self.color(piece.color), kind: piece.kind };
            if squares != 0 {
                parts.push(size(Squares::Piece(piece, squares), squares.count_ones(), MAX_SQUARES as u32));
            }
            absences.push(size(Squares::Piece(piece, !squares), 0, 0));
        }
        let turn = fen.split_whitespace().nth(1).map(|_| Op::Turn(self.color(board.turn())));
        Some(Op::All(parts.into_iter().chain(absences).chain(turn).collect()))
    }
}

/// Tests how many squares a set has. Counting is slow, so a test for none or for any avoids it.
fn size(squares: Squares, least: u32, most: u32) -> Op {
    match (least, most as usize) {
        (0, 0) => Op::Not(Box::new(Op::NotEmpty(squares))),
        (1, MAX_SQUARES) => Op::NotEmpty(squares),
        _ => Op::Size(squares, least..=most),
    }
}

/// Joins operations with `and`, and flattens those that are joined so already.
fn all(parts: Vec<Op>) -> Op {
    ordered(parts.into_iter().flat_map(|op| if let Op::All(inner) = op { inner } else { vec![op] }).collect(), Op::All)
}

/// Joins operations with `or`, and flattens those that are joined so already.
fn any(parts: Vec<Op>) -> Op {
    ordered(parts.into_iter().flat_map(|op| if let Op::Any(inner) = op { inner } else { vec![op] }).collect(), Op::Any)
}

/// Joins operations, the cheapest first. A single one stands for itself.
fn ordered(mut parts: Vec<Op>, join: fn(Vec<Op>) -> Op) -> Op {
    parts.cold_sort_by_cached_key(Op::cost);
    <[Op; 1]>::try_from(parts).map_or_else(join, |[only]| only)
}
