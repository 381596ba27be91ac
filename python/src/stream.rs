//! Work that runs on a thread of its own, a little ahead of the Python code that takes its items.

use std::{
    io,
    ops::ControlFlow,
    panic::{self, AssertUnwindSafe},
    process,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use adli::{Error, Scan};
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::errors::{library_error, warn};

/// How long Ctrl-C may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);
/// How many messages may wait to be taken.
const AHEAD: usize = 4;

pub type Take<'a, T> = &'a mut (dyn FnMut(T) -> ControlFlow<()> + Send);

enum Message<T> {
    Item(T),
    Warning(String),
    Failure(Error),
}

/// What the work has of its stream, apart from the way to hand in items.
pub struct Link {
    /// Set when no more items are wanted.
    pub stop: Arc<AtomicBool>,
    warn: Box<dyn Fn(&str) + Send + Sync>,
}

impl Link {
    /// Has a scan stop with the stream, and warn through it.
    pub fn attach(self, scan: Scan) -> Scan {
        scan.until(self.stop).on_warning(self.warn)
    }
}

/// Nothing is read until an item is asked for. As with a generator, an exception is the end.
///
/// Only `&mut` reaches the lock. It is for Python, which wants `Sync`.
pub struct Stream<T>(Mutex<Option<Pass<T>>>);

/// Dropping it stops the scan.
struct Pass<T> {
    unstarted: Option<Box<dyn FnOnce() + Send>>,
    /// The id of the process that has the scan's thread.
    process: u32,
    messages: Receiver<Message<T>>,
    /// A message that was received, but needs Python to be handled.
    held: Option<Message<T>>,
    is_stopped: Arc<AtomicBool>,
}

impl<T: Send + 'static> Stream<T> {
    pub fn new(work: impl FnOnce(Link, Take<'_, T>) -> Result<(), Error> + Send + 'static) -> Stream<T> {
        let (sender, messages) = mpsc::sync_channel(AHEAD);
        let is_stopped = Arc::<AtomicBool>::default();
        let warnings = sender.clone();
        let warn = Box::new(move |text: &str| _ = warnings.send(Message::Warning(text.into())));
        let link = Link { stop: is_stopped.clone(), warn };
        let run = move || {
            let mut take =
                |item| sender.send(Message::Item(item)).map_or(ControlFlow::Break(()), ControlFlow::Continue);
            // A scan that has crashed must not pass for one that has ended.
            let ending = panic::catch_unwind(AssertUnwindSafe(|| work(link, &mut take)))
                .unwrap_or_else(|_| Err(io::Error::other("adli has a bug, and could not finish this scan").into()));
            if let Err(error) = ending {
                _ = sender.send(Message::Failure(error));
            }
        };
        let pass = Pass { unstarted: Some(Box::new(run)), process: process::id(), messages, held: None, is_stopped };
        Stream(Mutex::new(Some(pass)))
    }

    /// Waits without the GIL.
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        let Some(mut pass) = self.pass().take() else { return Ok(None) };
        let item = pass.next(py)?;
        if item.is_some() {
            *self.pass() = Some(pass);
        }
        Ok(item)
    }

    /// Waits for work that gives one item, and for its end.
    pub fn only_item(mut self, py: Python<'_>) -> PyResult<T> {
        let item = self.next(py)?;
        self.next(py)?;
        item.ok_or_else(|| PyRuntimeError::new_err("adli has a bug, and gave no result"))
    }

    /// Waits for the next item, with no help from Python. None if anything else comes first, which is left for `next`.
    pub fn next_if_quiet(&mut self) -> Option<T> {
        let pass = self.pass().as_mut()?;
        pass.start().ok()?;
        match pass.held.take().or_else(|| pass.messages.recv().ok())? {
            Message::Item(item) => return Some(item),
            other => pass.held = Some(other),
        }
        None
    }

    fn pass(&mut self) -> &mut Option<Pass<T>> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Send> Pass<T> {
    fn start(&mut self) -> PyResult<()> {
        if let Some(run) = self.unstarted.take() {
            self.process = process::id();
            if let Err(refusal) = thread::Builder::new().name("adli".into()).stack_size(8 << 20).spawn(run) {
                self.held = Some(Message::Failure(refusal.into()));
            }
        }
        if self.process != process::id() {
            return Err(PyRuntimeError::new_err("a scan does not survive a fork; start one in each process"));
        }
        Ok(())
    }

    fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        self.start()?;
        loop {
            let messages = &mut self.messages;
            let received = match self.held.take() {
                Some(message) => Ok(message),
                None => py.detach(move || messages.recv_timeout(PATIENCE)),
            };
            py.check_signals()?;
            match received {
                Ok(Message::Item(item)) => return Ok(Some(item)),
                Ok(Message::Warning(text)) => warn(py, &text)?,
                Ok(Message::Failure(error)) => return Err(library_error(error)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

impl<T> Drop for Pass<T> {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}
