//! Finds the one way to read a line whose moves may each mean several.
//!
//! All readings go forward together, ply by ply. Those that fail drop out, and those that meet are joined.

use crate::{
    game::record::{Line, Record, Token, TokenKind},
    rules::{
        board::SquareSet,
        engine::{Move, Position},
        notation::{
            descriptive::{Descriptive, descriptive},
            san::San,
            whole,
        },
        play::{
            descriptive::{Describer, KingSides, Meaning},
            lineage::Lineage,
            resolve::{MoveReader, ResolveError},
        },
    },
    sort::ColdSort,
};

/// The most readings that are followed at once.
const MOST_READINGS: usize = 256;
/// The work that any game may cause beyond following one reading.
const BUDGET: usize = 100_000;
/// What each of its tokens adds to that.
const BUDGET_PER_TOKEN: usize = 32;

/// What the searches of one game share.
pub(super) struct DescriptiveSearch {
    pub sides: KingSides,
    budget: usize,
}

/// One reading of the moves so far.
struct Branch<'t, B: SquareSet> {
    position: Position<'t, B>,
    lineage: Lineage,
    /// How loosely it takes the text: the sum of its moves' penalties.
    penalty: u32,
    /// Its last move's place in the trail.
    last: usize,
    /// The first ply at which a reading that is as good, and has since met this one, differed.
    rival_from: Option<usize>,
}

/// Every move of every reading, each with the place of the one before it. The first stands for the start.
struct Trail(Vec<(Move, usize)>);

/// The descriptive move that a token holds.
pub(super) fn written(record: &Record<'_>, token: &Token) -> Option<Descriptive> {
    match token.kind {
        TokenKind::Move(San::Descriptive(_)) => whole(descriptive, record.slice(token.span)),
        _ => None,
    }
}

impl DescriptiveSearch {
    pub fn new(record: &Record<'_>, sides: KingSides) -> DescriptiveSearch {
        DescriptiveSearch { sides, budget: BUDGET + BUDGET_PER_TOKEN * record.tokens.len() }
    }

    /// Where the pieces came from, by the moves that lead to a token. None if the budget is spent.
    pub fn lineage<B: SquareSet>(
        &mut self,
        record: &Record<'_>,
        moves: &[Option<Move>],
        position: &Position<'_, B>,
        token: usize,
    ) -> Option<Lineage> {
        let mut lineage = Lineage::new();
        let mut line = record.main_line();
        let mut last = None;
        while let Some((index, next)) = line.next_token().filter(|&(index, _)| index < token) {
            self.budget = self.budget.checked_sub(1)?;
            match (next.kind, moves[index]) {
                // The move before a variation is not played in it.
                (TokenKind::Variation(length), _) if token <= index + length as usize => {
                    line = line.variation(index, length);
                    last = None;
                }
                (_, Some(mv)) => {
                    if let Some(before) = last.replace(mv) {
                        lineage.play(position, before);
                    }
                }
                _ => {}
            }
        }
        if let Some(mv) = last {
            lineage.play(position, mv);
        }
        Some(lineage)
    }

    /// Reads on from the token `first`, which `rest` follows. Gives each token's move, as far as the line is
    /// clear, and says why it ends there if that is at once.
    ///
    /// The reading that gets furthest wins, and of several the one with the least penalty.
    pub fn read<B: SquareSet>(
        &mut self,
        record: &Record<'_>,
        reader: MoveReader<'_>,
        position: &Position<'_, B>,
        lineage: Lineage,
        first: usize,
        rest: Line<'_>,
    ) -> Result<Vec<(usize, Move)>, ResolveError> {
        let indices = || [first].into_iter().chain(rest.moves().map(|(index, _)| index));
        let mut branches = vec![Branch { position: position.clone(), lineage, penalty: 0, last: 0, rival_from: None }];
        let mut trail = Trail(vec![(Move::NULL, 0)]);
        let mut plies = 0;
        let mut end = StopReason::Line;
        for token in indices().map(|index| &record.tokens[index]) {
            let sides = self.sides;
            let written = written(record, token);
            let meanings = |Branch { position, lineage, .. }: &Branch<'_, B>| match (written, token.kind) {
                _ if position.is_closed() => Vec::new(),
                (Some(written), _) => {
                    Describer { position, sides, lineage: Some(lineage) }.meanings(reader.letters, written)
                }
                (None, TokenKind::Move(san)) => {
                    let mut meanings = Vec::new();
                    reader.each_match(position, san, |mv| meanings.push(Meaning { mv, penalty: 0 })).ok();
                    if meanings.len() > 1 && !reader.leaves_open(position, san) {
                        meanings.clear();
                    }
                    meanings
                }
                _ => Vec::new(),
            };
            let next = self.step(&branches, &mut trail, plies, meanings);
            if next.is_empty() {
                end = StopReason::Fault;
                break;
            }
            branches = next;
            plies += 1;
            if branches.len() > MOST_READINGS || (branches.len() > 1 && self.budget == 0) {
                end = StopReason::Bound;
                break;
            }
        }
        branches.cold_sort_by_key(|branch| branch.penalty);
        let best = &branches[0];
        let rivals = branches[1..].iter().filter(|other| end == StopReason::Bound || other.penalty == best.penalty);
        let doubts = rivals.map(|other| trail.fork(best.last, other.last, plies)).chain(best.rival_from);
        // A fault is reported where every reading has failed, whichever of them led there.
        let clear = if end == StopReason::Fault { plies } else { doubts.min().unwrap_or(plies) };
        match clear {
            0 if plies == 0 => Err(ResolveError::Illegal),
            0 => Err(ResolveError::Ambiguous),
            _ => Ok(indices().zip(trail.moves(best.last)).take(clear).collect()),
        }
    }

    /// The readings after one more ply.
    fn step<'t, B: SquareSet>(
        &mut self,
        branches: &[Branch<'t, B>],
        trail: &mut Trail,
        plies: usize,
        meanings: impl Fn(&Branch<'t, B>) -> Vec<Meaning>,
    ) -> Vec<Branch<'t, B>> {
        let mut next: Vec<Branch<'t, B>> = Vec::new();
        for (branch, Meaning { mv, penalty }) in
            branches.iter().flat_map(|branch| meanings(branch).into_iter().map(move |meaning| (branch, meaning)))
        {
            trail.0.push((mv, branch.last));
            let mut new = Branch {
                position: branch.position.after(mv),
                lineage: branch.lineage.clone(),
                penalty: branch.penalty + penalty,
                last: trail.0.len() - 1,
                rival_from: branch.rival_from,
            };
            new.lineage.play(&branch.position, mv);
            match next.iter_mut().find(|old| old.position.repeats(&new.position) && old.lineage == new.lineage) {
                Some(old) if old.penalty == new.penalty => {
                    let fork = trail.fork(old.last, new.last, plies + 1);
                    self.budget = self.budget.saturating_sub(plies - fork);
                    old.rival_from = [old.rival_from, new.rival_from, Some(fork)].into_iter().flatten().min();
                }
                Some(old) if old.penalty > new.penalty => *old = new,
                Some(_) => {}
                None => next.push(new),
            }
        }
        self.budget = self.budget.saturating_sub(branches.len() - 1);
        next
    }
}

/// Why a search stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StopReason {
    Line,
    Fault,
    Bound,
}

impl Trail {
    /// The moves of a reading, from the first.
    fn moves(&self, last: usize) -> impl Iterator<Item = Move> {
        let places = std::iter::successors(Some(last), |&place| Some(self.0[place].1)).take_while(|&place| place != 0);
        Vec::from_iter(places.map(|place| self.0[place].0)).into_iter().rev()
    }

    /// How many plies two readings of the same length have in common.
    fn fork(&self, mut one: usize, mut other: usize, mut plies: usize) -> usize {
        while one != other {
            one = self.0[one].1;
            other = self.0[other].1;
            plies -= 1;
        }
        plies
    }
}
