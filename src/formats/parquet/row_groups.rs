//! Hands a Parquet file's rows to the workers: a small row group whole, and a large one in batches.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bytes::Bytes;
use parquet::{
    errors::{ParquetError, Result},
    file::{
        reader::{ChunkReader, FileReader, Length},
        serialized_reader::SerializedFileReader,
    },
};

use super::cells::{Column, ColumnCells, title};
use crate::{
    formats::{
        PARQUET_FORMAT_KEY, RECORD_FORMAT,
        read::piece::{Piece, Pieces, invalid},
        refuse_newer,
        table::{
            layout::Layout,
            row::{self, Cell},
        },
    },
    game::record::Batch,
};

/// A worker decodes a row group of up to this many bytes and rows by itself. A larger one would take too much memory.
const LARGEST_GROUP: (i64, i64) = (8 << 20, 1 << 14);
/// A dictionary lets a few bytes stand for any amount of text.
const MOST_TEXT: usize = 1 << 30;

struct Table {
    reader: SerializedFileReader<SharedFile>,
    layout: Layout,
}

/// The rows of a group that are yet to be decoded.
struct Group {
    /// Each column that is read, with its place in the table.
    columns: Vec<(usize, Column)>,
    rows: usize,
    batch_rows: usize,
}

/// Some decoded rows.
struct Rows(usize, Vec<(usize, ColumnCells)>);

pub(super) fn pieces(file: File, size: usize) -> io::Result<Pieces<'static>> {
    let table = Arc::new(Table::open(file)?);
    let (mut groups, mut open) = (0..table.reader.num_row_groups(), None);
    Ok(Box::new(move |_| {
        let table = table.clone();
        let group = match (open.take(), groups.clone().next()) {
            (Some(group), _) => Ok(group),
            (None, None) => return Piece::new(0, true, |_| Ok(())),
            (None, Some(index)) => {
                groups.next();
                if table.is_small(index) {
                    return Piece::new(0, groups.is_empty(), move |batch| table.load_group(index, size, batch));
                }
                table.group(index, size)
            }
        };
        match group.and_then(|mut group| Ok((group.next()?, group))) {
            Ok((rows, group)) => {
                open = Some(group).filter(|group| group.rows > 0);
                Piece::new(0, open.is_none() && groups.is_empty(), move |batch| table.load(&rows, &mut 0, batch))
            }
            Err(error) => Piece::failed(error),
        }
    }))
}

impl Table {
    fn open(file: File) -> io::Result<Table> {
        let reader = guarded(|| SerializedFileReader::new(SharedFile { file: Arc::new(Mutex::new(file)), at: 0 }))?;
        let metadata = reader.metadata().file_metadata();
        let stored = metadata.key_value_metadata().into_iter().flatten().find(|pair| pair.key == PARQUET_FORMAT_KEY);
        refuse_newer(stored.and_then(|pair| pair.value.as_ref()?.parse().ok()).unwrap_or(RECORD_FORMAT))?;
        let titles: Result<Vec<_>, _> = metadata.schema_descr().columns().iter().map(|column| title(column)).collect();
        let layout = Layout::new(&titles.map_err(invalid)?);
        layout.check().map_err(invalid)?;
        Ok(Table { reader, layout })
    }

    fn is_small(&self, index: usize) -> bool {
        let group = self.reader.metadata().row_group(index);
        group.total_byte_size() <= LARGEST_GROUP.0 && group.num_rows() <= LARGEST_GROUP.1
    }

    fn load_group(&self, index: usize, size: usize, batch: &mut Batch) -> io::Result<()> {
        let (mut group, mut text) = (self.group(index, size)?, 0);
        while group.rows > 0 {
            self.load(&group.next()?, &mut text, batch)?;
        }
        Ok(())
    }

    /// `size` is how many bytes a batch should have.
    fn group(&self, index: usize, size: usize) -> io::Result<Group> {
        guarded(|| {
            let group = self.reader.get_row_group(index)?;
            let (metadata, read) =
                (group.metadata(), (0..self.layout.columns.len()).filter(|&at| self.layout.reads(at)));
            let column =
                |at| Ok((at, Column::new(metadata.column(at).column_descr_ptr(), group.get_column_page_reader(at)?)));
            let (rows, bytes) = (usize::try_from(metadata.num_rows())?, usize::try_from(metadata.total_byte_size())?);
            let batch_rows = (size.saturating_mul(rows) / bytes.max(1)).clamp(1, 1024);
            Ok(Group { columns: read.map(column).collect::<Result<_>>()?, rows, batch_rows })
        })
    }

    /// `text` counts the bytes that the batch has taken.
    fn load(&self, Rows(rows, columns): &Rows, text: &mut usize, batch: &mut Batch) -> io::Result<()> {
        let mut cells: Vec<_> = (0..self.layout.columns.len()).map(|at| Cell { at, ..Cell::default() }).collect();
        let mut columns: Vec<_> = columns.iter().map(|(at, column)| (*at, column.texts())).collect();
        for _ in 0..*rows {
            for (at, texts) in &mut columns {
                let (cell, guess) = texts.next().unwrap_or_default();
                guess.into_iter().for_each(|encoding| batch.note_guess(encoding));
                *text += cell.len();
                cells[*at].text = cell;
            }
            if *text > MOST_TEXT {
                return Err(invalid("a few rows of this Parquet file hold more than 1 GiB of text"));
            }
            let mut record = batch.build_binary();
            row::fill(&self.layout, &cells, &mut record);
            record.finish();
        }
        Ok(())
    }
}

impl Group {
    fn next(&mut self) -> io::Result<Rows> {
        let rows = self.rows.min(self.batch_rows);
        self.rows -= rows;
        guarded(|| self.columns.iter_mut().map(|(at, column)| Ok((*at, column.read(rows)?))).collect())
            .map(|columns| Rows(rows, columns))
    }
}

/// The Parquet crate panics on some damaged files, where it ought to fail.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> io::Result<T> {
    let why = match panic::catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its data makes no sense".into(),
    };
    Err(invalid(format!("this Parquet file cannot be read ({why})")))
}

/// A file that several threads read at once. Clones of a plain `File` would share one position.
struct SharedFile {
    file: Arc<Mutex<File>>,
    at: u64,
}

impl SharedFile {
    fn lock(&self) -> MutexGuard<'_, File> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.lock();
        file.seek(SeekFrom::Start(self.at))?;
        let length = file.read(buffer)?;
        drop(file);
        self.at += length as u64;
        Ok(length)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.lock().len()
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<SharedFile>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(BufReader::new(SharedFile { file: self.file.clone(), at: start }))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        if start.saturating_add(length as u64) > self.len() {
            return Err(ParquetError::EOF("a page lies past the end of the file".into()));
        }
        self.lock().get_bytes(start, length)
    }
}
