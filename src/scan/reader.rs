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
    /// The index of the batch's next entry.
    next_entry: usize,
    /// How many of the batch's games come before that entry.
    games_before: u64,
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
        let streams = Streams::new("-".into(), Box::new(input), None, Jobs::default());
        Reader {
            driver: Driver::of_reader(ChunkReader::new(streams, options)),
            task: None,
            batch: Batch::default(),
            next_entry: 0,
            games_before: 0,
            selection: Selection::default(),
            counters: Counters::default(),
            replayer: None,
        }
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
        while self.batch.game_from(self.next_entry, self.games_before).is_none() {
            if let Some(mut task) = self.task.take() {
                let unread =
                    self.batch.unread().map(|unread| invalid(format!("line {}: {}", unread.place.line, unread.why)));
                let failure = task.delivery.failure.take().map(|(error, _)| error).or(unread);
                self.driver.hand_in(task, (), &mut self.batch, &|_| true);
                if let Some(failure) = failure {
                    return Err(failure);
                }
            }
            self.task = self.driver.load(&mut self.batch, &|_| true);
            self.games_before = 0;
            if self.task.is_none() {
                // The batch may still hold games, which must not be given again.
                self.next_entry = usize::MAX;
                return Ok(None);
            }
            self.next_entry = 0;
        }
        let replayer = self.replayer.get_or_insert_with(|| Replayer::new(self.selection.resolver.clone()));
        let Some((index, record)) = self.batch.game_from(self.next_entry, self.games_before) else { return Ok(None) };
        self.next_entry = index + 1;
        self.games_before += 1;
        Ok(self.selection.take(record, Detail::Words, replayer, &self.counters, |_| true))
    }
}
