//! Standard error: colours, notes, warnings and errors.

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
    sync::{Mutex, PoisonError},
};

use anstream::AutoStream;
use clap::{Args, ColorChoice};

use crate::{
    formats::output::is_pipe_closed,
    render::text::{Coloring, ERROR, WARNING, safe, safe_lines},
    scan::notices::Notice,
};

/// How adli talks to the person who runs it.
#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Terminal")]
pub(super) struct Terminal {
    /// When to use colours
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: ColorChoice,
    /// Leave out progress, notices and warnings
    #[arg(short, long, global = true, display_order = 901)]
    pub quiet: bool,
    /// The run's warnings and errors, if a page is to show them.
    #[arg(skip)]
    kept: Option<&'static Mutex<Vec<String>>>,
}

impl Terminal {
    /// One that also keeps its warnings, quiet or not, if the output is a page.
    pub fn for_page(self, is_page: bool) -> Terminal {
        Terminal { kept: is_page.then(|| &*Box::leak(Box::default())), ..self }
    }

    /// Whether anyone will see a warning.
    pub fn is_heard(self) -> bool {
        !self.quiet || self.kept.is_some()
    }

    pub fn kept_warnings(self) -> Vec<String> {
        self.kept.map(|kept| kept.lock().unwrap_or_else(PoisonError::into_inner).clone()).unwrap_or_default()
    }

    fn keep(self, message: &impl Display) {
        const MOST: usize = 20;
        let Some(mut kept) = self.kept.map(|kept| kept.lock().unwrap_or_else(PoisonError::into_inner)) else { return };
        match kept.len() {
            ..MOST => kept.push(safe(&message.to_string()).into()),
            MOST => kept.push("there are more warnings than these".into()),
            _ => {}
        }
    }

    fn coloring(self, automatic: anstream::ColorChoice) -> Coloring {
        match (self.color, automatic) {
            (ColorChoice::Never, _) | (ColorChoice::Auto, anstream::ColorChoice::Never) => Coloring::Plain,
            _ => Coloring::Colored,
        }
    }

    /// Whether to colour a report that goes to a file, or else to standard output.
    pub fn coloring_for(self, file: Option<&Path>) -> Coloring {
        self.coloring(if file.is_some() { anstream::ColorChoice::Never } else { AutoStream::choice(&io::stdout()) })
    }

    /// Whether to colour standard error.
    pub fn notice_coloring(self) -> Coloring {
        self.coloring(AutoStream::choice(&io::stderr()))
    }

    /// Writes text that is already escaped and coloured to standard error.
    pub fn report(self, text: &str) {
        // With standard error gone there is no one left to tell.
        io::stderr().write_all(text.as_bytes()).ok();
    }

    pub fn error(self, message: impl Display) {
        self.keep(&message);
        self.say(Some((ERROR, "error")), message);
    }

    pub fn warn(self, message: impl Display) {
        self.keep(&message);
        if self.is_talkative() {
            self.say(Some((WARNING, "warning")), message);
        }
    }

    pub fn note(self, message: impl Display) {
        if self.is_talkative() {
            self.say(None, message);
        }
    }

    /// Prints one of a scan's notices.
    pub fn tell(self, notice: &Notice) {
        match notice {
            Notice::Note(text) => self.note(safe(text)),
            Notice::Warning(text) => self.warn(safe(text)),
            Notice::Fault(text) => self.error(safe(text)),
            Notice::Loss(error) => self.error(safe(&error.to_string())),
        }
    }

    /// Whether notes and warnings are wanted. They are not, once the reader of standard output has closed the pipe.
    fn is_talkative(self) -> bool {
        !self.quiet && !is_pipe_closed()
    }

    fn say(self, label: Option<(anstyle::Style, &str)>, message: impl Display) {
        let label = label.map_or_else(String::new, |(style, label)| self.notice_coloring().paint(style, label) + ": ");
        self.report(&format!("{label}{}\n", safe_lines(&message.to_string())));
    }
}
