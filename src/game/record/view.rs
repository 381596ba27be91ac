//! One record: a view of its text and of what the lexer found there.

use std::{borrow::Cow, ops::Range};

use super::{
    Known, Line, Place, SyntaxError, Tag, Token,
    anchor::{self, Locator, SourceAnchor},
    entry::{Entry, RecordBuffers},
    grammar,
    source::SourceText,
    trim,
};
use crate::{
    game::diagnostic::{Code, Span},
    rules::{
        board::{GameResult, Outcome},
        notation::result::{self, Marker},
        notation::script::Script,
    },
};

/// One game as it is written: its text, and a flat list of tokens over it.
#[derive(Clone, Copy)]
pub(crate) struct Record<'b> {
    source: &'b SourceText,
    entry: &'b Entry,
    parts: &'b RecordBuffers,
    /// From 1, within the file.
    pub number: u64,
    pub text: &'b str,
    pub tags: &'b [Tag],
    pub tokens: &'b [Token],
    pub syntax_errors: &'b [SyntaxError],
}

/// A [`Record`] that has outlived its batch.
#[derive(Debug)]
pub(crate) struct OwnedRecord {
    pub(super) source: SourceText,
    pub(super) entry: Entry,
    pub(super) parts: RecordBuffers,
    number: u64,
}

impl OwnedRecord {
    pub fn borrow(&self) -> Record<'_> {
        Record::new(&self.source, &self.entry, &self.parts, self.number)
    }
}

impl<'b> Record<'b> {
    #[inline]
    pub(super) fn new(source: &'b SourceText, entry: &'b Entry, parts: &'b RecordBuffers, number: u64) -> Record<'b> {
        Record {
            source,
            entry,
            parts,
            number,
            text: &source.text[entry.text.clone()],
            tags: &parts.tags[entry.tags.clone()],
            tokens: &parts.tokens[entry.tokens.clone()],
            syntax_errors: &parts.syntax_errors[entry.syntax_errors.clone()],
        }
    }

    pub fn to_owned(self) -> OwnedRecord {
        let (source, mut entry) = self.source.extract(self.entry);
        let parts = RecordBuffers {
            tags: self.tags.into(),
            tokens: self.tokens.into(),
            syntax_errors: self.syntax_errors.into(),
            anchors: self.anchors().unwrap_or_default().into(),
        };
        if let Some(built) = &mut entry.built {
            built.anchors = 0..parts.anchors.len();
        }
        let tags = 0..parts.tags.len();
        let tokens = 0..parts.tokens.len();
        let syntax_errors = 0..parts.syntax_errors.len();
        OwnedRecord { source, entry: Entry { tags, tokens, syntax_errors, ..entry }, parts, number: self.number }
    }

    /// What reports call the file that it is in.
    pub fn file(&self) -> &'b str {
        &self.source.file
    }

    #[inline]
    pub fn slice(&self, span: Span) -> &'b str {
        &self.text[span.range()]
    }

    /// Appends a stretch of the text. A short one is copied at a fixed length and cut back,
    /// which is much quicker than a call to copy just enough.
    #[inline(always)]
    pub fn push_slice<const LONGEST: usize>(&self, out: &mut String, slice: &str) {
        let start = nom::Offset::offset(self.text, slice);
        let end = out.len() + slice.len();
        match self.text.get(start..start + LONGEST) {
            Some(generous) if slice.len() <= LONGEST => {
                out.push_str(generous);
                out.truncate(end);
            }
            _ => out.push_str(slice),
        }
    }

    /// The first tag of a name that adli knows.
    #[inline]
    pub fn known(&self, name: Known) -> Option<&'b Tag> {
        self.tags.get(usize::from(self.entry.first_tags[name as usize]))
    }

    /// The value of the first tag of a name that adli knows.
    #[inline]
    pub fn value(&self, name: Known) -> Option<Cow<'b, str>> {
        self.known(name).map(|tag| tag.value(self.text))
    }

    /// The value of the first tag of a name, in any case.
    pub fn tag(&self, name: &str) -> Option<Cow<'b, str>> {
        self.tags.iter().find(|tag| self.slice(tag.name).eq_ignore_ascii_case(name)).map(|tag| tag.value(self.text))
    }

    /// A tag with its brackets, or the whole of a line such as `White: Ash`.
    pub fn tag_range(&self, tag: &Tag) -> Range<usize> {
        let before = &self.text[..tag.name.start as usize];
        let Some(opening) = before.rfind('[').filter(|&bracket| before[bracket + 1..].trim().is_empty()) else {
            return before.len()..tag.value.end as usize;
        };
        opening..grammar::tag_end(self.text.as_bytes(), opening)
    }

    /// Each tag's name and value, in order. Known names are spelled as the standard has them.
    pub fn pairs(&self) -> impl Iterator<Item = (&'b str, Cow<'b, str>)> + use<'b> {
        let text = self.text;
        self.tags.iter().map(move |tag| (tag.name(text), tag.value(text)))
    }

    #[inline]
    pub fn marker(&self) -> Option<(Marker, Span)> {
        self.entry.marker
    }

    /// The result that the record declares: the tag's, or else the marker's.
    pub fn result(&self) -> Option<Outcome> {
        let tagged = self.known(Known::Result).and_then(|tag| result::tag_value(self.slice(tag.value))?.outcome());
        tagged.or_else(|| self.marker()?.0.outcome())
    }

    /// The same in points, with any sign of a forfeit. A tag's `0-0` or `1/2-0` yields to a marker that names a result.
    pub fn written_result(&self) -> Option<GameResult> {
        let tagged = self.known(Known::Result).and_then(|tag| result::tag_value(self.slice(tag.value))?.result);
        let marked = self.marker().and_then(|(marker, _)| marker.result);
        match (tagged, marked) {
            (Some(tagged), Some(marked)) if tagged.outcome().is_none() && marked.outcome().is_some() => Some(marked),
            (Some(tagged), Some(marked)) if tagged.halves == marked.halves && marked.is_forfeit() => Some(marked),
            _ => tagged.or(marked),
        }
    }

    /// Why the record holds no game that could be read, if it holds none.
    #[inline]
    pub fn fatal_error(&self) -> Option<&'b SyntaxError> {
        self.syntax_errors.iter().find(|syntax_error| matches!(syntax_error.code, Code::BadRecord | Code::GameTooLong))
    }

    /// All that follows the tags.
    pub fn movetext(&self) -> &'b str {
        self.text[self.entry.movetext as usize..].trim_start()
    }

    /// Where the tags end.
    pub fn movetext_start(&self) -> usize {
        self.entry.movetext as usize
    }

    pub fn main_line(&self) -> Line<'b> {
        Line::new(self.tokens)
    }

    /// A comment's words, trimmed at the ends.
    #[inline(always)]
    pub fn comment(&self, token: &Token) -> &'b str {
        let text = self.slice(token.span);
        // The servers write every comment so.
        if let [b'{', b' ', b'!'..=b'~', .., b'!'..=b'~', b' ', b'}'] = text.as_bytes()
            && let Some(words) = text.strip_prefix("{ ").and_then(|rest| rest.strip_suffix(" }"))
        {
            return words;
        }
        trim(match text.strip_prefix('{') {
            Some(words) => words.strip_suffix('}').unwrap_or(words),
            None => text.strip_prefix(';').unwrap_or(text),
        })
    }

    /// The digits of the move number written before the move at `index`.
    pub fn number_span(&self, index: usize) -> Option<Span> {
        (0..=index).rev().find_map(|index| {
            let start =
                index.checked_sub(1).map_or(self.entry.movetext, |before| self.tokens[before].span.end) as usize;
            let gap = self.text.as_bytes().get(start..self.tokens[index].span.start as usize)?;
            let end = gap.iter().rposition(u8::is_ascii_digit)? + 1;
            let digits = gap[..end].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            Some(Span::new(start + end - digits, start + end))
        })
    }

    /// The game's bytes as the file has them. That may be a JSON record or a CSV row; a binary format has none.
    pub fn raw(&self) -> &'b [u8] {
        &self.source.raw()[self.entry.raw.clone()]
    }

    /// The ruleset that an export stored with the game.
    #[inline]
    pub fn stored_ruleset(&self) -> Option<&'b str> {
        self.entry.built.as_ref().and_then(|built| built.ruleset.as_deref())
    }

    /// Whether adli has spelled its moves.
    #[inline]
    pub fn has_own_letters(&self) -> bool {
        self.entry.built.as_ref().is_some_and(|built| built.has_own_letters)
    }

    /// The notation of shogi in which the user wrote it, if any.
    pub fn script(&self) -> Option<Script> {
        self.entry.built.as_ref()?.script
    }

    /// A move as the user wrote it.
    pub fn written_move(&self, span: Span) -> &'b str {
        let (text, span) = if self.script().is_some() { self.quote(span) } else { (self.text, span) };
        &text[span.range()]
    }

    /// Whether a format other than PGN built it, so that its text is not what the user wrote.
    pub fn is_converted(&self) -> bool {
        self.entry.built.as_ref().is_some_and(|built| !built.is_pgn)
    }

    /// Where the game starts in its file.
    pub fn place(&self) -> Place {
        self.source.place_of(self.entry)
    }

    /// Finds where offsets in the text lie in the file.
    pub fn locator(&self) -> Locator<'b> {
        Locator::new(self.written(), self.anchors(), self.place())
    }

    /// Text that the user wrote, and the part of it that a span stands for. In a binary format, that is one cell.
    pub fn quote(&self, span: Span) -> (&'b str, Span) {
        let Some(anchors) = self.anchors() else { return (self.text, span) };
        let covering = anchor::covering(anchors, span.start as usize);
        let respelled = covering.filter(|anchor| anchor.length > 0 && anchor.text == span);
        let length = respelled.map_or(span.range().len(), |anchor| anchor.length as usize);
        let (text, start) = match (self.written(), covering) {
            (Some(written), _) => (written, anchor::source_of(anchors, span.start as usize)),
            (None, Some(cell)) => (
                self.text.get(cell.text.range()).unwrap_or_default(),
                span.start.saturating_sub(cell.text.start) as usize,
            ),
            (None, None) => ("", 0),
        };
        (text, Span::new(text.floor_char_boundary(start), text.floor_char_boundary(start + length)))
    }

    /// The record as the user wrote it, unless its format is binary.
    fn written(&self) -> Option<&'b str> {
        let Some(built) = &self.entry.built else { return Some(self.text) };
        built.decoded.as_deref().or_else(|| str::from_utf8(self.raw()).ok()).filter(|text| !text.is_empty())
    }

    fn anchors(&self) -> Option<&'b [SourceAnchor]> {
        self.entry.built.as_ref().map(|built| &self.parts.anchors[built.anchors.clone()])
    }
}
