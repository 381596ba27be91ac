//! Many problems on many threads.

use std::io;

use super::{Entry, Progress, Solution, Solver};
use crate::pool;

/// An entry, and its solution if it makes a problem.
pub(crate) type Finished<'e> = (&'e Entry, Option<Solution>);

/// Gives the sink the entries in order as they are solved, and now and then an empty list while none is ready.
pub(crate) fn solve_all<'e, E: From<io::Error>>(
    solver: &Solver,
    entries: &'e [Entry],
    threads: usize,
    progress: &Progress,
    mut sink: impl FnMut(&[Finished<'e>]) -> Result<(), E>,
) -> Result<(), E> {
    let solve = |(): &mut (), entry: &'e Entry| {
        (entry, entry.problem.as_ref().ok().map(|problem| solver.solve(problem, progress)))
    };
    pool::in_order(entries, &mut vec![(); threads], solve, &progress.is_cancelled, |ready| sink(&ready))
}
