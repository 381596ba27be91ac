//! Hands a Parquet file's rows to the workers: a small row group whole, and a large one in batches.

use std::{fs::File, io, sync::Arc};

use parquet::{
    errors::{ParquetError, Result},
    file::{
        metadata::{ColumnChunkMetaData, ParquetMetaData},
        reader::{ChunkReader, FileReader, Length},
        serialized_reader::SerializedFileReader,
    },
};

use super::{
    cells::{ColumnCells, ColumnDecoder, title},
    digests::Digests,
    guard::guarded,
    pages::CheckedPages,
    partition,
    shared_file::SharedFile,
};
use crate::{
    formats::{
        PARQUET_FORMAT_KEY, RECORD_FORMAT,
        read::raw_chunk::{RawChunk, RawChunks, ReaderSettings, invalid},
        refuse_newer,
        table::{
            layout::Layout,
            row::{self, InputCell},
        },
    },
    game::record::Batch,
};

/// A worker decodes a row group of up to this many bytes and rows by itself. A larger one would take too much memory.
const MOST_GROUP_BYTES: i64 = 8 << 20;
const MOST_GROUP_ROWS: i64 = 1 << 14;
/// A dictionary lets a few bytes stand for any amount of text.
const MOST_TEXT: usize = 1 << 30;

struct ParquetInput {
    reader: SerializedFileReader<SharedFile>,
    file: SharedFile,
    digests: Option<Digests>,
    /// The file's own columns, and then those that its folders name.
    layout: Layout,
    /// The cells that the folders give to every row.
    constants: Vec<String>,
}

/// The rows of a group that are yet to be decoded.
struct Group {
    /// Each column that is read, with its place in the table.
    columns: Vec<(usize, ColumnDecoder)>,
    rows: usize,
    batch_rows: usize,
}

/// Some decoded rows.
struct DecodedRows {
    rows: usize,
    /// Each column that is read, with its place in the table.
    columns: Vec<(usize, ColumnCells)>,
}

pub(super) fn chunks(file: File, name: &str, settings: &ReaderSettings) -> io::Result<RawChunks<'static>> {
    let size = settings.chunk_size;
    let table = Arc::new(ParquetInput::open(file, name, settings)?);
    let mut groups = 0..table.reader.num_row_groups();
    // A large row group that has rows left.
    let mut open = None;
    Ok(Box::new(move |_| {
        let table = table.clone();
        let group = match open.take() {
            Some(group) => Ok(group),
            None => {
                let Some(index) = groups.next() else { return RawChunk::new(0, true, |_| Ok(())) };
                if table.is_small(index) {
                    return RawChunk::new(0, groups.is_empty(), move |batch| table.load_group(index, size, batch));
                }
                table.group(index, size)
            }
        };
        match group.and_then(|mut group| Ok((group.next()?, group))) {
            Ok((rows, group)) => {
                open = Some(group).filter(|group| group.rows > 0);
                RawChunk::new(0, open.is_none() && groups.is_empty(), move |batch| table.load(&rows, &mut 0, batch))
            }
            Err(error) => RawChunk::failed(error),
        }
    }))
}

impl ParquetInput {
    fn open(file: File, name: &str, settings: &ReaderSettings) -> io::Result<ParquetInput> {
        let file = SharedFile::new(file);
        let reader = guarded(|| SerializedFileReader::new(file.clone()))?;
        let metadata = reader.metadata().file_metadata();
        let stored = metadata.key_value_metadata().into_iter().flatten().find(|pair| pair.key == PARQUET_FORMAT_KEY);
        refuse_newer(stored.and_then(|pair| pair.value.as_ref()?.parse().ok()).unwrap_or(RECORD_FORMAT))?;
        let titles: Result<Vec<_>, _> = metadata.schema_descr().columns().iter().map(|column| title(column)).collect();
        let mut titles = titles.map_err(invalid)?;
        if guarded(|| is_joined(&file, reader.metadata()))? {
            return Err(invalid("several Parquet files were joined here; give each by itself, or their folder"));
        }
        let digests = guarded(|| Digests::of_footer(reader.metadata()))?;
        let mut constants = Vec::new();
        for (title, cell) in partition::columns(name) {
            if !titles.iter().any(|own| own.eq_ignore_ascii_case(&title)) {
                titles.push(title);
                constants.push(cell);
            }
        }
        let layout = Layout::new(&titles, &settings.columns);
        layout.check(&settings.columns).map_err(invalid)?;
        Ok(ParquetInput { reader, file, digests, layout, constants })
    }

    fn is_small(&self, index: usize) -> bool {
        let group = self.reader.metadata().row_group(index);
        group.total_byte_size() <= MOST_GROUP_BYTES && group.num_rows() <= MOST_GROUP_ROWS
    }

    fn load_group(&self, index: usize, size: usize, batch: &mut Batch) -> io::Result<()> {
        let mut group = self.group(index, size)?;
        let mut text = 0;
        while group.rows > 0 {
            self.load(&group.next()?, &mut text, batch)?;
        }
        Ok(())
    }

    /// Starts on a row group. `size` is how many bytes a batch should have.
    fn group(&self, index: usize, size: usize) -> io::Result<Group> {
        guarded(|| {
            let metadata = self.reader.metadata().row_group(index);
            let read = (0..metadata.num_columns()).filter(|&at| self.layout.reads(at));
            let column = |at| Ok((at, self.column(index, at)?));
            let rows = usize::try_from(metadata.num_rows())?;
            let bytes = usize::try_from(metadata.total_byte_size())?;
            let batch_rows = (size.saturating_mul(rows) / bytes.max(1)).clamp(1, 1024);
            Ok(Group { columns: read.map(column).collect::<Result<_>>()?, rows, batch_rows })
        })
    }

    /// Starts on one column of a row group, once its digest has been checked.
    fn column(&self, group: usize, at: usize) -> Result<ColumnDecoder> {
        let metadata = self.reader.metadata().row_group(group);
        let chunk = metadata.column(at);
        let damaged = || {
            let name = chunk.column_path().string();
            ParquetError::General(format!("the column `{name}` of row group {} is damaged", group + 1))
        };
        let start = u64::try_from(start_of(chunk)).map_err(|_| damaged())?;
        let length = usize::try_from(chunk.compressed_size()).map_err(|_| damaged())?;
        if let Some(digests) = &self.digests
            && !digests.matches(group * metadata.num_columns() + at, &self.file.get_bytes(start, length)?)
        {
            return Err(damaged());
        }
        let pages = CheckedPages::new(self.file.clone(), chunk, metadata.num_rows().try_into()?)?;
        Ok(ColumnDecoder::new(chunk.column_descr_ptr(), pages))
    }

    /// Builds a record of each row. `text` counts the bytes that the batch has taken.
    fn load(&self, DecodedRows { rows, columns }: &DecodedRows, text: &mut usize, batch: &mut Batch) -> io::Result<()> {
        let mut cells: Vec<_> =
            (0..self.layout.columns.len()).map(|at| InputCell { at, ..InputCell::default() }).collect();
        for (cell, constant) in cells.iter_mut().rev().zip(self.constants.iter().rev()) {
            cell.text = constant.into();
        }
        let mut columns: Vec<_> = columns.iter().map(|(at, column)| (*at, column.texts())).collect();
        for _ in 0..*rows {
            for (at, texts) in &mut columns {
                let (cell, guess) = texts.next().unwrap_or_default();
                if let Some(encoding) = guess {
                    batch.note_guess(encoding);
                }
                *text += cell.len();
                cells[*at].text = cell;
            }
            if *text > MOST_TEXT {
                return Err(invalid("a few rows of this Parquet file hold more than 1 GiB of text"));
            }
            row::note_doubts(&self.layout, &cells, batch);
            let mut record = batch.build_binary();
            row::fill(&self.layout, &cells, &mut record);
            record.finish();
        }
        Ok(())
    }
}

/// Where the footer says that a column chunk starts. In a damaged file that may be any number.
fn start_of(chunk: &ColumnChunkMetaData) -> i64 {
    chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset())
}

/// Whether one file ends and another starts between the last column that the footer lists and the footer itself.
fn is_joined(file: &SharedFile, metadata: &ParquetMetaData) -> Result<bool> {
    const SEAM: &[u8] = b"PAR1PAR1";
    const BLOCK: u64 = 1 << 20;
    let chunks = metadata.row_groups().iter().flat_map(|group| group.columns());
    let ends = chunks.map(|chunk| start_of(chunk).saturating_add(chunk.compressed_size()));
    let end = ends.max().and_then(|end| u64::try_from(end).ok());
    for start in (end.unwrap_or(0)..file.len()).step_by(BLOCK as usize) {
        let length = (file.len() - start).min(BLOCK + SEAM.len() as u64);
        if memchr::memmem::find(&file.get_bytes(start, length as usize)?, SEAM).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Group {
    fn next(&mut self) -> io::Result<DecodedRows> {
        let rows = self.rows.min(self.batch_rows);
        self.rows -= rows;
        let columns = guarded(|| self.columns.iter_mut().map(|(at, column)| Ok((*at, column.read(rows)?))).collect())?;
        Ok(DecodedRows { rows, columns })
    }
}
