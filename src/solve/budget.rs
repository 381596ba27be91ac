//! The bound on one problem's time and memory. Both are counted, not measured, so that no machine changes a result.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// How many positions are examined between two reports of progress.
const STRIDE: u64 = 1 << 14;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// How many positions may be examined.
    pub nodes: u64,
    pub bytes: usize,
}

impl Limits {
    pub const DEFAULT: Limits = Limits { nodes: 300_000_000, bytes: 1_000_000_000 };
}

/// The limit that the work ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Nodes,
    Memory,
    Depth,
}

/// What the threads that solve share with the one that watches.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    /// Roughly how many positions have been examined, over all problems.
    pub nodes: AtomicU64,
    /// Set when no more solutions are wanted.
    pub(super) is_cancelled: AtomicBool,
}

pub(super) struct Budget<'p> {
    pub limits: Limits,
    spent: u64,
    progress: &'p Progress,
}

impl<'p> Budget<'p> {
    pub fn new(limits: Limits, progress: &'p Progress) -> Budget<'p> {
        Budget { limits, spent: 0, progress }
    }

    /// Counts one position as examined. Fails once the limit is passed, or the run is cancelled.
    #[inline]
    pub fn spend(&mut self) -> Result<(), Limit> {
        self.spent += 1;
        if self.spent.is_multiple_of(STRIDE) {
            self.progress.nodes.fetch_add(STRIDE, Ordering::Relaxed);
            if self.progress.is_cancelled.load(Ordering::Relaxed) {
                return Err(Limit::Nodes);
            }
        }
        if self.spent > self.limits.nodes { Err(Limit::Nodes) } else { Ok(()) }
    }

    /// How many positions have been examined.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Runs `work` with the limit on positions divided by `parts`.
    pub fn with_share<T>(&mut self, parts: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.limits.nodes;
        self.limits.nodes = whole.min(self.spent.saturating_add(whole / parts));
        let result = work(self);
        self.limits.nodes = whole;
        result
    }
}
