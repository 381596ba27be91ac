//! One input, read chunk by chunk.

use std::{
    io, mem,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use encoding_rs::Encoding;

use super::{
    foreign,
    raw_chunk::{RawChunk, RawChunks, ReaderSettings, invalid},
    strays,
    table::{InputFormat, rank},
};
use crate::{
    formats::input::{Storage, Streams},
    game::record::Batch,
    words::setting,
};

/// How to read inputs.
#[derive(Clone, Debug, Default)]
pub(crate) struct DecodeOptions {
    /// None to tell by the content and the name.
    pub format: Option<&'static InputFormat>,
    /// None to guess, game by game.
    pub encoding: Option<&'static Encoding>,
    pub settings: ReaderSettings,
}

pub(crate) struct ChunkReader<'a> {
    streams: Streams<'a>,
    options: DecodeOptions,
    /// The file that is being read.
    file: Option<OpenFile<'a>>,
    is_done: bool,
    contents: Arc<Contents>,
}

struct OpenFile<'a> {
    /// What reports call it, or the part of it that is being read.
    name: Arc<str>,
    format: &'static InputFormat,
    storage: Storage,
    chunks: RawChunks<'a>,
}

/// Some whole games of one file.
pub(crate) struct Chunk {
    pub file: Arc<str>,
    /// Whether games and lines are counted afresh from here.
    pub starts_file: bool,
    /// Whether its games are PGN in the file itself.
    pub is_pgn: bool,
    pub storage: Storage,
    /// With an archive's first chunk, the files in it that are not read.
    pub left_out: Vec<String>,
    raw_chunk: RawChunk,
    contents: Arc<Contents>,
    ends_input: bool,
}

/// What the chunks of an input have held so far.
#[derive(Default)]
pub(crate) struct Contents {
    has_game: AtomicBool,
    /// Whether there was more than blanks and comments in place of games.
    has_text: AtomicBool,
    /// The format of that text, if it is a known one.
    format: OnceLock<&'static str>,
}

impl<'a> ChunkReader<'a> {
    pub fn new(streams: Streams<'a>, options: DecodeOptions) -> ChunkReader<'a> {
        ChunkReader { streams, options, file: None, is_done: false, contents: Arc::default() }
    }

    /// The next chunk, read into `buffer`. A file that cannot be read is a chunk that fails to load.
    pub fn next(&mut self, buffer: Vec<u8>) -> Option<Chunk> {
        let starts_file = self.file.is_none();
        let mut file = match self.file.take() {
            Some(file) => file,
            None => match self.open() {
                Ok(file) => file?,
                Err(error) => return Some(Chunk::failed(self.streams.name.clone(), error)),
            },
        };
        let raw_chunk = (file.chunks)(buffer);
        let is_pgn = file.format.is_pgn();
        let storage = file.storage;
        if let Some(part) = &raw_chunk.starts_part {
            file.name = format!("{}/{part}", self.streams.name).into();
        }
        let starts_file = starts_file || raw_chunk.starts_part.is_some();
        let name = file.name.clone();
        self.file = if raw_chunk.is_last { None } else { Some(file) };
        self.is_done = raw_chunk.is_last && self.streams.is_done();
        let left_out = mem::take(&mut self.streams.left_out);
        let contents = self.contents.clone();
        let ends_input = self.is_done;
        Some(Chunk { file: name, starts_file, is_pgn, storage, left_out, raw_chunk, contents, ends_input })
    }

    /// Whether it is known to have no more chunks.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    fn open(&mut self) -> io::Result<Option<OpenFile<'a>>> {
        let Some(stream) = self.streams.next(rank)? else { return Ok(None) };
        let (format, stream) =
            InputFormat::of(stream, self.options.format, self.options.encoding, &self.options.settings)?;
        Ok(Some(OpenFile {
            name: stream.name.clone(),
            format,
            storage: stream.storage,
            chunks: (format.open)(stream, &self.options.settings)?,
        }))
    }
}

impl Chunk {
    pub fn failed(file: Arc<str>, error: io::Error) -> Chunk {
        Chunk {
            file,
            starts_file: true,
            is_pgn: true,
            storage: Storage::default(),
            left_out: Vec::new(),
            raw_chunk: RawChunk::failed(error),
            contents: Arc::default(),
            ends_input: false,
        }
    }

    pub fn len(&self) -> usize {
        self.raw_chunk.size
    }

    /// Fills an empty batch. An error says why the file cannot be read past the games in the batch.
    /// The last chunk of an input gives what the input held.
    pub fn load(self, batch: &mut Batch) -> io::Result<Option<Arc<Contents>>> {
        (self.raw_chunk.load)(batch)?;
        if batch.has_strays() {
            batch.leave_strays_unread(|text, raw| strays::why_unread(text, raw, self.storage));
        }
        let Contents { has_game, has_text, format } = &*self.contents;
        if !has_game.load(Ordering::Relaxed) {
            if batch.records().any(|record| foreign::of_record(&record).is_none()) {
                has_game.store(true, Ordering::Relaxed);
            } else if foreign::has_text(batch) && batch.unread().is_none() {
                has_text.store(true, Ordering::Relaxed);
                if let Some(name) = batch.records().find_map(|record| foreign::of_record(&record)) {
                    format.get_or_init(|| name);
                }
            }
        }
        Ok(self.ends_input.then_some(self.contents))
    }
}

impl Contents {
    /// Fails if there was text but no game. Every chunk must have been loaded.
    pub fn require_game(&self) -> io::Result<()> {
        if self.has_game.load(Ordering::Relaxed) || !self.has_text.load(Ordering::Relaxed) {
            return Ok(());
        }
        Err(invalid(match self.format.get() {
            Some(format) => foreign::refusal(format),
            None => format!(
                "no game was found in this text; if it is a book with games in its prose, add `{}`",
                setting("from_format", "book")
            ),
        }))
    }
}
