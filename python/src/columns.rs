//! The library's columns as Arrow's, which take over their memory.

use std::sync::Arc;

use adli::{Column, TableBatch, Texts, Values};
use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int64Array, ListArray, RecordBatch, StringArray};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field};

pub fn record_batch(batch: TableBatch) -> Result<RecordBatch, ArrowError> {
    let column = |Column { name, is_present, values, .. }| {
        let nulls = is_present.contains(&false).then(|| NullBuffer::from(is_present));
        Ok((name, array(values, nulls)?, true))
    };
    let columns: Result<Vec<_>, ArrowError> = batch.columns.into_iter().map(column).collect();
    RecordBatch::try_from_iter_with_nullable(columns?)
}

fn array(values: Values, nulls: Option<NullBuffer>) -> Result<ArrayRef, ArrowError> {
    Ok(match values {
        Values::Boolean(values) => Arc::new(BooleanArray::new(values.into(), nulls)),
        Values::Integer(values) => Arc::new(Int64Array::try_new(values.into(), nulls)?),
        Values::Real(values) => Arc::new(Float64Array::try_new(values.into(), nulls)?),
        Values::Text(texts) => strings(texts, nulls)?,
        Values::List { items, offsets, .. } => {
            let item = Arc::new(Field::new_list_field(DataType::Utf8, true));
            Arc::new(ListArray::try_new(item, narrowed(&offsets)?, strings(items, None)?, nulls)?)
        }
        _ => return Err(ArrowError::NotYetImplemented("a column has no Arrow type".into())),
    })
}

fn strings(Texts { joined, offsets, .. }: Texts, nulls: Option<NullBuffer>) -> Result<ArrayRef, ArrowError> {
    Ok(Arc::new(StringArray::try_new(narrowed(&offsets)?, Buffer::from_vec(joined.into_bytes()), nulls)?))
}

/// Offsets in the 32 bits that Arrow's strings and lists use.
fn narrowed(offsets: &[usize]) -> Result<OffsetBuffer<i32>, ArrowError> {
    match offsets.last() {
        Some(&end) if i32::try_from(end).is_err() => Err(ArrowError::OffsetOverflowError(end)),
        _ => Ok(OffsetBuffer::new(offsets.iter().map(|&offset| offset as i32).collect())),
    }
}
