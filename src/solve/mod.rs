//! Proves problems under any ruleset: the shortest forced win, every key, and the verdict.
//! Knows no file, and not how a solution is shown.

mod budget;
mod pool;
mod problem;
mod prover;
mod retrograde;
mod search;
mod solution;
mod solver;
mod stipulation;
mod table;

pub(crate) use budget::{Limit, Limits, Progress};
pub(crate) use pool::solve_all;
pub(crate) use problem::{Entry, Problem};
pub(crate) use solution::{Answer, Solution, Unfinished, Verdict};
pub(crate) use solver::Solver;
pub(crate) use stipulation::{Aim, Stipulation};

#[cfg(test)]
mod agreement;
