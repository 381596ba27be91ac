//! The driver for a caller who takes one game at a time, on one thread.

use std::{
    io::{self, Read},
    sync::Arc,
};

use super::{
    driver::{Driver, Task},
    selection::{Counters, Selection},
};
use crate::{
    formats::jobs::Jobs,
    formats::{
        input::Streams,
        read::{ChunkReader, DecodeOptions, raw_chunk::invalid},
    },
    game::{
        record::Batch,
        replay::{Detail, Game, Replayer},
    },
    rules::ruleset::{Ruleset, Rulesets},
};

/// Reads and replays games, in bounded memory.
///
/// It tells each format, its compression and its encoding by their bytes, and does its own
/// buffering. A title or a remark between games is passed over.
///
/// ```
/// let mut reader = adli::Reader::new("1. e4 e5 *\n\n1. d4 d4 *".as_bytes());
/// let mut verdicts = Vec::new();
/// while let Some(game) = reader.next_game()? {
///     verdicts.push(game.is_valid());
/// }
/// assert_eq!(verdicts, [true, false]);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Reader<'a> {
    driver: Driver<'a, ()>,
    task: Option<Task<'a>>,
    batch: Batch,
    /// The batch's next entry, and how many of its games come before that.
    next: (usize, u64),
    selection: Selection,
    counters: Counters,
    replayer: Option<Replayer>,
}

impl<'a> Reader<'a> {
    /// Reads from a file, a byte slice, or anything else.
    pub fn new(input: impl Read + Send + 'a) -> Reader<'a> {
        Reader::with_options(input, DecodeOptions::default())
    }

    pub(crate) fn with_options(input: impl Read + Send + 'a, options: DecodeOptions) -> Reader<'a> {
        let driver = Driver::of_source(ChunkReader::new(
            Streams::new("-".into(), Box::new(input), None, Jobs::default()),
            options,
        ));
        let (batch, selection, counters) = Default::default();
        Reader { driver, task: None, batch, next: (0, 0), selection, counters, replayer: None }
    }

    /// Lets Variant tags name these rulesets.
    #[must_use]
    pub fn rulesets(mut self, rulesets: Rulesets) -> Reader<'a> {
        self.selection.change_rules(|resolver| resolver.rulesets = rulesets);
        Reader { replayer: None, ..self }
    }

    /// Replays every game under these rules, whatever it declares.
    #[must_use]
    pub fn rules(mut self, rules: Arc<Ruleset>) -> Reader<'a> {
        self.selection.change_rules(|resolver| resolver.rules = Some(rules));
        Reader { replayer: None, ..self }
    }

    /// Replays games that declare no rules under these, in place of chess.
    #[must_use]
    pub fn default_rules(mut self, rules: Arc<Ruleset>) -> Reader<'a> {
        self.selection.change_rules(|resolver| resolver.default_rules = Some(rules));
        Reader { replayer: None, ..self }
    }

    /// The next game, valid or not. None at the end of the input.
    ///
    /// # Errors
    /// If the input cannot be read, is damaged, or has a part that may hold games and cannot be read. The games before
    /// the damage come first, and reading may go on after such a part.
    pub fn next_game(&mut self) -> io::Result<Option<Game<'_>>> {
        while self.batch.game_from(self.next.0, self.next.1).is_none() {
            if let Some(mut task) = self.task.take() {
                let unread =
                    self.batch.unread().map(|unread| invalid(format!("line {}: {}", unread.place.line, unread.why)));
                let failure = task.delivery.failure.take().map(|(error, _)| error).or(unread);
                self.driver.hand_in(task, (), &mut self.batch, &|_| true);
                failure.map_or(Ok(()), Err)?;
            }
            (self.task, self.next) = (self.driver.load(&mut self.batch, &|_| true), (usize::MAX, 0));
            if self.task.is_none() {
                return Ok(None);
            }
            self.next.0 = 0;
        }
        let replayer = self.replayer.get_or_insert_with(|| Replayer::new(self.selection.resolver.clone()));
        Ok(self.batch.game_from(self.next.0, self.next.1).and_then(|(index, record)| {
            self.next = (index + 1, self.next.1 + 1);
            self.selection.take(record, Detail::Words, replayer, &self.counters, |_| true)
        }))
    }
}
