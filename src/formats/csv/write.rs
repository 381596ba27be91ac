//! Cells as CSV.
//!
//! Cells are laid down with commas between. A row in which one of them needs quotes is taken back
//! and given to the `csv` crate, which is too slow to have every row of the moves table.

use std::{cell::Cell, hint::select_unpredictable, io, io::Write, mem, ops::Range};

use csv::{ByteRecord, QuoteStyle, Writer, WriterBuilder};
use memchr::memchr2_iter;

use super::guard::{guarded, is_formula};
use crate::{
    formats::table::RowSink,
    query::{CellSink, MoveCells, Value, is_plain},
    short::{Short, Window, append_prefix},
};

const INFALLIBLE: &str = "a vector takes any bytes, and rows may differ in length";

/// The cells that start a row seldom have more bytes, and so can be copied without a call.
const USUAL_START: usize = 64;

/// Writes rows. Each is whole, so rows from many threads can be joined.
pub(crate) struct CsvRows {
    writer: Writer<Lent>,
    record: ByteRecord,
    /// Where the row's cells that are not plain lie in the caller's buffer. Any comma outside them ends a cell.
    odd_cells: Vec<Range<usize>>,
    /// The cells that rows may start with again, padded to at least [`USUAL_START`] bytes.
    start: Vec<u8>,
    /// Their length, which is 0 if one of them is not plain.
    start_length: usize,
    is_raw: bool,
}

/// The caller's buffer, while a row is written to it. It is in a cell since a `csv::Writer` shares its writer only immutably.
#[derive(Default)]
struct Lent(Cell<Vec<u8>>);

impl io::Write for Lent {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.get_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl CsvRows {
    /// `is_raw` leaves formulas unguarded.
    pub fn new(is_raw: bool) -> CsvRows {
        CsvRows {
            writer: WriterBuilder::new().flexible(true).from_writer(Lent::default()),
            record: ByteRecord::new(),
            odd_cells: Vec::new(),
            start: Vec::new(),
            start_length: 0,
            is_raw,
        }
    }

    pub fn to<'s>(&'s mut self, out: &'s mut Vec<u8>) -> impl RowSink {
        CsvSink { csv: self, row_start: out.len(), out }
    }
}

struct CsvSink<'s> {
    csv: &'s mut CsvRows,
    out: &'s mut Vec<u8>,
    row_start: usize,
}

impl CsvSink<'_> {
    /// Writes the row again, with the quotes that it needs.
    #[inline(never)]
    fn quote(&mut self) {
        let CsvRows { writer, record, odd_cells, is_raw, .. } = &mut *self.csv;
        let (mut start, mut odd_cells) = (self.row_start, odd_cells.drain(..).peekable());
        record.clear();
        while start < self.out.len() {
            let next_comma = || start + self.out[start..].iter().take_while(|&&byte| byte != b',').count();
            let end = odd_cells.next_if(|cell| cell.start == start).map_or_else(next_comma, |cell| cell.end);
            record.push_field(&self.out[start..end]);
            start = end + 1;
        }
        self.out.truncate(self.row_start);
        if !*is_raw && record.iter().any(hides_formula) {
            // A writer quotes by one rule for all its cells, so this row needs a writer of its own.
            let mut writer = WriterBuilder::new().quote_style(QuoteStyle::Always).from_writer(&mut *self.out);
            writer.write_byte_record(record).expect(INFALLIBLE);
        } else {
            writer.get_ref().0.set(mem::take(self.out));
            writer.write_byte_record(record).expect(INFALLIBLE);
            writer.flush().expect(INFALLIBLE);
            *self.out = writer.get_ref().0.take();
        }
    }

    #[inline(never)]
    fn fraction(&mut self, real: f64) {
        self.plain_with(|out| write!(out, "{real}").expect(INFALLIBLE));
    }

    #[inline(never)]
    fn odd_text(&mut self, text: &str) {
        let start = self.out.len();
        self.out.extend_from_slice(if self.csv.is_raw { text.into() } else { guarded(text) }.as_bytes());
        self.csv.odd_cells.push(start..self.out.len());
        self.out.push(b',');
    }
}

/// Whether a spreadsheet that splits on `;` or tabs would find a formula within a cell.
fn hides_formula(cell: &[u8]) -> bool {
    let mut parts = memchr2_iter(b';', b'\t', cell).map(|at| &cell[at + 1..cell.len().min(at + 33)]);
    parts.any(|part| part.utf8_chunks().next().is_some_and(|chunk| is_formula(chunk.valid())))
}

#[inline(always)]
fn spelled(boolean: bool) -> Short {
    select_unpredictable(boolean, const { Short::literal("true") }, const { Short::literal("false") })
}

impl CellSink for CsvSink<'_> {
    #[inline]
    fn cell(&mut self, value: &Value<'_>) {
        match value {
            Value::Null => self.null(),
            Value::Boolean(boolean) => self.boolean(*boolean),
            Value::Integer(integer) => self.integer(*integer),
            Value::Real(real) => self.real(*real),
            Value::Text(text) => self.text(text),
        }
    }

    #[inline(always)]
    fn null(&mut self) {
        self.out.push(b',');
    }

    #[inline(always)]
    fn boolean(&mut self, boolean: bool) {
        self.short(spelled(boolean));
    }

    #[inline(always)]
    fn integer(&mut self, integer: i64) {
        match Short::decimal(integer) {
            Some(digits) => self.short(digits),
            None => self.plain(itoa::Buffer::new().format(integer)),
        }
    }

    #[inline(always)]
    fn real(&mut self, real: f64) {
        let whole = real as i32;
        if real == f64::from(whole) {
            self.integer(whole.into());
        } else {
            self.fraction(real);
        }
    }

    #[inline(always)]
    fn text(&mut self, text: &str) {
        if is_plain(text) { self.plain(text) } else { self.odd_text(text) }
    }

    #[inline(always)]
    fn plain(&mut self, text: &str) {
        self.plain_with(|out| out.extend_from_slice(text.as_bytes()));
    }

    #[inline(always)]
    fn short(&mut self, text: Short) {
        text.append_with(b',', self.out);
    }

    #[inline(always)]
    fn move_cells(&mut self, cells: MoveCells) {
        let Some(ply) = Short::decimal(cells.ply.into()) else { return cells.put_each(self) };
        Window::<{ 64 + 16 }>::append(
            self.out,
            b',',
            #[inline(always)]
            |row| {
                let mut put = |text| {
                    row.short(text);
                    row.byte(b',');
                };
                put(ply);
                for text in cells.texts {
                    put(text);
                }
                put(spelled(cells.is_check));
            },
        );
    }

    #[inline(always)]
    fn nulls<const N: usize>(&mut self) {
        append_prefix(self.out, &[b','; 8], N);
    }

    #[inline(always)]
    fn plain_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(self.out);
        self.out.push(b',');
    }
}

impl RowSink for CsvSink<'_> {
    fn keep_start(&mut self) {
        self.csv.start.clear();
        if self.csv.odd_cells.is_empty() {
            self.csv.start.extend_from_slice(&self.out[self.row_start..]);
        }
        self.csv.start_length = self.csv.start.len();
        self.csv.start.resize(self.csv.start_length.max(USUAL_START), 0);
    }

    #[inline(always)]
    fn repeat_start(&mut self) -> bool {
        match self.csv.start.as_array::<USUAL_START>() {
            Some(padded) => append_prefix(self.out, padded, self.csv.start_length),
            None => self.out.extend_from_slice(&self.csv.start),
        }
        self.csv.start_length > 0
    }

    #[inline(always)]
    fn end_row(&mut self) {
        // One empty cell needs quotes too, or it would be a blank line.
        match &mut self.out[self.row_start..] {
            [_, .., last] if self.csv.odd_cells.is_empty() => *last = b'\n',
            _ => self.quote(),
        }
        self.row_start = self.out.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_as_the_csv_crate_writes_them() {
        let (mut random, mut ours, mut rows) = (fastrand::Rng::with_seed(1), Vec::new(), CsvRows::new(true));
        let mut theirs = WriterBuilder::new().flexible(true).from_writer(Vec::new());
        for _ in 0..2000 {
            let mut cell = || -> String {
                (0..random.usize(..12))
                    .filter_map(|_| ",\"\r\n;\té ".chars().chain(['a'; 99]).nth(random.usize(..99)))
                    .collect()
            };
            let cells = [cell(), cell(), cell(), cell(), cell()];
            let cells = &cells[random.usize(..5)..];
            rows.to(&mut ours).row(cells.iter().map(|cell| cell.as_str().into()));
            theirs.write_record(cells).unwrap();
        }
        assert_eq!(String::from_utf8(ours), String::from_utf8(theirs.into_inner().unwrap()));
    }
}
