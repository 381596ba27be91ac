//! Where the parts of each record lie in the buffers of its batch.

use std::ops::Range;

use super::{Known, Place, SyntaxError, Tag, Token, anchor::SourceAnchor};
use crate::{
    game::diagnostic::Span,
    rules::notation::{result::Marker, script::Script},
};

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
    pub built: Option<Box<Built>>,
}

/// What a record that a format built has beyond the PGN that it stands for.
#[derive(Clone, Debug, Default)]
pub(super) struct Built {
    /// Within its chunk.
    pub place: Place,
    /// How many games before it in its chunk have no record.
    pub left_out_before: u64,
    pub ruleset: Option<String>,
    pub anchors: Range<usize>,
    /// What the user wrote, where its bytes are not UTF-8.
    pub decoded: Option<String>,
    /// Whether it is PGN after all, whose tags were edited. Then `decoded` is its text before that.
    pub is_pgn: bool,
    /// Whether adli has spelled its moves, so that they are in no other language.
    pub has_own_letters: bool,
    pub script: Option<Script>,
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
            built: None,
        }
    }

    /// A game that starts at `start` and has no parts yet.
    #[inline]
    pub fn game(start: usize, parts: &RecordBuffers) -> Entry {
        let empty_at = |end: usize| end..end;
        Entry {
            is_game: true,
            tags: empty_at(parts.tags.len()),
            tokens: empty_at(parts.tokens.len()),
            syntax_errors: empty_at(parts.syntax_errors.len()),
            ..Entry::stray(start..start)
        }
    }
}

/// The parts of many games, in vectors that are reused from chunk to chunk.
#[derive(Debug, Default)]
pub(super) struct RecordBuffers {
    pub tags: Vec<Tag>,
    pub tokens: Vec<Token>,
    pub syntax_errors: Vec<SyntaxError>,
    pub anchors: Vec<SourceAnchor>,
}

impl RecordBuffers {
    pub fn clear(&mut self) {
        self.tags.clear();
        self.tokens.clear();
        self.syntax_errors.clear();
        self.anchors.clear();
    }

    /// Takes back the parts of the last entry, whose first anchor is given.
    pub fn forget(&mut self, entry: &Entry, anchor: usize) {
        self.tags.truncate(entry.tags.start);
        self.tokens.truncate(entry.tokens.start);
        self.syntax_errors.truncate(entry.syntax_errors.start);
        self.anchors.truncate(anchor);
    }
}
