//! Typed rows as bytes, for a format that stores columns.
//!
//! Workers hand in bytes for every format, so that rows can be sorted, split and spooled alike.
//! A row is its length and its cells. A cell is 0 for null; or 1, a length if it is text, and its bytes.

use super::RowSink;
use crate::query::{CellSink, Value};

const LENGTH: usize = size_of::<u32>();

/// Appends rows to a buffer.
pub(crate) struct PackedRows<'s> {
    out: &'s mut Vec<u8>,
    row_start: usize,
}

impl PackedRows<'_> {
    pub fn new(out: &mut Vec<u8>) -> PackedRows<'_> {
        let row_start = out.len();
        out.extend([0; LENGTH]);
        PackedRows { out, row_start }
    }

    #[inline(always)]
    fn present<const N: usize>(&mut self, bytes: [u8; N]) {
        self.out.push(1);
        self.out.extend_from_slice(&bytes);
    }
}

impl CellSink for PackedRows<'_> {
    #[inline(always)]
    fn cell(&mut self, value: &Value<'_>) {
        match value {
            Value::Null => self.out.push(0),
            Value::Boolean(boolean) => self.out.extend([1, (*boolean).into()]),
            Value::Integer(integer) => self.present(integer.to_le_bytes()),
            Value::Real(real) => self.present(real.to_le_bytes()),
            Value::Text(text) => {
                self.present((text.len() as u32).to_le_bytes());
                self.out.extend_from_slice(text.as_bytes());
            }
        }
    }

    #[inline(always)]
    fn plain_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.present([0; LENGTH]);
        let start = self.out.len();
        write(self.out);
        let length = (self.out.len() - start) as u32;
        self.out[start - LENGTH..start].copy_from_slice(&length.to_le_bytes());
    }
}

impl RowSink for PackedRows<'_> {
    #[inline]
    fn end_row(&mut self) {
        let (length, cells) = self.out[self.row_start..].split_at_mut(LENGTH);
        length.copy_from_slice(&(cells.len() as u32).to_le_bytes());
        self.row_start = self.out.len();
        self.out.extend([0; LENGTH]);
    }
}

/// Takes back the length of the row that never came.
impl Drop for PackedRows<'_> {
    fn drop(&mut self) {
        self.out.truncate(self.row_start);
    }
}

/// Takes a row's cells, or a text, from the front of packed bytes.
#[cfg(feature = "parquet")]
#[inline]
pub(crate) fn take_sized<'p>(packed: &mut &'p [u8]) -> Option<&'p [u8]> {
    let length = u32::from_le_bytes(take(packed)?);
    packed.split_off(..length as usize)
}

#[cfg(feature = "parquet")]
#[inline]
pub(crate) fn take<const N: usize>(packed: &mut &[u8]) -> Option<[u8; N]> {
    packed.split_off(..N)?.first_chunk().copied()
}
