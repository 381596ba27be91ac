//! One row group, from columns to compressed pages in memory. Any thread can do it.

use std::{
    hash::BuildHasher,
    iter, mem, ptr,
    sync::{Arc, OnceLock},
};

use bytes::Bytes;
use foldhash::fast::FixedState;
use parquet::{
    column::writer::{ColumnCloseResult, ColumnWriter, ColumnWriterImpl, get_column_writer},
    data_type::{ByteArray, ByteArrayType},
    errors::{ParquetError, Result},
    file::{
        properties::WriterProperties,
        writer::{SerializedPageWriter, TrackedWrite},
    },
    schema::types::SchemaDescriptor,
};

use super::part::{Cells, GroupPart};
use crate::short::Short;

/// So many texts, or about so many bytes of them, are handed to a writer at a time, which keeps them in the cache.
const TEXTS: usize = 256;
const BYTES: usize = 4 << 10;

/// A column's pages, and what the footer is to say of them.
pub(super) type EncodedColumn = (Bytes, ColumnCloseResult);

pub(super) fn row_group(
    parts: &mut [GroupPart],
    schema: &SchemaDescriptor,
    properties: &Arc<WriterProperties>,
) -> Result<Vec<EncodedColumn>> {
    let mut chunks = Vec::new();
    for (index, column) in schema.columns().iter().enumerate() {
        let mut pages = TrackedWrite::new(Vec::new());
        let page_writer = Box::new(SerializedPageWriter::new(&mut pages));
        let mut writer = get_column_writer(column.clone(), properties.clone(), page_writer);
        // The crate takes a text only as a slice of shared bytes, which it holds until it is closed.
        let shared: Vec<Bytes> =
            parts.iter_mut().map(|part| mem::take(&mut part.columns[index].joined).into()).collect();
        for (part, joined) in iter::zip(&*parts, &shared) {
            write(&mut writer, &part.columns[index], joined)?;
        }
        let closed = writer.close()?;
        for (part, joined) in iter::zip(&mut *parts, shared) {
            part.columns[index].joined = joined.into();
        }
        chunks.push((pages.into_inner()?.into(), closed));
    }
    Ok(chunks)
}

fn write(writer: &mut ColumnWriter<'_>, cells: &Cells, joined: &Bytes) -> Result<()> {
    let levels = Some(&cells.levels[..]);
    match writer {
        ColumnWriter::BoolColumnWriter(writer) => writer.write_batch(&cells.booleans, levels, None).map(drop),
        ColumnWriter::Int64ColumnWriter(writer) => writer.write_batch(&cells.integers, levels, None).map(drop),
        ColumnWriter::DoubleColumnWriter(writer) => writer.write_batch(&cells.reals, levels, None).map(drop),
        ColumnWriter::ByteArrayColumnWriter(writer) if writer.get_descriptor().max_rep_level() > 0 => {
            write_lists(writer, cells, joined)
        }
        ColumnWriter::ByteArrayColumnWriter(writer) => write_texts(writer, cells, joined),
        _ => Err(ParquetError::General("no table has a column of this type".into())),
    }
}

/// Static bytes need no count of their references, which halves the time that a column of moves takes.
/// None if the table has no room for the text.
#[inline(always)]
fn interned(text: Short) -> Option<&'static [u8]> {
    const SLOTS: usize = 1 << 15;
    /// How many slots are tried.
    const TRIES: usize = 8;
    static TABLE: [OnceLock<[u8; 8]>; SLOTS] = [const { OnceLock::new() }; SLOTS];
    let bytes = text.padded();
    let first = FixedState::default().hash_one(u64::from_le_bytes(bytes)) as usize;
    for slot in 0..TRIES {
        let kept = TABLE[first.wrapping_add(slot) % SLOTS].get_or_init(|| bytes);
        if *kept == bytes {
            return Some(&kept[..text.len()]);
        }
    }
    None
}

fn write_texts(writer: &mut ColumnWriterImpl<'_, ByteArrayType>, cells: &Cells, joined: &Bytes) -> Result<()> {
    let (mut texts, mut spans) = (cells.texts.iter(), cells.spans.iter());
    // A page ends only between two calls of the writer, so long texts go a few at a time.
    let at_once = (cells.levels.len() * BYTES / joined.len().max(1)).clamp(1, TEXTS);
    let mut values = vec![ByteArray::from(Bytes::new()); at_once];
    for levels in cells.levels.chunks(at_once) {
        let values = &mut values[..levels.iter().sum::<i16>() as usize];
        for (value, &text) in iter::zip(&mut *values, &mut texts) {
            if !text.is_empty() {
                match interned(text) {
                    Some(bytes) => value.set_data(Bytes::from_static(bytes)),
                    None => *value = text.padded()[..text.len()].into(),
                }
            } else if let Some(span) = spans.next()
                // A text that stands on every row is there already.
                && !ptr::eq(value.data(), &joined[span.clone()])
            {
                *value = joined.slice(span.clone()).into();
            }
        }
        writer.write_batch(values, Some(levels), None)?;
    }
    Ok(())
}

/// Writes each text as the list of its words, of which it has at least one. No such text is a short one.
fn write_lists(writer: &mut ColumnWriterImpl<'_, ByteArrayType>, cells: &Cells, joined: &Bytes) -> Result<()> {
    /// The definition levels of a null list, and of an item.
    const NULL: i16 = 0;
    const ITEM: i16 = 2;
    let mut spans = cells.spans.iter();
    for levels in cells.levels.chunks(TEXTS) {
        let (mut items, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
        for &level in levels {
            if level > 0
                && let Some(span) = spans.next()
            {
                for (index, word) in joined[span.clone()].split(|&byte| byte == b' ').enumerate() {
                    items.push(ByteArray::from(joined.slice_ref(word)));
                    definitions.push(ITEM);
                    repetitions.push(i16::from(index > 0));
                }
            } else {
                definitions.push(NULL);
                repetitions.push(0);
            }
        }
        writer.write_batch(&items, Some(&definitions), Some(&repetitions))?;
    }
    Ok(())
}
