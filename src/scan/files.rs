//! A scan of files on all cores.

use std::{
    io,
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    thread,
};

use super::{
    driver::{Delivery, Driver, LoadedChunk, Product},
    notices::{self, Findings, Notice, Notices},
    selection::{Counters, Games, Sample, Selection},
};
use crate::{
    formats::{
        input::{Input, Listing},
        jobs::Jobs,
        read,
    },
    game::replay::{Detail, Game, Replayer},
    query::Filter,
    rules::ruleset::{Ruleset, Rulesets},
    words::count,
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
    on_warning: Option<Box<Listener>>,
    is_stopped: Arc<AtomicBool>,
}

type Listener = dyn Fn(&str) + Send + Sync;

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
        let (options, selection, progress, jobs, is_stopped) = Default::default();
        Scan { inputs, left_out, options, threads: None, selection, progress, jobs, on_warning: None, is_stopped }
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

    /// Hands `warn` what the command would warn of: text outside any game, a guessed encoding, files that are
    /// left unread, rows that are missing. The wording may change between releases, and may quote the input.
    ///
    /// ```
    /// let (sender, warnings) = std::sync::mpsc::channel();
    /// adli::Scan::new(["fixtures/quirks/title_text.pgn"])
    ///     .on_warning(move |warning| sender.send(warning.to_owned()).unwrap())
    ///     .fold(|| (), |_, _| {}, |_, _| {})?;
    /// assert!(warnings.recv()?.ends_with("[text-outside-game]"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn on_warning(self, warn: impl Fn(&str) + Send + Sync + 'static) -> Scan {
        Scan { on_warning: Some(Box::new(warn)), ..self }
    }

    /// Ends early, as if the input ended, soon after any thread sets this flag.
    ///
    /// ```
    /// let scan = adli::Scan::new(["fixtures/historic.pgn"]).until(std::sync::Arc::new(true.into()));
    /// assert_eq!(scan.fold(|| 0, |games, _| *games += 1, |total, games| *total += games)?, 0);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn until(self, is_stopped: Arc<AtomicBool>) -> Scan {
        Scan { is_stopped, ..self }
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
        let mut notices = Notices::new(true, true);
        let unknown = self.selection.filter.iter().flat_map(|filter| filter.unknown_names(self.known_rulesets()));
        let nothing = self.inputs.is_empty().then(|| Notice::Warning("no game file was found".into()));
        self.tell(
            Notice::left_in_folders(&self.left_out).into_iter().chain(unknown.map(Notice::Warning)).chain(nothing),
        )?;
        let worker = |games: Games<'_>| (Findings::of(games.chunk.batch, games.chunk.storage), work(games));
        let ending = self.run(
            || &worker,
            |Delivery { product: (findings, product), file, failure, left_out, .. }| {
                if self.is_stopped.load(Ordering::Relaxed) || take(product).is_break() {
                    return Err(None);
                }
                self.tell(Notice::left_in_archive(&left_out).into_iter().chain(notices.of(&file, findings)))?;
                failure.map_or(Ok(()), |(error, reached)| {
                    Err(Some(io::Error::new(error.kind(), notices::failure(&file, &error, reached))))
                })
            },
        );
        if let Ok(unreadable @ 1..) = ending {
            let records = count(unreadable, "unreadable record");
            self.warn(&format!("the filter left out {records}; `adli check` without it says why"));
        }
        self.tell(notices.last())?;
        ending.err().flatten().map_or(Ok(()), Err)
    }

    /// Says what a table or tensors lack: the rest of some games, and the whole of some records.
    pub(crate) fn warn_of_missing_rows(&self, invalid_games: u64, unreadable_records: u64) {
        if invalid_games > 0 {
            let games = count(invalid_games, "invalid game");
            self.warn(&format!("{games} gave only the moves that could be played; `adli check` says why"));
        }
        if unreadable_records > 0 {
            let records = count(unreadable_records, "unreadable record");
            self.warn(&format!("{records} gave no row; `adli check` says why"));
        }
    }

    pub(super) fn known_rulesets(&self) -> &Rulesets {
        &self.selection.resolver.rulesets
    }

    pub(super) fn warn(&self, message: &str) {
        self.on_warning.iter().for_each(|warn| warn(message));
    }

    /// Passes notices on, up to the first error.
    fn tell(&self, notices: impl IntoIterator<Item = Notice>) -> io::Result<()> {
        for notice in notices {
            match notice {
                Notice::Note(message) | Notice::Warning(message) => self.warn(&message),
                Notice::Fault(message) | Notice::Error(message) => {
                    return Err(io::Error::new(io::ErrorKind::InvalidData, message));
                }
            }
        }
        Ok(())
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
        let (mut options, resolver) = (self.options.clone(), &self.selection.resolver);
        options.settings.rules = resolver.rules.as_ref().or(resolver.default_rules.as_ref()).cloned();
        let driver = Driver::new(&self.inputs, options, threads, self.progress.clone(), self.jobs.clone());
        let ending = driver.run(make_worker, |mut delivery| {
            let is_full = selection.is_full(counters);
            // What lies beyond the limit was never asked for, damaged or not.
            delivery.failure.take_if(|_| is_full);
            match sink(delivery) {
                Ok(()) if !is_full => ControlFlow::Continue(()),
                ending => ControlFlow::Break(ending),
            }
        });
        ending.break_value().unwrap_or(Ok(())).map(|()| counters.unreadable.load(Ordering::Relaxed))
    }
}
