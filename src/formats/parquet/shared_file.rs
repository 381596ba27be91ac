//! A file as the Parquet crate reads it.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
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
}

impl SharedFile {
    pub fn new(file: File) -> SharedFile {
        SharedFile { file: Arc::new(Mutex::new(file)), at: 0 }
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
