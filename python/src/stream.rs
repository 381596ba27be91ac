//! A scan that runs on a thread of its own, a little ahead of the Python code that takes its items.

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

use adli::Scan;
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::errors::{input_error, warn};

/// How long Ctrl-C may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);
/// How many messages may wait to be taken.
const AHEAD: usize = 4;

pub type Take<'a, T> = &'a mut (dyn FnMut(T) -> ControlFlow<()> + Send);

enum Message<T> {
    Item(T),
    Warning(String),
    Failure(io::Error),
}

/// Nothing is read until an item is asked for. As with a generator, an exception is the end.
///
/// Only `&mut` reaches the lock. It is for Python, which wants `Sync`.
pub struct Stream<T>(Mutex<Option<Pass<T>>>);

/// Dropping it stops the scan.
struct Pass<T> {
    unstarted: Option<Box<dyn FnOnce() + Send>>,
    /// The one that has the scan's thread.
    process: u32,
    messages: Receiver<Message<T>>,
    /// One that was received, but needs Python.
    held: Option<Message<T>>,
    is_stopped: Arc<AtomicBool>,
}

impl<T: Send + 'static> Stream<T> {
    pub fn new(scan: Scan, work: impl FnOnce(&Scan, Take<'_, T>) -> io::Result<()> + Send + 'static) -> Stream<T> {
        let ((sender, messages), is_stopped) = (mpsc::sync_channel(AHEAD), Arc::<AtomicBool>::default());
        let warnings = sender.clone();
        let scan =
            scan.until(is_stopped.clone()).on_warning(move |text| _ = warnings.send(Message::Warning(text.into())));
        let run = move || {
            let mut take =
                |item| sender.send(Message::Item(item)).map_or(ControlFlow::Break(()), ControlFlow::Continue);
            // A scan that has crashed must not pass for one that has ended.
            let ending = panic::catch_unwind(AssertUnwindSafe(|| work(&scan, &mut take)))
                .unwrap_or_else(|_| Err(io::Error::other("adli has a bug, and could not finish this scan")));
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
        *self.pass() = item.is_some().then_some(pass);
        Ok(item)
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
            self.held =
                thread::Builder::new().name("adli".into()).stack_size(8 << 20).spawn(run).err().map(Message::Failure);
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
            let received = self.held.take().map_or_else(|| py.detach(move || messages.recv_timeout(PATIENCE)), Ok);
            py.check_signals()?;
            match received {
                Ok(Message::Item(item)) => return Ok(Some(item)),
                Ok(Message::Warning(text)) => warn(py, &text)?,
                Ok(Message::Failure(error)) => return Err(input_error(error)),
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
