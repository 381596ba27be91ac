//! Where a table's cells go.

use crate::query::Value;

/// Takes rows, cell by cell.
pub(crate) trait RowSink {
    fn cell(&mut self, value: &Value<'_>);
    fn end_row(&mut self);

    /// A cell of adli's own ASCII, which starts with a letter or a digit. `write` appends it to any bytes.
    fn ascii_cell(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let mut text = Vec::with_capacity(128);
        write(&mut text);
        self.cell(&str::from_utf8(&text).ok().into());
    }

    fn row<'v>(&mut self, cells: impl Iterator<Item = Value<'v>>) {
        cells.for_each(|cell| self.cell(&cell));
        self.end_row();
    }
}
