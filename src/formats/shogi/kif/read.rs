//! Finds where each game starts, and makes a record of its lines.

use std::{io, sync::LazyLock};

use encoding_rs::SHIFT_JIS;
use memchr::memmem;
use nom::Offset;

use super::{
    grammar::{self, Action, Line},
    start::Start,
};
use crate::{
    formats::{
        assembly::{Fault, LineId, PlyId},
        input::Stream,
        read::{
            chunker,
            raw_chunk::{RawChunks, ReaderSettings},
        },
        shogi::{
            draft::Draft,
            ending::Ending,
            headers,
            moves::{Elapsed, Meaning},
            records::{Records, lines, text_lines},
        },
    },
    game::record::{Builder, Decoded, Region, starts_with_tag},
    rules::notation::script::Script,
    words::excerpt,
};

/// One of its lines is a sure sign, and comes before any of PGN.
pub(crate) fn recognises(head: &[u8]) -> bool {
    let is_sign = |text: &str| match grammar::line(text) {
        Some(Line::Header(key, _)) => key == "手合割" || headers::is_known(key),
        Some(Line::Furniture) => text.starts_with("#KIF") || text.starts_with("手数--"),
        Some(Line::Row(_) | Line::Hand(..) | Line::Numbered(..) | Line::Actions(_)) => true,
        _ => false,
    };
    let mut before_pgn = lines(head).take_while(|line| !starts_with_tag(line) && !line.starts_with(b"1."));
    !head.is_ascii() && before_pgn.any(|line| is_sign(Decoded::from_region(line, Region::Japan).text.trim()))
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    Ok(chunker::chunks(Records { name: "KIF", script: Script::Kif, starts, build }, stream.bytes, settings.chunk_size))
}

/// Some words in UTF-8 and in Shift-JIS.
fn encoded(words: &[&str]) -> Vec<Vec<u8>> {
    words.iter().flat_map(|word| [word.as_bytes().to_vec(), SHIFT_JIS.encode(word).0.into_owned()]).collect()
}

/// Where files were joined: at the first header after some moves, if what can only start a game follows it.
fn starts(text: &[u8]) -> Vec<usize> {
    type Words = LazyLock<Vec<Vec<u8>>>;
    static MOVES: Words = LazyLock::new(|| encoded(&["▲", "△", "☗", "☖", "変化"]));
    static OPENINGS: Words = LazyLock::new(|| encoded(&["#KIF", "手合割", "手数--", "後手の持駒", "上手の持駒", "|"]));
    static KEYS: Words = LazyLock::new(|| encoded(&["先手", "後手", "下手", "上手", "開始日時", "対局日", "棋戦"]));
    static COLONS: Words = LazyLock::new(|| encoded(&["："]));
    let mut starts = Vec::new();
    let mut has_moves = false;
    // Where the headers after the moves start, and whether one of them is a game's own and no mere remark.
    let mut headers = None;
    for line in lines(text).filter(|line| !b"*&".contains(&line[0])) {
        let starts_with = |words: &Words| words.iter().any(|word| line.starts_with(word));
        if line[0].is_ascii_digit() || starts_with(&MOVES) {
            let is_first = line.starts_with(b"1 ");
            let is_later = line[0].is_ascii_digit() && !is_first;
            starts.extend(
                headers.take().filter(|&(_, is_own)| is_first || (is_own && !is_later)).map(|(start, _)| start),
            );
            has_moves = true;
        } else if starts_with(&OPENINGS) {
            starts.extend(has_moves.then(|| headers.take().map_or(text.offset(line), |(start, _)| start)));
            // The title of the columns stands for the moves of a game that has none.
            has_moves = line.ends_with(b"--") && line[0] != b'#';
        } else if has_moves && (starts_with(&KEYS) || COLONS.iter().any(|colon| memmem::find(line, colon).is_some())) {
            headers.get_or_insert((text.offset(line), false)).1 |= starts_with(&KEYS);
        }
    }
    starts
}

fn build(text: &str, record: &mut Builder<'_>) -> Result<(), Fault> {
    let main = OpenLine { id: LineId::MAIN, first: 1, is_over: false, before: None };
    let mut reader = Reader {
        draft: Draft::new(text, Script::Kif),
        start: Start::default(),
        line: main,
        outer: Vec::new(),
        comment: Vec::new(),
        first_number: 1,
    };
    for line in text_lines(text) {
        reader.read(line)?;
    }
    reader.end_comment();
    let Reader { mut draft, start, .. } = reader;
    draft.start = start.grid().map_err(|(line, why)| draft.fault(line, why))?;
    draft.finish(record);
    Ok(())
}

struct Reader<'t> {
    draft: Draft<'t>,
    start: Start<'t>,
    line: OpenLine,
    /// The lines that it branches from, the main line first.
    outer: Vec<OpenLine>,
    /// The lines of a comment that has yet to be added.
    comment: Vec<&'t str>,
    /// The number that the game's first move has.
    first_number: u32,
}

#[derive(Clone, Copy)]
struct OpenLine {
    id: LineId,
    /// The number of its first move.
    first: u32,
    is_over: bool,
    /// The move that leads to its start.
    before: Option<PlyId>,
}

impl<'t> Reader<'t> {
    fn read(&mut self, text: &'t str) -> Result<(), Fault> {
        let has_begun = self.draft.tree.last(LineId::MAIN).is_some() || self.line.is_over;
        let line = grammar::line(text);
        // A comment at the start of a variation waits for that variation's first move.
        let waits = !self.outer.is_empty() && self.length(self.line) == 0 && !matches!(line, Some(Line::Branch(_)));
        if !matches!(line, Some(Line::Comment(_))) && !waits {
            self.end_comment();
        }
        match line {
            Some(Line::Furniture) => {}
            Some(Line::Comment(words)) => self.comment.push(words),
            Some(Line::Bookmark(name)) => self.note(&format!("[%bookmark {}]", name.replace(']', "］"))),
            Some(Line::Header("手合割", name)) if self.start.handicap.is_some_and(|first| first != name.trim()) => {
                return Err(self.draft.fault(text, "it names a second handicap"));
            }
            Some(Line::Header("手合割", name)) if !has_begun => {
                self.start.handicap = Some(name.trim()).filter(|name| !name.is_empty());
            }
            Some(Line::Row(pieces)) if !has_begun => self.start.rows.push((pieces, text)),
            Some(Line::Hand(color, pieces)) if !has_begun => self.start.hands.push((color, pieces, text)),
            Some(Line::Turn(color)) if !has_begun => self.start.turn = Some((color, text)),
            Some(Line::Header("手合割", _) | Line::Row(_) | Line::Hand(..) | Line::Turn(_)) => {
                self.push(text, Meaning::Unreadable("gives a position after the moves"))?;
            }
            Some(Line::Header(key, value)) => self.draft.tags.add(key, value),
            Some(Line::Numbered(number, (written, action), seconds)) => {
                // The moves from a diagram may go on counting from the game that it was taken from.
                if !has_begun && !self.start.rows.is_empty() {
                    self.line.first = number;
                    self.first_number = number;
                }
                if matches!(action, Action::End(_)) && self.outer.is_empty() && !self.line.is_over {
                    self.draft.length = number.checked_sub(self.first_number).map(|length| length as usize);
                }
                if number == self.next_number() || self.line.is_over {
                    self.act(written, action)?;
                } else {
                    self.push(text, Meaning::Unreadable("is numbered out of turn, so a move is missing or repeated"))?;
                    self.line.first = number.saturating_add(1).saturating_sub(self.length(self.line));
                }
                if let (Action::Play(_), Some(seconds)) = (action, seconds) {
                    self.draft.time(self.line.id, Elapsed { seconds, fraction: "" });
                }
            }
            Some(Line::Actions(actions)) => {
                actions.into_iter().try_for_each(|(written, action)| self.act(written, action))?;
            }
            Some(Line::Branch(number)) => self.branch(text, number)?,
            Some(Line::Summary(ending, outcome)) => {
                if self.outer.is_empty() {
                    self.draft.stated = outcome;
                }
                if let Some(ending) = ending.filter(|_| !self.line.is_over) {
                    self.end(ending, text, outcome.is_some());
                }
                self.line.is_over = true;
            }
            None if !has_begun && !text.starts_with(|first: char| first.is_ascii_digit() || "▲△☗☖".contains(first)) =>
            {
                return Err(self.draft.fault(text, format!("`{}` is no header, diagram or move", excerpt(text))));
            }
            None => self.draft.push_unknown(self.line.id, text, "is not a move of KIF or KI2")?,
        }
        Ok(())
    }

    fn length(&self, line: OpenLine) -> u32 {
        self.draft.tree.moves(line.id).len() as u32
    }

    fn next_number(&self) -> u32 {
        self.line.first.saturating_add(self.length(self.line))
    }

    fn push(&mut self, text: &'t str, meaning: Meaning) -> Result<(), Fault> {
        self.draft.push(self.line.id, text, meaning)
    }

    fn act(&mut self, text: &'t str, action: Action) -> Result<(), Fault> {
        match action {
            Action::Play(_) if self.line.is_over => {
                self.push(text, Meaning::Unreadable("comes after the end of its line"))
            }
            Action::Play(meaning) => self.push(text, meaning),
            // Some programs write both that it is mate and that the loser resigned.
            Action::End(_) if self.line.is_over => Ok(()),
            Action::End(ending) => {
                self.end(ending, text, false);
                Ok(())
            }
        }
    }

    /// `names_winner` is for a sentence, whose words say how the game ended but not for whom.
    fn end(&mut self, ending: &'static Ending, text: &'t str, names_winner: bool) {
        self.line.is_over = true;
        if !self.outer.is_empty() {
            // A variation with no move can only be told of.
            let word = ending.words[0];
            self.note(&if self.length(self.line) > 0 { format!("[%end {word}]") } else { format!("変化：{word}") });
        } else if names_winner {
            self.draft.tags.push("Termination", ending.name, text);
        } else {
            self.draft.ending = Some((ending, text));
        }
    }

    /// Starts a variation, from the latest line that has a move of this number, or ends just before it.
    fn branch(&mut self, text: &'t str, number: u32) -> Result<(), Fault> {
        self.outer.push(self.line);
        let reaching = |beyond: fn(OpenLine) -> bool| {
            self.outer.iter().rposition(|&line| {
                let length = self.length(line);
                length > 0
                    && number.checked_sub(line.first).is_some_and(|index| index < length + u32::from(beyond(line)))
            })
        };
        // A line's ending has a number too.
        let latest = reaching(|line| line.is_over).or_else(|| reaching(|_| true));
        let no_move =
            || self.draft.fault(text, format!("a variation starts at move {number}, which no line before it has"));
        let depth = latest.ok_or_else(no_move)?;
        let parent = self.outer[depth];
        // What goes on where its line stopped is a variation that repeats the last move.
        let index = (number - parent.first).min(self.length(parent) - 1);
        let replaced = self.draft.tree.get(parent.id, index as usize).ok_or_else(no_move)?;
        let repeated = self.draft.tree.ply_mut(replaced).clone();
        let before = index.checked_sub(1).map_or(parent.before, |index| self.draft.tree.get(parent.id, index as usize));
        self.outer.truncate(depth + 1);
        self.line =
            OpenLine { id: self.draft.tree.branch(replaced), first: parent.first + index, is_over: false, before };
        if self.line.first < number {
            self.push(repeated.text, repeated.meaning)?;
        }
        Ok(())
    }

    fn end_comment(&mut self) {
        if !self.comment.is_empty() {
            let words = std::mem::take(&mut self.comment).join("\n");
            self.note(&words);
        }
    }

    /// Adds a comment after the last move.
    fn note(&mut self, words: &str) {
        let tree = &mut self.draft.tree;
        tree.comment(tree.last(self.line.id).or(self.line.before), words);
    }
}
