//! How far a run of moves has been read, and what is due next.

use super::{
    prose::page_mark,
    words::{BookMove, MoveNumber, Numbering},
};

pub(super) struct Scanner<'t> {
    pub text: &'t [u8],
    /// Just after the last ply.
    pub at: usize,
    pub plies: Vec<BookMove>,
    /// The last move number, and how many moves have followed it.
    pub row: Option<(u16, usize)>,
    /// The number that the last line of moves starts with.
    pub line_number: Option<u16>,
    /// Whether a gap between columns has stood between two of the moves.
    pub is_table: bool,
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t [u8], at: usize) -> Scanner<'t> {
        Scanner { text, at, plies: Vec::new(), row: None, line_number: None, is_table: false }
    }

    /// Adds a ply, whose number or move starts at `start`.
    pub fn push(&mut self, ply: BookMove, start: usize) {
        if ply.starts_line || self.plies.is_empty() {
            self.line_number = ply.number.map(|number| number.value);
        } else {
            self.is_table |= self.starts_cell(start);
        }
        self.row = Some(self.row_after(ply.number));
        self.at = ply.span.end;
        self.plies.push(ply);
    }

    /// What `row` is once a move with this number has been read.
    pub fn row_after(&self, number: Option<MoveNumber>) -> (u16, usize) {
        match (number, self.row) {
            (Some(number), Some((value, _))) if number.value == value => (value, 2),
            (Some(number), _) => (number.value, 1 + usize::from(number.is_black)),
            (None, Some((value, moves))) => (value, moves + 1),
            (None, None) => (0, 2),
        }
    }

    pub fn is_due(&self, number: MoveNumber) -> bool {
        self.row.is_some_and(|(row, moves)| number.value == row + u16::from(moves >= 2))
            || self.starts_next_line(number)
    }

    /// Whether a number is the one that the next line of a table starts with, even if blocks stand side by side.
    pub fn starts_next_line(&self, number: MoveNumber) -> bool {
        self.is_table && self.line_number == Some(number.value - 1)
    }

    /// Whether a gap between columns stands just before `at`.
    pub fn starts_cell(&self, at: usize) -> bool {
        matches!(self.text[..at], [.., b'\t'] | [.., b' ' | b'\t', b' '])
    }

    /// Whether the run is still empty, and starts within a line.
    pub fn starts_within_line(&self) -> bool {
        let before = self.text[..self.at].iter().rfind(|byte| !b" \t_".contains(byte));
        self.plies.is_empty() && before.is_some_and(|byte| !b"\r\n".contains(byte))
    }

    /// Whether the moves are numbered `(1)`, `(2)`. Among other moves, those mark footnotes.
    pub fn is_bracketed(&self) -> bool {
        self.plies.first().and_then(|ply| ply.number).is_some_and(|number| number.numbering == Numbering::Bracketed)
    }

    /// Skips spaces, page marks and punctuation. Gives the offset after them, and how many line breaks they hold.
    pub fn skip(&self, mut at: usize) -> (usize, usize) {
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
