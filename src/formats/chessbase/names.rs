//! The players, events, annotators, sources and teams that games refer to by number.

use std::{
    borrow::Cow,
    io::{self, Read},
    ops::Range,
};

use encoding_rs::Encoding;

use super::{
    part::{FileSlice, little_endian},
    text,
};
use crate::formats::read::raw_chunk::invalid;

pub(super) struct Names {
    players: NameFile,
    events: NameFile,
    annotators: NameFile,
    sources: NameFile,
    teams: NameFile,
    /// That of the whole database.
    pub encoding: &'static Encoding,
}

pub(super) struct Event<'n> {
    pub name: Cow<'n, str>,
    pub site: Cow<'n, str>,
    /// Packed, as a game's is.
    pub date: u64,
}

// Where the fields lie in their records.
const SURNAME: Range<usize> = 0..30;
const FORENAME: Range<usize> = 30..50;
const EVENT: Range<usize> = 0..40;
const SITE: Range<usize> = 40..70;
const EVENT_DATE: Range<usize> = 70..74;
const ANNOTATOR: Range<usize> = 0..45;
const SOURCE: Range<usize> = 0..25;
const TEAM: Range<usize> = 0..45;

/// The first `width` bytes of each of a file's records.
struct NameFile {
    extension: &'static str,
    width: usize,
    bytes: Vec<u8>,
}

impl Names {
    /// Unless the encoding is given, it is guessed from the names and from some `comments`.
    pub fn read(
        mut part: impl FnMut(&str) -> io::Result<FileSlice>,
        comments: &[&[u8]],
        encoding: Option<&'static Encoding>,
    ) -> io::Result<Names> {
        let mut table = |extension, width| NameFile::read(part(extension)?, extension, width);
        let players = table("cbp", FORENAME.end)?;
        let events = table("cbt", EVENT_DATE.end)?;
        let annotators = table("cbc", ANNOTATOR.end)?;
        let sources = table("cbs", SOURCE.end)?;
        let teams = optional(table("cbe", TEAM.end))?.unwrap_or(NameFile { extension: "cbe", width: 1, bytes: vec![] });
        // One name is too short to tell an encoding by.
        let fields = [(&players, SURNAME), (&players, FORENAME), (&events, EVENT), (&events, SITE)];
        let all = fields.into_iter().flat_map(|(table, field)| {
            table.bytes.chunks(table.width).map(move |record| text::terminated(&record[field.clone()]))
        });
        let encoding = encoding.unwrap_or_else(|| text::guess(comments.iter().copied().chain(all)));
        Ok(Names { players, events, annotators, sources, teams, encoding })
    }

    pub fn player(&self, id: u64) -> Result<[Cow<'_, str>; 2], String> {
        self.players.get(id).map(|record| [SURNAME, FORENAME].map(|field| self.text(record, field)))
    }

    pub fn event(&self, id: u64) -> Result<Event<'_>, String> {
        let record = self.events.get(id)?;
        let date = record.get(EVENT_DATE).map_or(0, little_endian);
        Ok(Event { name: self.text(record, EVENT), site: self.text(record, SITE), date })
    }

    pub fn annotator(&self, id: u64) -> Result<Cow<'_, str>, String> {
        self.annotators.get(id).map(|record| self.text(record, ANNOTATOR))
    }

    pub fn source(&self, id: u64) -> Result<Cow<'_, str>, String> {
        self.sources.get(id).map(|record| self.text(record, SOURCE))
    }

    /// Most games have none.
    pub fn team(&self, id: u64) -> Cow<'_, str> {
        self.text(self.teams.record(id).unwrap_or_default(), TEAM)
    }

    fn text<'n>(&self, record: &'n [u8], field: Range<usize>) -> Cow<'n, str> {
        text::name(record.get(field).unwrap_or_default(), self.encoding)
    }
}

impl NameFile {
    fn read(mut part: FileSlice, extension: &'static str, width: usize) -> io::Result<NameFile> {
        const MAGIC: u64 = 1_234_567_890;
        /// Each record starts with its links in a search tree.
        const LINKS: usize = 9;
        /// No game's record has room for a higher number.
        const MOST: u64 = 1 << 24;
        let mut head = [0; 28];
        let is_whole = part.read_exact(&mut head).is_ok();
        let [magic, length, padding] = [8, 12, 24].map(|at| little_endian(&head[at..at + 4]));
        if !is_whole || magic != MAGIC || length < width as u64 || padding > 4 {
            return Err(invalid(format!("the header of its .{extension} file is damaged")));
        }
        let mut bytes = Vec::new();
        for id in 0..MOST {
            let start = head.len() as u64 + padding + id * (LINKS as u64 + length);
            let Some(record) = part.get(start, LINKS + width)? else { break };
            bytes.extend(&record[LINKS..]);
        }
        Ok(NameFile { extension, width, bytes })
    }

    fn record(&self, id: u64) -> Option<&[u8]> {
        self.bytes.chunks(self.width).nth(usize::try_from(id).ok()?)
    }

    /// A file with no records serves for games that name nothing.
    fn get(&self, id: u64) -> Result<&[u8], String> {
        let missing = || format!("it refers to a name that the .{} file lacks", self.extension);
        self.record(id).or((id == 0).then_some(&[])).ok_or_else(missing)
    }
}

/// None for a file that is not there, as older databases lack some.
pub(super) fn optional<T>(opened: io::Result<T>) -> io::Result<Option<T>> {
    match opened {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some),
    }
}
