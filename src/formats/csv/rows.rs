//! The rows of a CSV text, each with the bytes that it was written as. A stray quote costs only its own line.

use std::{
    io::{Cursor, SeekFrom},
    ops::Range,
};

use csv::{ByteRecord, Position, Reader, ReaderBuilder};
use memchr::{memchr_iter, memchr2};

pub(super) struct RowReader<'t> {
    text: &'t [u8],
    reader: Reader<Cursor<&'t [u8]>>,
    delimiter: u8,
    /// How many cells a row should have.
    width: usize,
    /// Where the next row starts.
    next_start: usize,
    /// Whether `reader` stands there.
    is_in_step: bool,
    /// Stray quotes can chain every line to the next. Up to here they did, so each line is read alone.
    chained_until: usize,
    /// The last row's cells, and where in the row each one's text starts.
    pub cells: ByteRecord,
    pub starts: Vec<usize>,
}

pub(super) struct RowExtent {
    /// Without its line break.
    pub range: Range<usize>,
    /// Whether its quotes are as they should be. If not, it is taken to end with its first line.
    pub is_sound: bool,
    /// Whether more text could change it.
    pub is_open: bool,
}

impl<'t> RowReader<'t> {
    pub fn new(text: &'t [u8], delimiter: u8, width: usize) -> RowReader<'t> {
        let reader =
            ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(Cursor::new(text));
        RowReader {
            text,
            reader,
            delimiter,
            width,
            next_start: 0,
            is_in_step: true,
            chained_until: 0,
            cells: ByteRecord::new(),
            starts: Vec::new(),
        }
    }

    pub fn next(&mut self) -> Option<RowExtent> {
        let text = self.text;
        let from = self.next_start;
        let start = from + text[from..].iter().position(|byte| !b"\r\n".contains(byte))?;
        let line_end = || memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |end| start + end);
        let is_alone = start < self.chained_until;
        if !self.is_in_step {
            *self.reader.get_mut() = Cursor::new(if is_alone { &text[..line_end()] } else { text });
            self.reader.seek_raw(SeekFrom::Start(start as u64), Position::new().set_byte(start as u64).clone()).ok()?;
        }
        if !self.reader.read_byte_record(&mut self.cells).ok()? {
            return None;
        }
        let read = self.reader.position().byte() as usize;
        let end = read - text[start..read].iter().rev().take_while(|byte| b"\r\n".contains(byte)).count();
        let has_too_many_cells = self.cells.len() > 2 * self.width + 2;
        let is_sound = locate(&text[start..end], &self.cells, self.delimiter, &mut self.starts)
            && (!has_too_many_cells || end == line_end());
        if !is_sound && has_too_many_cells {
            self.chained_until = self.chained_until.max(end);
        }
        let end = if is_sound { end } else { line_end() };
        self.next_start = end;
        self.is_in_step = is_sound && !is_alone;
        Some(RowExtent { range: start..end, is_sound, is_open: read + 1 >= text.len() })
    }
}

/// Finds where each cell's text starts in a row, and says whether each quoted cell is closed at its end.
/// The `csv` crate tells neither.
pub(super) fn locate(
    row: &[u8],
    cells: impl IntoIterator<Item: AsRef<[u8]>>,
    delimiter: u8,
    starts: &mut Vec<usize>,
) -> bool {
    const MARK: &[u8] = "\u{FEFF}".as_bytes();
    starts.clear();
    let mut at = 0;
    for cell in cells {
        let cell = cell.as_ref();
        if at == 0 && row.starts_with(MARK) && !cell.starts_with(MARK) {
            at = MARK.len();
        }
        let is_quoted = row.get(at) == Some(&b'"');
        starts.push(at + usize::from(is_quoted));
        let end = at + cell.len() + if is_quoted { 2 + memchr_iter(b'"', cell).count() } else { 0 };
        let is_closed = !is_quoted || row.get(at + 1..end).is_some_and(|rest| rest.trim_ascii_end().ends_with(b"\""));
        at = end + 1;
        if !is_closed || row.get(end).is_some_and(|&next| next != delimiter) {
            return false;
        }
    }
    true
}
