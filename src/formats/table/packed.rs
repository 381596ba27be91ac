//! Typed rows as bytes, for a format that stores columns.
//!
//! Workers hand in bytes for every format, so that rows can be sorted, split and spooled alike.

use super::RowSink;
use crate::query::Value;

/// Packs each cell as 0 for null; or as 1, a length if it is text, and its bytes.
pub(crate) struct PackedRows<'s>(pub &'s mut Vec<u8>);

impl RowSink for PackedRows<'_> {
    #[inline]
    fn cell(&mut self, value: &Value<'_>) {
        self.0.push((*value != Value::Null).into());
        match value {
            Value::Null => {}
            Value::Boolean(boolean) => self.0.push((*boolean).into()),
            Value::Integer(integer) => self.0.extend(integer.to_le_bytes()),
            Value::Real(real) => self.0.extend(real.to_le_bytes()),
            Value::Text(text) => {
                self.0.extend((text.len() as u32).to_le_bytes());
                self.0.extend_from_slice(text.as_bytes());
            }
        }
    }

    fn end_row(&mut self) {}
}
