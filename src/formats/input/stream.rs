//! Tells by their first bytes what streams hold, and unwraps them down to text.

use std::{
    io,
    io::{BufReader, Cursor, Read},
    mem,
    path::PathBuf,
    sync::Arc,
};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{
    Bytes,
    archive::Archive,
    utf16,
    utf16::{Met, Mixed},
};

/// How much of a stream is looked at to tell what it is.
const HEAD: usize = 4096;
/// A file that unpacks to itself must not be unpacked for ever.
const MOST_LAYERS: usize = 4;

const PARQUET: &[u8] = b"PAR1";

/// The text of one file, or of one member of an archive.
pub(crate) struct Stream<'a> {
    pub name: Arc<str>,
    /// A copy of the text's first bytes.
    pub head: Vec<u8>,
    /// All of the text, as UTF-8 unless it is in a one-byte encoding that nobody named.
    pub text: Bytes<'a>,
    packing: Packing,
    decoded_from: Met,
}

/// What had to be undone to get at a stream's text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Storage {
    pub packing: Packing,
    /// The encoding that it was decoded from, in whole or in part.
    pub encoding: Option<&'static Encoding>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Packing {
    #[default]
    Plain,
    /// Just once.
    Compressed(Compression),
    /// In an archive, or compressed more than once.
    Nested,
}

impl Stream<'_> {
    /// What has had to be undone so far.
    pub fn storage(&self) -> Storage {
        Storage { packing: self.packing, encoding: self.decoded_from.get().copied() }
    }

    /// Whether it is the one kind of binary file that may hold games.
    pub fn is_parquet(&self) -> bool {
        self.head.starts_with(PARQUET)
    }
}

/// The streams of one input: one, unless it is an archive.
pub(crate) struct Streams<'a> {
    name: Arc<str>,
    unopened: Option<Bytes<'a>>,
    /// Where the input can be opened again, to be read out of order.
    path: Option<PathBuf>,
    archive: Option<Archive>,
}

impl<'a> Streams<'a> {
    pub fn new(name: Arc<str>, bytes: Bytes<'a>, path: Option<PathBuf>) -> Streams<'a> {
        Streams { name, unopened: Some(bytes), path, archive: None }
    }

    /// The name of the input, or of the member that was opened last.
    pub fn name(&self) -> Arc<str> {
        self.archive
            .as_ref()
            .and_then(Archive::member)
            .map_or_else(|| self.name.clone(), |member| format!("{}/{member}", self.name).into())
    }

    /// The members of an archive that will not be read. It gives them once.
    pub fn take_left_out(&mut self) -> Vec<String> {
        let members = self.archive.as_mut().map(|archive| mem::take(&mut archive.left_out)).unwrap_or_default();
        members.into_iter().map(|member| format!("{}/{member}", self.name)).collect()
    }

    /// Whether it is known to have no more streams.
    pub fn is_done(&self) -> bool {
        self.unopened.is_none() && self.archive.is_none()
    }

    pub fn next(&mut self, encoding: Option<&'static Encoding>) -> io::Result<Option<Stream<'a>>> {
        let (head, bytes, packing) = match (self.unopened.take(), &mut self.archive) {
            (Some(bytes), _) => {
                let (head, bytes, packing) = decompressed(bytes)?;
                if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
                    self.archive =
                        Some(Archive::open(bytes, self.path.as_deref().filter(|_| packing == Packing::Plain))?);
                    return self.next(encoding);
                }
                (head, bytes, packing)
            }
            (None, Some(archive)) => match archive.next() {
                Some(member) => decompressed(member).map(|(head, bytes, _)| (head, bytes, Packing::Nested))?,
                None => return Ok(None),
            },
            (None, None) => return Ok(None),
        };
        let decoded_from = Met::default();
        if head.starts_with(PARQUET) {
            return Ok(Some(Stream { name: self.name(), head, text: bytes, packing, decoded_from }));
        }
        let (head, text) = peek(match (utf16::of_head(&head), encoding) {
            (None, Some(named)) => {
                decoded_from.get_or_init(|| named);
                Box::new(DecodeReaderBytesBuilder::new().encoding(Some(named)).bom_override(true).build(bytes))
            }
            (first, _) => Box::new(Mixed::new(bytes, first, decoded_from.clone())),
        })?;
        match binary_kind(&head) {
            Some(kind) => Err(io::Error::new(io::ErrorKind::InvalidData, format!("this is {kind}, not game records"))),
            None => Ok(Some(Stream { name: self.name(), head, text, packing, decoded_from })),
        }
    }
}

/// A copy of a stream's head, and the whole stream. An error after the first byte waits its turn.
fn peek(mut bytes: Bytes<'_>) -> io::Result<(Vec<u8>, Bytes<'_>)> {
    let mut head = Vec::with_capacity(HEAD);
    let rest: Bytes<'_> = match bytes.by_ref().take(HEAD as u64).read_to_end(&mut head) {
        Ok(HEAD) => bytes,
        Ok(_) => Box::new(io::empty()),
        Err(error) if head.is_empty() => return Err(error),
        Err(error) => Box::new(Broken(Some(error))),
    };
    Ok((head.clone(), Box::new(Cursor::new(head).chain(rest))))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    Zstd,
    Gzip,
    Bzip2,
    Xz,
}

impl Compression {
    pub fn of_extension(extension: &str) -> Option<Compression> {
        match extension {
            "zst" | "zstd" => Some(Compression::Zstd),
            "gz" => Some(Compression::Gzip),
            "bz2" => Some(Compression::Bzip2),
            "xz" => Some(Compression::Xz),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Compression::Zstd => "zstd",
            Compression::Gzip => "gzip",
            Compression::Bzip2 => "bzip2",
            Compression::Xz => "xz",
        }
    }
}

pub(super) struct Broken(pub Option<io::Error>);

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// The stream without its compression: its head, itself, and what came off.
fn decompressed(mut bytes: Bytes<'_>) -> io::Result<(Vec<u8>, Bytes<'_>, Packing)> {
    let mut packing = Packing::Plain;
    for _ in 0..MOST_LAYERS {
        let (head, stream) = peek(bytes)?;
        let buffered = |stream| BufReader::with_capacity(1 << 17, stream);
        let (format, decoder): (_, Bytes<'_>) = match head[..] {
            // A parallel compressor starts with a frame to be skipped.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
                let mut decoder = zstd::Decoder::with_buffer(buffered(stream))?;
                decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
                (Compression::Zstd, Box::new(decoder))
            }
            [0x1F, 0x8B, ..] => (Compression::Gzip, Box::new(flate2::bufread::MultiGzDecoder::new(buffered(stream)))),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => {
                (Compression::Bzip2, Box::new(bzip2::bufread::MultiBzDecoder::new(buffered(stream))))
            }
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => {
                (Compression::Xz, Box::new(lzma_rust2::XzReader::new(buffered(stream), true)))
            }
            _ => return Ok((head, stream, packing)),
        };
        packing = if packing == Packing::Plain { Packing::Compressed(format) } else { Packing::Nested };
        bytes = Box::new(Decoder { format: format.name(), decoder });
    }
    Err(io::Error::new(io::ErrorKind::InvalidData, "it is compressed too many times over"))
}

/// Names the format in a decoder's errors, which say little.
struct Decoder<'a> {
    format: &'static str,
    decoder: Bytes<'a>,
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| damaged(self.format, &error))
    }
}

pub(super) fn damaged(format: &str, error: &io::Error) -> io::Error {
    let state = match error.kind() {
        io::ErrorKind::UnexpectedEof => "cut short",
        io::ErrorKind::Unsupported => "of a kind that adli cannot unpack",
        _ => "damaged",
    };
    io::Error::new(error.kind(), format!("the {format} data is {state} ({error})"))
}

/// What kind of binary file a head is of, if it is not text.
fn binary_kind(head: &[u8]) -> Option<&'static str> {
    const SIGNATURES: &[(usize, &[u8], &str)] = &[
        (0, b"\x89PNG", "a picture"),
        (0, b"\xFF\xD8\xFF", "a picture"),
        (0, b"GIF8", "a picture"),
        (0, b"%PDF-", "a PDF document"),
        (0, b"PK\x03\x04", "an archive within an archive"),
        (0, b"Rar!\x1A", "a RAR archive (unpack it first)"),
        (0, b"7z\xBC\xAF", "a 7z archive (unpack it first)"),
        (257, b"ustar", "a tar archive (unpack it first)"),
    ];
    let signed =
        SIGNATURES.iter().find(|(at, signature, _)| head.get(*at..).is_some_and(|rest| rest.starts_with(signature)));
    // Text may have a few control characters, and any number where it plainly starts with a tag.
    let controls = head.iter().filter(|&&byte| byte < b' ' && !b"\t\n\r\x0C\x1A\x1B".contains(&byte)).count();
    let has_tags = memchr::memmem::find(&head[..head.len().min(64)], b" \"").is_some()
        && head.trim_ascii_start().starts_with(b"[");
    let is_binary = controls > 3 + head.len() / 64 && !has_tags;
    signed.map(|&(.., kind)| kind).or(is_binary.then_some("a binary file"))
}
