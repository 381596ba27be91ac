//! Cells as CSV.

use csv_core::{Writer, WriterBuilder};
use memchr::{memchr, memchr3};

use super::guard::guarded;
use crate::{formats::table::RowSink, query::Value};

/// Writes rows. It holds nothing between them, so rows from many threads can be joined.
pub(crate) struct CsvRows {
    writer: Writer,
    is_raw: bool,
    starts_row: bool,
}

impl CsvRows {
    /// `is_raw` leaves formulas unguarded.
    pub fn new(is_raw: bool) -> CsvRows {
        CsvRows { writer: WriterBuilder::new().build(), is_raw, starts_row: true }
    }

    pub fn to<'s>(&'s mut self, out: &'s mut Vec<u8>) -> impl RowSink {
        Rows { csv: self, out }
    }
}

struct Rows<'s> {
    csv: &'s mut CsvRows,
    out: &'s mut Vec<u8>,
}

impl Rows<'_> {
    /// Lends the writer room for `most` bytes, and keeps those that it uses.
    #[inline]
    fn write(&mut self, most: usize, write: impl FnOnce(&mut Writer, &mut [u8]) -> usize) {
        let start = self.out.len();
        self.out.resize(start + most, 0);
        let written = write(&mut self.csv.writer, &mut self.out[start..]);
        self.out.truncate(start + written);
    }

    #[inline]
    fn field(&mut self, text: &str) {
        // The writer goes byte by byte. Of a long cell that needs no quotes it need see only the first.
        let is_bare = text.len() > 16
            && memchr3(b',', b'"', b'\n', text.as_bytes()).or_else(|| memchr(b'\r', text.as_bytes())).is_none();
        let (looked_at, copied) = text.as_bytes().split_at(if is_bare { 1 } else { text.len() });
        self.write(2 * looked_at.len() + 2, |writer, room| writer.field(looked_at, room).2);
        self.out.extend_from_slice(copied);
    }
}

impl RowSink for Rows<'_> {
    #[inline]
    fn cell(&mut self, value: &Value<'_>) {
        if !std::mem::take(&mut self.csv.starts_row) {
            self.write(4, |writer, room| writer.delimiter(room).1);
        }
        match value {
            Value::Null => {}
            Value::Text(text) if self.csv.is_raw => self.field(text),
            Value::Text(text) => self.field(&guarded(text)),
            Value::Integer(number) => self.field(itoa::Buffer::new().format(*number)),
            Value::Boolean(boolean) => self.field(if *boolean { "true" } else { "false" }),
            Value::Real(_) => self.field(&value.to_string()),
        }
    }

    fn end_row(&mut self) {
        self.write(4, |writer, room| writer.terminator(room).1);
        self.csv.starts_row = true;
    }
}
