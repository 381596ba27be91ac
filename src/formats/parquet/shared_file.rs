//! A file as the Parquet crate reads it.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bytes::Bytes;
use parquet::{
    errors::{ParquetError, Result},
    file::reader::{ChunkReader, Length},
};

/// A file that several threads read at once. Clones of a plain `File` would share one position.
#[derive(Clone)]
pub(super) struct SharedFile {
    file: Arc<Mutex<File>>,
    at: u64,
    /// A stretch that is in memory already, and where it starts.
    held: Option<(u64, Bytes)>,
}

impl SharedFile {
    pub fn new(file: File) -> SharedFile {
        SharedFile { file: Arc::new(Mutex::new(file)), at: 0, held: None }
    }

    /// One that gives these bytes for the stretch that they were read from.
    pub fn holding(self, start: u64, bytes: Bytes) -> SharedFile {
        SharedFile { held: Some((start, bytes)), ..self }
    }

    /// The bytes in memory from a place on, if there are any.
    fn held_from(&self, start: u64) -> Option<Bytes> {
        let (first, bytes) = self.held.as_ref()?;
        let offset = usize::try_from(start.checked_sub(*first)?).ok().filter(|&offset| offset < bytes.len())?;
        Some(bytes.slice(offset..))
    }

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
    type T = Box<dyn BufRead + Send>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(match self.held_from(start) {
            Some(bytes) => Box::new(Cursor::new(bytes)),
            None => Box::new(BufReader::new(SharedFile { file: self.file.clone(), at: start, held: None })),
        })
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        if let Some(bytes) = self.held_from(start).filter(|bytes| bytes.len() >= length) {
            return Ok(bytes.slice(..length));
        }
        if start.saturating_add(length as u64) > self.len() {
            return Err(ParquetError::EOF("a page lies past the end of the file".into()));
        }
        self.lock().get_bytes(start, length)
    }
}
