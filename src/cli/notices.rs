//! What goes to standard error while games are read: progress, stray text and failures.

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

use indicatif::{ProgressBar, ProgressStyle};

use super::{
    options::Terminal,
    status::{ScanSummary, Status},
};
use crate::{
    formats::input::Input,
    game::{
        diagnostic::Code,
        record::{Batch, Item, Origin, Place},
    },
    render::text::safe,
    words::{count, excerpt, thousands},
};

/// How many runs of stray text are quoted before the rest are only counted.
const STRAYS_SHOWN: usize = 5;
/// A run that is over sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(700);

/// Names the first of some files that are not read, counts the rest, and says why.
pub(super) fn left_unread(terminal: Terminal, files: &[impl AsRef<Path>], why: &str) {
    let Some((first, others)) = files.split_first() else { return };
    let others =
        if others.is_empty() { String::new() } else { format!(" and {}", count(others.len() as u64, "other file")) };
    terminal.note(format!("{}{others} left unread: {why}", safe(&first.as_ref().to_string_lossy())));
}

/// The text in one chunk that is no game.
#[derive(Default)]
pub(super) struct Strays {
    first: Vec<(Place, String)>,
    count: u64,
}

impl Strays {
    pub fn of(batch: &Batch) -> Strays {
        let mut strays = Strays::default();
        for item in batch.has_strays().then(|| batch.items()).into_iter().flatten() {
            if let Item::Stray { text, place, .. } = item {
                strays.count += 1;
                if strays.first.len() < STRAYS_SHOWN {
                    strays.first.push((place, excerpt(text).into()));
                }
            }
        }
        strays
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
    reading: ScanSummary,
}

impl<'a> Notices<'a> {
    pub fn new(
        terminal: Terminal,
        inputs: &'a [Input],
        progress: Arc<AtomicU64>,
        warns_of_strays: bool,
    ) -> Notices<'a> {
        let due = (!terminal.quiet && io::stderr().is_terminal()).then(|| Instant::now() + PATIENCE);
        Notices {
            terminal,
            inputs,
            progress,
            due,
            bar: None,
            warns_of_strays,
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

    pub fn strays(&mut self, file: &str, strays: Strays) {
        let room = if self.warns_of_strays { STRAYS_SHOWN.saturating_sub(self.reading.strays as usize) } else { 0 };
        for (Place { line, column }, text) in strays.first.into_iter().take(room) {
            let message = format!(
                "{}:{line}:{column}: `{}` is outside any game [{}]",
                safe(file),
                safe(&text),
                Code::TextOutsideGame
            );
            self.say(|| self.terminal.warn(message));
        }
        self.reading.strays += strays.count;
    }

    pub fn left_in_archive(&self, files: &[String]) {
        if !files.is_empty() {
            self.say(|| left_unread(self.terminal, files, "a zip stands for its .pgn files; unpack it to read others"));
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
        self.reading
    }
}
