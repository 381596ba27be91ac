//! One pass of a scan: a worker for each thread, one sink in order, and notices to the observer.

use std::{
    io,
    num::NonZeroUsize,
    ops::ControlFlow,
    sync::{Arc, Mutex, PoisonError, atomic::Ordering},
    thread,
};

use super::{
    driver::{Delivery, Driver, LoadedChunk, Product},
    files::Scan,
    notices::{ChunkNotices, Notice, Notices},
    selection::{Counters, Games},
    wanted::Wanted,
};
use crate::{
    formats::input::Input,
    game::replay::Replayer,
    words::{count, option},
};

/// More threads than this only cost memory.
const MOST_THREADS: usize = 256;

/// What a pass met, apart from games.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScanSummary {
    /// False if an input could not be read to its end.
    pub is_whole: bool,
    /// How many runs of text were no game.
    pub strays: u64,
    /// How many records held no game, and how many did.
    pub bad_records: u64,
    pub readable_records: u64,
}

/// A worker's product, ready to be given to the sink. Its type is hidden, so the driver is compiled only once.
struct ErasedProduct<'a> {
    size: usize,
    give: Box<dyn FnOnce() -> ControlFlow<()> + Send + 'a>,
}

type Worker<'a> = Box<dyn FnMut(Games<'_>) -> ErasedProduct<'a> + 'a>;

impl Product for (ChunkNotices, ErasedProduct<'_>) {
    fn size(&self) -> usize {
        self.1.size
    }
}

impl Scan {
    /// Gives each chunk's games to a worker, and each product to the sink in the order of the input, until that fails.
    /// Each thread makes one worker.
    pub(crate) fn run<T: Product, W: FnMut(Games<'_>) -> T, E: From<io::Error> + Send>(
        &self,
        make_worker: impl Fn() -> W + Sync,
        sink: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<ScanSummary, E> {
        self.run_for(Wanted::Games, make_worker, sink)
    }

    /// The same for workers that want more or less than the games that the selection takes.
    pub(crate) fn run_for<T: Product, W: FnMut(Games<'_>) -> T, E: From<io::Error> + Send>(
        &self,
        wanted: Wanted<'_>,
        make_worker: impl Fn() -> W + Sync,
        sink: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<ScanSummary, E> {
        self.introduce()?;
        self.run_on(&self.inputs, wanted, make_worker, sink)
    }

    /// The same on some of its inputs, with no [introduction](Self::introduce).
    pub(crate) fn run_on<T: Product, W: FnMut(Games<'_>) -> T, E: From<io::Error> + Send>(
        &self,
        inputs: &[Input],
        wanted: Wanted<'_>,
        make_worker: impl Fn() -> W + Sync,
        mut sink: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<ScanSummary, E> {
        let mut failure = None;
        let summary = self.pass(inputs, wanted, make_worker, |product| {
            failure = sink(product).err();
            if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match failure {
            Some(failure) => Err(failure),
            None => Ok(summary?),
        }
    }

    /// The same for a sink that may have had enough, and workers that keep nothing between chunks.
    pub(crate) fn run_while<T: Product>(
        &self,
        wanted: Wanted<'_>,
        work: impl Fn(Games<'_>) -> T + Sync,
        sink: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> io::Result<()> {
        self.introduce()?;
        self.pass(&self.inputs, wanted, || &work, sink).map(drop)
    }

    /// Tells the observer what is known before any game is read.
    pub(crate) fn introduce(&self) -> io::Result<()> {
        if let Some(notice) = Notice::left_in_folders(&self.left_out) {
            self.observer.hear(notice)?;
        }
        if let Some(filter) = &self.selection.filter {
            for unknown in filter.warnings_before_scan(self.known_rulesets()) {
                self.warn(format!("{}: {unknown}", option("where")));
            }
        }
        if self.inputs.is_empty() {
            self.warn("no game file was found");
        }
        Ok(())
    }

    /// Hides the type of the products, for [`Self::pass_erased`].
    fn pass<T: Product, W: FnMut(Games<'_>) -> T>(
        &self,
        inputs: &[Input],
        wanted: Wanted<'_>,
        make_worker: impl Fn() -> W + Sync,
        sink: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> io::Result<ScanSummary> {
        let sink = &Mutex::new(sink);
        self.pass_erased(inputs, wanted, &|| {
            let mut worker = make_worker();
            Box::new(move |games| {
                let product = worker(games);
                let size = product.size();
                ErasedProduct {
                    size,
                    give: Box::new(move || sink.lock().unwrap_or_else(PoisonError::into_inner)(product)),
                }
            })
        })
    }

    /// Runs the driver over the inputs, and passes each notice to the observer.
    fn pass_erased<'a>(
        &'a self,
        inputs: &[Input],
        wanted: Wanted<'_>,
        make_worker: &(dyn Fn() -> Worker<'a> + Sync),
    ) -> io::Result<ScanSummary> {
        let selection = &self.selection;
        let counters = &Counters::default();
        let make_worker = || {
            let mut replayer = Replayer::new(selection.resolver.clone());
            let mut worker = make_worker();
            move |chunk: LoadedChunk<'_>| {
                let games = Games { chunk, replayer: &mut replayer, selection, counters, aliased: None, edited: None };
                self.observer.inspect(&games);
                (ChunkNotices::of(chunk.batch, chunk.storage), worker(games))
            }
        };
        let mut notices = Notices::new(&self.muted);
        self.observer.start(inputs);
        let ending = self.driver(inputs, wanted).run(make_worker, |mut delivery| {
            let is_full = selection.is_full(counters);
            if is_full {
                // What lies beyond the limit was never asked for, damaged or not.
                delivery.failure = None;
            }
            self.deliver(delivery, &mut notices)?;
            if is_full { ControlFlow::Break(StopReason::Full) } else { ControlFlow::Continue(()) }
        });
        if let Some(notice) = notices.last() {
            self.observer.hear(notice)?;
        }
        self.observer.finish();
        match ending.break_value() {
            Some(StopReason::Failed(error)) => return Err(error),
            Some(StopReason::Unwanted) => {}
            Some(StopReason::Full) | None => self.conclude(counters),
        }
        let Notices { is_whole, strays, bad_records, readable_records, .. } = notices;
        Ok(ScanSummary { is_whole, strays, bad_records, readable_records })
    }

    fn driver<'a, T: Product>(&self, inputs: &'a [Input], wanted: Wanted<'_>) -> Driver<'a, T> {
        let resolver = &self.selection.resolver;
        let mut options = self.options.clone();
        options.settings.rules = resolver.rules.as_ref().or(resolver.default_rules.as_ref()).cloned();
        options.settings.prefilter = wanted.prefilter(&self.selection, self.observer.names_of_interest()).map(Arc::new);
        options.settings.seeks_damage = matches!(wanted, Wanted::GamesAndDamage);
        // Which games come within a limit can be known only by taking them in order.
        let threads = if self.selection.limit.is_some() { 1 } else { self.thread_count() };
        Driver::new(inputs, options, threads, self.bytes_read.clone(), self.jobs.clone())
    }

    pub(crate) fn thread_count(&self) -> usize {
        let threads = self.threads.or_else(|| thread::available_parallelism().ok());
        threads.map_or(1, NonZeroUsize::get).min(MOST_THREADS)
    }

    /// Tells of one chunk, gives its product to the sink, and then tells of any damage that ends its file.
    fn deliver(
        &self,
        delivery: Delivery<(ChunkNotices, ErasedProduct<'_>)>,
        notices: &mut Notices,
    ) -> ControlFlow<StopReason> {
        let Delivery { product: (chunk_notices, ErasedProduct { size, give }), file, failure, left_out, .. } = delivery;
        if self.is_stopped.load(Ordering::Relaxed) {
            return ControlFlow::Break(StopReason::Unwanted);
        }
        let mut told = Vec::from_iter(Notice::left_in_archive(&left_out));
        told.extend(notices.of(&file, chunk_notices));
        let heard = told.into_iter().try_for_each(|notice| self.observer.hear(notice));
        let mut give = Some(give);
        let mut flow = ControlFlow::Continue(());
        self.observer.around_delivery(size, &self.bytes_read, &mut || {
            if let Some(give) = give.take() {
                flow = give();
            }
        });
        flow.map_break(|()| StopReason::Unwanted)?;
        let damage = failure.map(|(error, reached)| notices.failure(&file, &error, reached));
        match heard.and_then(|()| damage.map_or(Ok(()), |notice| self.observer.hear(notice))) {
            Err(error) => ControlFlow::Break(StopReason::Failed(error)),
            Ok(()) if self.observer.has_had_enough() => ControlFlow::Break(StopReason::Unwanted),
            Ok(()) => ControlFlow::Continue(()),
        }
    }

    /// Tells the observer what is known only once all games have been read.
    fn conclude(&self, counters: &Counters) {
        for doubt in self.known_rulesets().warnings() {
            self.warn(doubt);
        }
        let filter = self.selection.filter.as_ref();
        if let Some(filter) = filter {
            for unused in filter.warnings_after_scan(self.known_rulesets()) {
                self.warn(unused);
            }
        }
        let unreadable = counters.unreadable.load(Ordering::Relaxed);
        if unreadable > 0 {
            let chooser = option(if filter.is_some() { "where" } else { "player" });
            let records = count(unreadable, "unreadable record");
            self.warn(format!("{chooser} left out {records}; `adli check` without it says why"));
        }
    }
}

/// Why a pass ends before its inputs do.
enum StopReason {
    /// It has taken as many games as its limit allows.
    Full,
    /// The sink or the user wants no more.
    Unwanted,
    Failed(io::Error),
}
