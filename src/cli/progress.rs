//! Progress bars, which go up only in a slow run, and only on a terminal.

use std::{
    io::{self, IsTerminal},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal::Terminal;

/// A run that is over sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(700);

/// A bar for one stretch of work. It comes down when it is dropped.
pub(super) struct TaskProgress {
    template: &'static str,
    /// When it is to go up. None if it never will.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl TaskProgress {
    pub fn new(terminal: Terminal, template: &'static str) -> TaskProgress {
        let is_wanted = !terminal.quiet && io::stderr().is_terminal();
        TaskProgress { template, due: is_wanted.then(|| Instant::now() + PATIENCE), bar: None }
    }

    pub fn show(&mut self, position: u64, length: u64, message: &str) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(self.template).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(length).with_position(position).with_style(style);
            bar.reset_eta();
            bar
        });
        bar.set_position(position);
        bar.set_message(message.to_owned());
    }

    /// None until it has gone up.
    pub fn bar(&self) -> Option<ProgressBar> {
        self.bar.clone()
    }

    /// Keeps the bar out of the way of what is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for TaskProgress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
