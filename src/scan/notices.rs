//! What a scan meets apart from games, in words. Knows nothing of who hears them.

use std::{collections::HashSet, io, path::Path, sync::Arc};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use memchr::memmem;

use super::driver::Product;
use crate::{
    formats::input::Storage,
    game::{
        diagnostic::Code,
        record::{Batch, Item, Origin, Place},
    },
    words::{count, excerpt, thousands},
};

/// How many runs of stray text are quoted before the rest are only counted.
const STRAYS_SHOWN: usize = 5;

/// One line for the user. It may quote the input.
pub(crate) enum Notice {
    Note(String),
    Warning(String),
    /// Games were lost.
    Error(String),
}

impl Notice {
    pub fn left_in_folders(files: &[impl AsRef<Path>]) -> Option<Notice> {
        Notice::left_unread(files, "a folder stands for its game files, each read once")
    }

    pub fn left_in_archive(files: &[String]) -> Option<Notice> {
        Notice::left_unread(files, "a zip stands for its game files; unpack it to read others")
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

/// Why a file cannot be read further, and how far it got.
pub(crate) fn failure(file: &str, error: &io::Error, reached: Origin) -> String {
    let place = format!("; reading stopped at line {}, after {}", reached.place.line, count(reached.games, "game"));
    format!("{file}: {error}{}", if reached == Origin::default() { "" } else { &place })
}

/// What one chunk holds, apart from games, that the user should hear of.
#[derive(Default)]
pub(crate) struct Findings {
    /// The first runs of text that is no game, and how many there are.
    strays: (Vec<(Place, String)>, u64),
    /// Where the encoding first needs a word.
    encoding: Option<(Place, EncodingIssue)>,
    remarks: Vec<String>,
}

#[derive(Clone, Copy)]
enum EncodingIssue {
    /// The flag says whether the game has a diagnostic for it.
    Guessed(&'static Encoding, bool),
    DoesNotFit(&'static Encoding),
    /// UTF-16 starts or ends within the file.
    Changes,
}

impl Findings {
    pub fn of(batch: &Batch, storage: Storage) -> Findings {
        let (mut strays, mut change) = ((Vec::new(), 0), None);
        for item in batch.has_strays().then(|| batch.items()).into_iter().flatten() {
            if let Item::Stray { text, place, .. } = item {
                change = change.or_else(|| is_other_width(text, storage).then_some((place, EncodingIssue::Changes)));
                strays.1 += 1;
                if strays.0.len() < STRAYS_SHOWN {
                    strays.0.push((place, excerpt(text).into()));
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
        Findings { strays, encoding: change.or_else(misfit).or_else(guess), remarks: batch.remarks.clone() }
    }
}

/// Whether stray text is PGN in UTF-16 where the file started otherwise, or the other way round.
fn is_other_width(text: &str, storage: Storage) -> bool {
    let is_pgn = |bytes: &[u8]| {
        [&b"\"]"[..], b"1. "].iter().any(|sign| {
            memmem::find_iter(bytes, sign).any(|at| {
                bytes[at.saturating_sub(4)..]
                    .iter()
                    .take(12)
                    .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
            })
        })
    };
    let narrowed = |split: fn(u16) -> [u8; 2]| is_pgn(&text.encode_utf16().flat_map(split).collect::<Vec<_>>());
    match storage.encoding {
        Some(encoding) if encoding == UTF_16LE => narrowed(u16::to_le_bytes),
        Some(encoding) if encoding == UTF_16BE => narrowed(u16::to_be_bytes),
        _ => text.contains("\"\0]") || text.contains("1\0.\0"),
    }
}

/// Words the findings of one chunk after another, and does not repeat itself.
pub(crate) struct Notices {
    warns_of_strays: bool,
    warns_of_guesses: bool,
    /// The last file whose encoding was spoken of, and whether as an error.
    last_encoding: Option<(Arc<str>, bool)>,
    /// Those that have been made.
    remarks: HashSet<String>,
    /// How many runs of stray text there have been.
    pub strays: u64,
}

impl Notices {
    pub fn new(warns_of_strays: bool, warns_of_guesses: bool) -> Notices {
        Notices { warns_of_strays, warns_of_guesses, last_encoding: None, remarks: HashSet::new(), strays: 0 }
    }

    pub fn of(&mut self, file: &Arc<str>, findings: Findings) -> impl Iterator<Item = Notice> {
        let Findings { strays: (strays, count), encoding, remarks } = findings;
        let remarks = remarks.into_iter().map(|remark| format!("{file}: {remark}"));
        let remarks: Vec<_> = remarks.filter(|remark| self.remarks.insert(remark.clone())).map(Notice::Note).collect();
        let encoding = encoding.and_then(|(place, issue)| self.encoding(file, place, issue));
        let room = if self.warns_of_strays { STRAYS_SHOWN.saturating_sub(self.strays as usize) } else { 0 };
        self.strays += count;
        let strays = strays.into_iter().take(room).map(move |(Place { line, column }, text)| {
            Notice::Warning(format!("{file}:{line}:{column}: `{text}` is outside any game [{}]", Code::TextOutsideGame))
        });
        remarks.into_iter().chain(encoding).chain(strays)
    }

    /// What is left to say when the scan is over.
    pub fn last(&self) -> Option<Notice> {
        let more = self.strays.saturating_sub(STRAYS_SHOWN as u64);
        (self.warns_of_strays && more > 0)
            .then(|| Notice::Warning(format!("text outside any game stands in {} more places", thousands(more))))
    }

    /// Says it once for each file.
    fn encoding(&mut self, file: &Arc<str>, Place { line, .. }: Place, issue: EncodingIssue) -> Option<Notice> {
        let message = match issue {
            EncodingIssue::Guessed(_, true) if !self.warns_of_guesses => return None,
            EncodingIssue::Guessed(encoding, _) => format!(
                "this is not UTF-8, so it was read as {}; --encoding names another [{}]",
                encoding.name(),
                Code::GuessedEncoding
            ),
            EncodingIssue::DoesNotFit(encoding) => {
                format!("not all of this game is {}, and it has \u{FFFD} for what is not", encoding.name())
            }
            EncodingIssue::Changes => {
                "the file changes to or from UTF-16 here, and that part is not read; save each part as a file of its own".into()
            }
        };
        let is_loss = matches!(issue, EncodingIssue::Changes);
        let is_new = self.last_encoding.replace((file.clone(), is_loss)) != Some((file.clone(), is_loss));
        let notice = if is_loss { Notice::Error } else { Notice::Warning };
        is_new.then(|| notice(format!("{file}:{line}: {message}")))
    }
}

impl<T: Product> Product for (Findings, T) {
    fn size(&self) -> usize {
        self.1.size()
    }
}
