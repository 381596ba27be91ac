//! Edits to a record's text, and the way back from the edited text to the file's.

use crate::{
    game::{
        diagnostic::Span,
        record::{REPAIR_NOTE, Record},
    },
    words::excerpt,
};

/// A kind of change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Repair {
    Encoding,
    Tag,
    Date,
    Notation,
    Mark,
    Number,
    Result,
    Typo,
    Piece,
    Swap,
    Gap,
    KingMove,
}

impl Repair {
    /// A change of this kind, for a report.
    pub fn describe(self, old: &str, new: &str) -> String {
        let old = excerpt(old.trim());
        let new = excerpt(new.trim());
        let name = self.name();
        match (old.is_empty(), new.is_empty()) {
            (true, _) => format!("added `{new}` [{name}]"),
            (_, true) => format!("removed `{old}` [{name}]"),
            _ => format!("`{old}` is now `{new}` [{name}]"),
        }
    }

    /// The name that reports give it.
    pub fn name(self) -> &'static str {
        match self {
            Repair::Encoding => "encoding",
            Repair::Tag => "tag",
            Repair::Date => "date",
            Repair::Notation => "notation",
            Repair::Mark => "mark",
            Repair::Number => "number",
            Repair::Result => "result",
            Repair::Typo => "typo",
            Repair::Piece => "piece",
            Repair::Swap => "swap",
            Repair::Gap => "gap",
            Repair::KingMove => "king-move",
        }
    }
}

/// New text for a span.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub span: Span,
    pub text: String,
    /// None for a comment or a space that only goes with another edit.
    repair: Option<Repair>,
}

impl Edit {
    pub fn replace(repair: Repair, span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into(), repair: Some(repair) }
    }

    pub fn insert(repair: Repair, at: usize, text: impl Into<String>) -> Edit {
        Edit::replace(repair, Span::new(at, at), text)
    }

    pub fn companion(at: usize, text: impl Into<String>) -> Edit {
        Edit::companion_for(Span::new(at, at), text)
    }

    pub fn companion_for(span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into(), repair: None }
    }

    /// What it does to `text`, for a report.
    fn describe(&self, text: &str) -> Option<String> {
        Some(self.repair?.describe(&text[self.span.range()], &self.text))
    }
}

/// The comment that keeps what a repair has replaced.
pub(super) fn comment(words: &str) -> String {
    format!("{{{REPAIR_NOTE} {}}}", words.replace('{', "(").replace('}', ")"))
}

/// The text with edits made, which are in order. None if two of them overlap.
pub(super) fn apply(text: &str, edits: &[Edit]) -> Option<String> {
    let mut edited = String::with_capacity(text.len());
    let mut done = 0;
    for edit in edits {
        edited.extend([text.get(done..edit.span.start as usize)?, &edit.text]);
        done = edit.span.end as usize;
    }
    Some(edited + text.get(done..)?)
}

/// A record's text after some rounds of edits.
pub(super) struct Draft {
    pub text: String,
    /// For each round, each edit's span before it and after it.
    rounds: Vec<Vec<(Span, Span)>>,
    /// What each edit did, and where in the record's own text.
    pub changes: Vec<(usize, String)>,
}

impl Draft {
    pub fn new(record: &Record<'_>) -> Draft {
        Draft { text: record.text.into(), rounds: Vec::new(), changes: Vec::new() }
    }

    /// Takes the text that [`apply`] made of these edits.
    pub fn accept(&mut self, edits: &[Edit], text: String) {
        let mut round = Vec::new();
        let mut old_end = 0;
        let mut new_end = 0;
        for edit in edits {
            if let Some(change) = edit.describe(&self.text) {
                self.changes.push((self.origin(edit.span.start as usize), change));
            }
            let start = new_end + (edit.span.start - old_end) as usize;
            old_end = edit.span.end;
            new_end = start + edit.text.len();
            round.push((edit.span, Span::new(start, new_end)));
        }
        self.rounds.push(round);
        self.text = text;
    }

    /// Where an offset in the draft lies in the record's own text.
    pub fn origin(&self, mut at: usize) -> usize {
        for round in self.rounds.iter().rev() {
            let earlier = &round[..round.partition_point(|(_, new)| new.start as usize <= at)];
            if let Some((old, new)) = earlier.last() {
                at = match at.checked_sub(new.end as usize) {
                    Some(past) => old.end as usize + past,
                    None => old.start as usize,
                };
            }
        }
        at
    }
}
