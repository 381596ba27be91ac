//! Copies games' bytes out of a database's files, a chunk at a time.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    ops::Range,
    sync::Arc,
};

use encoding_rs::Encoding;

use super::{
    annotations,
    game::{Decoder, StoredGame},
    header::{self, Header},
    names::{Names, optional},
    part::{FileSlice, big_endian, little_endian},
};
use crate::{
    formats::{
        input::{Bytes, Stream, companion},
        read::raw_chunk::{RawChunk, invalid},
    },
    game::record::LONGEST_GAME,
    words::thousands,
};

/// The files that are read.
pub(super) const EXTENSIONS: [&str; 9] = ["cbh", "cbg", "cba", "cbp", "cbt", "cbc", "cbs", "cbe", "cbj"];

/// About how many bytes of a record's text one stored byte of moves comes to.
const GROWTH: usize = 6;

/// How many bytes of the annotations help to tell the encoding.
const SAMPLE: u64 = 4 << 20;

pub(super) struct Database<'a> {
    headers: BufReader<Bytes<'a>>,
    /// How many records it says that it has, and how many have been read.
    declared: u64,
    done: u64,
    moves: FileSlice,
    annotations: FileSlice,
    /// The `.cbj` file, with the length of its records.
    extras: Option<(FileSlice, u64)>,
    names: Arc<Names>,
}

/// Where a record was copied to, or why it is not to be had.
type Copied = Result<Range<usize>, String>;

impl<'a> Database<'a> {
    /// From a `.cbh` file, and those beside it.
    pub fn beside(stream: Stream<'a>) -> io::Result<Database<'a>> {
        let alone = || invalid("a .cbh file is read with the files beside it; unpack the database into a folder");
        let path = stream.path.ok_or_else(alone)?;
        let part = |extension: &str| {
            let path = companion(&path, extension);
            // Opening a pipe could wait for ever.
            let file = if path.is_file() { File::open(&path) } else { Err(io::ErrorKind::NotFound.into()) };
            file.and_then(FileSlice::whole).map_err(|error| {
                let why = if path.is_file() { format!("cannot be read: {error}") } else { "is missing".into() };
                io::Error::new(error.kind(), format!("its companion file {} {why}", path.display()))
            })
        };
        Database::open(stream.bytes, part, stream.storage.encoding)
    }

    /// `part` gives the companion that has an extension.
    pub fn open(
        headers: Bytes<'a>,
        mut part: impl FnMut(&str) -> io::Result<FileSlice>,
        encoding: Option<&'static Encoding>,
    ) -> io::Result<Database<'a>> {
        let mut headers = BufReader::with_capacity(64 << 10, headers);
        let mut head = [0; header::LENGTH];
        headers.read_exact(&mut head).map_err(|_| invalid("the .cbh file is cut short"))?;
        let mut extras = None;
        if let Some(mut part) = optional(part("cbj"))? {
            extras = part.get(4, 4)?.map(little_endian).map(|length| (part, length));
        }
        let moves = part("cbg")?;
        let mut annotations = part("cba")?;
        let sample = annotations.get(0, annotations.len().min(SAMPLE) as usize)?.unwrap_or_default();
        let names = Names::read(part, &annotations::texts(sample), encoding)?;
        Ok(Database {
            headers,
            declared: big_endian(&head[6..10]).saturating_sub(1),
            done: 0,
            moves,
            annotations,
            extras,
            names: names.into(),
        })
    }

    /// The games that come to about `size` bytes of text.
    pub fn next_chunk(&mut self, mut bytes: Vec<u8>, size: usize) -> RawChunk {
        bytes.clear();
        let mut games = Vec::new();
        let mut has_more = Ok(true);
        let weight = |games: usize, bytes: usize| GROWTH * (games * header::LENGTH + bytes);
        while matches!(has_more, Ok(true)) && weight(games.len(), bytes.len()) <= size {
            has_more = self.next_record(&mut bytes, &mut games);
        }
        let names = self.names.clone();
        RawChunk::new(weight(games.len(), bytes.len()), !matches!(has_more, Ok(true)), move |batch| {
            let mut decoder = Decoder::new(&names);
            for game in games {
                match game {
                    Ok(game) => decoder.build(game, &bytes, batch),
                    Err(kind) => {
                        batch.note(format!("its {kind} are left out"));
                        // It counts as a line, so that a game's line is its number in ChessBase.
                        batch.pass_over_binary();
                    }
                }
            }
            has_more.map(drop)
        })
    }

    /// Adds a game, or else what kind of record stands in its place. False at the end.
    fn next_record(
        &mut self,
        bytes: &mut Vec<u8>,
        games: &mut Vec<Result<StoredGame, &'static str>>,
    ) -> io::Result<bool> {
        let mut header = Header([0; header::LENGTH]);
        match self.headers.read_exact(&mut header.0) {
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
            Err(_) if self.done >= self.declared => return Ok(false),
            Err(_) => {
                let [done, declared] = [self.done, self.declared].map(thousands);
                return Err(invalid(format!("the .cbh file is cut short, after {done} of its {declared} games")));
            }
            Ok(()) => self.done += 1,
        }
        games.push(match header.other_kind() {
            Some(kind) => Err(kind),
            None => Ok(self.copy_game(header, bytes)?),
        });
        Ok(true)
    }

    fn copy_game(&mut self, header: Header, bytes: &mut Vec<u8>) -> io::Result<StoredGame> {
        let extra = match &mut self.extras {
            Some((part, length)) => part.get(32 + (self.done - 1) * *length, (*length).min(38) as usize)?,
            None => None,
        };
        let field = |range: Range<usize>| extra?.get(range).map(big_endian);
        // Only the `.cbj` file has room for an offset past 4 GiB.
        let offset = |short: u64, range| field(range).filter(|long| long & 0xFFFF_FFFF == short).unwrap_or(short);
        let moves = offset(header.moves(), 30..38);
        let annotations = offset(header.annotations(), 12..20);
        Ok(StoredGame {
            header,
            number: self.done,
            teams: [field(0..4), field(4..8)],
            moves: copy(&mut self.moves, "cbg", moves, 1..4, bytes)?,
            annotations: match header.annotations() {
                0 => Ok(0..0),
                _ => copy(&mut self.annotations, "cba", annotations, 10..14, bytes)?,
            },
        })
    }
}

/// Appends the record that starts at `start`, and that has its own length at `field`.
fn copy(
    part: &mut FileSlice,
    extension: &str,
    start: u64,
    field: Range<usize>,
    bytes: &mut Vec<u8>,
) -> io::Result<Copied> {
    /// The file's own header is at least this long.
    const FIRST: u64 = 10;
    let length = part.get(start, field.end)?.map(|head| big_endian(&head[field.clone()]) as usize);
    let record = match length {
        Some(length) if length > LONGEST_GAME / GROWTH => {
            return Ok(Err(format!("its record in the .{extension} file is over 2.6 MiB long")));
        }
        Some(length) if start >= FIRST && length >= field.end => part.get(start, length)?,
        _ => None,
    };
    Ok(record.ok_or_else(|| format!("the .{extension} file has no record where it should")).map(|record| {
        bytes.extend(record);
        bytes.len() - record.len()..bytes.len()
    }))
}
