//! Where the parts of each record lie in the buffers of its batch.

use std::ops::Range;

use super::{Known, SyntaxError, Tag, Token};
use crate::{game::diagnostic::Span, rules::notation::result::Marker};

/// A game, or a run of text that is none. Its spans count from the start of its text.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub is_game: bool,
    pub text: Range<usize>,
    pub raw: Range<usize>,
    pub tags: Range<usize>,
    pub tokens: Range<usize>,
    pub syntax_errors: Range<usize>,
    /// By [`Known`]: the index of the first such tag, or one past any.
    pub first_tags: [u16; Known::ALL.len()],
    pub movetext: u32,
    pub marker: Option<(Marker, Span)>,
    /// Whether text beyond what was lexed could move its end far.
    pub unsettled: bool,
    pub stored: Option<Box<Stored>>,
}

/// What a JSON record or a CSV row adds to the PGN that it stands for.
#[derive(Clone, Debug)]
pub(super) struct Stored {
    /// From 1, within its chunk.
    pub line: u64,
    pub ruleset: Option<String>,
}

impl Entry {
    #[inline]
    pub fn stray(range: Range<usize>) -> Entry {
        Entry {
            is_game: false,
            text: range.clone(),
            raw: range,
            tags: 0..0,
            tokens: 0..0,
            syntax_errors: 0..0,
            first_tags: [u16::MAX; Known::ALL.len()],
            movetext: 0,
            marker: None,
            unsettled: false,
            stored: None,
        }
    }
}

/// The parts of many games, in vectors that are reused from chunk to chunk.
#[derive(Debug, Default)]
pub(super) struct Parts {
    pub tags: Vec<Tag>,
    pub tokens: Vec<Token>,
    pub syntax_errors: Vec<SyntaxError>,
}

impl Parts {
    pub fn clear(&mut self) {
        self.tags.clear();
        self.tokens.clear();
        self.syntax_errors.clear();
    }
}
