//! What goes to standard error while games are read: progress, stray text, encodings and failures.

use std::{
    io,
    io::IsTerminal,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use indicatif::{ProgressBar, ProgressStyle};
use memchr::memmem;

use super::{
    options::Terminal,
    status::{ScanSummary, Status},
};
use crate::{
    collection::names::SimilarNames,
    formats::input::{Input, Storage},
    game::{
        diagnostic::Code,
        record::{Batch, Item, Origin, Place},
    },
    render::text::safe,
    words::{count, excerpt, list, thousands},
};

/// How many runs of stray text are quoted before the rest are only counted.
const STRAYS_SHOWN: usize = 5;
/// How many names like that of `--player` are quoted.
const NAMES_SHOWN: usize = 3;
/// A run that is over sooner shows no progress.
pub(super) const PATIENCE: Duration = Duration::from_millis(700);

/// Names the first of some files that are not read, counts the rest, and says why.
pub(super) fn left_unread(terminal: Terminal, files: &[impl AsRef<Path>], why: &str) {
    let Some((first, others)) = files.split_first() else { return };
    let others =
        if others.is_empty() { String::new() } else { format!(" and {}", count(others.len() as u64, "other file")) };
    terminal.note(format!("{}{others} left unread: {why}", safe(&first.as_ref().to_string_lossy())));
}

/// What one chunk holds, apart from games, that the user should hear of.
#[derive(Default)]
pub(super) struct Findings {
    /// The first runs of text that is no game, and how many there are.
    strays: (Vec<(Place, String)>, u64),
    /// Where the encoding first needs a word.
    encoding: Option<(Place, EncodingIssue)>,
    remark: Option<String>,
    similar: SimilarNames,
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
    pub fn of(batch: &Batch, storage: Storage, similar: SimilarNames) -> Findings {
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
        Findings { strays, encoding: change.or_else(misfit).or_else(guess), remark: batch.remark.clone(), similar }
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

pub(super) struct Notices<'a> {
    terminal: Terminal,
    inputs: &'a [Input],
    progress: Arc<AtomicU64>,
    /// When to put up the bar, if there is to be one.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
    warns_of_strays: bool,
    warns_of_guesses: bool,
    /// The last file whose encoding was spoken of, and whether as an error.
    last_encoding: Option<(Arc<str>, bool)>,
    similar: SimilarNames,
    reading: ScanSummary,
}

impl<'a> Notices<'a> {
    pub fn new(
        terminal: Terminal,
        inputs: &'a [Input],
        progress: Arc<AtomicU64>,
        warns_of_strays: bool,
        warns_of_guesses: bool,
    ) -> Notices<'a> {
        let due = (!terminal.quiet && io::stderr().is_terminal()).then(|| Instant::now() + PATIENCE);
        Notices {
            terminal,
            inputs,
            progress,
            due,
            bar: None,
            warns_of_strays,
            warns_of_guesses,
            last_encoding: None,
            similar: SimilarNames::default(),
            reading: ScanSummary { status: Status::Done, strays: 0 },
        }
    }

    /// Moves the bar on, and keeps it out of the way of `act` if that `may_print`.
    pub fn around<T>(&mut self, may_print: bool, act: impl FnOnce() -> T) -> T {
        let position = self.progress.load(Ordering::Relaxed);
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            let total = self.inputs.iter().map(Input::size).sum::<Option<u64>>();
            let template = if total.is_some() {
                "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left"
            } else {
                "{bytes}, {bytes_per_sec}"
            };
            let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new).with_position(position);
            bar.reset_eta();
            self.bar = ProgressStyle::with_template(template).ok().map(|style| bar.with_style(style));
        }
        match self.bar.as_ref().inspect(|bar| bar.set_position(position)) {
            Some(bar) if may_print && io::stdout().is_terminal() => bar.suspend(act),
            _ => act(),
        }
    }

    fn say(&self, say: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(say),
            None => say(),
        }
    }

    pub fn findings(&mut self, file: &Arc<str>, findings: Findings) {
        let Findings { strays: (strays, count), encoding, remark, similar } = findings;
        self.similar.add(similar);
        remark.into_iter().for_each(|remark| self.say(|| self.terminal.note(format!("{}: {remark}", safe(file)))));
        encoding.into_iter().for_each(|(place, issue)| self.encoding(file, place, issue));
        let room = if self.warns_of_strays { STRAYS_SHOWN.saturating_sub(self.reading.strays as usize) } else { 0 };
        for (Place { line, column }, text) in strays.into_iter().take(room) {
            let message = format!(
                "{}:{line}:{column}: `{}` is outside any game [{}]",
                safe(file),
                safe(&text),
                Code::TextOutsideGame
            );
            self.say(|| self.terminal.warn(message));
        }
        self.reading.strays += count;
    }

    /// Says it once for each file.
    fn encoding(&mut self, file: &Arc<str>, Place { line, .. }: Place, issue: EncodingIssue) {
        let message = match issue {
            EncodingIssue::Guessed(_, true) if !self.warns_of_guesses => return,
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
        if self.last_encoding.replace((file.clone(), is_loss)) != Some((file.clone(), is_loss)) {
            let message = format!("{}:{line}: {message}", safe(file));
            self.say(|| if is_loss { self.terminal.error(message) } else { self.terminal.warn(message) });
        }
        if is_loss {
            self.reading.status = Status::Failed;
        }
    }

    pub fn left_in_archive(&self, files: &[String]) {
        if !files.is_empty() {
            self.say(|| left_unread(self.terminal, files, "a zip stands for its game files; unpack it to read others"));
        }
    }

    pub fn failure(&mut self, file: &str, error: &io::Error, reached: Origin) {
        self.reading.status = Status::Failed;
        let place = format!("; reading stopped at line {}, after {}", reached.place.line, count(reached.games, "game"));
        self.say(|| {
            self.terminal.error(format!(
                "{}: {error}{}",
                safe(file),
                if reached == Origin::default() { "" } else { &place }
            ))
        });
    }

    pub fn finish(self) -> ScanSummary {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        if let Some(more @ 1..) = self.reading.strays.checked_sub(STRAYS_SHOWN as u64).filter(|_| self.warns_of_strays)
        {
            self.terminal.warn(format!("text outside any game stands in {} more places", thousands(more)));
        }
        let names = self.similar.ranked();
        if !names.is_empty() {
            let quoted =
                |(name, games): &(String, u64)| format!("`{}` ({})", safe(&excerpt(name)), count(*games, "game"));
            let more = (names.len() > NAMES_SHOWN).then(|| "others".into());
            let names = list(names.iter().take(NAMES_SHOWN).map(quoted).chain(more), "and");
            self.terminal.warn(format!("--player left out {names}; `adli names` and --aliases join spellings"));
        }
        self.reading
    }
}
