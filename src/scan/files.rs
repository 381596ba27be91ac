//! A scan of files on all cores.

use std::{
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicU64},
    thread,
};

use super::{
    driver::{Delivery, Driver, LoadedChunk, Product},
    selection::{Counters, Games, Selection},
};
use crate::{
    formats::{
        input::{Input, Listing},
        read,
    },
    game::replay::Replayer,
};

/// More threads than this only cost memory.
const MOST_THREADS: usize = 256;

/// Reads and replays the games of files and folders, on all cores.
pub struct Scan {
    pub(crate) inputs: Vec<Input>,
    /// The files in folders that are not read.
    pub(crate) left_out: Vec<PathBuf>,
    pub(crate) options: read::Options,
    /// None for one on each core.
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) selection: Selection,
    /// Counts the bytes that have been read from the inputs.
    pub(crate) progress: Arc<AtomicU64>,
}

impl Scan {
    /// A scan of files and folders. `-`, or no path at all, is standard input.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Scan {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        let Listing { inputs, left_out } = Listing::of(&paths);
        let (options, selection, progress) = Default::default();
        Scan { inputs, left_out, options, threads: None, selection, progress }
    }

    /// Gives each chunk's games to a worker, and each product to the sink in the order of the input.
    /// Each thread makes one worker. Says how many unreadable records the selection left out.
    pub(crate) fn run<T: Product, W: FnMut(Games<'_>) -> T, E: Send>(
        &self,
        make_worker: impl Fn() -> W + Sync,
        mut sink: impl FnMut(Delivery<T>) -> Result<(), E> + Send,
    ) -> Result<u64, E> {
        let (selection, counters) = (&self.selection, &Counters::default());
        // Which games come within a limit can be known only by taking them in order.
        let threads =
            self.threads.or_else(|| thread::available_parallelism().ok()).filter(|_| selection.limit.is_none());
        let threads = threads.map_or(1, NonZeroUsize::get).min(MOST_THREADS);
        let make_worker = || {
            let (mut replayer, mut worker) = (Replayer::new(selection.resolver.clone()), make_worker());
            move |chunk: LoadedChunk<'_>| worker(Games { chunk, replayer: &mut replayer, selection, counters })
        };
        let driver = Driver::new(&self.inputs, self.options, threads, self.progress.clone());
        let ending = driver.run(make_worker, |mut delivery| {
            let is_full = selection.is_full(counters);
            // What lies beyond the limit was never asked for, damaged or not.
            delivery.failure.take_if(|_| is_full);
            match sink(delivery) {
                Ok(()) if !is_full => ControlFlow::Continue(()),
                ending => ControlFlow::Break(ending),
            }
        });
        ending.break_value().unwrap_or(Ok(())).map(|()| counters.unreadable.load(std::sync::atomic::Ordering::Relaxed))
    }
}
