//! Many problems on many threads, with the solutions in order.

use std::{
    collections::BTreeMap,
    io,
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use super::{Entry, Progress, Solution, Solver};

/// How often the sink hears from a run in which no solution is due.
const TICK: Duration = Duration::from_millis(100);
/// Room for the deepest search, and for a stage behind each irreversible move.
const STACK: usize = 32 << 20;

/// An entry, and its solution if it makes a problem.
pub(crate) type Finished<'e> = (&'e Entry, Option<Solution>);

/// Gives the sink the entries in order as they are solved. While none is ready, it gets an empty list each [`TICK`].
/// A thread takes one problem at a time, however the problems were spread over files.
pub(crate) fn solve_all<'e, E: From<io::Error>>(
    solver: &Solver,
    entries: &'e [Entry],
    threads: usize,
    progress: &Progress,
    sink: impl FnMut(&[Finished<'e>]) -> Result<(), E>,
) -> Result<(), E> {
    let next = &AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for thread in 0..threads.min(entries.len()) {
            let sender = sender.clone();
            let work = move || loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(entry) = entries.get(index) else { return };
                let solution = entry.problem.as_ref().ok().map(|problem| solver.solve(problem, progress));
                if sender.send((index, (entry, solution))).is_err() {
                    return;
                }
            };
            // If the system refuses a thread after the first, the others do its work.
            if let Err(refusal) = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work)
                && thread == 0
            {
                return Err(refusal.into());
            }
        }
        drop(sender);
        deliver(receiver, sink).inspect_err(|_| progress.is_cancelled.store(true, Ordering::Relaxed))
    })
}

/// Passes numbered items to the sink in order, and holds back those that come early.
fn deliver<T, E>(receiver: Receiver<(usize, T)>, mut sink: impl FnMut(&[T]) -> Result<(), E>) -> Result<(), E> {
    let mut early = BTreeMap::new();
    let mut due = 0;
    loop {
        match receiver.recv_timeout(TICK) {
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => {}
            Ok((index, item)) => {
                early.insert(index, item);
            }
        }
        early.extend(receiver.try_iter());
        let ready: Vec<_> = (due..).map_while(|index| early.remove(&index)).collect();
        due += ready.len();
        sink(&ready)?;
    }
}
