//! Slow tasks on many threads, with their results in order.

use std::{
    collections::BTreeMap,
    io,
    sync::{
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

/// How often the sink hears from a run in which no result is due.
pub(crate) const TICK: Duration = Duration::from_millis(100);
/// Room for the solver's deepest search, and for a stage behind each irreversible move.
const STACK: usize = 32 << 20;

/// Gives each worker a thread, which takes one task at a time. The sink gets the results in order, and while none is
/// ready an empty list each [`TICK`]. If it fails, `is_cancelled` is set for the tasks in hand to see.
pub(crate) fn in_order<'t, T: Sync, W: Send, R: Send, E: From<io::Error>>(
    tasks: &'t [T],
    workers: &mut [W],
    work: impl Fn(&mut W, &'t T) -> R + Sync,
    is_cancelled: &AtomicBool,
    sink: impl FnMut(Vec<R>) -> Result<(), E>,
) -> Result<(), E> {
    let next = &AtomicUsize::new(0);
    let work = &work;
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for (thread, worker) in workers.iter_mut().take(tasks.len()).enumerate() {
            let sender = sender.clone();
            let run = move || loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(task) = tasks.get(index) else { return };
                if sender.send((index, work(worker, task))).is_err() {
                    return;
                }
            };
            // If the system refuses a thread after the first, the others do its work.
            if let Err(refusal) = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, run)
                && thread == 0
            {
                return Err(refusal.into());
            }
        }
        drop(sender);
        deliver(receiver, sink).inspect_err(|_| is_cancelled.store(true, Ordering::Relaxed))
    })
}

/// Passes numbered items to the sink in order, and holds back those that come early.
fn deliver<T, E>(receiver: Receiver<(usize, T)>, mut sink: impl FnMut(Vec<T>) -> Result<(), E>) -> Result<(), E> {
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
        sink(ready)?;
    }
}
