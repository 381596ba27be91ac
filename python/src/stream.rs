//! A scan that runs on a thread of its own, a little ahead of the Python code that takes its items.

use std::{
    io, mem,
    ops::ControlFlow,
    panic::{self, AssertUnwindSafe},
    process,
    sync::{
        Mutex, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use adli::Monitor;
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::errors::{input_error, warn};

/// How long Ctrl-C may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);
/// How many items may wait to be taken.
const AHEAD: usize = 2;

pub type Take<'a, T> = &'a mut (dyn FnMut(T) -> ControlFlow<()> + Send);
type Work<T> = Box<dyn FnOnce(&Monitor, Take<'_, T>) -> io::Result<()> + Send>;

/// Dropping it stops the scan.
pub struct Stream<T> {
    monitor: Monitor,
    /// Only `&mut` reaches it. The lock is for Python, which wants `Sync`.
    state: Mutex<State<T>>,
}

enum State<T> {
    /// Nothing is read until an item is asked for.
    Ready(Work<T>),
    Running { items: Receiver<io::Result<T>>, process: u32 },
    Ended,
}

impl<T: Send + 'static> Stream<T> {
    pub fn new(work: impl FnOnce(&Monitor, Take<'_, T>) -> io::Result<()> + Send + 'static) -> Stream<T> {
        Stream { monitor: Monitor::new(), state: Mutex::new(State::Ready(Box::new(work))) }
    }

    /// Waits without the GIL. As with a generator, an exception is the end.
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        let state = self.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut items = match mem::replace(state, State::Ended) {
            State::Ready(work) => start(work, self.monitor.clone())?,
            State::Running { items, process } if process == process::id() => items,
            State::Running { .. } => {
                return Err(PyRuntimeError::new_err("a scan does not survive a fork; start one in each process"));
            }
            State::Ended => return Ok(None),
        };
        let item = receive(py, &mut items, &self.monitor);
        match item {
            Ok(Some(_)) => *state = State::Running { items, process: process::id() },
            _ => self.monitor.stop(),
        }
        item
    }
}

fn start<T: Send + 'static>(work: Work<T>, monitor: Monitor) -> io::Result<Receiver<io::Result<T>>> {
    let (sender, items) = mpsc::sync_channel(AHEAD);
    thread::Builder::new().name("adli".into()).stack_size(8 << 20).spawn(move || {
        let mut take = |item| sender.send(Ok(item)).map_or(ControlFlow::Break(()), ControlFlow::Continue);
        // A scan that has crashed must not pass for one that has ended.
        let ending = panic::catch_unwind(AssertUnwindSafe(|| work(&monitor, &mut take)))
            .unwrap_or_else(|_| Err(io::Error::other("adli has a bug, and could not finish this scan")));
        if let Err(error) = ending {
            sender.send(Err(error)).ok();
        }
    })?;
    Ok(items)
}

fn receive<T: Send>(py: Python<'_>, items: &mut Receiver<io::Result<T>>, monitor: &Monitor) -> PyResult<Option<T>> {
    loop {
        let waiting = &mut *items;
        let received = py.detach(move || waiting.recv_timeout(PATIENCE));
        py.check_signals()?;
        monitor.take_warnings().iter().try_for_each(|message| warn(py, message))?;
        match received {
            Ok(item) => return item.map(Some).map_err(input_error),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

impl<T> Drop for Stream<T> {
    fn drop(&mut self) {
        self.monitor.stop();
    }
}
