//! One row group, from packed rows to compressed pages in memory. Any thread can do it.

use std::{iter, sync::Arc};

use bytes::Bytes;
use parquet::{
    column::writer::{ColumnCloseResult, ColumnWriter, ColumnWriterImpl, get_column_writer},
    data_type::{ByteArray, ByteArrayType, DataType},
    errors::{ParquetError, Result},
    file::{
        properties::WriterProperties,
        writer::{SerializedPageWriter, TrackedWrite},
    },
    schema::types::SchemaDescriptor,
};

use crate::formats::table::packed::{take, take_sized};

/// So many rows are turned into columns at a time, which keeps them in the cache.
const ROWS: usize = 512;

/// A column's pages, and what the footer is to say of them.
pub(super) type Chunk = (Bytes, ColumnCloseResult);

pub(super) fn row_group(
    packed: &Bytes,
    schema: &SchemaDescriptor,
    properties: &Arc<WriterProperties>,
) -> Result<Vec<Chunk>> {
    let mut pages: Vec<_> = schema.columns().iter().map(|_| TrackedWrite::new(Vec::new())).collect();
    let mut writers: Vec<_> = iter::zip(schema.columns(), &mut pages)
        .map(|(column, pages)| {
            get_column_writer(column.clone(), properties.clone(), Box::new(SerializedPageWriter::new(pages)))
        })
        .collect();
    let mut rest = &packed[..];
    loop {
        // Each column takes its cell from the front of each row.
        let rows = &mut iter::from_fn(|| take_sized(&mut rest)).take(ROWS).collect::<Vec<_>>()[..];
        if rows.is_empty() {
            break;
        }
        let text = |text: &[u8]| ByteArray::from(packed.slice_ref(text));
        for writer in &mut writers {
            match writer {
                ColumnWriter::BoolColumnWriter(writer) => write(writer, rows, |row| take(row).map(|[byte]| byte == 1)),
                ColumnWriter::Int64ColumnWriter(writer) => write(writer, rows, |row| take(row).map(i64::from_le_bytes)),
                ColumnWriter::DoubleColumnWriter(writer) => {
                    write(writer, rows, |row| take(row).map(f64::from_le_bytes))
                }
                ColumnWriter::ByteArrayColumnWriter(writer) if writer.get_descriptor().max_rep_level() > 0 => {
                    write_lists(writer, rows, text)
                }
                ColumnWriter::ByteArrayColumnWriter(writer) => write(writer, rows, |row| take_sized(row).map(text)),
                _ => Err(ParquetError::General("no table has a column of this type".into())),
            }?;
        }
    }
    let closed = writers.into_iter().map(ColumnWriter::close).collect::<Result<Vec<_>>>()?;
    iter::zip(pages, closed).map(|(pages, closed)| Ok((pages.into_inner()?.into(), closed))).collect()
}

#[inline]
fn is_present(row: &mut &[u8]) -> bool {
    take(row) == Some([1])
}

fn write<T: DataType>(
    writer: &mut ColumnWriterImpl<'_, T>,
    rows: &mut [&[u8]],
    value: impl Fn(&mut &[u8]) -> Option<T::T>,
) -> Result<usize> {
    let (mut values, mut levels) = (Vec::with_capacity(rows.len()), [0; ROWS]);
    for (row, level) in iter::zip(&mut *rows, &mut levels) {
        if is_present(row) {
            values.extend(value(row));
            *level = 1;
        }
    }
    writer.write_batch(&values, Some(&levels[..rows.len()]), None)
}

/// Writes each text as the list of its words, of which it has at least one.
fn write_lists(
    writer: &mut ColumnWriterImpl<'_, ByteArrayType>,
    rows: &mut [&[u8]],
    item: impl Fn(&[u8]) -> ByteArray,
) -> Result<usize> {
    let (mut items, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
    for row in rows {
        let (before, words) = (items.len(), is_present(row).then(|| take_sized(row)).flatten());
        items.extend(words.into_iter().flat_map(|words| words.split(|&byte| byte == b' ')).map(&item));
        let entries = (items.len() - before).max(1);
        definitions.extend(iter::repeat_n(if words.is_some() { 2 } else { 0 }, entries));
        repetitions.extend((0..entries).map(|entry| i16::from(entry > 0)));
    }
    writer.write_batch(&items, Some(&definitions), Some(&repetitions))
}
