//! One file of a database, read wherever its index points.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    sync::Arc,
};

/// Games mostly follow one another, so this much is read ahead.
const WINDOW: usize = 32 << 10;

/// A file, or a stretch of the one into which an archive was unpacked.
pub(super) struct FileSlice {
    file: Arc<File>,
    range: Range<u64>,
    window: Vec<u8>,
    window_start: u64,
    /// How far it has been read as a stream.
    position: u64,
}

impl FileSlice {
    pub fn new(file: Arc<File>, range: Range<u64>) -> FileSlice {
        FileSlice { file, range, window: Vec::new(), window_start: 0, position: 0 }
    }

    pub fn whole(file: File) -> io::Result<FileSlice> {
        let length = file.metadata()?.len();
        Ok(FileSlice::new(file.into(), 0..length))
    }

    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// None if it ends before the last of those bytes.
    pub fn get(&mut self, start: u64, length: usize) -> io::Result<Option<&[u8]>> {
        let Some(left) = self.len().checked_sub(start).filter(|&left| left >= length as u64) else { return Ok(None) };
        if start < self.window_start || start + length as u64 > self.window_start + self.window.len() as u64 {
            self.window.resize(left.min(length.max(WINDOW) as u64) as usize, 0);
            self.window_start = start;
            self.file.seek(SeekFrom::Start(self.range.start + start))?;
            self.file.read_exact(&mut self.window)?;
        }
        Ok(Some(&self.window[(start - self.window_start) as usize..][..length]))
    }
}

impl Read for FileSlice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (self.len() - self.position).min(buffer.len() as u64) as usize;
        buffer[..length].copy_from_slice(self.get(self.position, length)?.unwrap_or_default());
        self.position += length as u64;
        Ok(length)
    }
}

/// An unsigned number, its highest byte first.
#[inline]
pub(super) fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

pub(super) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}
