//! What goes to standard error while games are read: progress, stray text, encodings and failures.

use std::{
    io::{self, IsTerminal},
    mem,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use super::{progress::TaskProgress, terminal::Terminal};
use crate::{
    collection::names::{SimilarNames, WantedName},
    formats::{input::Input, output::is_pipe_closed},
    query::{NameTest, PlayerName},
    render::text::safe,
    scan::{Games, Observer, notices::Notice},
    words::{count, excerpt, list},
};

/// How many names like that of `--player` are quoted.
const NAMES_SHOWN: usize = 3;

/// Watches a scan for the person at the terminal. An input that fails is reported, and the scan goes on.
pub(super) struct Watcher {
    terminal: Terminal,
    /// During a pass, with the size of its inputs.
    progress: Mutex<Option<(TaskProgress, u64)>>,
    /// The name after `--player`, and the names like it that were left out.
    wanted_player: Option<Arc<WantedName>>,
    similar: Mutex<SimilarNames>,
}

impl Watcher {
    pub fn new(terminal: Terminal, player: Option<&PlayerName>) -> Watcher {
        Watcher {
            terminal,
            progress: Mutex::default(),
            wanted_player: player.filter(|_| terminal.is_heard()).map(WantedName::of).map(Arc::new),
            similar: Mutex::default(),
        }
    }

    fn suspend(&self, print: &mut dyn FnMut()) {
        // What prints may also warn, and so must not find the lock held.
        let bar = lock(&self.progress).as_ref().and_then(|(progress, _)| progress.bar());
        match bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn warn_of_similar_names(&self) {
        let names = mem::take(&mut *lock(&self.similar)).ranked();
        if names.is_empty() {
            return;
        }
        let quoted = |(name, games): &(String, u64)| format!("`{}` ({})", safe(&excerpt(name)), count(*games, "game"));
        let more = (names.len() > NAMES_SHOWN).then(|| "others".into());
        let names = list(names.iter().take(NAMES_SHOWN).map(quoted).chain(more), "and");
        self.terminal.warn(format!(
            "--player left out {names}; repeat it for each spelling, or join them with `adli names` and --aliases"
        ));
    }
}

impl Observer for Watcher {
    fn hear(&self, notice: Notice) -> io::Result<()> {
        self.suspend(&mut || self.terminal.tell(&notice));
        Ok(())
    }

    fn start(&self, inputs: &[Input]) {
        if inputs.iter().any(|input| input.path.is_none()) && io::stdin().is_terminal() {
            self.terminal.note("reading games from the terminal; end them with Ctrl-D");
        }
        let total: Option<u64> = inputs.iter().map(Input::size).sum();
        let template = match total {
            Some(_) => "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left",
            None => "{bytes}, {bytes_per_sec}",
        };
        *lock(&self.progress) = Some((TaskProgress::new(self.terminal, template), total.unwrap_or(u64::MAX)));
    }

    fn inspect(&self, games: &Games<'_>) {
        if let Some(wanted_player) = &self.wanted_player {
            let missed = wanted_player.missed(games.chunk.batch.records(), games.aliases());
            lock(&self.similar).add(missed);
        }
    }

    fn names_of_interest(&self) -> Option<NameTest> {
        let wanted_player = self.wanted_player.clone()?;
        Some(Box::new(move |name| wanted_player.resembles(name)))
    }

    /// Moves the bar on, and keeps it out of the way of what the sink prints.
    fn around_delivery(&self, size: usize, bytes_read: &AtomicU64, deliver: &mut dyn FnMut()) {
        if let Some((progress, total)) = &mut *lock(&self.progress) {
            progress.show(bytes_read.load(Ordering::Relaxed), *total, "");
        }
        if size > 0 && io::stdout().is_terminal() { self.suspend(deliver) } else { deliver() }
    }

    fn has_had_enough(&self) -> bool {
        is_pipe_closed()
    }

    fn finish(&self) {
        *lock(&self.progress) = None;
        self.warn_of_similar_names();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
