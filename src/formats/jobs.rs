//! Work on bytes that any of a scan's threads may do between two chunks.
//!
//! Only one thread at a time reads an input or writes an output. What is slow there, such as
//! decompressing a frame or encoding a row group, it leaves here for the others.

// The formats that have such work are optional.
#![cfg_attr(not(all(feature = "compression", feature = "parquet")), allow(dead_code))]

use std::{
    collections::VecDeque,
    fmt,
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicUsize, Ordering},
    },
};

/// A queue of jobs. Its clones share it. A job that no other thread takes is done by the one that needs it.
#[derive(Clone, Default)]
pub(crate) struct Jobs(Arc<Shared>);

#[derive(Default)]
struct Shared {
    queue: Mutex<VecDeque<Weak<dyn Runnable>>>,
    /// How many threads there are beside the one that adds a job.
    helpers: AtomicUsize,
    /// Each [`Permit`] is a clone of this.
    permits: Arc<()>,
}

/// A result that is to come. If it is dropped before the work has begun, that is never done.
pub(crate) struct Job<T>(Arc<Work<T>>);

type Work<T> = LazyLock<Mutex<Option<T>>, Box<dyn FnOnce() -> Mutex<Option<T>> + Send>>;

/// The right to be one job ahead. It bounds the memory that all inputs together take for that.
pub(crate) struct Permit {
    _counted: Arc<()>,
}

trait Runnable: Send + Sync {
    fn run(&self);
}

impl<T: Send> Runnable for Work<T> {
    fn run(&self) {
        LazyLock::force(self);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Jobs {
    pub fn helpers(&self) -> usize {
        self.0.helpers.load(Ordering::Relaxed)
    }

    pub fn set_helpers(&self, helpers: usize) {
        self.0.helpers.store(helpers, Ordering::Relaxed);
    }

    /// A permit, unless every thread has one already.
    pub fn permit(&self) -> Option<Permit> {
        let counted = self.0.permits.clone();
        // Two of the references are the original and this clone.
        let others = Arc::strong_count(&counted) - 2;
        (others <= self.helpers()).then_some(Permit { _counted: counted })
    }

    /// Queues work for the helpers. With no helper, it is done when its result is waited for.
    pub fn add<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
        let work: Arc<Work<T>> = Arc::new(LazyLock::new(Box::new(|| Mutex::new(Some(work())))));
        if self.helpers() > 0 {
            lock(&self.0.queue).push_back(Arc::downgrade(&work) as _);
        }
        Job(work)
    }

    /// Does the jobs that wait, oldest first.
    pub fn help(&self) {
        let next = || lock(&self.0.queue).pop_front();
        for work in std::iter::from_fn(next).filter_map(|work| work.upgrade()) {
            work.run();
        }
    }
}

impl fmt::Debug for Jobs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Jobs").field("helpers", &self.helpers()).finish_non_exhaustive()
    }
}

impl<T> Job<T> {
    pub fn is_done(&self) -> bool {
        LazyLock::get(&self.0).is_some()
    }

    /// Does the work, or waits for the thread that has begun it.
    pub fn wait(self, jobs: &Jobs) -> T {
        // A helper that took it from the queue now would only wait too.
        lock(&jobs.0.queue).retain(|other| !std::ptr::addr_eq(other.as_ptr(), Arc::as_ptr(&self.0)));
        lock(&self.0).take().expect("only this takes the result, and it consumes the job")
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn a_job_is_done_by_a_helper_or_else_by_the_thread_that_needs_it() {
        let jobs = Jobs::default();
        jobs.set_helpers(1);
        let helped = jobs.add(|| thread::current().id());
        let dropped = jobs.add(|| unreachable!());
        drop(dropped);
        let helper = thread::scope(|scope| scope.spawn(|| jobs.help()).thread().id());
        assert!(helped.is_done());
        assert_eq!(helped.wait(&jobs), helper);
        assert_eq!(jobs.add(|| thread::current().id()).wait(&jobs), thread::current().id());
    }

    #[test]
    fn there_is_a_permit_for_each_thread() {
        let jobs = Jobs::default();
        jobs.set_helpers(2);
        let mut permits: Vec<_> = std::iter::from_fn(|| jobs.permit()).take(9).collect();
        assert_eq!(permits.len(), 3);
        permits.pop();
        assert!(jobs.permit().is_some());
    }
}
