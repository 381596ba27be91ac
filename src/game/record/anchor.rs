//! Ties the text of a built record to what the user wrote, so that faults can be shown there.

use memchr::memmem;

use super::Place;
use crate::game::diagnostic::Span;

/// A stretch of a record's text, and where it came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct SourceAnchor {
    pub text: Span,
    /// A byte offset in the record as it was written; or in a binary format a column, from 0.
    pub from: u32,
    /// How long it is there, if it is spelled otherwise. Else 0.
    pub length: u32,
}

/// Anchors a text that lies at `start` in its record, and came from `from` in `written`. There it may have
/// escapes, so after each difference the next word is looked for. Says where it ends in `written`.
pub(super) fn align(
    text: &str,
    start: usize,
    written: &str,
    mut from: usize,
    anchors: &mut Vec<SourceAnchor>,
) -> usize {
    /// The most bytes that an escape takes for one byte of text.
    const GROWTH: usize = 6;
    let text = text.as_bytes();
    let written = written.as_bytes();
    let mut done = 0;
    if written.get(from..).is_none_or(|rest| rest.is_empty() || rest.starts_with(text)) {
        anchors.push(SourceAnchor { text: Span::new(start, start + text.len()), from: from as u32, length: 0 });
        return if written.is_empty() { from } else { from + text.len() };
    }
    while done < text.len() {
        let same = text[done..].iter().zip(&written[from..]).take_while(|(one, other)| one == other).count();
        let gap = text[done + same..].iter().take_while(|byte| !byte.is_ascii_alphanumeric()).count();
        let next = done + same + gap;
        let word = &text[next..next + text[next..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()];
        let near = &written[from + same..written.len().min(from + same + GROWTH * (gap + 1) + word.len())];
        let found = memmem::find(near, word);
        let end = if found.is_some() { next } else { next + word.len() };
        anchors.push(SourceAnchor { text: Span::new(start + done, start + end), from: from as u32, length: 0 });
        done = end;
        from += same + found.unwrap_or(0);
    }
    from
}

/// Finds the places of offsets in a record's text. Asked in order, it takes linear time.
pub(crate) struct Locator<'b> {
    /// The record as the user wrote it. None in a binary format.
    written: Option<&'b str>,
    /// None if the record's text is what the user wrote.
    anchors: Option<&'b [SourceAnchor]>,
    start: Place,
    /// The offset that was asked for last, and its place.
    last: (usize, Place),
}

impl<'b> Locator<'b> {
    pub(super) fn new(written: Option<&'b str>, anchors: Option<&'b [SourceAnchor]>, start: Place) -> Locator<'b> {
        Locator { written, anchors, start, last: (0, start) }
    }

    /// The line and column in the file; or in a binary format, the row and the column.
    pub fn place(&mut self, offset: usize) -> Place {
        let Some(written) = self.written else {
            let column = self.anchors.and_then(|anchors| covering(anchors, offset)).map_or(0, |anchor| anchor.from);
            return Place { column: u64::from(column) + 1, ..self.start };
        };
        let offset = self.anchors.map_or(offset, |anchors| source_of(anchors, offset)).min(written.len());
        let (done, place) = if self.last.0 <= offset { self.last } else { (0, self.start) };
        self.last = (offset, place.after(&written.as_bytes()[done..offset]));
        self.last.1
    }
}

/// The anchor that holds an offset, or else the next, or else the last.
pub(super) fn covering(anchors: &[SourceAnchor], offset: usize) -> Option<&SourceAnchor> {
    let index = anchors.partition_point(|anchor| (anchor.text.end.max(anchor.text.start + 1) as usize) <= offset);
    anchors.get(index).or(anchors.last())
}

/// Where an offset in a record's text lies in the record as it was written.
pub(super) fn source_of(anchors: &[SourceAnchor], offset: usize) -> usize {
    covering(anchors, offset).map_or(0, |SourceAnchor { text, from, .. }| {
        *from as usize + offset.saturating_sub(text.start as usize).min(text.range().len())
    })
}
