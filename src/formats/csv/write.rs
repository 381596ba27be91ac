//! Cells as CSV.
//!
//! Cells are laid down with commas between. A row in which one of them needs quotes is taken back
//! and given to the `csv` crate, which is too slow to have every row of the moves table.

use std::{cell::Cell, io, io::Write, iter, mem};

use csv::{ByteRecord, QuoteStyle, Writer, WriterBuilder};
use memchr::memchr2_iter;

use super::guard::{guarded, is_formula};
use crate::{formats::table::RowSink, game::record::simd::count_any, query::Value};

const INFALLIBLE: &str = "a vector takes any bytes, and rows may differ in length";

/// Writes rows. It holds nothing between them, so rows from many threads can be joined.
pub(crate) struct CsvRows {
    writer: Writer<Lent>,
    record: ByteRecord,
    /// Where each cell of the row ends in the caller's buffer.
    ends: Vec<usize>,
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
            ends: Vec::new(),
            is_raw,
        }
    }

    pub fn to<'s>(&'s mut self, out: &'s mut Vec<u8>) -> impl RowSink {
        Rows { csv: self, row_start: out.len(), out }
    }
}

struct Rows<'s> {
    csv: &'s mut CsvRows,
    out: &'s mut Vec<u8>,
    row_start: usize,
}

impl Rows<'_> {
    /// Writes the row again, with the quotes that it needs.
    fn quote(&mut self) {
        let CsvRows { writer, record, ends, is_raw } = &mut *self.csv;
        let starts = iter::once(self.row_start).chain(ends.iter().map(|end| end + 1));
        record.clear();
        record.extend(starts.zip(&*ends).map(|(start, &end)| &self.out[start..end]));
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

    #[inline(always)]
    fn end_cell(&mut self) {
        self.csv.ends.push(self.out.len());
        self.out.push(b',');
    }

    #[inline]
    fn integer(&mut self, number: i64) {
        self.out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
}

/// Whether a spreadsheet that splits on `;` or tabs would find a formula within a cell.
fn hides_formula(cell: &[u8]) -> bool {
    let mut parts = memchr2_iter(b';', b'\t', cell).map(|at| &cell[at + 1..cell.len().min(at + 33)]);
    parts.any(|part| part.utf8_chunks().next().is_some_and(|chunk| is_formula(chunk.valid())))
}

impl RowSink for Rows<'_> {
    #[inline(always)]
    fn cell(&mut self, value: &Value<'_>) {
        match value {
            Value::Null => {}
            Value::Text(text) if self.csv.is_raw || text.as_bytes().first().is_none_or(u8::is_ascii_alphanumeric) => {
                self.out.extend_from_slice(text.as_bytes());
            }
            Value::Text(text) => self.out.extend_from_slice(guarded(text).as_bytes()),
            Value::Integer(number) => self.integer(*number),
            Value::Boolean(true) => self.out.extend(b"true"),
            Value::Boolean(false) => self.out.extend(b"false"),
            Value::Real(number) if *number == f64::from(*number as i32) => self.integer(*number as i64),
            Value::Real(_) => write!(self.out, "{value}").expect(INFALLIBLE),
        }
        self.end_cell();
    }

    #[inline(always)]
    fn ascii_cell(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(self.out);
        self.end_cell();
    }

    #[inline]
    fn end_row(&mut self) {
        // One empty cell needs quotes too, or it would be a blank line.
        match &mut self.out[self.row_start..] {
            row @ [_, .., _] if count_any(row, *b",\"\r\n;\t") == self.csv.ends.len() => row[row.len() - 1] = b'\n',
            _ => self.quote(),
        }
        self.csv.ends.clear();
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
