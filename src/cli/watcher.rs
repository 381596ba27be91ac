//! What goes to standard error while games are read: progress, stray text, encodings and failures.

use std::{
    io::{self, IsTerminal},
    mem,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal::Terminal;
use crate::{
    collection::names::{SimilarNames, WantedName},
    formats::{input::Input, output::is_pipe_closed},
    render::text::safe,
    scan::{Games, Observer, notices::Notice},
    words::{count, excerpt, list},
};

/// How many names like that of `--player` are quoted.
const NAMES_SHOWN: usize = 3;
/// A run that is over sooner shows no progress.
pub(super) const PATIENCE: Duration = Duration::from_millis(700);

/// Watches a scan for the person at the terminal. An input that fails is reported, and the scan goes on.
pub(super) struct Watcher {
    terminal: Terminal,
    progress: Mutex<ProgressDisplay>,
    /// The name after `--player`, and the names like it that were left out.
    wanted_player: Option<WantedName>,
    similar: Mutex<SimilarNames>,
}

enum ProgressDisplay {
    Hidden,
    /// A bar is to go up at this time, for inputs of this size.
    Due(Instant, Option<u64>),
    Shown(ProgressBar),
}

impl Watcher {
    pub fn new(terminal: Terminal, player: Option<&str>) -> Watcher {
        Watcher {
            terminal,
            progress: Mutex::new(ProgressDisplay::Hidden),
            wanted_player: if terminal.quiet { None } else { player.map(WantedName::named) },
            similar: Mutex::default(),
        }
    }

    fn bar(&self) -> Option<ProgressBar> {
        if let ProgressDisplay::Shown(bar) = &*lock(&self.progress) { Some(bar.clone()) } else { None }
    }

    fn warn_of_similar_names(&self) {
        let names = mem::take(&mut *lock(&self.similar)).ranked();
        if names.is_empty() {
            return;
        }
        let quoted = |(name, games): &(String, u64)| format!("`{}` ({})", safe(&excerpt(name)), count(*games, "game"));
        let more = (names.len() > NAMES_SHOWN).then(|| "others".into());
        let names = list(names.iter().take(NAMES_SHOWN).map(quoted).chain(more), "and");
        self.terminal.warn(format!("--player left out {names}; `adli names` and --aliases join spellings"));
    }
}

impl Observer for Watcher {
    fn hear(&self, notice: Notice) -> io::Result<()> {
        match self.bar() {
            Some(bar) => bar.suspend(|| self.terminal.tell(&notice)),
            None => self.terminal.tell(&notice),
        }
        Ok(())
    }

    fn start(&self, inputs: &[Input]) {
        if inputs.iter().any(|input| input.path.is_none()) && io::stdin().is_terminal() {
            self.terminal.note("reading games from the terminal; end them with Ctrl-D");
        }
        if !self.terminal.quiet && io::stderr().is_terminal() {
            *lock(&self.progress) =
                ProgressDisplay::Due(Instant::now() + PATIENCE, inputs.iter().map(Input::size).sum());
        }
    }

    fn inspect(&self, games: &Games<'_>) {
        if let Some(wanted_player) = &self.wanted_player {
            let missed = wanted_player.missed(games.chunk.batch.records(), games.aliases());
            lock(&self.similar).add(missed);
        }
    }

    /// Moves the bar on, and keeps it out of the way of what the sink prints.
    fn around_delivery(&self, size: usize, bytes_read: &AtomicU64, deliver: &mut dyn FnMut()) {
        let position = bytes_read.load(Ordering::Relaxed);
        lock(&self.progress).advance(position);
        match self.bar() {
            Some(bar) if size > 0 && io::stdout().is_terminal() => bar.suspend(deliver),
            _ => deliver(),
        }
    }

    fn has_had_enough(&self) -> bool {
        is_pipe_closed()
    }

    fn finish(&self) {
        if let ProgressDisplay::Shown(bar) = mem::replace(&mut *lock(&self.progress), ProgressDisplay::Hidden) {
            bar.finish_and_clear();
        }
        self.warn_of_similar_names();
    }
}

impl ProgressDisplay {
    fn advance(&mut self, position: u64) {
        match self {
            ProgressDisplay::Due(time, total) if *time <= Instant::now() => {
                *self = ProgressDisplay::Shown(new_bar(position, *total));
            }
            ProgressDisplay::Shown(bar) => bar.set_position(position),
            ProgressDisplay::Due(..) | ProgressDisplay::Hidden => {}
        }
    }
}

fn new_bar(position: u64, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left"),
        None => (ProgressBar::no_length(), "{bytes}, {bytes_per_sec}"),
    };
    let bar = bar.with_position(position).with_style(bar_style(template));
    bar.reset_eta();
    bar
}

pub(super) fn bar_style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
