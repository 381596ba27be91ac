//! Finds the rows of a CSV text, so that chunks hold whole ones and a broken one costs no other.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3};

use crate::{
    formats::table::layout::Layout,
    game::{
        record,
        record::{Batch, Place},
    },
};

/// A row's bytes, without its line break.
struct Frame {
    range: Range<usize>,
    quotes: Quotes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quotes {
    Sound,
    /// A quoted cell ends in the middle of a cell, or there are too many.
    Broken,
    /// A quoted cell is still open where the text ends.
    Open,
}

/// A row whose quotes are at fault is taken to end with its first line.
fn frames(text: &[u8], mut at: usize, layout: &Layout) -> impl Iterator<Item = Frame> {
    std::iter::from_fn(move || {
        let start = at + text.get(at..)?.iter().position(|byte| !b"\r\n".contains(byte))?;
        let first_line_end = || memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |end| start + end);
        let (end, quotes) =
            row_end(text, start, layout).map_or_else(|quotes| (first_line_end(), quotes), |end| (end, Quotes::Sound));
        at = end;
        Some(Frame { range: start..end, quotes })
    })
}

fn row_end(text: &[u8], start: usize, layout: &Layout) -> Result<usize, Quotes> {
    let (delimiter, mut at, mut filled) = (layout.delimiter, start, 0);
    loop {
        if text.get(at) == Some(&b'"') {
            let opening = at;
            // A doubled quote closes the cell and opens it again.
            while text.get(at) == Some(&b'"') {
                at += 2 + memchr(b'"', &text[at + 1..]).ok_or(Quotes::Open)?;
            }
            // Stray quotes can chain every row to the next, and each must not search them all.
            filled += usize::from(at - opening > 2);
            at += text[at..].iter().take_while(|&&byte| byte == b' ').count();
            if filled > layout.width() + 1 || text.get(at).is_some_and(|next| ![delimiter, b'\n', b'\r'].contains(next))
            {
                return Err(Quotes::Broken);
            }
        }
        match memchr3(delimiter, b'\n', b'\r', &text[at..]).map(|found| at + found) {
            Some(found) if text[found] == delimiter => at = found + 1,
            found => return Ok(found.unwrap_or(text.len())),
        }
    }
}

/// Where the first row that may be unfinished starts.
pub(crate) fn cut(window: &[u8], layout: &Layout, starts_file: bool) -> Option<usize> {
    let first = if starts_file { layout.body(window) } else { 0 };
    let mut rows = frames(window, first, layout);
    let unfinished = rows.find(|row| row.quotes == Quotes::Open || row.range.end + 1 >= window.len());
    unfinished
        .map(|row| row.range.start)
        .or_else(|| memchr::memrchr(b'\n', window).map(|end| end + 1))
        .filter(|&start| start > first)
}

pub(crate) fn load(chunk: &[u8], layout: &Layout, starts_file: bool, batch: &mut Batch) {
    let (mut counted, mut place, mut pgn) = (0, Place::default(), String::new());
    let mut splitter = Splitter::new(layout.delimiter);
    for Frame { range, quotes } in frames(chunk, if starts_file { layout.body(chunk) } else { 0 }, layout) {
        place = place.after(&chunk[counted..range.start]);
        counted = range.start;
        let (row, _) = record::decode(&chunk[range]);
        let cells = splitter.cells(&row);
        if cells.iter().all(|cell| cell.trim_matches(['\u{1A}', ' ']).is_empty()) || layout.is_header(&cells) {
            continue;
        }
        pgn.clear();
        match if quotes == Quotes::Sound {
            layout.write(&cells, &mut pgn)
        } else {
            Err("a quote in it is never closed, or it has too many cells".into())
        } {
            Ok(ruleset) => batch.push_converted(place.line, ruleset, Ok(&pgn)),
            Err(why) => batch.push_converted(place.line, None, Err(format!("this is no row of a games table: {why}"))),
        }
    }
    batch.end_converted(chunk);
}

/// Parts one row at a time into its cells.
pub(crate) struct Splitter {
    reader: csv_core::Reader,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Splitter {
        Splitter {
            reader: csv_core::ReaderBuilder::new().delimiter(delimiter).build(),
            text: Vec::new(),
            ends: Vec::new(),
        }
    }

    pub fn cells(&mut self, row: &str) -> Vec<&str> {
        self.reader.reset();
        self.text.resize(row.len() + 1, 0);
        self.ends.resize(row.len().min(1 << 16) + 2, 0);
        let (_, _, written, ended) = self.reader.read_record(row.as_bytes(), &mut self.text, &mut self.ends);
        // No more input ends the last cell.
        let (.., last) = self.reader.read_record(&[], &mut self.text[written..], &mut self.ends[ended..]);
        let ends = &self.ends[..ended + last];
        let starts = [0].into_iter().chain(ends.iter().copied());
        starts.zip(ends).map(|(start, &end)| str::from_utf8(&self.text[start..end]).unwrap_or_default()).collect()
    }
}
