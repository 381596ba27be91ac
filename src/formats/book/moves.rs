//! Reads the moves of one run, each with its number and its notes.

use nom::{Parser, branch::alt, bytes::complete::tag, sequence::preceded};

use super::{
    endings::{ClosingWords, ending},
    prose::page_mark,
    scanner::Scanner,
    words::{
        BookMove, BookNotation, MoveNumber, Numbering, a_move, blanks, footnote, move_number, numbered_move, remark,
    },
};
use crate::rules::notation::{gap, glyph, san::Marks, word_end};

impl Scanner<'_> {
    /// Reads plies for as long as they go on, and leaves `at` just after the last.
    pub fn read(&mut self) -> Option<ClosingWords> {
        // The last line that starts with a move and no number, which may turn out to start a sentence.
        let mut doubtful = None;
        let mut closing = None;
        loop {
            let (next, breaks) = self.skip(self.at);
            let rest = &self.text[next..];
            if breaks > 1 {
                return closing;
            }
            let (after_number, number) = self.number(next);
            if let Ok((left, ending)) = ending(rest).or_else(|_| ending(self.text[after_number..].trim_ascii_start())) {
                self.at = self.text.len() - left.len();
                closing = Some(ending);
                if self.left_block_goes_on(number) {
                    continue;
                }
                return closing;
            }
            if let Some(ply) = self.next_ply(after_number, number, breaks > 0) {
                if breaks > 0 || number.is_some() {
                    doubtful = number.is_none().then_some((self.at, self.plies.len()));
                }
                self.push(BookMove { starts_line: breaks > 0, ..ply }, next);
                self.notes();
            } else if breaks == 0
                && doubtful.is_none()
                && let Some(length) = self.aside(next)
                && let Some(last) = self.plies.last_mut()
            {
                last.remarks.push(next..next + length);
                self.at = next + length;
            } else {
                let is_sentence = breaks == 0 && rest.first().is_some_and(u8::is_ascii_lowercase);
                if is_sentence && let Some((at, plies)) = doubtful {
                    self.at = at;
                    self.plies.truncate(plies);
                }
                return closing;
            }
        }
    }

    /// The move number at `at`, if there is one, and where it ends.
    fn number(&self, at: usize) -> (usize, Option<MoveNumber>) {
        let allows_brackets = self.plies.is_empty() || self.is_bracketed();
        match move_number(&self.text[at..]) {
            Ok((rest, number)) if allows_brackets || number.numbering != Numbering::Bracketed => {
                // Where both columns are numbered, White's may be empty: `3. ...   3. P-Q4`.
                match preceded(blanks, move_number).parse(rest) {
                    Ok((rest, again)) if again.value == number.value && again.is_marked() => {
                        (self.text.len() - rest.len(), Some(MoveNumber { is_black: true, ..again }))
                    }
                    _ => (self.text.len() - rest.len(), Some(number)),
                }
            }
            _ => (at, None),
        }
    }

    /// Whether the game has just ended in a block on the right, with earlier moves still to come on the left.
    fn left_block_goes_on(&self, closing_number: Option<MoveNumber>) -> bool {
        let Some((last_row, _)) = self.row else { return false };
        let last_row = closing_number.map_or(last_row, |number| number.value);
        let (next, breaks) = self.skip(self.at);
        let (_, number) = self.number(next);
        breaks == 1 && number.is_some_and(|number| self.starts_next_line(number) && number.value < last_row)
    }

    /// The ply after `at`, whether or not it can be read.
    fn next_ply(&self, at: usize, number: Option<MoveNumber>, starts_line: bool) -> Option<BookMove> {
        let starts_afresh = number.is_some_and(|number| number.value == 1 && !number.is_black)
            && self.row.is_some_and(|(value, _)| value > 1);
        let (from, breaks) = self.skip(at);
        if starts_afresh || breaks > 1 {
            return None;
        }
        let is_due = number.is_some() || self.row.is_none_or(|(_, moves)| moves < 2);
        if is_due && let Some(ply) = self.readable(from, number) {
            return Some(ply);
        }
        if starts_line && number.is_none() {
            return None;
        }
        if is_due && let Some(length) = self.misprint(from, number) {
            return Some(BookMove { number, span: from..from + length, ..BookMove::default() });
        }
        // A number that has its line to itself is a page's.
        let is_page = breaks > 0 && !number.is_some_and(|number| number.is_marked() && !number.is_black);
        if is_page { None } else { self.unread(from, number) }
    }

    /// The move at `from`. It stops before the next move's number, which `R to K` could take for its rank.
    fn readable(&self, from: usize, number: Option<MoveNumber>) -> Option<BookMove> {
        let text = &self.text[from..];
        let read = |text: &[u8]| -> Option<(usize, (BookNotation, Marks))> {
            let (rest, read) = a_move(text).ok()?;
            Some((text.len() - rest.len(), read))
        };
        let whole = read(text)?;
        let (row, moves) = self.row_after(number);
        let is_next_number = |&at: &usize| {
            let Ok((_, next)) = move_number(&text[at..]) else { return false };
            let starts_line = text[..at].iter().any(|byte| b"\r\n".contains(byte));
            let follows_black = moves >= 2 && next.value == row + 1 && numbered_move(&text[at..]).is_ok();
            follows_black || (starts_line && self.starts_next_line(next))
        };
        let cut = (1..whole.0).filter(|&at| text[at - 1].is_ascii_whitespace()).find(is_next_number);
        let (length, (spelling, marks)) = match cut {
            Some(at) => read(text[..at].trim_ascii_end())?,
            None => whole,
        };
        Some(BookMove { number, span: from..from + length, spelling, marks, ..BookMove::default() })
    }

    /// Takes the glyphs, remarks in brackets and full stop that follow the last ply.
    fn notes(&mut self) {
        let is_bracketed = self.is_bracketed();
        let Some(ply) = self.plies.last_mut() else { return };
        let stands_alone = |after: &[u8]| after.first().is_none_or(|next| b" \t\r\n,;.".contains(next));
        loop {
            let rest = self.text[self.at..].strip_prefix(b" ").unwrap_or(&self.text[self.at..]);
            let from = self.text.len() - rest.len();
            let wrapped = gap(&self.text[self.at..]).map_or(from, |(rest, ())| self.text.len() - rest.len());
            if is_bracketed && move_number(&self.text[wrapped..]).is_ok() {
                return;
            }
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
}
