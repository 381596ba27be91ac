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
        record::{Batch, Item, Origin, Place, Unread},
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
    /// Where the encoding first needs a word.
    encoding: Option<(Place, EncodingIssue)>,
    unread: Option<Unread>,
    notes: Vec<String>,
    bad_records: u64,
    readable_records: u64,
}

#[derive(Clone, Copy)]
enum EncodingIssue {
    /// The flag says whether the game has a diagnostic for it.
    Guessed(&'static Encoding, bool),
    DoesNotFit(&'static Encoding),
}

impl ChunkNotices {
    pub fn of(batch: &Batch, storage: Storage) -> ChunkNotices {
        let bad_records = batch.bad_records();
        let mut findings = ChunkNotices {
            unread: batch.unread(),
            notes: batch.notes().to_vec(),
            bad_records,
            readable_records: batch.extent().games.saturating_sub(bad_records),
            ..ChunkNotices::default()
        };
        for item in batch.has_strays().then(|| batch.items()).into_iter().flatten() {
            if let Item::Stray { text, place, .. } = item {
                findings.stray_count += 1;
                // What is unread gets an error instead.
                let is_read = findings.unread.as_ref().is_none_or(|unread| place.line < unread.place.line);
                if findings.strays.len() < STRAYS_SHOWN && is_read {
                    findings.strays.push((place, excerpt(text).into()));
                }
            }
        }
        let misfit = || {
            let encoding = storage.encoding?;
            let record = batch.records().find(|record| memmem::find(record.raw(), "\u{FFFD}".as_bytes()).is_some())?;
            Some((record.place(), EncodingIssue::DoesNotFit(encoding)))
        };
        let is_pgn = || batch.records().next().is_some_and(|record| !record.is_converted());
        let guess = || batch.first_guess().map(|(place, encoding)| (place, EncodingIssue::Guessed(encoding, is_pgn())));
        ChunkNotices { encoding: misfit().or_else(guess), ..findings }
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

    pub fn of(&mut self, file: &Arc<str>, findings: ChunkNotices) -> Vec<Notice> {
        if self.file != *file {
            self.file = file.clone();
            self.topics.clear();
        }
        self.bad_records += findings.bad_records;
        self.readable_records += findings.readable_records;
        let mut notices = Vec::new();
        for text in findings.notes {
            if self.is_new(&text) {
                notices.push(Notice::Note(format!("{file}: {text}")));
            }
        }
        if let Some((place, issue)) = findings.encoding
            && let Some(message) = self.encoding(issue).filter(|_| self.is_new("encoding"))
        {
            notices.push(Notice::Warning(format!("{file}:{}: {message}", place.line)));
        }
        let room = if self.warns_of_strays { STRAYS_SHOWN.saturating_sub(self.strays as usize) } else { 0 };
        self.strays += findings.stray_count;
        for (Place { line, column }, text) in findings.strays.into_iter().take(room) {
            let code = Code::TextOutsideGame;
            notices.push(Notice::Warning(format!("{file}:{line}:{column}: `{text}` is outside any game [{code}]")));
        }
        if let Some(Unread { place, why }) = findings.unread.filter(|_| self.is_new("unread")) {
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

    fn encoding(&self, issue: EncodingIssue) -> Option<String> {
        Some(match issue {
            EncodingIssue::Guessed(_, true) if !self.warns_of_guesses => return None,
            EncodingIssue::Guessed(encoding, _) => format!(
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
