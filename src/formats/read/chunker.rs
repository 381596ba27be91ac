//! Cuts a stream of text into chunks of whole records, in bounded memory.

use std::{io, io::Read, mem, sync::Arc};

use super::raw_chunk::{RawChunk, RawChunks};
use crate::{
    formats::input::Bytes,
    game::record::{Batch, Decoded, LONGEST_GAME, PassedOver, split, split::Cut},
};

/// A format whose records follow each other in a text.
pub(crate) trait TextFormat: Send + Sync + 'static {
    /// The most bytes in a record. A JSON record or a CSV row is several times as long as its game.
    const LONGEST: usize = 8 * LONGEST_GAME;

    /// Where to cut a window that starts between records, and that more text follows.
    fn cut(&self, window: &Window<'_>) -> Cut;

    /// Fills an empty batch, and accounts there for every byte. An error says why the file cannot be read past the records in the batch.
    fn load(&self, text: ChunkText, batch: &mut Batch) -> io::Result<()>;

    /// Takes the start of a record that is past the limit.
    fn load_too_long(&self, bytes: Vec<u8>, batch: &mut Batch) {
        let (head, rest) = bytes.split_at(split::clean_end(&bytes[..bytes.len().min(256)]));
        let why = format!("the record is longer than {} MiB, or never ends", Self::LONGEST >> 20);
        batch.build(&Decoded::new(head)).refuse(why).finish();
        batch.pass_over(rest, PassedOver::Refused);
    }

    /// Where the next record starts, in the remains of one that was too long.
    fn resume(&self, window: &[u8]) -> Option<usize> {
        memchr::memchr(b'\n', window)
    }
}

/// Text that has been read, and is yet to be cut.
pub(crate) struct Window<'t> {
    pub bytes: &'t [u8],
    pub starts_file: bool,
    /// Whether it cannot grow.
    pub is_largest: bool,
}

/// The text between two cuts.
pub(crate) struct ChunkText {
    pub bytes: Vec<u8>,
    pub starts_file: bool,
    pub ends_file: bool,
    /// Whether the stream failed after it, so that its last record may only seem whole.
    pub breaks_off: bool,
}

/// Cuts a window before its last record, given where each starts.
pub(crate) fn cut_at_last(starts: impl Iterator<Item = usize>) -> Cut {
    starts.last().filter(|&start| start > 0).map_or(Cut::Later, Cut::At)
}

/// The parts of a chunk, given where each record starts. Any text before the first is a part too.
pub(crate) fn split_at(bytes: &[u8], starts: impl Iterator<Item = usize>) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let parts = starts.chain([bytes.len()]).map(move |end| &bytes[mem::replace(&mut start, end)..end]);
    parts.filter(|part| !part.is_empty())
}

/// The chunks of a text, each of `size` bytes unless a record needs more.
pub(crate) fn chunks<'a>(format: impl TextFormat, stream: Bytes<'a>, size: usize) -> RawChunks<'a> {
    let mut chunker = Chunker {
        format: Arc::new(format),
        stream,
        size: size.max(1),
        backlog: Vec::new(),
        backlog_start: 0,
        end: None,
        is_started: false,
        is_skipping: false,
    };
    Box::new(move |buffer| chunker.next(buffer))
}

struct Chunker<'a, F> {
    format: Arc<F>,
    stream: Bytes<'a>,
    size: usize,
    /// Bytes that were read beyond the last cut: those from `backlog_start` on.
    backlog: Vec<u8>,
    backlog_start: usize,
    /// How the stream ended, once it has.
    end: Option<io::Result<()>>,
    is_started: bool,
    /// Whether the stream is within a record that is too long.
    is_skipping: bool,
}

enum ChunkContent {
    Records,
    /// The start of a record that is past the limit.
    TooLong,
    /// The rest of it.
    Gap,
}

impl<F: TextFormat> Chunker<'_, F> {
    /// Reads a window into `bytes`, and widens it until the format finds a place to cut.
    fn next(&mut self, mut bytes: Vec<u8>) -> RawChunk {
        let starts_file = !mem::replace(&mut self.is_started, true);
        let mut window = if self.is_skipping { self.size.max(1 << 16) } else { self.size };
        let mut filled = 0;
        let (end, content) = loop {
            filled = self.fill(&mut bytes, filled, window);
            let text = &bytes[..filled];
            let is_last = filled < window;
            let is_largest = window >= F::LONGEST;
            // The start of the next record may lie across the window's end.
            let safe_end = || if is_last { filled } else { split::clean_end(&text[..filled - 256]) };
            if self.is_skipping {
                let resumed = self.format.resume(text);
                self.is_skipping = resumed.is_none();
                break (resumed.unwrap_or_else(safe_end), ChunkContent::Gap);
            }
            let cut = if is_last {
                Cut::At(filled)
            } else {
                self.format.cut(&Window { bytes: text, starts_file, is_largest })
            };
            match cut {
                Cut::At(end) => break (end, ChunkContent::Records),
                Cut::Later if !is_largest => window = F::LONGEST.min(window * 4),
                Cut::Later | Cut::TooLong => {
                    self.is_skipping = true;
                    break (safe_end(), ChunkContent::TooLong);
                }
            }
        };
        self.give_back(&bytes[end..filled]);
        bytes.truncate(end);
        let is_last = self.end.is_some() && self.backlog_start == self.backlog.len();
        let format = self.format.clone();
        let failure = if is_last { self.end.take().and_then(Result::err) } else { None };
        RawChunk::new(end, is_last, move |batch| {
            let mut loaded = Ok(());
            match content {
                ChunkContent::Records => {
                    let text = ChunkText { bytes, starts_file, ends_file: is_last, breaks_off: failure.is_some() };
                    loaded = format.load(text, batch);
                    if loaded.is_ok() && failure.is_none() && batch.bytes_accounted() < end {
                        batch.leave_unread("what starts here was not read");
                    }
                }
                ChunkContent::TooLong => format.load_too_long(bytes, batch),
                ChunkContent::Gap => batch.load_gap(bytes),
            }
            failure.map_or(loaded, Err)
        })
    }

    /// Fills `bytes` from `filled` up to `window`, as far as the stream goes.
    fn fill(&mut self, bytes: &mut Vec<u8>, mut filled: usize, window: usize) -> usize {
        // A reused buffer is nearly long enough already, so little of it is zeroed.
        bytes.resize(window, 0);
        let waiting = &self.backlog[self.backlog_start..];
        let taken = waiting.len().min(window - filled);
        bytes[filled..filled + taken].copy_from_slice(&waiting[..taken]);
        self.backlog_start += taken;
        filled += taken;
        while filled < window && self.end.is_none() {
            match self.stream.read(&mut bytes[filled..]) {
                Ok(0) => self.end = Some(Ok(())),
                Ok(length) => filled += length,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.end = Some(Err(error)),
            }
        }
        filled
    }

    /// Keeps the bytes after a cut for the next window.
    fn give_back(&mut self, rest: &[u8]) {
        if self.backlog_start < self.backlog.len() {
            // The whole window came from the backlog, so its end is still there.
            self.backlog_start -= rest.len();
        } else {
            self.backlog.clear();
            self.backlog.shrink_to(self.size);
            self.backlog.extend_from_slice(rest);
            self.backlog_start = 0;
        }
    }
}
