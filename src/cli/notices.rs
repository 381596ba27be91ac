//! What goes to standard error while games are read: progress, stray text, encodings and failures.

use std::{
    io,
    io::IsTerminal,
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
    collection::names::SimilarNames,
    formats::input::Input,
    game::record::Origin,
    render::text::safe,
    scan::notices::{self, Findings, Notice},
    words::{count, excerpt, list},
};

/// How many names like that of `--player` are quoted.
const NAMES_SHOWN: usize = 3;
/// A run that is over sooner shows no progress.
pub(super) const PATIENCE: Duration = Duration::from_millis(700);

pub(super) fn tell(terminal: Terminal, notice: &Notice) {
    match notice {
        Notice::Note(text) => terminal.note(safe(text)),
        Notice::Warning(text) => terminal.warn(safe(text)),
        Notice::Fault(text) | Notice::Error(text) => terminal.error(safe(text)),
    }
}

pub(super) struct Notices<'a> {
    terminal: Terminal,
    inputs: &'a [Input],
    progress: Arc<AtomicU64>,
    /// When to put up the bar, if there is to be one.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
    wording: notices::Notices,
    similar: SimilarNames,
    status: Status,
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
            wording: notices::Notices::new(warns_of_strays, warns_of_guesses),
            similar: SimilarNames::default(),
            status: Status::Done,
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

    fn say(&mut self, notice: Notice) {
        self.status = self.status.max(Status::of(&notice));
        match &self.bar {
            Some(bar) => bar.suspend(|| tell(self.terminal, &notice)),
            None => tell(self.terminal, &notice),
        }
    }

    pub fn findings(&mut self, file: &Arc<str>, findings: Findings, similar: SimilarNames) {
        self.similar.add(similar);
        for notice in self.wording.of(file, findings) {
            self.say(notice);
        }
    }

    pub fn left_in_archive(&mut self, files: &[String]) {
        Notice::left_in_archive(files).into_iter().for_each(|notice| self.say(notice));
    }

    pub fn failure(&mut self, file: &str, error: &io::Error, reached: Origin) {
        self.say(Notice::Error(notices::failure(file, error, reached)));
    }

    pub fn finish(self) -> ScanSummary {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        self.wording.last().iter().for_each(|notice| tell(self.terminal, notice));
        let names = self.similar.ranked();
        if !names.is_empty() {
            let quoted =
                |(name, games): &(String, u64)| format!("`{}` ({})", safe(&excerpt(name)), count(*games, "game"));
            let more = (names.len() > NAMES_SHOWN).then(|| "others".into());
            let names = list(names.iter().take(NAMES_SHOWN).map(quoted).chain(more), "and");
            self.terminal.warn(format!("--player left out {names}; `adli names` and --aliases join spellings"));
        }
        let notices::Notices { strays, bad_records, readable_records, .. } = self.wording;
        ScanSummary { status: self.status, strays, bad_records, readable_records }
    }
}
