//! A scan of files on all cores.

use std::{
    io,
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicU64},
    thread,
};

use super::{
    driver::{Delivery, Driver, LoadedChunk, Product},
    selection::{Counters, Games, Sample, Selection},
};
use crate::{
    formats::{
        input::{Input, Listing},
        jobs::Jobs,
        output::named,
        read,
    },
    game::replay::{Detail, Game, Replayer},
    query::Filter,
    rules::ruleset::{Ruleset, Rulesets},
};

/// More threads than this only cost memory.
const MOST_THREADS: usize = 256;

/// Reads and replays the games of files and folders, on all cores.
///
/// ```
/// let mates = adli::Scan::new(["fixtures/historic.pgn"])
///     .filter(r#"ending == "checkmate""#.parse()?)
///     .fold(Vec::new, |plies, game| plies.push(game.plies()), Vec::extend)?;
/// assert_eq!(mates[..2], [11, 15]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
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
    /// What its threads do between chunks.
    pub(crate) jobs: Jobs,
}

/// What a library user's closure has made of one chunk.
struct Run<T> {
    value: T,
    games: usize,
}

/// Its true size cannot be known, so this is a generous guess.
impl<T: Send> Product for Run<T> {
    fn size(&self) -> usize {
        self.games << 12
    }
}

impl Scan {
    /// A scan of files and folders. `-`, or no path at all, is standard input.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Scan {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        let Listing { inputs, left_out } = Listing::of(&paths, read::rank);
        let (options, selection, progress, jobs) = Default::default();
        Scan { inputs, left_out, options, threads: None, selection, progress, jobs }
    }

    /// Takes only the games that pass. One that its tags rule out is not replayed.
    pub fn filter(mut self, filter: Filter) -> Scan {
        self.selection.filter = Some(filter);
        self
    }

    /// Takes about this share of the games, chosen by a hash of their text and the seed.
    pub fn sample(mut self, fraction: f64, seed: u64) -> Scan {
        self.selection.sample = Some(Sample { fraction, seed });
        self
    }

    /// Stops once so many games have been taken. Such a scan runs on one thread.
    pub fn limit(mut self, games: u64) -> Scan {
        self.selection.limit = Some(games);
        self
    }

    /// Uses so many threads. 0 means one for each core, as by default.
    pub fn threads(self, threads: usize) -> Scan {
        Scan { threads: NonZeroUsize::new(threads), ..self }
    }

    /// Lets Variant tags name these rulesets.
    pub fn rulesets(mut self, rulesets: Rulesets) -> Scan {
        self.selection.change_rules(|resolver| resolver.rulesets = rulesets);
        self
    }

    /// Replays every game under these rules, whatever it declares.
    pub fn rules(mut self, rules: Arc<Ruleset>) -> Scan {
        self.selection.change_rules(|resolver| resolver.rules = Some(rules));
        self
    }

    /// Replays games that declare no rules under these, in place of chess.
    pub fn default_rules(mut self, rules: Arc<Ruleset>) -> Scan {
        self.selection.change_rules(|resolver| resolver.default_rules = Some(rules));
        self
    }

    /// Folds all games, valid or not, into one value.
    ///
    /// The input is cut into runs of games. For each, some thread makes a value with `empty` and
    /// gives it the games with `add`. `merge` then adds those values to the total in the order of
    /// the input. The cuts do not depend on the number of threads, so neither does the result.
    ///
    /// # Errors
    /// At the first input that cannot be read to its end. The message names it.
    pub fn fold<T: Send>(
        &self,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, &Game<'_>) + Sync,
        mut merge: impl FnMut(&mut T, T) + Send,
    ) -> io::Result<T> {
        let mut total = empty();
        self.for_each_run(&empty, add, |part| {
            merge(&mut total, part);
            ControlFlow::Continue(())
        })?;
        Ok(total)
    }

    /// As [`fold`](Self::fold), but hands each run's value to `take`, which may stop the scan. Memory
    /// stays bounded, since the threads wait when they are far ahead of it.
    ///
    /// # Errors
    /// At the first input that cannot be read to its end, once the games before the damage have been taken.
    pub fn for_each_run<T: Send>(
        &self,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, &Game<'_>) + Sync,
        mut take: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> io::Result<()> {
        let work = |mut games: Games<'_>| {
            let (mut value, mut count) = (empty(), 0);
            games.each(Detail::Words, |game| {
                add(&mut value, game);
                count += 1;
            });
            Run { value, games: count }
        };
        self.for_each_product(work, |run| take(run.value))
    }

    /// For the library: the first input that fails ends the scan.
    pub(crate) fn for_each_product<T: Product>(
        &self,
        work: impl Fn(Games<'_>) -> T + Sync,
        mut take: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> io::Result<()> {
        let ending = self.run(
            || &work,
            |Delivery { product, file, failure, .. }| match take(product) {
                ControlFlow::Break(()) => Err(None),
                ControlFlow::Continue(()) => failure.map_or(Ok(()), |(error, _)| Err(Some(named(&file, &error)))),
            },
        );
        ending.err().flatten().map_or(Ok(()), Err)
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
            move |chunk: LoadedChunk<'_>| {
                worker(Games { chunk, replayer: &mut replayer, selection, counters, edited: [None, None] })
            }
        };
        let driver = Driver::new(&self.inputs, self.options, threads, self.progress.clone(), self.jobs.clone());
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
