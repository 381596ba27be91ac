//! A column's pages, held to what they claim.

use std::{
    io::{self, BufRead, Read},
    sync::Arc,
};

use bytes::Bytes;
use parquet::{
    basic::Compression,
    column::page::{Page, PageMetadata, PageReader},
    errors::{ParquetError, Result},
    file::{
        metadata::ColumnChunkMetaData,
        reader::{ChunkReader, Length},
        serialized_reader::SerializedPageReader,
    },
};

use super::shared_file::SharedFile;

/// The Parquet crate makes room for as many bytes as a page claims, and for as many values as a
/// dictionary claims, before it reads any.
pub(super) struct CheckedPages(SerializedPageReader<ChunkFile>);

impl CheckedPages {
    pub fn new(file: SharedFile, chunk: &ColumnChunkMetaData, rows: usize) -> Result<CheckedPages> {
        let file = ChunkFile { file, most_growth: most_growth(chunk.compression()) };
        SerializedPageReader::new(Arc::new(file), chunk, rows, None).map(CheckedPages)
    }
}

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        loop {
            match self.0.get_next_page()? {
                // Each takes a bit at least.
                Some(Page::DictionaryPage { buf, num_values, .. }) if num_values as usize / 8 > buf.len() => {
                    return Err(ParquetError::EOF("a dictionary claims more values than it holds".into()));
                }
                // The crate would take an empty page for the column's end.
                Some(page) if page.is_data_page() && page.num_values() == 0 => {}
                page => return Ok(page),
            }
        }
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.0.skip_next_page()
    }
}

impl Iterator for CheckedPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}

/// How many bytes one compressed byte can stand for, by the longest run that each format can encode.
fn most_growth(compression: Compression) -> u64 {
    match compression {
        Compression::UNCOMPRESSED => 1,
        Compression::SNAPPY => 22,
        Compression::LZ4 | Compression::LZ4_RAW | Compression::LZO => 255,
        Compression::GZIP(_) => 1032,
        Compression::ZSTD(_) => 1 << 15,
        // Brotli can exceed this, but only on megabytes of one repeated byte.
        Compression::BROTLI(_) => 1 << 17,
    }
}

/// The file, for the pages of one column chunk. The crate takes each page's header from `get_read`.
struct ChunkFile {
    file: SharedFile,
    most_growth: u64,
}

/// The crate also asks for a reader where no header starts, and leaves it unused. So a false
/// header fails only when it is read.
struct PageHeader {
    bytes: Box<dyn BufRead + Send>,
    is_credible: bool,
}

impl Length for ChunkFile {
    fn len(&self) -> u64 {
        self.file.len()
    }
}

impl ChunkReader for ChunkFile {
    type T = PageHeader;

    fn get_read(&self, start: u64) -> Result<PageHeader> {
        let mut bytes = self.file.get_read(start)?;
        let sizes = page_sizes(bytes.fill_buf()?);
        let is_credible = sizes.is_some_and(|[whole, packed]| whole <= packed.saturating_mul(self.most_growth));
        Ok(PageHeader { bytes, is_credible })
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        self.file.get_bytes(start, length)
    }
}

impl Read for PageHeader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_credible {
            return Err(io::Error::other("a page's header is damaged, or claims more bytes than the page can hold"));
        }
        self.bytes.read(buffer)
    }
}

/// A page's size before and after compression. In Thrift's compact form, a header starts with three
/// numbers: the page's type, and those two.
fn page_sizes(mut header: &[u8]) -> Option<[u64; 2]> {
    const NEXT_FIELD_IS_I32: u8 = 0x15;
    let mut field = || {
        header = header.strip_prefix(&[NEXT_FIELD_IS_I32])?;
        let length = 1 + header.iter().take(5).position(|byte| byte & 0x80 == 0)?;
        let zigzag = header.split_off(..length)?.iter().rfold(0, |number, byte| number << 7 | u64::from(byte & 0x7F));
        // An odd number stands for a negative one.
        zigzag.is_multiple_of(2).then_some(zigzag / 2)
    };
    field()?;
    Some([field()?, field()?])
}
