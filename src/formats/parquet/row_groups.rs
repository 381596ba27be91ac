//! Hands a Parquet file's rows to the workers: a small row group whole, and a large one in batches.

use std::{fs::File, io, sync::Arc};

use super::{group::Group, table::ParquetTable};
use crate::{
    formats::read::raw_chunk::{RawChunk, RawChunks, ReaderSettings},
    game::record::Batch,
};

/// A worker decodes a row group of up to this many bytes and rows by itself. A larger one would take too much memory.
const MOST_GROUP_BYTES: i64 = 8 << 20;
const MOST_GROUP_ROWS: i64 = 1 << 14;

pub(super) fn chunks(file: File, name: &str, settings: &ReaderSettings) -> io::Result<RawChunks<'static>> {
    let size = settings.chunk_size;
    let table = Arc::new(ParquetTable::open(file, name, settings)?);
    let mut groups = 0..table.groups();
    // A large row group that has rows left.
    let mut open = None;
    Ok(Box::new(move |_| {
        let table = table.clone();
        let group = match open.take() {
            Some(group) => Ok(group),
            None => {
                let Some(index) = groups.next() else { return RawChunk::new(0, true, |_| Ok(())) };
                let (rows, bytes) = (table.group(index).num_rows(), table.group(index).total_byte_size());
                if table.can_skip(index) {
                    return RawChunk::new(0, groups.is_empty(), move |batch| {
                        batch.leave_out(rows.cast_unsigned());
                        Ok(())
                    });
                }
                if bytes <= MOST_GROUP_BYTES && rows <= MOST_GROUP_ROWS {
                    return RawChunk::new(0, groups.is_empty(), move |batch| load_group(&table, index, size, batch));
                }
                Group::open(table, index, size)
            }
        };
        match group.and_then(|mut group| Ok((group.next()?, group))) {
            Ok((rows, group)) => {
                open = Some(group).filter(|group| group.rows > 0);
                RawChunk::new(0, open.is_none() && groups.is_empty(), move |batch| rows.load(&mut 0, batch))
            }
            Err(error) => RawChunk::failed(error),
        }
    }))
}

fn load_group(table: &Arc<ParquetTable>, index: usize, size: usize, batch: &mut Batch) -> io::Result<()> {
    let mut group = Group::open(table.clone(), index, size)?;
    let mut text = 0;
    while group.rows > 0 {
        group.next()?.load(&mut text, batch)?;
    }
    Ok(())
}
