//! Where a table's cells go.

use crate::query::{CellSink, Value};

/// Takes rows, cell by cell.
pub(crate) trait RowSink: CellSink {
    fn end_row(&mut self);

    fn row<'v>(&mut self, cells: impl Iterator<Item = Value<'v>>) {
        for cell in cells {
            self.cell(&cell);
        }
        self.end_row();
    }
}
