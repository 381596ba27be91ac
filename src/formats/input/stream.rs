//! Tells by its first bytes how a stream is stored, and unwraps it down to text.

use std::{io, io::Read, mem, path::PathBuf, sync::Arc};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

#[cfg(not(feature = "compression"))]
use super::compression::decoder;
#[cfg(feature = "compression")]
use super::decoders::decoder;
use super::{
    bytes::{Bytes, peek, read_ahead},
    compression::{Compression, Packing},
};
use crate::formats::jobs::Jobs;

/// A file that unpacks to itself must not be unpacked for ever.
const MOST_LAYERS: usize = 4;

/// The content of one file, or of one member of an archive.
pub(crate) struct Stream<'a> {
    pub name: Arc<str>,
    /// A copy of its first bytes.
    pub head: Vec<u8>,
    /// All of its bytes.
    pub bytes: Bytes<'a>,
    pub storage: Storage,
    /// The file that has just these bytes, if there is one.
    pub path: Option<PathBuf>,
}

/// What had to be undone to get at a stream's text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Storage {
    pub packing: Packing,
    /// The encoding that it was decoded from.
    pub encoding: Option<&'static Encoding>,
}

/// What a stream's first bytes say of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Signature {
    Compressed(Compression),
    Zip,
    Utf16(&'static Encoding),
    /// Something that holds no games that can be read.
    Other(&'static str),
}

fn signature(head: &[u8]) -> Option<Signature> {
    Some(match head {
        // A parallel compressor starts with a frame to be skipped.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Signature::Compressed(Compression::Zstd),
        [0x1F, 0x8B, ..] => Signature::Compressed(Compression::Gzip),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Signature::Compressed(Compression::Bzip2),
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Signature::Compressed(Compression::Xz),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Signature::Zip,
        [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] | [b'G', b'I', b'F', b'8', ..] => {
            Signature::Other("a picture")
        }
        [b'%', b'P', b'D', b'F', b'-', ..] => Signature::Other("a PDF document"),
        [b'R', b'a', b'r', b'!', 0x1A, ..] => Signature::Other("a RAR archive (unpack it first)"),
        [b'7', b'z', 0xBC, 0xAF, ..] => Signature::Other("a 7z archive (unpack it first)"),
        _ if head.get(257..262) == Some(b"ustar") => Signature::Other("a tar archive (unpack it first)"),
        [0xFF, 0xFE, ..] | [b'\t'..=b'~', 0, ..] => Signature::Utf16(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, b'\t'..=b'~', ..] => Signature::Utf16(UTF_16BE),
        _ => return None,
    })
}

/// What kind of binary data starts so, if it is a known one.
pub(crate) fn binary_kind(head: &[u8]) -> Option<&'static str> {
    match signature(head) {
        Some(Signature::Compressed(_)) => Some("compressed data"),
        Some(Signature::Zip) => Some("a zip archive"),
        Some(Signature::Other(kind)) => Some(kind),
        Some(Signature::Utf16(_)) | None => head.starts_with(b"PAR1").then_some("Parquet"),
    }
}

impl<'a> Stream<'a> {
    /// The stream without any compression. `packing` is what has come off already.
    pub(super) fn open(
        name: Arc<str>,
        mut bytes: Bytes<'a>,
        mut packing: Packing,
        path: Option<PathBuf>,
        jobs: &Jobs,
    ) -> io::Result<Self> {
        for _ in 0..MOST_LAYERS {
            let (head, whole) = peek(bytes)?;
            let Some(Signature::Compressed(format)) = signature(&head) else {
                let path = path.filter(|path| packing == Packing::Plain && path.is_file());
                return Ok(Stream { name, head, bytes: whole, storage: Storage { packing, encoding: None }, path });
            };
            packing = if packing == Packing::Plain { Packing::Compressed(format) } else { Packing::Nested };
            bytes = decoder(format, whole, jobs)?;
        }
        Err(io::Error::new(io::ErrorKind::InvalidData, "it is compressed too many times over"))
    }

    pub(super) fn is_zip(&self) -> bool {
        signature(&self.head) == Some(Signature::Zip)
    }

    /// The stream as UTF-8, unless it is in another encoding that neither its first bytes nor the caller names.
    pub fn into_text(self, named: Option<&'static Encoding>) -> io::Result<Stream<'a>> {
        let refuse =
            |kind| Err(io::Error::new(io::ErrorKind::InvalidData, format!("this is {kind}, not game records")));
        let encoding = match signature(&self.head) {
            Some(Signature::Other(kind)) => return refuse(kind),
            Some(Signature::Zip) => return refuse("a zip archive"),
            Some(Signature::Utf16(encoding)) => Some(encoding),
            Some(Signature::Compressed(_)) | None => named,
        };
        let mut text = self;
        if encoding.is_some() {
            let decoder = DecodeReaderBytesBuilder::new().encoding(encoding).bom_override(true).build(text.bytes);
            let (head, bytes) = peek(Box::new(decoder))?;
            text.head = head;
            text.bytes = bytes;
            text.storage.encoding = encoding;
            text.path = None;
        }
        if is_binary(&text.head) { refuse("a binary file") } else { Ok(text) }
    }

    /// Copies so many of its first bytes into its head.
    pub fn lengthen_head(&mut self, length: usize) {
        let mut rest = mem::replace(&mut self.bytes, Box::new(io::empty()));
        self.head.clear();
        read_ahead(&mut rest, length, &mut self.head);
        self.bytes = Box::new(io::Cursor::new(self.head.clone()).chain(rest));
    }

    /// The bytes as a file, to be read out of order. Those that are no file's are first spooled to disk.
    #[cfg(any(feature = "compression", feature = "parquet"))]
    pub fn into_file(mut self) -> io::Result<std::fs::File> {
        if let Some(path) = self.path {
            return std::fs::File::open(path);
        }
        let mut spool = tempfile::tempfile()?;
        io::copy(&mut self.bytes, &mut spool)?;
        io::Seek::rewind(&mut spool)?;
        Ok(spool)
    }
}

/// Text may have a few control characters, and any number where it plainly starts with a tag.
fn is_binary(head: &[u8]) -> bool {
    // Some programs end each line with a NUL.
    let lines = head.split(|byte| b"\r\n".contains(byte)).map(|line| line.strip_suffix(b"\0").unwrap_or(line));
    let controls = lines.flatten().filter(|&&byte| byte < b' ' && !b"\t\x0C\x1A\x1B".contains(&byte)).count();
    let has_tags = memchr::memmem::find(&head[..head.len().min(64)], b" \"").is_some()
        && head.trim_ascii_start().starts_with(b"[");
    controls > 3 + head.len() / 64 && !has_tags
}
