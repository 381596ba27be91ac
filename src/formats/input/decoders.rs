//! A decoder for each kind of compression.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

use super::{
    Bytes, Compression,
    frames::{self, Frames},
};
use crate::formats::jobs::Jobs;

pub(super) fn decoder<'a>(format: Compression, bytes: Bytes<'a>, jobs: &Jobs) -> io::Result<Bytes<'a>> {
    let buffered = |bytes| BufReader::with_capacity(1 << 17, bytes);
    let decoder: Bytes<'a> = match format {
        Compression::Zstd if jobs.helpers() > 0 => Box::new(Frames::new(bytes, jobs.clone())),
        Compression::Zstd => frames::in_turn(bytes)?,
        Compression::Gzip => Box::new(Gzip::new(buffered(bytes))),
        Compression::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(buffered(bytes))),
        Compression::Xz => Box::new(lzma_rust2::XzReader::new(buffered(bytes), true)),
    };
    Ok(Box::new(NamedDecoder { format: format.into(), decoder }))
}

/// Reads one member after another. Tapes and some servers pad them with zeros.
struct Gzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Gzip<R> {
    fn new(bytes: R) -> Gzip<R> {
        Gzip(Some(GzDecoder::new(bytes)))
    }
}

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        while let Some(member) = &mut self.0 {
            let length = member.read(buffer)?;
            if length > 0 {
                return Ok(length);
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            if rest.fill_buf()?.is_empty() {
                self.0 = None;
            } else {
                self.0 = self.0.take().map(|member| GzDecoder::new(member.into_inner()));
            }
        }
        Ok(0)
    }
}

/// Names the format in a decoder's errors, which say little.
struct NamedDecoder<'a> {
    format: &'static str,
    decoder: Bytes<'a>,
}

impl Read for NamedDecoder<'_> {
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
