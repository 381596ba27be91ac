//! The comments and NAGs of a tree's moves. What several games say of one move is held once.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};

use crate::{
    collection::hash::hash,
    formats::pgn::write::push_comment,
    game::{cursor::Cursor, record::command_ranges},
};

/// Commands of which a move can have only one, whatever their values.
const SINGLE_COMMANDS: [&str; 3] = ["[%clk", "[%emt", "[%eval"];

#[derive(Clone, Debug)]
pub(super) enum Note {
    /// A comment at the start of a variation.
    Before(String),
    Nag(u8),
    After(String),
}

/// Moves are known by number.
#[derive(Default)]
pub(super) struct Notes {
    by_move: HashMap<u32, Vec<Note>>,
    /// A hash of each NAG, command and text that a move has.
    seen: HashSet<(u32, u64)>,
    /// Roughly how many bytes they take as PGN.
    pub bytes: usize,
}

impl Notes {
    /// Adds what the move does not have yet; or all of the note, if it is to stay `as_written`.
    pub fn add(&mut self, node: u32, note: Note, as_written: bool) {
        let mut is_new = |key: u64| self.seen.insert((node, key)) || as_written;
        let note = match note {
            Note::Nag(nag) => is_new(nag.into()).then_some(Note::Nag(nag)),
            Note::Before(words) => new_parts(words, is_new).map(Note::Before),
            Note::After(words) => new_parts(words, is_new).map(Note::After),
        };
        if let Some(note) = note {
            self.bytes += match &note {
                Note::Before(words) | Note::After(words) => words.len() + "{} ".len(),
                Note::Nag(_) => "$1 ".len(),
            };
            self.by_move.entry(node).or_default().push(note);
        }
    }

    pub fn of(&self, node: u32) -> &[Note] {
        self.by_move.get(&node).map_or(&[], Vec::as_slice)
    }

    /// Appends a move with its notes.
    pub fn write(&self, node: u32, word: &str, out: &mut String) {
        let (before, after): (Vec<_>, Vec<_>) = self.of(node).iter().partition(|note| matches!(note, Note::Before(_)));
        for note in before {
            note.write(out);
        }
        out.extend([word, " "]);
        for note in after {
            note.write(out);
        }
    }
}

impl Note {
    pub fn write(&self, out: &mut String) {
        match self {
            Note::Nag(nag) => _ = write!(out, "${nag}"),
            Note::Before(words) | Note::After(words) => push_comment(out, words),
        }
        out.push(' ');
    }
}

/// The comments at a cursor, with those that have round brackets to themselves.
pub(super) fn comments<'g>(cursor: &Cursor<'g>) -> impl Iterator<Item = &'g str> + use<'g> {
    let record = &cursor.game().record;
    let without_moves = cursor.notes().variations().filter(|line| line.moves().next().is_none());
    let asides = without_moves.flat_map(|line| line.introduction().comments());
    cursor.comments().chain(asides.map(|token| record.comment(token)))
}

/// A comment without the commands, or the text, that are not new. None if nothing is left.
fn new_parts(comment: String, mut is_new: impl FnMut(u64) -> bool) -> Option<String> {
    // Each command, and then the text, with the key by which it is known.
    let mut parts = Vec::new();
    let mut words = Vec::new();
    let mut done = 0;
    for range in command_ranges(&comment) {
        words.extend(comment[done..range.start].split_whitespace());
        done = range.end;
        let command = &comment[range];
        let name = command.split_whitespace().next().filter(|name| SINGLE_COMMANDS.contains(name));
        parts.push((command, hash(name.unwrap_or(command))));
    }
    words.extend(comment[done..].split_whitespace());
    let text = words.join(" ");
    if !text.is_empty() || parts.is_empty() {
        parts.push((&text, hash(&text)));
    }
    let new: Vec<_> = parts.iter().filter(|(_, key)| is_new(*key)).map(|(part, _)| *part).collect();
    match new.len() {
        0 => None,
        some if some < parts.len() => Some(new.join(" ")),
        _ => Some(comment),
    }
}
