//! Chooses how a problem is to be proved.

use super::{
    Answer, Limit, Limits, Problem, Progress, Solution, Stipulation, Unfinished,
    budget::Budget,
    problem::is_tsume,
    prover::Prover,
    retrograde::Retrograde,
    search::{Attack, Search},
};
use crate::rules::{board::SquareSet, engine::Position, play::board::AnyPosition, ruleset::at_any_width};

/// A position of few pieces is first searched briefly, since many wins are short. This divides that search's budget.
const GLANCE: u64 = 30;
/// This divides the budget of a search that has no number of moves to stop at, since it may never end.
const OPEN_SEARCH: u64 = 10;
/// This divides the budget for checks alone where a full search must follow, and would try them all again.
const CHECKS: u64 = 2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Solver {
    /// For each problem.
    pub limits: Limits,
    /// Whether to work out every defence to the key.
    pub finds_defences: bool,
}

impl Solver {
    pub(super) fn solve(&self, problem: &Problem, progress: &Progress) -> Solution {
        let board = problem.board();
        let budget = &mut Budget::new(self.limits, progress);
        let mut solution =
            at_any_width!(AnyPosition, &board.position, root => self.prove(root, problem.stipulation, budget));
        solution.verdict =
            problem.stipulation.moves.and_then(|moves| solution.judge(moves, problem.claimed.as_deref()));
        solution
    }

    /// Tries checks alone, and then all moves. With few pieces, it searches briefly and then works back from the ends,
    /// before it searches in full.
    pub(super) fn prove<B: SquareSet>(
        &self,
        root: &Position<'_, B>,
        asked: Stipulation,
        budget: &mut Budget<'_>,
    ) -> Solution {
        if let Some(finish) = root.finish() {
            return Solution::from(match asked.aim.winner(finish) {
                _ if asked.moves.is_some() => Answer::None,
                Some(winner) if winner == root.turn() => Answer::Win(0),
                Some(_) => Answer::Loss(0),
                None => Answer::Draw,
            });
        }
        let mut attempts = Attempts { root, asked, finds_defences: self.finds_defences, win: None, ruled_out: 0 };
        if is_tsume(root) {
            return attempts.search(Attack::Checks, budget).unwrap_or_else(|limit| attempts.give_up(limit));
        }
        let has_few_pieces = root.material().is_some();
        let share = if asked.moves.is_some() { 1 } else { OPEN_SEARCH };
        let checks = if asked.moves.is_none() || has_few_pieces { GLANCE } else { CHECKS };
        budget.with_share(share * checks, |budget| attempts.try_checks(budget));
        let solution = if has_few_pieces {
            budget.with_share(share * GLANCE, |budget| attempts.search(Attack::AnyMove, budget)).or_else(|_| {
                let exact = attempts.work_back(budget);
                exact.or_else(|limit| {
                    budget.with_share(share, |budget| attempts.search(Attack::AnyMove, budget)).map_err(|_| limit)
                })
            })
        } else {
            budget.with_share(share, |budget| attempts.search(Attack::AnyMove, budget))
        };
        solution.unwrap_or_else(|limit| attempts.give_up(limit))
    }
}

/// The ways to solve one problem, and what those that fell short have proved.
struct Attempts<'r, 't, B: SquareSet> {
    root: &'r Position<'t, B>,
    asked: Stipulation,
    finds_defences: bool,
    /// The shortest win so far, with the keys that are known.
    win: Option<Solution>,
    /// There is no win in so many moves.
    ruled_out: u32,
}

impl<B: SquareSet> Attempts<'_, '_, B> {
    /// Checks leave few replies, so they can be followed far deeper than other moves. Their failure proves nothing.
    fn try_checks(&mut self, budget: &mut Budget<'_>) {
        let mut search = Search::new(self.root.laws(), self.asked.aim, Attack::Checks, budget);
        let found = search.solve(self.root, self.asked.moves, self.finds_defences).map_or_else(|cut| cut.win, Some);
        self.win = found.filter(|solution| !solution.keys.is_empty());
    }

    fn search(&mut self, attack: Attack, budget: &mut Budget<'_>) -> Result<Solution, Limit> {
        let mut search = Search::new(self.root.laws(), self.asked.aim, attack, budget);
        search.stops_if_hopeless = self.win.is_some();
        let solution = search.solve(self.root, self.asked.moves, self.finds_defences);
        self.ruled_out = self.ruled_out.max(search.ruled_out);
        solution.map_err(|cut| {
            if let Some(win) = cut.win {
                self.keep(win);
            }
            cut.limit
        })
    }

    fn work_back(&self, budget: &mut Budget<'_>) -> Result<Solution, Limit> {
        let mut analysis = Retrograde::new(self.root, self.asked.aim, budget);
        analysis.solve(self.root, self.asked.moves, self.finds_defences).map_err(|cut| cut.limit)
    }

    /// Takes in a win that a full search has found, which no earlier one can be shorter than.
    fn keep(&mut self, mut win: Solution) {
        if let Some(earlier) = self.win.take() {
            let is_as_short = earlier.answer == win.answer;
            // Without a number of moves, the keys are only those that win soonest.
            if is_as_short || self.asked.moves.is_some() {
                win.add_keys(&earlier.keys);
            }
            if is_as_short && earlier.line.len() > win.line.len() {
                win.line = earlier.line;
                win.defences = earlier.defences;
            }
        }
        self.win = Some(win);
    }

    /// What is known when no attempt has come to its end.
    fn give_up(self, limit: Limit) -> Solution {
        let unfinished = Some(Unfinished { limit, ruled_out: self.ruled_out });
        Solution { unfinished, ..self.win.unwrap_or(Answer::Unknown.into()) }
    }
}
