//! Holds the plies of one game to a program.

use std::{cell::OnceCell, ops::ControlFlow};

use super::{
    Plies, Ply, Value,
    expression::FieldSource,
    footprint::Footprint,
    program::{Fact, NumberOp, Op, Operand, Program, Quantifier, Track},
};
use crate::rules::board::SquareSet;

/// Which of a game's hits are wanted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HitScope {
    /// Every one, and not only the first.
    pub all: bool,
    pub variations: bool,
}

/// One game under one program.
pub(super) struct GameSearch<'p> {
    program: &'p Program,
    plies: &'p Plies<'p>,
    facts: Vec<OnceCell<Value<'p>>>,
    main_tracks: Tracks,
}

type Tracks = Vec<OnceCell<Vec<bool>>>;

/// A line of that game.
#[derive(Clone, Copy)]
struct SearchedLine<'l, 'p> {
    run: &'l GameSearch<'p>,
    /// None for the main line.
    start: Option<&'l Ply<'p>>,
    tracks: &'l Tracks,
}

impl<'p> GameSearch<'p> {
    pub fn new(program: &'p Program, plies: &'p Plies<'p>) -> GameSearch<'p> {
        let facts = vec![OnceCell::new(); program.facts.len()];
        GameSearch { program, plies, facts, main_tracks: vec![OnceCell::new(); program.tracks.len()] }
    }

    fn main_line(&self) -> SearchedLine<'_, 'p> {
        SearchedLine { run: self, start: None, tracks: &self.main_tracks }
    }

    /// Whether the program holds at the start, as one about the whole game then does everywhere.
    pub fn holds(&self) -> bool {
        self.plies.start().is_some_and(|start| self.main_line().holds(&self.program.root, &start))
    }

    /// Visits hits in the order of the text, each with whether it is in a variation.
    pub fn hits(&self, reach: HitScope, visit: &mut dyn FnMut(&Ply<'p>, bool)) {
        let Some(mut start) = self.plies.start() else { return };
        if self.program.wants_arrivals
            && !reach.variations
            && !Footprint::of(start.board(), self.plies.game().main_line()).allows(self.program)
        {
            return;
        }
        let mut visit = |ply: &Ply<'p>, is_variation| {
            visit(ply, is_variation);
            if reach.all { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let line = self.main_line();
        if !line.holds(&self.program.root, &start) || visit(&start, false).is_continue() {
            _ = line.search(&mut start, reach.variations, &mut visit);
        }
    }

    fn fact(&self, index: usize) -> &Value<'p> {
        self.facts[index].get_or_init(|| {
            let (fields, line) = (self.plies.game(), self.main_line());
            match &self.program.facts[index] {
                Fact::Test(test) => Value::Boolean(fields.test(test) == Some(true)),
                Fact::Term(term) => fields.value(term).unwrap_or(Value::Null),
                Fact::Ever(op) => Value::Boolean(line.truths(op).any(|holds| holds)),
                Fact::Count(op) => Value::Integer(line.truths(op).map(i64::from).sum()),
            }
        })
    }
}

impl<'l, 'p> SearchedLine<'l, 'p> {
    /// Searches the plies after one.
    fn search(
        self,
        ply: &mut Ply<'p>,
        variations: bool,
        visit: &mut dyn FnMut(&Ply<'p>, bool) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Program { root, material, .. } = self.run.program;
        let has_material = |ply: &Ply<'p>| material.as_ref().is_none_or(|material| self.holds(material, ply));
        let mut may_hold = has_material(ply);
        loop {
            let branch = (variations && ply.cursor().has_variations()).then(|| Box::new(ply.clone()));
            if !ply.forward() {
                return ControlFlow::Continue(());
            }
            if material.is_some() && ply.changes_material() {
                may_hold = has_material(ply);
            }
            if may_hold && self.holds(root, ply) {
                visit(ply, self.start.is_some())?;
            }
            if let Some(branch) = branch {
                for start in branch.variations() {
                    let tracks = &vec![OnceCell::new(); self.tracks.len()];
                    SearchedLine { run: self.run, start: Some(&start), tracks }.search(
                        &mut start.clone(),
                        true,
                        visit,
                    )?;
                }
            }
        }
    }

    /// Whether an operation holds, at each ply from the line's start.
    fn truths(self, op: &'l Op) -> impl Iterator<Item = bool> {
        let mut ply = self.start.cloned().or_else(|| self.run.plies.start());
        let mut is_first = true;
        std::iter::from_fn(move || {
            let ply = ply.as_mut()?;
            (std::mem::take(&mut is_first) || ply.forward()).then(|| self.holds(op, ply))
        })
    }

    #[cold]
    fn track(self, Track { op, quantifier }: &'l Track) -> Vec<bool> {
        let mut truths: Vec<_> = self.truths(op).collect();
        let (mut holds_later, mut streak) = (false, 0);
        for truth in truths.iter_mut().rev() {
            streak = if *truth { streak + 1 } else { 0 };
            *truth = match *quantifier {
                Quantifier::Here => *truth,
                Quantifier::Later => holds_later,
                Quantifier::Lasts(plies) => streak >= plies,
            };
            holds_later |= streak > 0;
        }
        truths
    }

    /// The commonest operations are decided here, without a call.
    #[inline(always)]
    fn holds(&self, op: &'l Op, ply: &Ply<'p>) -> bool {
        let board = self.run.program.board;
        match op {
            Op::NotEmpty(squares) => squares.at(ply, board, board).any(),
            Op::Size(squares, sizes) => sizes.contains(&size(squares.at(ply, board, board))),
            Op::Kind(field, wanted) => ply.kind(*field).is_some_and(|kind| wanted.is_none_or(|wanted| wanted == kind)),
            Op::Check => ply.is_check(),
            _ => self.holds_by_call(op, ply),
        }
    }

    fn holds_by_call(&self, op: &'l Op, ply: &Ply<'p>) -> bool {
        match op {
            Op::NotEmpty(_) | Op::Size(..) | Op::Kind(..) | Op::Check => self.holds(op, ply),
            Op::Any(parts) => parts.iter().any(|part| self.holds(part, ply)),
            Op::All(parts) => parts.iter().all(|part| self.holds(part, ply)),
            Op::Not(inner) => !self.holds(inner, ply),
            Op::Numbers(one, relation, other) => {
                relation.holds(self.number(one, ply).partial_cmp(&self.number(other, ply)))
            }
            Op::Values(condition) => condition.holds(|operand| Some(self.value(operand, ply))) == Some(true),
            Op::Mover(color) => ply.mover() == Some(*color),
            Op::Turn(color) => ply.board().turn() == *color,
            Op::Action(action) => ply.action() == Some(*action),
            Op::Mate => ply.is_mate(),
            Op::Fact(index) => *self.run.fact(*index) == Value::Boolean(true),
            Op::Track { index, ahead } => {
                let truths = self.tracks[*index].get_or_init(|| self.track(&self.run.program.tracks[*index]));
                let here = ply.cursor().ply() - self.start.map_or(0, |start| start.cursor().ply());
                truths.get(here as usize + ahead) == Some(&true)
            }
        }
    }

    fn number(&self, number: &NumberOp, ply: &Ply<'p>) -> f64 {
        let board = self.run.program.board;
        match number {
            NumberOp::Constant(constant) => *constant,
            NumberOp::Size(squares) => size(squares.at(ply, board, board)).into(),
            NumberOp::Arithmetic(first, others) => {
                others.iter().fold(self.number(first, ply), |total, (operator, other)| {
                    operator.apply(total, self.number(other, ply))
                })
            }
            NumberOp::Of(operand) => self.value(operand, ply).number_or_nan(),
        }
    }

    #[inline(never)]
    fn value(&self, operand: &Operand, ply: &Ply<'p>) -> Value<'p> {
        match operand {
            Operand::Literal(value) => value.clone(),
            Operand::Fact(index) => self.run.fact(*index).clone(),
            Operand::Ply(field) => ply.value(*field),
            Operand::OtherColor => ply.mover().map(|mover| mover.pick("black", "white")).into(),
            Operand::Number(number) => Value::of_number(self.number(number, ply)),
        }
    }
}

/// Most boards fit in the lower half, and the baseline processor has no instruction that counts bits.
#[inline(always)]
fn size(squares: u128) -> u32 {
    u64::try_from(squares).map_or_else(|_| squares.count_ones(), u64::count_ones)
}
