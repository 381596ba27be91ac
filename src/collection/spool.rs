//! A nameless temporary file of rows. A row is a fixed number of byte strings.

use std::{
    fs::File,
    io,
    io::{BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write},
    path::Path,
    rc::Rc,
};

use crate::formats::output::named;

/// Where a row starts. A later row has a greater offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Offset(pub u64);

impl Offset {
    pub const START: Offset = Offset(0);

    pub fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    pub fn from_bytes(bytes: &[u8]) -> io::Result<Offset> {
        bytes.try_into().map(u64::from_le_bytes).map(Offset).map_err(io::Error::other)
    }
}

pub(super) struct Spool {
    file: BufWriter<File>,
    end: Offset,
    /// What errors call it.
    name: String,
}

impl Spool {
    pub fn new(folder: &Path) -> io::Result<Spool> {
        let name = format!("a temporary file in {}", folder.display());
        let file = tempfile::tempfile_in(folder).map_err(|error| named(&name, &error))?;
        Ok(Spool { file: BufWriter::with_capacity(1 << 16, file), end: Offset::START, name })
    }

    /// Where the next row will start.
    pub fn end(&self) -> Offset {
        self.end
    }

    pub fn push(&mut self, row: &[&[u8]]) -> io::Result<Offset> {
        let start = self.end;
        for cell in row {
            let length = (cell.len() as u64).to_le_bytes();
            let written = self.file.write_all(&length).and_then(|()| self.file.write_all(cell));
            written.map_err(|error| named(&self.name, &error))?;
            self.end.0 += (length.len() + cell.len()) as u64;
        }
        Ok(start)
    }

    pub fn finish(self) -> io::Result<FinishedSpool> {
        let file = self.file.into_inner().map_err(|error| named(&self.name, error.error()))?;
        Ok(FinishedSpool(Rc::new(file)))
    }
}

/// Any number of readers share its one file descriptor.
pub(super) struct FinishedSpool(Rc<File>);

impl FinishedSpool {
    pub fn reader(&self, start: Offset) -> SpoolReader {
        let position = FilePosition { file: Rc::clone(&self.0), position: start.0 };
        SpoolReader { bytes: BufReader::new(position), next: start, cells: Vec::new() }
    }
}

pub(super) struct SpoolReader {
    bytes: BufReader<FilePosition>,
    next: Offset,
    /// The last row.
    cells: Vec<Vec<u8>>,
}

impl SpoolReader {
    /// Where the row after the last one read starts.
    pub fn position(&self) -> Offset {
        self.next
    }

    /// The first cells of the row at an offset. Rows that are read in order share their system calls.
    pub fn read_at<const CELLS: usize>(&mut self, row: Offset) -> io::Result<[&[u8]; CELLS]> {
        let ahead = row.0.checked_sub(self.next.0).and_then(|ahead| usize::try_from(ahead).ok());
        let buffered = self.bytes.buffer().len();
        match ahead.filter(|&ahead| ahead <= buffered) {
            Some(ahead) => self.bytes.consume(ahead),
            None => {
                self.bytes.consume(buffered);
                self.bytes.get_mut().position = row.0;
            }
        }
        self.next = row;
        self.cells.resize(CELLS, Vec::new());
        for cell in &mut self.cells {
            let mut length = [0; size_of::<u64>()];
            self.bytes.read_exact(&mut length)?;
            cell.resize(u64::from_le_bytes(length) as usize, 0);
            self.bytes.read_exact(cell)?;
            self.next.0 += (length.len() + cell.len()) as u64;
        }
        Ok(std::array::from_fn(|index| &*self.cells[index]))
    }
}

/// One reader's position in a file that several share.
struct FilePosition {
    file: Rc<File>,
    position: u64,
}

impl Read for FilePosition {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = &*self.file;
        file.seek(SeekFrom::Start(self.position))?;
        let length = file.read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}
