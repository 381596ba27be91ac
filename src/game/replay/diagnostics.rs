//! Gathers one game's diagnostics.

use crate::{
    game::{
        diagnostic::{Code, Diagnostic, Span},
        record::{MOST_FAULTS, Record},
    },
    sort::ColdSort,
};

/// How much to say of each fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Its code and span. Wording a fault costs more than replaying a game.
    Codes,
    /// Its message, place and diagram too.
    Words,
}

pub(super) struct Diagnostics {
    pub diagnostics: Vec<Diagnostic>,
    pub detail: Detail,
    /// A bit for each [`Code`] that has been reported.
    seen: u64,
}

impl Diagnostics {
    pub fn new(detail: Detail) -> Diagnostics {
        Diagnostics { diagnostics: Vec::new(), detail, seen: 0 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.diagnostics.clear();
        self.seen = 0;
    }

    /// Takes back all but the first faults.
    pub fn truncate(&mut self, kept: usize) {
        self.diagnostics.truncate(kept);
        self.seen = self.diagnostics.iter().fold(0, |seen, diagnostic| seen | 1 << diagnostic.code.index());
    }

    #[inline]
    pub fn has(&self, code: Code) -> bool {
        self.seen & 1 << code.index() != 0
    }

    /// Adds a fault. `word` is called only if the words are wanted.
    #[cold]
    pub fn add_with(&mut self, code: Code, span: Span, ply: Option<u32>, word: impl FnOnce(&mut Diagnostic)) {
        let is_full = self.has(code) && self.diagnostics.len() >= MOST_FAULTS;
        let code = if is_full { Code::TooManyFaults } else { code };
        if self.has(code) && matches!(code, Code::SloppyNotation | Code::TooManyFaults) {
            return;
        }
        self.seen |= 1 << code.index();
        let mut diagnostic = Diagnostic { ply, ..Diagnostic::new(code, span) };
        match self.detail {
            Detail::Codes => {}
            Detail::Words if is_full => diagnostic.message = "the faults from here on are not listed".into(),
            Detail::Words => word(&mut diagnostic),
        }
        self.diagnostics.push(diagnostic);
    }

    pub fn add(&mut self, code: Code, span: Span, message: impl FnOnce() -> String) {
        self.add_with(code, span, None, |diagnostic| diagnostic.message = message());
    }

    /// Puts the faults in the order of the text, and gives each its line and column.
    #[inline]
    pub fn locate(&mut self, record: &Record<'_>) {
        if self.diagnostics.is_empty() {
            return;
        }
        self.diagnostics.cold_sort_by_key(|diagnostic| diagnostic.span.start);
        if self.detail == Detail::Codes {
            return;
        }
        let mut locator = record.locator();
        for diagnostic in &mut self.diagnostics {
            let within = |at: u32| record.text.floor_char_boundary(at as usize);
            let start = within(diagnostic.span.start);
            diagnostic.span = Span::new(start, within(diagnostic.span.end).max(start));
            let place = locator.place(start);
            diagnostic.line = place.line;
            diagnostic.column = place.column;
        }
    }
}
