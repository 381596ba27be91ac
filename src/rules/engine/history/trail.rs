//! A game's main line, played again to see what it repeats.

use crate::rules::{
    board::{Color, SquareSet},
    engine::{Action, Move, Position},
};

/// How many moves to and fro lose, after the one that brought the piece there.
const SHUTTLES: usize = 4;

/// One move of the line.
#[derive(Clone, Copy)]
pub(super) struct Ply {
    pub mv: Move,
    pub mover: Color,
    was_in_check: bool,
    gives_check: bool,
}

pub(super) struct Trail<'p, 't, B: SquareSet> {
    pub start: &'p Position<'t, B>,
    pub end: &'p Position<'t, B>,
    pub plies: Vec<Ply>,
    /// Each number of plies after which the last position stood.
    visits: Vec<usize>,
}

impl<'p, 't, B: SquareSet> Trail<'p, 't, B> {
    pub fn new(start: &'p Position<'t, B>, moves: impl Iterator<Item = Move>, end: &'p Position<'t, B>) -> Self {
        let mut position = start.clone();
        let mut plies = Vec::new();
        let mut visits = Vec::from_iter(position.repeats(end).then_some(0));
        for mv in moves {
            let mover = position.turn();
            let was_in_check = position.in_check();
            position.play(mv);
            plies.push(Ply { mv, mover, was_in_check, gives_check: position.in_check() });
            if position.repeats(end) {
                visits.push(plies.len());
            }
        }
        Trail { start, end, plies, visits }
    }

    /// If the last position has stood as often as the laws allow: the plies before the first of those times.
    pub fn cycle_start(&self) -> Option<usize> {
        let count = self.end.laws().claims.repetition_count;
        self.visits.len().checked_sub(count.into()).map(|first| self.visits[first])
    }

    /// Whether a side gave check with each of its moves after so many plies.
    pub fn checks_throughout(&self, color: Color, start: usize) -> bool {
        self.plies[start..].iter().filter(|ply| ply.mover == color).all(|ply| ply.gives_check)
    }

    /// The last plies, as many as the halfmove clock has counted.
    fn quiet(&self) -> &[Ply] {
        &self.plies[self.plies.len().saturating_sub(self.end.halfmoves() as usize)..]
    }

    /// How many plies count towards the move limit.
    pub fn counted_plies(&self) -> usize {
        let quiet = self.quiet();
        if let Some(since_drop) = quiet.iter().rev().position(|ply| ply.mv.action == Action::Drop) {
            return since_drop;
        }
        let checks = |color| quiet.iter().filter(|ply| ply.mover == color && ply.gives_check).count();
        let most = checks(Color::White).max(checks(Color::Black));
        let surplus = self.end.laws().claims.counted_checks.map_or(0, |counted| most.saturating_sub(counted.into()));
        (self.end.halfmoves() as usize).saturating_sub(2 * surplus)
    }

    /// Whether the side that has just moved has taken one piece to and fro too often. One pass before its last move
    /// makes no difference. A piece that is confined may do so, and so may any in answer to a check.
    pub fn is_shuttling(&self) -> bool {
        let laws = self.end.laws();
        let mut own: Vec<&Ply> = self.quiet().iter().rev().step_by(2).take(SHUTTLES + 2).collect();
        if own.get(1).is_some_and(|ply| ply.mv.action == Action::Pass && !ply.was_in_check) {
            own.remove(1);
        }
        let Some((arrival, shuttles)) = own.get(..=SHUTTLES).and_then(<[_]>::split_last) else { return false };
        let Ply { mv: last, mover, .. } = *shuttles[0];
        let is_free = |ply: &&Ply| ply.mv.action == Action::Step && !ply.was_in_check;
        let undoes = |[later, earlier]: &[&Ply; 2]| (later.mv.from, later.mv.to) == (earlier.mv.to, earlier.mv.from);
        let can_attack = || {
            let range: u128 = laws.piece(last.kind).confined_to.of(mover);
            laws.king.is_none_or(|king| (range & laws.piece(king).confined_to.of::<u128>(!mover)).any())
        };
        shuttles.iter().all(is_free)
            && shuttles.array_windows().all(undoes)
            && (!arrival.was_in_check && arrival.mv.to == shuttles[SHUTTLES - 1].mv.from)
            && can_attack()
    }
}
