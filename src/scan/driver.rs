//! Hands chunks to workers, and their products to one sink in order. Knows nothing of what the work is.
//!
//! There is no reader thread and no writer thread. A worker reads its own next chunk, so the bytes
//! are in its core's cache, and decompression overlaps with the other workers' replays. The worker
//! that finishes the next chunk in order passes its product to the sink. Between chunks, workers do the [`Jobs`]
//! that reading and the sink have queued.

use std::{
    io, mem,
    ops::ControlFlow,
    sync::{Arc, Mutex, PoisonError, atomic::AtomicU64},
    thread,
};

use super::schedule::{Schedule, Ticket};
use crate::{
    formats::{
        input::{Input, Storage},
        jobs::Jobs,
        read::{self, Chunk, ChunkReader},
    },
    game::record::{Batch, LONGEST_GAME, Origin},
};

/// What a worker makes of a chunk. Its size bounds how far workers may run ahead of the sink.
pub(crate) trait Product: Send {
    /// Roughly how many bytes it holds.
    fn size(&self) -> usize;
}

impl Product for Vec<u8> {
    fn size(&self) -> usize {
        self.len()
    }
}

impl Product for () {
    fn size(&self) -> usize {
        0
    }
}

/// A chunk, lexed and numbered, as a worker gets it.
#[derive(Clone, Copy)]
pub(crate) struct LoadedChunk<'a> {
    pub batch: &'a Batch,
    /// Whether the file itself is PGN.
    pub is_pgn: bool,
    pub storage: Storage,
}

/// A worker's product, as the sink gets it.
pub(super) struct Delivery<T> {
    pub product: T,
    pub file: Arc<str>,
    /// Why the file cannot be read further, and how far it got. Nothing more of it is delivered.
    pub failure: Option<(io::Error, Origin)>,
    /// The files that an archive holds beside its games.
    pub left_out: Vec<String>,
    starts_file: bool,
}

/// A chunk that a worker has loaded, and has yet to hand in a product for.
pub(super) struct Task<'a> {
    ticket: Ticket,
    /// Some if the chunk is huge. Its reader, if it has more to read, is then kept from other workers until the
    /// product is handed in, so that only one huge chunk is in memory.
    held: Option<Option<ChunkReader<'a>>>,
    is_pgn: bool,
    storage: Storage,
    pub delivery: Delivery<()>,
}

/// One pass over some inputs.
pub(super) struct Driver<'a, T> {
    inputs: &'a [Input],
    options: read::DecodeOptions,
    threads: usize,
    bytes_read: Arc<AtomicU64>,
    jobs: Jobs,
    /// Whether an input that has text but no game is a failure.
    requires_games: bool,
    schedule: Schedule<'a, Delivery<T>>,
}

impl<'a, T: Product> Driver<'a, T> {
    pub fn new(
        inputs: &'a [Input],
        options: read::DecodeOptions,
        threads: usize,
        bytes_read: Arc<AtomicU64>,
        jobs: Jobs,
    ) -> Driver<'a, T> {
        jobs.set_helpers(threads - 1);
        Driver {
            inputs,
            options,
            threads,
            bytes_read,
            jobs,
            requires_games: true,
            schedule: Schedule::new(inputs.len(), threads),
        }
    }

    /// For a caller that takes the chunks of one stream itself, with [`Self::load`] and [`Self::hand_in`].
    pub fn of_reader(reader: ChunkReader<'a>) -> Driver<'a, T> {
        Driver {
            requires_games: false,
            schedule: Schedule::of_reader(reader),
            ..Driver::new(&[], read::DecodeOptions::default(), 1, Arc::default(), Jobs::default())
        }
    }

    /// Gives each chunk to a worker, and each product to the sink in the order of the input,
    /// until the sink has had enough. Each thread makes one worker.
    pub fn run<W: FnMut(LoadedChunk<'_>) -> T, E: Send>(
        &self,
        make_worker: impl Fn() -> W + Sync,
        mut sink: impl FnMut(Delivery<T>) -> ControlFlow<E> + Send,
    ) -> ControlFlow<E> {
        let mut ending = ControlFlow::Continue(());
        let mut is_broken = false;
        let deliver = Mutex::new(|delivery: Delivery<T>| {
            // After a failure, the rest of that file is dropped.
            if delivery.starts_file {
                is_broken = false;
            }
            if !is_broken {
                is_broken = delivery.failure.is_some();
                ending = sink(delivery);
            }
            ending.is_continue()
        });
        let deliver = |delivery| deliver.lock().unwrap_or_else(PoisonError::into_inner)(delivery);
        let work = || {
            let _on_panic = self.schedule.stop_on_panic();
            let mut batch = Batch::default();
            let mut worker = make_worker();
            while let Some(task) = self.load(&mut batch, &deliver) {
                let product = worker(task.chunk(&batch));
                self.hand_in(task, product, &mut batch, &deliver);
                self.jobs.help();
            }
        };
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its work.
            for _ in 1..self.threads {
                _ = thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work);
            }
            work();
        });
        ending
    }

    /// Reads, lexes and numbers the next chunk that no worker has. None when there is no more to do.
    pub fn load(&self, batch: &mut Batch, deliver: &impl Fn(Delivery<T>) -> bool) -> Option<Task<'a>> {
        let (ticket, mut chunk, reader) = loop {
            let (ticket, reader) = self.schedule.claim()?;
            match self.read(ticket, reader, batch.recycle()) {
                (Some(chunk), reader) => break (ticket, chunk, reader),
                (None, _) => self.schedule.close(ticket, deliver),
            }
        };
        let is_huge = chunk.len() > LONGEST_GAME / 16;
        let held = if is_huge {
            Some(reader)
        } else {
            self.schedule.release(ticket, reader);
            None
        };
        let file = chunk.file.clone();
        let starts_file = chunk.starts_file;
        let is_pgn = chunk.is_pgn;
        let storage = chunk.storage;
        let left_out = mem::take(&mut chunk.left_out);
        let loaded = chunk.load(batch);
        let origin = self.schedule.number(ticket, starts_file, batch.extent())?;
        batch.locate(file.clone(), origin);
        // By now all earlier chunks have been loaded.
        let failure = match loaded {
            Err(error) => Some((error, origin.then(batch.extent()))),
            Ok(Some(contents)) if self.requires_games => {
                contents.require_game().err().map(|error| (error, Origin::default()))
            }
            Ok(_) => None,
        };
        let delivery = Delivery { product: (), file, failure, left_out, starts_file };
        Some(Task { ticket, held, is_pgn, storage, delivery })
    }

    /// Queues a chunk's product, and delivers all the products that are next in order.
    pub fn hand_in(&self, task: Task<'a>, product: T, batch: &mut Batch, deliver: &impl Fn(Delivery<T>) -> bool) {
        if let Some(reader) = task.held {
            batch.recycle();
            self.schedule.release(task.ticket, reader);
        }
        let size = product.size();
        self.schedule.finish(task.ticket, task.delivery.map(|()| product), size, deliver);
    }

    /// The next chunk of an input, and its reader if that may have more. Opens the input if there is no reader yet.
    fn read(
        &self,
        ticket: Ticket,
        reader: Option<ChunkReader<'a>>,
        buffer: Vec<u8>,
    ) -> (Option<Chunk>, Option<ChunkReader<'a>>) {
        let mut reader = match reader {
            Some(reader) => reader,
            None => {
                let input = &self.inputs[ticket.input];
                match input.open(self.bytes_read.clone(), self.jobs.clone()) {
                    Ok(streams) => ChunkReader::new(streams, self.options.clone()),
                    Err(error) => return (Some(Chunk::failed(input.name.clone(), error)), None),
                }
            }
        };
        let chunk = reader.next(buffer);
        (chunk, if reader.is_done() { None } else { Some(reader) })
    }
}

impl Task<'_> {
    pub fn chunk<'b>(&self, batch: &'b Batch) -> LoadedChunk<'b> {
        LoadedChunk { batch, is_pgn: self.is_pgn, storage: self.storage }
    }
}

impl<T> Delivery<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Delivery<U> {
        let Delivery { product, file, failure, left_out, starts_file } = self;
        Delivery { product: change(product), file, failure, left_out, starts_file }
    }
}
