//! Changes a record's tags, and leaves all other text as it is.

use std::{borrow::Cow, ops::Range};

use super::{Known, OwnedRecord, Record, Tag, anchor::SourceAnchor, entry::Built, place::newline_of, push_tag};
use crate::{
    game::diagnostic::{Code, Span},
    rules::{
        board::Outcome,
        notation::result::{self, Marker},
    },
};

/// Names match in any case, and each edit applies to every tag of its name.
pub(crate) struct TagEditor<'a> {
    record: Record<'a>,
    /// A name and value for each of the record's tags, or None if it is dropped. Then the new ones.
    tags: Vec<Option<(&'a str, Cow<'a, str>)>>,
}

/// A text that is being made of an older one, from start to end.
struct Rewrite<'a> {
    old: &'a str,
    new: String,
    /// For each replacement, its range in the old text and where it ends in the new.
    replaced: Vec<(Range<usize>, usize)>,
}

impl<'a> TagEditor<'a> {
    pub fn new(record: Record<'a>) -> TagEditor<'a> {
        let pair = |tag: &Tag| Some((record.slice(tag.name), tag.value(record.text)));
        TagEditor { record, tags: record.tags.iter().map(pair).collect() }
    }

    fn named<'s>(&'s mut self, name: &'s str) -> impl Iterator<Item = &'s mut Option<(&'a str, Cow<'a, str>)>> {
        self.tags.iter_mut().filter(|tag| tag.as_ref().is_some_and(|(own, _)| own.eq_ignore_ascii_case(name)))
    }

    /// A tag that the record lacks comes after its others.
    pub fn set(&mut self, name: &'a str, value: impl Into<Cow<'a, str>>) {
        let value = value.into();
        let mut is_new = true;
        for (_, old) in self.named(name).flatten() {
            old.clone_from(&value);
            is_new = false;
        }
        if is_new {
            self.tags.push(Some((name, value)));
        }
    }

    pub fn remove(&mut self, name: &str) {
        for tag in self.named(name) {
            *tag = None;
        }
    }

    /// The renamed tag takes the place of any that has the new name already.
    pub fn rename(&mut self, old: &str, new: &'a str) {
        if self.named(old).next().is_some() && !old.eq_ignore_ascii_case(new) {
            self.remove(new);
        }
        for tag in self.named(old).flatten() {
            tag.0 = new;
        }
    }

    /// The edited record, whose faults are still located in the user's file. None if nothing has changed.
    pub fn finish(self) -> Option<OwnedRecord> {
        let record = self.record;
        let mut text = Rewrite { old: record.text, new: String::new(), replaced: Vec::new() };
        let (own, added) = self.tags.split_at(record.tags.len());
        let mut tags: Vec<_> =
            record.tags.iter().zip(own).filter_map(|(tag, new)| text.edit(&record, tag, new.as_ref())).collect();
        let end = record.tags.last().map_or(0, |last| record.tag_range(last).end).max(text.done());
        let newline = newline_of(record.text.as_bytes()).unwrap_or("\n");
        for (name, value) in added.iter().flatten() {
            let [before, after] = if text.starts_line(end) { ["", newline] } else { [newline, ""] };
            text.replace(end..end, before);
            tags.push(text.write_tag(end..end, name, value));
            text.replace(end..end, after);
        }
        if record.tags.is_empty() && !tags.is_empty() {
            text.replace(end..end, newline);
        }
        if text.replaced.is_empty() {
            return None;
        }
        // A new result that the marker contradicted would make the game invalid.
        let result =
            tags.iter().find(|tag| tag.known == Some(Known::Result)).and_then(|tag| text.new.get(tag.value.range()));
        let result =
            result.filter(|&new| record.value(Known::Result).as_deref() != Some(new)).and_then(result::tag_value);
        let marker = record.marker().map(|(marker, span)| match result.filter(|new| new.result != marker.result) {
            Some(new) => (Marker::standard(new.outcome()), text.replace(span.range(), Outcome::marker(new.outcome()))),
            None => (marker, text.span(span)),
        });
        // A removed tag takes its line break with it, which may lie past the old start of the movetext.
        let movetext = record.movetext_start().max(end);
        Some(text.into_record(record, tags, movetext, marker))
    }
}

impl Rewrite<'_> {
    /// How much of the old text has been dealt with.
    fn done(&self) -> usize {
        self.replaced.last().map_or(0, |(old, _)| old.end)
    }

    /// Whether a place in the old text will start a line of the new.
    fn starts_line(&self, at: usize) -> bool {
        let mut before = self.new.bytes().chain(self.old[self.done()..at].bytes());
        before.next_back().is_none_or(|last| b"\r\n".contains(&last))
    }

    fn replace(&mut self, old: Range<usize>, new: &str) -> Span {
        self.new.extend([&self.old[self.done()..old.start], new]);
        self.replaced.push((old, self.new.len()));
        Span::new(self.new.len() - new.len(), self.new.len())
    }

    /// Where a stretch of the old text lies in the new. What was inserted at its ends stays outside it.
    fn span(&self, old: Span) -> Span {
        let moved = |at: usize, is_end: bool| {
            let before = self.replaced.partition_point(|(old, _)| old.start < at || (!is_end && old.end == at));
            self.replaced[..before].last().map_or(at, |(old, end)| end + at.saturating_sub(old.end))
        };
        let start = moved(old.start as usize, false);
        Span::new(start, moved(old.end as usize, true).max(start))
    }

    /// Writes a tag in place of a stretch of the old text.
    fn write_tag(&mut self, old: Range<usize>, name: &str, value: &str) -> Tag {
        let mut line = String::new();
        push_tag(&mut line, name, value);
        let whole = self.replace(old, line.trim_end()).range();
        let name_span = Span::new(whole.start + "[".len(), whole.start + "[".len() + name.len());
        let value = Span::new(name_span.end as usize + " \"".len(), whole.end - "\"]".len());
        Tag { name: name_span, value, known: Known::of(name.as_bytes()), escaped: line.contains('\\') }
    }

    /// Keeps, rewrites or removes one tag, and gives it as it lies in the new text.
    fn edit(&mut self, record: &Record<'_>, tag: &Tag, new: Option<&(&str, Cow<'_, str>)>) -> Option<Tag> {
        let Some((name, value)) = new else {
            self.remove(record.tag_range(tag));
            return None;
        };
        if *name == record.slice(tag.name) && *value == tag.value(record.text) {
            return Some(Tag { name: self.span(tag.name), value: self.span(tag.value), ..*tag });
        }
        Some(self.write_tag(record.tag_range(tag), name, value))
    }

    /// Takes a tag out with the spaces after it, and with its line if nothing else is on that.
    fn remove(&mut self, tag: Range<usize>) {
        let mut rest = self.old[tag.end..].trim_start_matches([' ', '\t']);
        if self.starts_line(tag.start) {
            rest = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\r', '\n'])).unwrap_or(rest);
        }
        self.replace(tag.start..self.old.len() - rest.len(), "");
    }

    /// A copy of the record with the new text, and with all its spans moved to match.
    fn into_record(
        self,
        record: Record<'_>,
        tags: Vec<Tag>,
        movetext: usize,
        marker: Option<(Marker, Span)>,
    ) -> OwnedRecord {
        let mut owned = record.to_owned();
        let OwnedRecord { source, entry, parts, .. } = &mut owned;
        if entry.built.is_none() {
            let cuts = self.replaced.iter().flat_map(|(old, _)| [old.start, old.end]);
            let cuts: Vec<_> = [0].into_iter().chain(cuts).chain([self.old.len()]).collect();
            let anchor = |&[start, end]: &[usize; 2]| SourceAnchor {
                text: Span::new(start, end),
                from: start as u32,
                length: 0,
            };
            parts.anchors = cuts.array_windows().filter(|[start, end]| start < end).map(anchor).collect();
            let anchors = 0..parts.anchors.len();
            let decoded = Some(self.old.into());
            entry.built = Some(Box::new(Built { anchors, decoded, is_pgn: true, ..Built::default() }));
        }
        for anchor in &mut parts.anchors {
            anchor.text = self.span(anchor.text);
        }
        for token in &mut parts.tokens {
            token.span = self.span(token.span);
        }
        let is_replaced = |at: usize| {
            let before = self.replaced.partition_point(|(old, _)| old.start <= at);
            self.replaced[..before].last().is_some_and(|(old, _)| old.contains(&at))
        };
        parts
            .syntax_errors
            .retain(|error| error.code == Code::GuessedEncoding || !is_replaced(error.span.start as usize));
        for error in &mut parts.syntax_errors {
            error.span = self.span(error.span);
        }
        entry.first_tags.fill(u16::MAX);
        for (index, tag) in tags.iter().enumerate().take(u16::MAX.into()).rev() {
            if let Some(known) = tag.known {
                entry.first_tags[known as usize] = index as u16;
            }
        }
        entry.movetext = self.span(Span::new(movetext, movetext)).start;
        source.raw = Some(record.raw().into());
        source.text = [&self.new, &self.old[self.done()..]].concat();
        entry.text = 0..source.text.len();
        entry.tags = 0..tags.len();
        entry.syntax_errors = 0..parts.syntax_errors.len();
        parts.tags = tags;
        entry.marker = marker;
        owned
    }
}

#[cfg(test)]
mod tests {
    use super::{super::Batch, *};

    #[test]
    fn an_edited_record_is_what_its_text_lexes_to() {
        let mut random = fastrand::Rng::with_seed(3);
        let tags = ["[White \"W\"]", "[Site  \"a\\\"b\" ]", "[Note é]", "[Result \"1-0\"]", "[note \"\"]"];
        let parts = |record: Record<'_>| {
            let movetext = record.text[record.movetext_start()..].trim().to_owned();
            (
                record.tags.to_vec(),
                record.tokens.to_vec(),
                record.marker(),
                record.known(Known::White).copied(),
                movetext,
            )
        };
        for _ in 0..3000 {
            let mut text = String::new();
            for tag in tags.iter().filter(|_| random.bool()).collect::<Vec<_>>() {
                text.extend([
                    tag,
                    random.choice(["\n", "\r\n", " \n", if tag.contains('"') { "" } else { "\n" }]).unwrap(),
                ]);
            }
            text += random.choice(["1. e4 {c} (1. d4) 1-0", "\n1. e4 e5", "*"]).unwrap();
            let mut old = Batch::default();
            let mut new = Batch::default();
            old.load(text.clone().into());
            let Some(record) = old.records().next() else { continue };
            let mut editor = TagEditor::new(record);
            for _ in 0..random.usize(..4) {
                let [one, other] = [(); 2].map(|()| random.choice(["White", "Site", "Note", "Result", "New"]).unwrap());
                match random.u8(..3) {
                    0 => editor.set(one, random.choice(["", "x \"y\" \\", "1/2-1/2"]).unwrap()),
                    1 => editor.remove(one),
                    _ => editor.rename(one, other),
                }
            }
            let expected: Vec<_> = editor.tags.iter().flatten().map(|(_, value)| value.to_string()).collect();
            let Some(edited) = editor.finish() else { continue };
            let edited = edited.borrow();
            assert!(edited.pairs().map(|(_, value)| value).eq(expected), "{text:?} {:?}", edited.text);
            assert_eq!((edited.raw(), edited.place()), (record.raw(), record.place()));
            for (old, new) in record.tokens.iter().zip(edited.tokens) {
                assert_eq!(
                    record.locator().place(old.span.start as usize),
                    edited.locator().place(new.span.start as usize)
                );
            }
            new.load(edited.text.into());
            // A tag without quotes is no start of a game.
            if !edited.tags.is_empty() && !edited.text.starts_with("[Note é]") {
                assert_eq!(parts(edited), parts(new.records().next().unwrap()), "{text:?} {:?}", edited.text);
            }
        }
    }
}
