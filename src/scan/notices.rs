//! What a scan meets apart from games, in words. Knows nothing of who hears them.

use std::{collections::HashSet, io, path::Path, sync::Arc};

use encoding_rs::Encoding;
use memchr::memmem;

use crate::{
    formats::{
        input::Storage,
        pgn::{Rejects, RejectsWriter},
    },
    game::{
        diagnostic::Code,
        record::{Batch, Item, Origin, Place, Record, Unread},
        replay::Game,
    },
    words::{count, excerpt, option, thousands},
};

/// How many runs of stray text are quoted before the rest are only counted.
const STRAYS_SHOWN: usize = 5;

/// One line for the user. It may quote the input.
pub(crate) enum Notice {
    Note(String),
    Warning(String),
    /// Something that was asked was not done for some games.
    Fault(String),
    /// Games were lost.
    Loss(io::Error),
}

impl Notice {
    pub fn left_in_folders(files: &[impl AsRef<Path>]) -> Option<Notice> {
        Notice::left_unread(files, "a folder stands for its game files, each read once")
    }

    pub fn left_in_archive(files: &[String]) -> Option<Notice> {
        Notice::left_unread(files, "a zip stands for its game files; unpack it to read others")
    }

    /// Adds a chunk's rejects to their file, and gives what is to be said of its unreadable records.
    pub fn of_rejects(writer: &mut RejectsWriter, rejects: &Rejects) -> io::Result<Vec<Notice>> {
        let mut notices = Vec::new();
        writer.add(rejects, |message, is_lost| {
            notices.push(if is_lost { Notice::Fault(message.into()) } else { Notice::Warning(message.into()) });
        })?;
        Ok(notices)
    }

    /// Names the first file, and counts the rest.
    fn left_unread(files: &[impl AsRef<Path>], why: &str) -> Option<Notice> {
        let (first, others) = files.split_first()?;
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(" and {}", count(others.len() as u64, "other file"))
        };
        Some(Notice::Note(format!("{}{others} left unread: {why}", first.as_ref().display())))
    }
}

/// What one chunk holds, apart from games, that the user should hear of.
#[derive(Default)]
pub(super) struct ChunkNotices {
    /// The first runs of text that is no game.
    strays: Vec<(Place, String)>,
    stray_count: u64,
    /// The first place where the encoding was guessed, or did not fit.
    encoding: Option<(Place, EncodingIssue)>,
    unread: Option<Unread>,
    notes: Vec<String>,
    bad_records: u64,
    readable_records: u64,
}

#[derive(Clone, Copy)]
enum EncodingIssue {
    /// The text is not UTF-8, and no encoding was named. A game of PGN has a diagnostic of its own for that.
    Guessed { encoding: &'static Encoding, is_pgn: bool },
    /// Some bytes are not valid in the encoding that was named.
    DoesNotFit(&'static Encoding),
}

impl EncodingIssue {
    fn first_in(batch: &Batch, storage: Storage) -> Option<(Place, EncodingIssue)> {
        let has_replacement = |record: &Record<'_>| memmem::find(record.raw(), "\u{FFFD}".as_bytes()).is_some();
        if let Some(encoding) = storage.encoding
            && let Some(record) = batch.records().find(has_replacement)
        {
            return Some((record.place(), EncodingIssue::DoesNotFit(encoding)));
        }
        let (place, encoding) = batch.first_guess()?;
        let is_pgn = batch.records().next().is_some_and(|record| !record.is_converted());
        Some((place, EncodingIssue::Guessed { encoding, is_pgn }))
    }
}

impl ChunkNotices {
    pub fn of(batch: &Batch, storage: Storage) -> ChunkNotices {
        let bad_records = batch.bad_records();
        let mut chunk = ChunkNotices {
            unread: batch.unread(),
            notes: batch.notes().to_vec(),
            bad_records,
            readable_records: batch.extent().games.saturating_sub(bad_records),
            ..ChunkNotices::default()
        };
        if batch.has_strays() {
            chunk.add_strays(batch);
        }
        chunk.encoding = EncodingIssue::first_in(batch, storage);
        chunk
    }

    fn add_strays(&mut self, batch: &Batch) {
        for item in batch.items() {
            let Item::Stray { text, place, .. } = item else { continue };
            self.stray_count += 1;
            // Text that is left unread gets an error instead.
            let is_read = self.unread.as_ref().is_none_or(|unread| place.line < unread.place.line);
            if self.strays.len() < STRAYS_SHOWN && is_read {
                self.strays.push((place, excerpt(text).into()));
            }
        }
    }
}

/// The games to which an option could not be applied.
#[derive(Default)]
pub(crate) struct Unapplied {
    /// Where the first stands, the option, and why.
    first: Option<String>,
    games: u64,
}

impl Unapplied {
    pub fn add(&mut self, game: &Game<'_>, option: &str, why: &str) {
        self.first.get_or_insert_with(|| format!("{}:{}: {option} cannot be applied: {why}", game.file(), game.line()));
        self.games += 1;
    }

    pub fn merge(&mut self, later: &Unapplied) {
        self.first = self.first.take().or_else(|| later.first.clone());
        self.games += later.games;
    }

    pub fn notice(&self) -> Option<Notice> {
        let others = if self.games > 1 {
            format!(" (and likewise in {})", count(self.games - 1, "other game"))
        } else {
            String::new()
        };
        Some(Notice::Fault(format!("{}{others}", self.first.as_ref()?)))
    }
}

/// Words the notices of one chunk after another, and does not repeat itself.
#[derive(Default)]
pub(super) struct Notices {
    warns_of_strays: bool,
    warns_of_guesses: bool,
    /// The file that is being read, and the topics that it has had a notice on.
    file: Arc<str>,
    topics: HashSet<String>,
    /// Whether no games have been lost.
    pub is_whole: bool,
    /// How many runs of stray text there have been.
    pub strays: u64,
    pub bad_records: u64,
    pub readable_records: u64,
}

impl Notices {
    pub fn new(muted: &[Code]) -> Notices {
        Notices {
            warns_of_strays: !muted.contains(&Code::TextOutsideGame),
            warns_of_guesses: !muted.contains(&Code::GuessedEncoding),
            is_whole: true,
            ..Notices::default()
        }
    }

    /// Why a file cannot be read further, and how far it got.
    pub fn failure(&mut self, file: &str, error: &io::Error, reached: Origin) -> Notice {
        let mut message = format!("{file}: {error}");
        if reached != Origin::default() {
            message +=
                &format!("; reading stopped at line {}, after {}", reached.place.line, count(reached.games, "game"));
        }
        self.loss(error.kind(), message)
    }

    fn loss(&mut self, kind: io::ErrorKind, message: String) -> Notice {
        self.is_whole = false;
        Notice::Loss(io::Error::new(kind, message))
    }

    /// The notices for one chunk of a file.
    pub fn of(&mut self, file: &Arc<str>, chunk: ChunkNotices) -> Vec<Notice> {
        if self.file != *file {
            self.file = file.clone();
            self.topics.clear();
        }
        self.bad_records += chunk.bad_records;
        self.readable_records += chunk.readable_records;
        let mut notices = Vec::new();
        for text in chunk.notes {
            if self.is_new(&text) {
                notices.push(Notice::Note(format!("{file}: {text}")));
            }
        }
        if let Some((place, issue)) = chunk.encoding
            && let Some(message) = self.encoding(issue)
            && self.is_new("encoding")
        {
            notices.push(Notice::Warning(format!("{file}:{}: {message}", place.line)));
        }
        let room = if self.warns_of_strays { STRAYS_SHOWN.saturating_sub(self.strays as usize) } else { 0 };
        self.strays += chunk.stray_count;
        for (Place { line, column }, text) in chunk.strays.into_iter().take(room) {
            let code = Code::TextOutsideGame;
            notices.push(Notice::Warning(format!("{file}:{line}:{column}: `{text}` is outside any game [{code}]")));
        }
        if let Some(Unread { place, why }) = chunk.unread
            && self.is_new("unread")
        {
            notices.push(self.loss(io::ErrorKind::InvalidData, format!("{file}:{}: {why}", place.line)));
        }
        notices
    }

    /// What is left to say when the scan is over.
    pub fn last(&self) -> Option<Notice> {
        let more = self.strays.saturating_sub(STRAYS_SHOWN as u64);
        (self.warns_of_strays && more > 0)
            .then(|| Notice::Warning(format!("text outside any game stands in {} more places", thousands(more))))
    }

    /// Whether the file has had no notice on a topic before this one.
    fn is_new(&mut self, topic: &str) -> bool {
        self.topics.insert(topic.into())
    }

    /// The warning for a trouble with the encoding. None if it is muted.
    fn encoding(&self, issue: EncodingIssue) -> Option<String> {
        Some(match issue {
            EncodingIssue::Guessed { is_pgn: true, .. } if !self.warns_of_guesses => return None,
            EncodingIssue::Guessed { encoding, .. } => format!(
                "this is not UTF-8, so it was read as {}; {} names another [{}]",
                encoding.name(),
                option("encoding"),
                Code::GuessedEncoding
            ),
            EncodingIssue::DoesNotFit(encoding) => {
                format!("not all of this game is {}, and it has \u{FFFD} for what is not", encoding.name())
            }
        })
    }
}
