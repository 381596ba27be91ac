//! Reads a Parquet games table back, as the CSV that it stands for.

use std::{
    io,
    io::{Cursor, Read},
    panic,
    panic::AssertUnwindSafe,
};

use parquet::{
    errors::ParquetError,
    file::reader::{FileReader, SerializedFileReader},
    record::{Field, reader::RowIter},
};

use crate::{
    formats::{PARQUET_FORMAT_KEY, RECORD_FORMAT, csv::CsvRows, input::Stream, refuse_newer, table::RowSink},
    query::Value,
};

/// The stream with its table as CSV. The index is at the end, so the bytes are first spooled to disk.
pub(crate) fn as_csv(mut stream: Stream<'_>) -> io::Result<Stream<'_>> {
    let mut spool = tempfile::tempfile()?;
    io::copy(&mut stream.text, &mut spool)?;
    let reader = guarded(|| SerializedFileReader::new(spool))?;
    let metadata = reader.metadata().file_metadata();
    let stored = metadata.key_value_metadata().into_iter().flatten().find(|pair| pair.key == PARQUET_FORMAT_KEY);
    refuse_newer(stored.and_then(|pair| pair.value.as_ref()?.parse().ok()).unwrap_or(RECORD_FORMAT))?;
    let (mut csv, mut head) = (CsvRows::new(false), Vec::new());
    csv.to(&mut head).row(metadata.schema().get_fields().iter().map(|column| column.name().into()));
    let text = Rows { rows: reader.into_iter(), csv, row: Cursor::new(head.clone()) };
    (stream.head, stream.text) = (head, Box::new(text));
    Ok(stream)
}

/// The Parquet crate panics on some damaged files, where it ought to fail.
fn guarded<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> io::Result<T> {
    let why = match panic::catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its data makes no sense".into(),
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, format!("this Parquet file cannot be read ({why})")))
}

struct Rows {
    rows: RowIter<'static>,
    csv: CsvRows,
    row: Cursor<Vec<u8>>,
}

impl Read for Rows {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.row.position() == self.row.get_ref().len() as u64
            && let Some(row) = guarded(|| self.rows.next().transpose())?
        {
            let cells = row.get_column_iter().map(|(_, cell)| match cell {
                Field::Null => Value::Null,
                Field::Str(text) => text.as_str().into(),
                other => other.to_string().into(),
            });
            self.row.get_mut().clear();
            self.row.set_position(0);
            self.csv.to(self.row.get_mut()).row(cells);
        }
        self.row.read(buffer)
    }
}
