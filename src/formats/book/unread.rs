//! Words that stand where a move is due, and are no move. They must show as a fault, or the game would end there in
//! silence.

use nom::{Parser, combinator::verify, multi::many0_count};

use super::{
    endings::closing_sentence,
    scanner::Scanner,
    words::{BookMove, MoveNumber, a_move, ends_sentence, is_misscanned, move_number, numbered_move},
};
use crate::rules::notation::{descriptive::phrase, gap};

/// The most bytes that a misprinted move takes.
const LONGEST_MISPRINT: usize = 24;
/// The most bytes that a move takes in a table, where it may be put in words.
const LONGEST_CELL: usize = 56;

/// Words in a move's place that say only that the line goes no further.
const AND_SO_ON: &[&str] = &["etc", "&c", "and"];
/// These lead from a move to some analysis: `10. NxP, threatening 11. QxP`.
const CONNECTIVES: &[&str] = &[
    "after",
    "allowing",
    "and",
    "as",
    "because",
    "but",
    "followed",
    "for",
    "hoping",
    "if",
    "instead",
    "intending",
    "not",
    "or",
    "planning",
    "preparing",
    "preventing",
    "since",
    "then",
    "threat",
    "threatening",
    "threatens",
    "when",
    "with",
];
/// The words that a descriptive move may start with.
const FIRST_WORDS: &[&str] = &[
    "K", "Q", "R", "B", "N", "P", "Kt", "KR", "KB", "KN", "KP", "KKt", "QR", "QB", "QN", "QP", "QKt", "King", "Queen",
    "Rook", "Bishop", "Knight", "Pawn", "Castles",
];

impl Scanner<'_> {
    /// Whatever else stands at `from`, if it is meant as a move.
    pub(super) fn unread(&self, from: usize, number: Option<MoveNumber>) -> Option<BookMove> {
        let rest = &self.text[from..];
        if closing_sentence(rest).is_ok() {
            return None;
        }
        let length = self.unread_cell(from, number).or_else(|| self.garbled(from))?;
        Some(BookMove { number, span: from..from + length, ..BookMove::default() })
    }

    /// The length of something like a move that stands where one is due, with play or a line's end after it.
    pub(super) fn misprint(&self, from: usize, number: Option<MoveNumber>) -> Option<usize> {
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
        let is_like_move =
            word[0].is_ascii_alphanumeric() && word.iter().any(|byte| byte.is_ascii_digit() || b"-x".contains(byte));
        let is_among_moves =
            !self.plies.is_empty() || goes_on(&rest[length..]) || number.is_some_and(|number| number.is_black);
        let is_like_move = is_like_move && !is_prose && word.iter().any(u8::is_ascii_alphabetic);
        (is_among_moves && (is_like_move || is_misscanned(word)) && str::from_utf8(word).is_ok()).then_some(length)
    }

    /// The length of whatever stands between play and a move number that soon follows, unless it is prose or ends a
    /// sentence.
    fn garbled(&self, from: usize) -> Option<usize> {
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
        (is_fault && !ends_sentence(words)).then_some(words.len())
    }

    /// The length of the words after a move number, or in Black's cell of a table.
    fn unread_cell(&self, from: usize, number: Option<MoveNumber>) -> Option<usize> {
        let rest = &self.text[from..];
        if rest.first().is_none_or(u8::is_ascii_whitespace) || phrase(AND_SO_ON)(rest).is_ok() {
            return None;
        }
        let row = number.map(|number| number.value).or(self.row.map(|(row, _)| row))?;
        let length = cell_length(rest, row, number.is_some());
        let cell = &rest[..length.unwrap_or(0)];
        let is_like_move = is_like_move(cell);
        let goes_on = length.is_some_and(|length| self.play_follows(from + length, row));
        let is_move = match (self.row, number) {
            // A figure in the prose may stand just above the next moves.
            (None, _) if self.starts_within_line() => goes_on && !ends_cell(&rest[cell.len()..]),
            (None, number) => {
                let may_be_due = number.is_some_and(|number| number.is_marked() && number.value > 1);
                is_like_move || goes_on || (may_be_due && !is_heading(cell))
            }
            (Some(_), Some(number)) if number.is_marked() && self.is_due(number) => {
                return Some(length.unwrap_or_else(|| first_words(rest)));
            }
            (Some(_), Some(number)) if self.is_due(number) => is_like_move || goes_on || self.is_table,
            // Blocks side by side, or a misprinted number.
            (Some(_), Some(_)) => is_like_move && (self.is_table || goes_on),
            (Some((_, moves)), None) if self.starts_cell(from) => moves < 2 && (is_like_move || goes_on),
            (Some((_, moves)), None) => {
                let is_abbreviated = cell.iter().take_while(|byte| byte.is_ascii_alphabetic()).count() <= 3;
                let is_last_move = is_like_move && is_abbreviated && !rest[cell.len()..].starts_with(b" ");
                let fills_row = length.is_some_and(|length| self.next_row_follows(from + length, row));
                moves < 2 && (is_last_move || (fills_row && (is_like_move || !leads_to_analysis(cell))))
            }
        };
        length.filter(|_| is_move)
    }

    /// Whether Black's move of this row comes after `at`, or else the next row.
    fn play_follows(&self, at: usize, row: u16) -> bool {
        let (next, breaks) = self.skip(at);
        let rest = &self.text[next..];
        match numbered_move(rest) {
            Ok((_, number)) if breaks == 0 => number.value >= row,
            Ok((_, number)) => breaks == 1 && (number.value == row + 1 || self.starts_next_line(number)),
            Err(_) => breaks == 0 && a_move(rest).is_ok(),
        }
    }

    fn next_row_follows(&self, at: usize, row: u16) -> bool {
        let (next, breaks) = self.skip(at);
        breaks < 2 && numbered_move(&self.text[next..]).is_ok_and(|(_, number)| number.value == row + 1)
    }

    /// The length of a few words after a move in a table, where the table goes on after them.
    pub(super) fn aside(&self, from: usize) -> Option<usize> {
        let (row, _) = self.row?;
        let rest = &self.text[from..];
        let length = (1..rest.len().min(LONGEST_CELL)).find(|&at| ends_cell(&rest[at..]))?;
        let is_prose = matches!(rest, [first, b'a'..=b'z', ..] if first.is_ascii_alphabetic())
            && !rest[..length].iter().any(u8::is_ascii_digit)
            && phrase(FIRST_WORDS)(rest).is_err();
        let is_in_table = self.is_table || rest[length..].starts_with(b"  ");
        (is_prose && is_in_table && self.play_follows(from + length, row)).then_some(length)
    }
}

/// How far a cell goes: to a gap between columns, the end of the line, or the next move.
fn cell_length(text: &[u8], row: u16, is_numbered: bool) -> Option<usize> {
    let next_row = |text: &[u8]| numbered_move(text).is_ok_and(|(_, number)| number.value == row + 1);
    // Black's move may follow White's after a single space.
    let ends_row = |text: &[u8]| {
        let Ok((after, _)) = a_move(text) else { return false };
        let after = &after[after.iter().take(8).take_while(|byte| b" ,;.!?".contains(byte)).count()..];
        matches!(after, [] | [b'\r' | b'\n', ..]) || next_row(after)
    };
    let ends_at = |&at: &usize| match &text[at..] {
        rest if rest.is_empty() || ends_cell(rest) => true,
        [b' ', next @ ..] => {
            numbered_move(next).is_ok_and(|(_, number)| (row..=row + 1).contains(&number.value))
                || (is_numbered && ends_row(next))
        }
        _ => false,
    };
    let length = (1..=text.len().min(LONGEST_CELL)).find(ends_at)?;
    Some(text[..length].trim_ascii_end().len())
}

/// The length of a text's first few words, or of its first character if it has no space.
fn first_words(text: &[u8]) -> usize {
    let start = &text[..text.len().min(LONGEST_MISPRINT)];
    let first_character = 1 + text[1..].iter().take_while(|&&byte| byte & 0xC0 == 0x80).count();
    start.iter().rposition(|&byte| byte == b' ').unwrap_or(first_character)
}

/// Whether the words between two of White's moves are prose, and so not meant as Black's.
fn leads_to_analysis(cell: &[u8]) -> bool {
    let mut words = cell.split(u8::is_ascii_whitespace);
    ends_sentence(cell) || words.clone().count() > 2 || words.any(|word| phrase(CONNECTIVES)(word).is_ok())
}

/// Whether words have the capitals of a heading.
fn is_heading(cell: &[u8]) -> bool {
    let mut long_words = cell.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| word.len() > 3).peekable();
    long_words.peek().is_some() && long_words.all(|word| word[0].is_ascii_uppercase())
}

/// Whether a cell starts as a descriptive move does, and is no row of a diagram.
fn is_like_move(cell: &[u8]) -> bool {
    let says_more = phrase(FIRST_WORDS)(cell).is_ok_and(|(rest, ())| rest.iter().any(u8::is_ascii_alphanumeric));
    says_more && cell[0].is_ascii_uppercase() && !cell.contains(&b'|')
}

/// Whether a text starts with the gap between two columns, or with the end of a line.
fn ends_cell(text: &[u8]) -> bool {
    matches!(text, [b'\r' | b'\n' | b'\t', ..] | [b' ', b' ' | b'\t', ..])
}
