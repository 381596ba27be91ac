//! Writes what is not a game, such as verdicts and solutions, as CSV rows or JSON objects.

use serde::Serialize;

use super::push_json;
use crate::{
    formats::{Format, csv::CsvRows, table::RowSink},
    query::Value,
};

/// A column's title, and how its cell is taken from a row.
pub(crate) type RowColumn<R> = (&'static str, for<'r> fn(&'r R) -> Value<'r>);

/// A row of a table whose columns are always the same.
pub(crate) trait Row: Sized {
    fn columns<'c>() -> &'c [RowColumn<Self>];

    fn titles() -> impl Iterator<Item = &'static str> {
        let titles: Vec<_> = Self::columns().iter().map(|&(title, _)| title).collect();
        titles.into_iter()
    }

    fn cells(&self) -> impl Iterator<Item = Value<'_>> {
        Self::columns().iter().map(move |(_, cell)| cell(self))
    }
}

/// Encodes items for a [`Container`](super::Container), which writes the header or the brackets.
pub(crate) struct RowWriter {
    format: Format,
    csv: CsvRows,
}

impl RowWriter {
    /// The format is CSV, JSON or JSONL.
    pub fn new(format: Format) -> RowWriter {
        RowWriter { format, csv: CsvRows::new(false) }
    }

    /// Appends an item that is one row in CSV.
    pub fn push(&mut self, out: &mut Vec<u8>, item: &(impl Row + Serialize)) {
        self.push_rows(out, item, [item.cells()]);
    }

    /// Appends an item: as an object in JSON, and as the given rows in CSV.
    pub fn push_rows<'v>(
        &mut self,
        out: &mut Vec<u8>,
        item: &impl Serialize,
        rows: impl IntoIterator<Item: Iterator<Item = Value<'v>>>,
    ) {
        if self.format != Format::Csv {
            return push_json(out, item, self.format);
        }
        let mut sink = self.csv.to(out);
        for cells in rows {
            sink.row(cells);
        }
    }
}
