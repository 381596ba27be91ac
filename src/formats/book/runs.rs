//! Finds each unbroken stretch of moves in a text, and notes how it is set.

use std::ops::Range;

use nom::{
    Parser,
    branch::alt,
    bytes::complete::tag,
    combinator::{opt, verify},
    multi::many0_count,
};

use super::{
    prose::page_mark,
    words::{BookNotation, ClosingWords, MoveNumber, a_move, ending, footnote, is_misscanned, move_number, remark},
};
use crate::rules::notation::{gap, glyph, san::Marks, word_end};

/// The most bytes that a misprinted move takes.
const LONGEST_MISPRINT: usize = 24;
/// The most bytes that a move takes in a table, where it may be put in words.
const LONGEST_CELL: usize = 40;

#[derive(Debug)]
pub(super) struct MoveRun {
    pub span: Range<usize>,
    pub plies: Vec<BookMove>,
    pub ending: Option<ClosingWords>,
    pub setting: Setting,
    /// Whether its first number has a full stop. Books often tell analysis from play by that.
    pub is_dotted: bool,
}

#[derive(Debug, Default)]
pub(super) struct BookMove {
    pub number: Option<MoveNumber>,
    pub span: Range<usize>,
    pub spelling: BookNotation,
    pub marks: Marks,
    pub glyphs: Vec<u8>,
    pub remarks: Vec<Range<usize>>,
}

/// How surely a run is play and not analysis, the least sure first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Setting {
    /// It starts a sentence, or one goes on from it.
    Inline,
    /// It starts a paragraph, in which prose follows.
    Leading,
    /// It has its lines to itself.
    Displayed,
}

/// Every run in a text, in order.
pub(super) fn runs(text: &[u8]) -> Vec<MoveRun> {
    let mut runs = Vec::new();
    let mut at = 0;
    let mut line_start = 0;
    // Whether only spaces and page marks stand before `at` on its line.
    let mut starts_line = true;
    while at < text.len() {
        if let Ok((rest, ())) = page_mark(&text[at..]) {
            at = text.len() - rest.len();
            continue;
        }
        let byte = text[at];
        let may_start = if starts_line { byte > b' ' } else { byte.is_ascii_digit() && text[at - 1] == b' ' };
        let line = starts_line.then_some(line_start);
        if may_start && let Some(run) = Scanner::run(text, at, line) {
            at = run.span.end;
            starts_line = false;
            runs.push(run);
            continue;
        }
        at += 1;
        match byte {
            b'\n' | b'\r' => {
                starts_line = true;
                line_start = at;
            }
            _ => starts_line &= byte <= b' ' || byte == b'_',
        }
    }
    runs
}

struct Scanner<'t> {
    text: &'t [u8],
    at: usize,
    plies: Vec<BookMove>,
    /// The last move number, and how many moves have followed it.
    row: Option<(u16, usize)>,
}

impl<'t> Scanner<'t> {
    /// The run that starts at `start`. `line` is where its line starts, if nothing stands before it there.
    fn run(text: &'t [u8], start: usize, line: Option<usize>) -> Option<MoveRun> {
        // Analysis that is wrapped also comes to the start of a line, but not after a blank or a finished one.
        let before =
            text[start.saturating_sub(400)..line.unwrap_or(start).max(start.saturating_sub(400))].trim_ascii_end();
        let starts_sentence = ends_sentence(before);
        let is_apart = line.is_some_and(|line| {
            let last_line = before.rsplit(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
            starts_sentence || start - line >= 2 || last_line.len() < 50 || follows_blank_line(&text[..line])
        });
        if !is_apart && !starts_sentence && !text[start..].starts_with(b"1.") {
            return None;
        }
        let mut scanner = Scanner { text, at: start, plies: Vec::new(), row: None };
        let ending = scanner.read();
        let Scanner { at: end, plies, .. } = scanner;
        let next = text[end..].iter().find(|byte| !b" \t,;_".contains(byte));
        let ends_line = next.is_none_or(|next| b"\r\n".contains(next));
        let starts_prose =
            || ending.is_some() || text[start..end].contains(&b'\n') || !next.is_some_and(u8::is_ascii_lowercase);
        let setting = if is_apart && ends_line {
            Setting::Displayed
        } else if is_apart && starts_prose() {
            Setting::Leading
        } else {
            Setting::Inline
        };
        let number = plies.first().and_then(|first| first.number);
        let is_run = plies.iter().any(|ply| ply.number.is_some()) || (setting == Setting::Displayed && end > start);
        is_run.then(|| MoveRun {
            span: start..end,
            plies,
            ending,
            setting,
            is_dotted: number.is_none_or(|number| number.is_dotted),
        })
    }

    /// Reads plies for as long as they go on, and leaves `at` just after the last.
    fn read(&mut self) -> Option<ClosingWords> {
        // The last line that starts with a move and no number, which may turn out to start a sentence.
        let mut doubtful = None;
        loop {
            let (next, breaks) = self.skip(self.at);
            let rest = &self.text[next..];
            if breaks > 1 {
                return None;
            }
            let (after_number, number) = opt(move_number).parse(rest).ok()?;
            if let Ok((left, ending)) = ending(rest).or_else(|_| ending(after_number.trim_ascii_start())) {
                self.at = self.text.len() - left.len();
                return Some(ending);
            }
            let starts_afresh = number.is_some_and(|number| number.value == 1 && !number.is_black)
                && self.row.is_some_and(|(value, _)| value > 1);
            let is_due = number.is_some() || self.row.is_none_or(|(_, moves)| moves < 2);
            let (from, gaps) = self.skip(self.text.len() - after_number.len());
            let mut found = None;
            if !starts_afresh && gaps < 2 {
                if is_due {
                    found = self.ply(from, number, breaks > 0);
                }
                if found.is_none() && (breaks == 0 || number.is_some()) {
                    found = self.garbled_ply(from, number).or_else(|| self.unread_cell(from, number));
                }
            }
            let Some(ply) = found else {
                let is_sentence = breaks == 0 && rest.first().is_some_and(u8::is_ascii_lowercase);
                if is_sentence && let Some((at, plies)) = doubtful {
                    self.at = at;
                    self.plies.truncate(plies);
                }
                return None;
            };
            if breaks > 0 || number.is_some() {
                doubtful = number.is_none().then_some((self.at, self.plies.len()));
            }
            self.row = match (number, self.row) {
                (Some(number), Some((value, _))) if number.value == value => Some((value, 2)),
                (Some(number), _) => Some((number.value, 1 + usize::from(number.is_black))),
                (None, row) => Some(row.map_or((0, 2), |(value, moves)| (value, moves + 1))),
            };
            self.at = ply.span.end;
            self.plies.push(ply);
            self.notes();
        }
    }

    /// The move at `from`, or a misprint of one.
    fn ply(&self, from: usize, number: Option<MoveNumber>, starts_line: bool) -> Option<BookMove> {
        let (length, spelling, marks) = match a_move(&self.text[from..]) {
            Ok((rest, (spelling, marks))) => (self.text.len() - from - rest.len(), spelling, marks),
            Err(_) if number.is_some() || !starts_line => {
                (self.misprint(from, number)?, BookNotation::Misprint, Marks::NONE)
            }
            Err(_) => return None,
        };
        Some(BookMove { number, span: from..from + length, spelling, marks, ..BookMove::default() })
    }

    /// The length of something like a move that stands where one is due, with play or a line's end after it.
    fn misprint(&self, from: usize, number: Option<MoveNumber>) -> Option<usize> {
        let due = number.map(|number| number.value).or(self.row.map(|(value, _)| value))?;
        let rest = &self.text[from..];
        let goes_on = |after: &[u8]| {
            let mut numbered = (
                verify(move_number, |next| [due, due.wrapping_add(1)].contains(&next.value)),
                many0_count(gap),
                a_move,
            );
            let next = after.trim_ascii_start();
            (number.is_some() && a_move(next).is_ok()) || numbered.parse(next).is_ok()
        };
        let length = (2..rest.len().min(LONGEST_MISPRINT) + 1).find(|&length| match rest[length..] {
            [] | [b'\r' | b'\n', ..] | [b' ', b' ', ..] => true,
            [b'!' | b'?', ..] | [b' ', b'!' | b'?', ..] => true,
            [b' ' | b',' | b';', ref after @ ..] => goes_on(after),
            _ => false,
        })?;
        let word = &rest[..length];
        let is_prose = word.array_windows::<3>().any(|letters| letters.iter().all(u8::is_ascii_lowercase));
        let is_like_move = word[0].is_ascii_alphanumeric() && word.iter().any(|byte| b"-x12345678".contains(byte));
        let is_among_moves =
            !self.plies.is_empty() || goes_on(&rest[length..]) || number.is_some_and(|number| number.is_black);
        let is_like_move = is_like_move && !is_prose && word.iter().any(u8::is_ascii_alphabetic);
        (is_among_moves && (is_like_move || is_misscanned(word)) && str::from_utf8(word).is_ok()).then_some(length)
    }

    /// Whatever stands between play and a move number that soon follows, unless it is prose or ends a sentence.
    /// Such a stretch must show as a fault, or the game would end there in silence.
    fn garbled_ply(&self, from: usize, number: Option<MoveNumber>) -> Option<BookMove> {
        let row = self.row?.0;
        let rest = &self.text[from..];
        let goes_on = |&at: &usize| {
            let due = verify(move_number, |next| (row + 1..=row + 2).contains(&next.value));
            rest[at - 1].is_ascii_whitespace() && (due, many0_count(gap), a_move).parse(&rest[at..]).is_ok()
        };
        let words = rest[..(1..rest.len().min(LONGEST_MISPRINT)).find(goes_on)?].trim_ascii_end();
        let is_prose = |word: &[u8]| {
            let letters = word.strip_suffix(b",").unwrap_or(word);
            letters.len() > 1 && letters[0].is_ascii_alphabetic() && letters[1..].iter().all(u8::is_ascii_lowercase)
        };
        let is_fault = !words.contains(&b'\n') && !words.split(u8::is_ascii_whitespace).any(is_prose);
        (is_fault && !ends_sentence(words)).then(|| BookMove {
            number,
            span: from..from + words.len(),
            ..BookMove::default()
        })
    }

    /// Words that fill the cell of a move in a table, where the table goes on after them.
    fn unread_cell(&self, from: usize, number: Option<MoveNumber>) -> Option<BookMove> {
        let (row, moves) = self.row?;
        let is_due = match number {
            Some(number) => number.value == row + u16::from(moves >= 2),
            None => moves < 2 && ends_cell(&self.text[from.saturating_sub(2)..]),
        };
        if !is_due {
            return None;
        }
        let rest = &self.text[from..];
        let length = (1..rest.len().min(LONGEST_CELL)).find(|&at| ends_cell(&rest[at..]))?;
        let (next, breaks) = self.skip(from + length);
        let (after, next_number) = opt(move_number).parse(&self.text[next..]).ok()?;
        let row = number.map_or(row, |number| number.value);
        let follows_on = next_number.map_or(breaks == 0, |next| next.value == row + u16::from(breaks > 0));
        let goes_on = breaks < 2 && follows_on && a_move(after.trim_ascii_start()).is_ok();
        goes_on.then(|| BookMove { number, span: from..from + length, ..BookMove::default() })
    }

    /// Takes the glyphs, remarks in brackets and full stop that follow the last ply.
    fn notes(&mut self) {
        let Some(ply) = self.plies.last_mut() else { return };
        let stands_alone = |after: &[u8]| after.first().is_none_or(|next| b" \t\r\n,;.".contains(next));
        loop {
            let rest = self.text[self.at..].strip_prefix(b" ").unwrap_or(&self.text[self.at..]);
            let from = self.text.len() - rest.len();
            let wrapped = gap(&self.text[self.at..]).map_or(from, |(rest, ())| self.text.len() - rest.len());
            let left = if let Ok((left, glyph)) = glyph::nag(rest)
                && (matches!(rest, [b'!' | b'?', ..]) || (!rest[0].is_ascii_alphabetic() && stands_alone(left)))
            {
                ply.glyphs.push(glyph);
                left
            } else if let Ok((left, ())) = alt((page_mark, footnote)).parse(rest) {
                left
            } else if let Ok((left, _)) = (tag("best"), word_end).parse(rest) {
                ply.remarks.push(from..self.text.len() - left.len());
                left
            } else if let Some(length) = remark(&self.text[wrapped..]) {
                ply.remarks.push(wrapped + 1..wrapped + length - 1);
                &self.text[wrapped + length..]
            } else if let [b'.' | b',' | b';' | b'_', left @ ..] = rest {
                left
            } else {
                return;
            };
            self.at = self.text.len() - left.len();
        }
    }

    /// Skips spaces, page marks and punctuation. Gives the offset after them, and how many line breaks they hold.
    fn skip(&self, mut at: usize) -> (usize, usize) {
        let mut breaks = 0;
        while breaks < 2 {
            match self.text[at..] {
                [b'\r', b'\n', ..] | [b' ' | b'\t' | b',' | b';' | b'.' | b'_' | b'|', ..] => at += 1,
                [b'\r' | b'\n', ..] => {
                    at += 1;
                    breaks += 1;
                }
                [0xC2, 0xA0, ..] => at += 2,
                ref rest => match page_mark(rest) {
                    Ok((left, ())) => at += rest.len() - left.len(),
                    Err(_) => break,
                },
            }
        }
        (at, breaks)
    }
}

/// Whether a text starts with the gap between two columns, or with the end of a line.
fn ends_cell(text: &[u8]) -> bool {
    matches!(text, [b'\r' | b'\n' | b'\t', ..] | [b' ', b' ' | b'\t', ..])
}

fn ends_sentence(text: &[u8]) -> bool {
    text.last().is_none_or(|last| b".!?:)]}".contains(last) || *last >= 0x80)
}

fn follows_blank_line(before: &[u8]) -> bool {
    let gap = &before[before.len().saturating_sub(200)..];
    let gap = &gap[gap.trim_ascii_end().len()..];
    [b'\n', b'\r'].iter().any(|end| gap.iter().filter(|byte| *byte == end).count() > 1)
}
