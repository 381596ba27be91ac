//! Typed rows as bytes, so that those of a format which stores columns can be sorted like any others.
//!
//! A row is its cells. A cell is 0 for null; or 1, a length if it is text, and its bytes.

use super::RowSink;
use crate::query::{CellSink, Value};

/// Appends rows to a buffer.
pub(crate) struct PackedRows<'s>(pub &'s mut Vec<u8>);

impl CellSink for PackedRows<'_> {
    fn cell(&mut self, value: &Value<'_>) {
        let out = &mut *self.0;
        out.push(u8::from(*value != Value::Null));
        match value {
            Value::Null => {}
            Value::Boolean(boolean) => out.push(u8::from(*boolean)),
            Value::Integer(integer) => out.extend(integer.to_le_bytes()),
            Value::Real(real) => out.extend(real.to_le_bytes()),
            Value::Text(text) => {
                out.extend((text.len() as u32).to_le_bytes());
                out.extend_from_slice(text.as_bytes());
            }
        }
    }
}

impl RowSink for PackedRows<'_> {
    fn end_row(&mut self) {}
}

/// Moves the first row of some packed bytes to a sink. None if they are damaged.
#[cfg(feature = "parquet")]
pub(crate) fn unpack_row(packed: &mut &[u8], types: &[crate::query::Type], sink: &mut impl RowSink) -> Option<()> {
    use crate::query::Type;

    fn take<const N: usize>(packed: &mut &[u8]) -> Option<[u8; N]> {
        packed.split_off(..N)?.first_chunk().copied()
    }
    for value_type in types {
        match value_type {
            _ if take(packed)? == [0] => sink.null(),
            Type::Boolean => sink.boolean(take(packed)? == [1]),
            Type::Integer => sink.integer(i64::from_le_bytes(take(packed)?)),
            Type::Real => sink.real(f64::from_le_bytes(take(packed)?)),
            Type::Text | Type::List => {
                let length = u32::from_le_bytes(take(packed)?) as usize;
                sink.text(str::from_utf8(packed.split_off(..length)?).ok()?);
            }
        }
    }
    sink.end_row();
    Some(())
}
