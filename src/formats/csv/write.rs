//! Cells as CSV.

use std::{cell::Cell, io, mem};

use csv::{ByteRecord, QuoteStyle, Writer, WriterBuilder};
use memchr::memchr2_iter;

use super::guard::guarded;
use crate::{formats::table::RowSink, query::Value};

const INFALLIBLE: &str = "a vector takes any bytes, and rows may differ in length";

/// Writes rows. It holds nothing between them, so rows from many threads can be joined.
pub(crate) struct CsvRows {
    writer: Writer<Lent>,
    row: ByteRecord,
    is_raw: bool,
}

/// The caller's buffer, while rows are written to it. It is in a cell since a `csv::Writer` shares its writer only immutably.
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
            row: ByteRecord::new(),
            is_raw,
        }
    }

    /// The rows are in `out` once the sink is dropped.
    pub fn to<'s>(&'s mut self, out: &'s mut Vec<u8>) -> impl RowSink {
        self.writer.get_ref().0.set(mem::take(out));
        Rows { csv: self, out, hides_formula: false }
    }
}

struct Rows<'s> {
    csv: &'s mut CsvRows,
    out: &'s mut Vec<u8>,
    /// Whether a spreadsheet that splits on `;` or tabs would find a formula within a cell of this row.
    hides_formula: bool,
}

impl Rows<'_> {
    /// The writer quotes by a rule for all its cells, so this row needs one of its own.
    #[cold]
    fn write_quoted(&mut self) {
        self.csv.writer.flush().expect(INFALLIBLE);
        let lent = &self.csv.writer.get_ref().0;
        let mut writer = WriterBuilder::new().quote_style(QuoteStyle::Always).from_writer(lent.take());
        writer.write_byte_record(&self.csv.row).expect(INFALLIBLE);
        lent.set(writer.into_inner().expect(INFALLIBLE));
    }
}

impl RowSink for Rows<'_> {
    #[inline]
    fn cell(&mut self, value: &Value<'_>) {
        let row = &mut self.csv.row;
        match value {
            Value::Null => row.push_field(b""),
            Value::Text(text) if self.csv.is_raw => row.push_field(text.as_bytes()),
            Value::Text(text) => {
                let is_guarded = |part: &str| guarded(part).len() > part.len();
                let mut parts = memchr2_iter(b';', b'\t', text.as_bytes()).map(|at| &text[at + 1..]);
                self.hides_formula |= parts.any(|part| is_guarded(&part[..part.floor_char_boundary(32)]));
                row.push_field(guarded(text).as_bytes());
            }
            Value::Integer(number) => row.push_field(itoa::Buffer::new().format(*number).as_bytes()),
            Value::Boolean(boolean) => row.push_field(if *boolean { b"true" } else { b"false" }),
            Value::Real(number) if *number == *number as i32 as f64 => self.cell(&Value::Integer(*number as i64)),
            Value::Real(_) => row.push_field(value.to_string().as_bytes()),
        }
    }

    fn end_row(&mut self) {
        if mem::take(&mut self.hides_formula) {
            self.write_quoted();
        } else {
            self.csv.writer.write_byte_record(&self.csv.row).expect(INFALLIBLE);
        }
        self.csv.row.clear();
    }
}

impl Drop for Rows<'_> {
    fn drop(&mut self) {
        self.csv.writer.flush().expect(INFALLIBLE);
        *self.out = self.csv.writer.get_ref().0.take();
    }
}
