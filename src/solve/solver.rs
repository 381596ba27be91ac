//! Chooses how a problem is to be proved.

use super::{
    Answer, Limits, Problem, Progress, Solution, Stipulation, budget::Budget, prover::Prover, retrograde::Retrograde,
    search::Search,
};
use crate::rules::{board::SquareSet, engine::Position, play::board::AnyPosition, ruleset::at_any_width};

/// A position of few pieces is first searched briefly, since many wins are short. This divides that search's budget.
const GLANCE: u64 = 30;
/// This divides the budget of a search that has no number of moves to stop at, since it may never end.
const OPEN_SEARCH: u64 = 10;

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

    /// Searches ahead. With few pieces, it searches briefly, then works back from the ends, and then searches in full.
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
        let mut ruled_out = 0;
        let mut search = |budget: &mut Budget<'_>| {
            let mut search = Search::new(root.laws(), asked.aim, budget);
            search
                .solve(root, asked.moves, self.finds_defences)
                .inspect_err(|_| ruled_out = search.ruled_out.max(ruled_out))
        };
        let share = if asked.moves.is_some() { 1 } else { OPEN_SEARCH };
        let solution = if root.material().is_none() {
            budget.with_share(share, &mut search)
        } else {
            budget.with_share(share * GLANCE, &mut search).or_else(|_| {
                let exact = Retrograde::new(root, asked.aim, budget).solve(root, asked.moves, self.finds_defences);
                exact.or_else(|limit| budget.with_share(share, &mut search).map_err(|_| limit))
            })
        };
        solution.unwrap_or_else(|limit| Answer::Unknown { limit, ruled_out }.into())
    }
}
