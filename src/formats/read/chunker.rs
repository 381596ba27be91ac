//! Cuts one stream into chunks, in bounded memory.

use std::{io, io::Read, mem};

use super::{Chunk, Content};
use crate::{
    formats::{csv::read as csv, input::Stream, json::read as json},
    game::record::{LONGEST_GAME, split, split::Cut},
};

/// A JSON record or a CSV row is several times as long as its game.
const LONGEST_RECORD: usize = 8 * LONGEST_GAME;

pub(super) struct Chunker<'a> {
    stream: Stream<'a>,
    content: Content,
    size: usize,
    /// Bytes that were read beyond the last cut: those from `backlog_start` on.
    backlog: Vec<u8>,
    backlog_start: usize,
    /// How the stream ended, once it has.
    end: Option<io::Result<()>>,
    is_started: bool,
    is_done: bool,
    /// Whether the stream is within a record that is too long.
    is_skipping: bool,
}

impl<'a> Chunker<'a> {
    pub fn new(stream: Stream<'a>, content: Content, size: usize) -> Chunker<'a> {
        // A table's header must lie in its first chunk.
        let size = if matches!(content, Content::Csv(_)) { size.max(2 * stream.head.len()) } else { size.max(1) };
        Chunker {
            stream,
            content,
            size,
            backlog: Vec::new(),
            backlog_start: 0,
            end: None,
            is_started: false,
            is_done: false,
            is_skipping: false,
        }
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub fn next(&mut self, mut bytes: Vec<u8>) -> Chunk {
        let is_pgn = matches!(self.content, Content::Pgn);
        let largest = if is_pgn { LONGEST_GAME + 1 } else { LONGEST_RECORD };
        let (mut window, mut filled) = (if self.is_skipping { self.size.max(1 << 16) } else { self.size }, 0);
        let (end, content) = loop {
            filled = self.fill(&mut bytes, filled, window);
            let (text, is_last) = (&bytes[..filled], filled < window);
            if self.is_skipping {
                let resumed = if is_pgn { split::resume(text) } else { memchr::memchr(b'\n', text) };
                self.is_skipping = resumed.is_none();
                // A tag may lie across the window's end.
                break (
                    resumed.unwrap_or(if is_last { filled } else { split::clean_end(&text[..filled - 256]) }),
                    Content::Gap,
                );
            }
            let cut = match &self.content {
                _ if is_last => Cut::At(filled),
                Content::Json => json::cut(text).map_or(Cut::Later, Cut::At),
                Content::Csv(layout) => csv::cut(text, layout, !self.is_started).map_or(Cut::Later, Cut::At),
                _ => split::cut(text, window >= largest),
            };
            match cut {
                Cut::At(end) => break (end, self.content.clone()),
                Cut::Later if window < largest => window = largest.min(window * 4),
                Cut::Later | Cut::TooLong => {
                    self.is_skipping = true;
                    break (split::clean_end(&text[..filled - 256]), Content::TooLong { is_pgn });
                }
            }
        };
        self.give_back(&bytes[end..filled]);
        bytes.truncate(end);
        self.is_done = self.end.is_some() && self.backlog_start == self.backlog.len();
        let failure = self.end.take_if(|_| self.is_done).and_then(Result::err);
        Chunk {
            file: self.stream.name.clone(),
            starts_file: !mem::replace(&mut self.is_started, true),
            storage: self.stream.storage(),
            left_out: Vec::new(),
            bytes,
            content,
            failure,
        }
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
            match self.stream.text.read(&mut bytes[filled..]) {
                Ok(0) => self.end = Some(Ok(())),
                Ok(length) => filled += length,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.end = Some(Err(error)),
            }
        }
        filled
    }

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
