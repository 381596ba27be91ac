//! The full record of a game as JSON. `grammar/record.schema.json` describes it.
//!
//! Serde writes the verdict and the tags. The moves are most of the bytes and nearly all of fixed
//! text, so they are appended directly, and serde sees only the strings that need escapes.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, map::Entry};
use serde::Serialize;

use super::item::push_value;
use crate::{
    formats::{
        RECORD_FORMAT,
        write::{Verdict, style::StyledGame},
    },
    game::{move_writer::MoveWriter, record::Notes},
};

#[derive(Serialize)]
struct Head<'d> {
    format: u32,
    #[serde(flatten)]
    verdict: Verdict<'d>,
    tags: IndexMap<&'d str, Cow<'d, str>, RandomState>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    repeated_tags: Vec<(&'d str, Cow<'d, str>)>,
}

/// Appends the record. `text` is a buffer.
pub(crate) fn write(out: &mut Vec<u8>, styled: &StyledGame<'_, '_>, text: &mut String) {
    let game = styled.game;
    let mut tags = IndexMap::with_capacity_and_hasher(game.record.tags.len(), RandomState::default());
    let mut repeated_tags = Vec::new();
    for (_, name, value) in styled.tags() {
        match tags.entry(name) {
            Entry::Occupied(_) => repeated_tags.push((name, value)),
            Entry::Vacant(entry) => {
                entry.insert(value);
            }
        }
    }
    push_value(out, &Head { format: RECORD_FORMAT, verdict: Verdict::new(game, |_| true), tags, repeated_tags });
    // The object is opened again for the rest of its fields.
    out.pop();
    out.push(b',');
    let mut writer = Writer { styled, text };
    match styled.move_writer() {
        Some(mut moves) => writer.line(out, &mut moves),
        None => {
            writer.notes(out, game.record.main_line().introduction());
            out.extend_from_slice(br#""moves":[]"#);
        }
    }
    if !game.is_valid() {
        out.extend_from_slice(br#","source":"#);
        push_value(out, &styled.without_notes(game.record.text));
    }
    out.push(b'}');
}

struct Writer<'w, 'g, 'a> {
    styled: &'w StyledGame<'g, 'a>,
    text: &'w mut String,
}

impl Writer<'_, '_, '_> {
    /// Appends a line's fields.
    fn line(&mut self, out: &mut Vec<u8>, moves: &mut MoveWriter<'_>) {
        self.notes(out, moves.notes());
        out.extend_from_slice(br#""moves":["#);
        while moves.has_move() {
            let before = moves.branch();
            // No move has a character that JSON escapes.
            self.text.clear();
            moves.write_uci(self.text);
            let uci_end = self.text.len();
            moves.write(self.text);
            let end = self.text.len();
            let notes = moves.notes();
            self.text.push_str(PADDING);
            out.extend_from_slice(br#"{"san":""#);
            push_word(out, &self.text.as_bytes()[uci_end..], end - uci_end);
            out.extend_from_slice(br#"","uci":""#);
            push_word(out, self.text.as_bytes(), uci_end);
            out.extend_from_slice(b"\",");
            if let Some(words) = self.styled.lone_comment(notes, *b"\"\\") {
                out.extend_from_slice(br#""comments":[""#);
                out.extend_from_slice(words.as_bytes());
                out.extend_from_slice(b"\"]");
            } else if !notes.is_empty() {
                self.notes(out, notes);
            }
            if let Some(before) = before
                && self.styled.keeps_variations()
            {
                list(out, br#""variations":["#, before.variations(), |out, mut variation| {
                    out.push(b'{');
                    self.line(out, &mut variation);
                    out.push(b'}');
                });
            }
            close(out, b"},");
        }
        close(out, b"]");
    }

    #[inline]
    fn notes(&self, out: &mut Vec<u8>, notes: Notes<'_>) {
        list(out, br#""nags":["#, self.styled.nags(notes), |out, nag| push_value(out, &nag));
        list(out, br#""comments":["#, self.styled.comments(notes), |out, words| push_value(out, &words));
    }
}

/// As long as the longest move, so that any move can be copied at this one length.
const PADDING: &str = "                ";

/// Appends the first `length` bytes of a word that [`PADDING`] follows.
#[inline(always)]
fn push_word(out: &mut Vec<u8>, padded: &[u8], length: usize) {
    let end = out.len() + length;
    // A copy of a fixed length needs no call.
    match padded.first_chunk::<{ PADDING.len() }>() {
        Some(generous) if length <= PADDING.len() => out.extend_from_slice(generous),
        _ => out.extend_from_slice(&padded[..length]),
    }
    out.truncate(end);
}

/// Appends a field that is a list, and a comma; or nothing, if the list is empty.
#[inline(always)]
fn list<T>(out: &mut Vec<u8>, opening: &[u8], items: impl Iterator<Item = T>, mut write: impl FnMut(&mut Vec<u8>, T)) {
    let mut is_open = false;
    for item in items {
        if !is_open {
            is_open = true;
            out.extend_from_slice(opening);
        }
        write(out, item);
        out.push(b',');
    }
    if is_open {
        close(out, b"],");
    }
}

/// Ends a list or an object, in place of the comma after its last item.
#[inline(always)]
fn close(out: &mut Vec<u8>, closing: &[u8]) {
    out.pop_if(|last| *last == b',');
    out.extend_from_slice(closing);
}
