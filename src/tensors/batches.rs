//! A scan's positions, cut into batches of one size.

use std::{
    io,
    num::NonZeroUsize,
    ops::ControlFlow,
    sync::{Mutex, PoisonError},
};

use super::{TensorBatch, layout::Layout};
use crate::{
    game::replay::{Detail, Game},
    scan::{Games, Product, Scan, Wanted},
};

/// A batch that is larger than this grows as its rows come.
const MOST_RESERVED: usize = 1 << 18;

/// The position before each move of the main line, as arrays for training. The rows are those of the moves table.
///
/// ```
/// use std::{num::NonZeroUsize, ops::ControlFlow};
///
/// let (tensors, mut rows) = (adli::Tensors::new(NonZeroUsize::new(8).unwrap()), Vec::new());
/// adli::Scan::new(["fixtures/historic.pgn"]).limit(1).for_each_tensor_batch(&tensors, |batch| {
///     rows.push(batch.rows());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(rows, [8, 3]);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Tensors {
    batch_size: NonZeroUsize,
    has_legal_moves: bool,
}

impl Tensors {
    /// In batches of so many positions. Only the last may have fewer.
    pub fn new(batch_size: NonZeroUsize) -> Tensors {
        Tensors { batch_size, has_legal_moves: false }
    }

    /// Whether to add each position's legal moves, which cost more than all the rest.
    pub fn legal_moves(self, has_legal_moves: bool) -> Tensors {
        Tensors { has_legal_moves, ..self }
    }
}

/// The positions of one chunk.
struct TensorChunk {
    rows: TensorBatch,
    /// Of the first game that has a move. With none, `rows` holds what an earlier chunk left in it.
    layout: Option<Layout>,
    /// Of the first game that does not suit that. The rows end before it.
    misfit: Option<Layout>,
    invalid_games: u64,
    unreadable_records: u64,
}

impl Product for TensorChunk {
    fn size(&self) -> usize {
        if self.layout.is_some() { self.rows.size() } else { 0 }
    }
}

impl TensorChunk {
    fn new(rows: TensorBatch) -> TensorChunk {
        TensorChunk { rows, layout: None, misfit: None, invalid_games: 0, unreadable_records: 0 }
    }

    fn push(&mut self, game: &Game<'_>, tensors: &Tensors) {
        match game.record.fatal_error() {
            Some(_) => self.unreadable_records += 1,
            None => self.invalid_games += u64::from(!game.is_valid()),
        }
        let Some(ruleset) = game.ruleset else { return };
        if game.plies() == 0 || self.misfit.is_some() {
            return;
        }
        let layout = self.layout.get_or_insert_with(|| {
            self.rows.restart(ruleset);
            Layout::of(game, ruleset)
        });
        if layout.suits(ruleset) {
            self.rows.push_game(game, tensors.has_legal_moves);
        } else {
            self.misfit = Some(Layout::of(game, ruleset));
        }
    }
}

/// Fills batches from chunks, in order.
struct Batcher<F> {
    size: usize,
    layout: Option<Layout>,
    unfinished: Option<TensorBatch>,
    take: F,
}

impl<F: FnMut(TensorBatch) -> ControlFlow<()>> Batcher<F> {
    /// Breaks with an error, or with none if `take` has had enough.
    fn add(&mut self, chunk: &TensorChunk) -> ControlFlow<Option<io::Error>> {
        let Some(own) = &chunk.layout else { return ControlFlow::Continue(()) };
        let layout = self.layout.get_or_insert_with(|| own.clone());
        if !layout.suits(&own.ruleset) {
            return ControlFlow::Break(Some(layout.refuse(own)));
        }
        let mut row = 0;
        let mut first_move = 0;
        while row < chunk.rows.rows() {
            let mut batch = self.unfinished.take().unwrap_or_else(|| chunk.rows.like(self.size.min(MOST_RESERVED)));
            let end = chunk.rows.rows().min(row.saturating_add(self.size - batch.rows()));
            first_move = batch.append(&chunk.rows, row..end, first_move);
            row = end;
            if batch.rows() < self.size {
                self.unfinished = Some(batch);
            } else {
                (self.take)(batch).map_break(|()| None)?;
            }
        }
        match &chunk.misfit {
            Some(misfit) => ControlFlow::Break(Some(layout.refuse(misfit))),
            None => ControlFlow::Continue(()),
        }
    }
}

impl Scan {
    /// Hands [`Tensors`] to `take` in the order of the input, until it has had enough. An invalid game gives
    /// the positions before its first fault.
    ///
    /// # Errors
    /// At the first input that cannot be read to its end; or, as [`InvalidInput`](io::ErrorKind::InvalidInput), at
    /// the first game that has another board or other pieces than those before it. The rows up to there come first.
    pub fn for_each_tensor_batch(
        &self,
        tensors: &Tensors,
        take: impl FnMut(TensorBatch) -> ControlFlow<()> + Send,
    ) -> io::Result<()> {
        // Fresh memory would cost more in page faults than filling it does.
        let spare = Mutex::new(Vec::new());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let work = |mut games: Games<'_>| {
            let mut chunk = TensorChunk::new(spare().pop().unwrap_or_else(TensorBatch::new));
            games.each(Detail::Codes, |game| chunk.push(game, tensors));
            chunk
        };
        let mut batcher = Batcher { size: tensors.batch_size.get(), layout: None, unfinished: None, take };
        let mut refusal = None;
        let mut invalid = 0;
        let mut unreadable = 0;
        let ending = self.run_while(Wanted::Games, work, |chunk| {
            invalid += chunk.invalid_games;
            unreadable += chunk.unreadable_records;
            batcher.add(&chunk).map_break(|error| refusal = error)?;
            spare().push(chunk.rows);
            ControlFlow::Continue(())
        });
        if let Some(last) = batcher.unfinished {
            _ = (batcher.take)(last);
        }
        self.warn_of_missing_rows(invalid, unreadable);
        refusal.map_or(ending, Err)
    }
}
