//! Any input as chunks that hold whole games, and any chunk as a batch of records.
//!
//! JSON and CSV are read back through the PGN that they stand for, so all verbs take all formats.

mod chunker;

use std::{io, sync::Arc};

use encoding_rs::Encoding;

use self::chunker::Chunker;
use super::{
    Format,
    csv::read as csv,
    input::{Storage, Stream, Streams},
    json::read as json,
    parquet::read as parquet,
    table::layout::Layout,
};
use crate::game::record::Batch;

/// How to read inputs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// None to tell by the content and the name.
    pub format: Option<Format>,
    /// None to guess, game by game.
    pub encoding: Option<&'static Encoding>,
    /// How many bytes a chunk has, unless a game needs more. It never changes a verdict.
    pub chunk_size: usize,
}

impl Default for Options {
    /// Smaller chunks are no quicker on one thread, and leave several waiting for each other.
    fn default() -> Options {
        Options { format: None, encoding: None, chunk_size: 384 << 10 }
    }
}

/// Some whole games of one file.
pub(crate) struct Chunk {
    pub file: Arc<str>,
    /// Whether games and lines are counted afresh from here.
    pub starts_file: bool,
    pub storage: Storage,
    /// With an archive's first chunk, the files in it that are not read.
    pub left_out: Vec<String>,
    bytes: Vec<u8>,
    content: Content,
    /// Why the file breaks off after these bytes.
    failure: Option<io::Error>,
}

#[derive(Clone)]
enum Content {
    Pgn,
    Json,
    Csv(Arc<Layout>),
    /// The start of a record that is past the limit.
    TooLong {
        is_pgn: bool,
    },
    /// The rest of it.
    Gap,
}

impl Content {
    fn table(head: &[u8]) -> io::Result<Content> {
        let layout = Layout::find(head).map_err(|why| io::Error::new(io::ErrorKind::InvalidData, why))?;
        Ok(Content::Csv(Arc::new(layout)))
    }
}

/// One input, read chunk by chunk.
pub(crate) struct Source<'a> {
    streams: Streams<'a>,
    options: Options,
    chunker: Option<Chunker<'a>>,
}

impl<'a> Source<'a> {
    pub fn new(streams: Streams<'a>, options: Options) -> Source<'a> {
        Source { streams, options, chunker: None }
    }

    /// The next chunk, read into `buffer`. A file that cannot be read is a chunk with a failure.
    pub fn next(&mut self, buffer: Vec<u8>) -> Option<Chunk> {
        if self.chunker.as_ref().is_none_or(Chunker::is_done) {
            self.chunker = None;
            let opened =
                self.streams.next(self.options.encoding).transpose()?.and_then(|stream| self.recognised(stream));
            match opened {
                Ok((content, stream)) => self.chunker = Some(Chunker::new(stream, content, self.options.chunk_size)),
                Err(error) => return Some(Chunk::failed(self.streams.name(), error)),
            }
        }
        self.chunker.as_mut().map(|chunker| Chunk { left_out: self.streams.take_left_out(), ..chunker.next(buffer) })
    }

    /// Whether it is known to have no more chunks.
    pub fn is_done(&self) -> bool {
        self.chunker.as_ref().is_none_or(Chunker::is_done) && self.streams.is_done()
    }

    fn recognised(&self, stream: Stream<'a>) -> io::Result<(Content, Stream<'a>)> {
        if stream.is_parquet() {
            let stream = parquet::as_csv(stream)?;
            return Ok((Content::table(&stream.head)?, stream));
        }
        Ok((self.content(&stream)?, stream))
    }

    fn content(&self, stream: &Stream<'_>) -> io::Result<Content> {
        let head = stream.head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&stream.head);
        let table = || Content::table(head);
        let by_content =
            || json::starts(head).then_some(Content::Json).or_else(|| Layout::is_sure(head).then(table)?.ok());
        let is_pgn = head.trim_ascii_start().starts_with(b"[Event \"") || head.trim_ascii().is_empty();
        let promised = Format::of_file(&stream.name).filter(|_| !is_pgn);
        match (self.options.format, promised) {
            (None, _) if let Some(content) = by_content() => Ok(content),
            (Some(Format::Json | Format::Jsonl), _) | (None, Some(Format::Json | Format::Jsonl)) => Ok(Content::Json),
            (Some(Format::Csv), _) | (None, Some(Format::Csv)) => table(),
            _ => Ok(Content::Pgn),
        }
    }
}

impl Chunk {
    pub fn failed(file: Arc<str>, error: io::Error) -> Chunk {
        Chunk {
            file,
            starts_file: true,
            storage: Storage::default(),
            left_out: Vec::new(),
            bytes: Vec::new(),
            content: Content::Gap,
            failure: Some(error),
        }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Whether its games are PGN in the file itself.
    pub fn is_pgn(&self) -> bool {
        !matches!(self.content, Content::Json | Content::Csv(_) | Content::TooLong { is_pgn: false })
    }

    /// Fills an empty batch. An error says why the file cannot be read past the games in the batch.
    pub fn load(self, batch: &mut Batch) -> io::Result<()> {
        match self.content {
            Content::Pgn => {
                batch.load(self.bytes);
                if self.failure.is_some() {
                    batch.drop_unfinished();
                }
            }
            Content::Json => json::load(&self.bytes, batch)?,
            Content::Csv(layout) => {
                // Where a stream broke off, its last row may only seem whole.
                let last_line_end = || memchr::memrchr2(b'\n', b'\r', &self.bytes).unwrap_or(0);
                let end = if self.failure.is_some() { last_line_end() } else { self.bytes.len() };
                csv::load(&self.bytes[..end], &layout, self.starts_file, batch);
            }
            Content::TooLong { is_pgn: true } => batch.load_too_long(self.bytes),
            Content::TooLong { is_pgn: false } => {
                batch.push_converted(1, None, Err("the record is longer than 128 MiB, or never ends".into()));
                batch.end_converted(&self.bytes);
            }
            Content::Gap => batch.load_gap(self.bytes),
        }
        self.failure.map_or(Ok(()), Err)
    }
}
