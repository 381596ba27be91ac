//! The kinds of compression, and their decoders.

use std::{io, io::Read};

/// A stream of bytes that any thread can take over.
pub(crate) type Bytes<'a> = Box<dyn Read + Send + 'a>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Packing {
    #[default]
    Plain,
    /// Just once.
    Compressed(Compression),
    /// In an archive, or compressed more than once.
    Nested,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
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

    #[cfg(feature = "compression")]
    pub(super) fn decoder(self, bytes: Bytes<'_>) -> io::Result<Bytes<'_>> {
        let bytes = io::BufReader::with_capacity(1 << 17, bytes);
        let decoder: Bytes<'_> = match self {
            Compression::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(bytes)?;
                decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
                Box::new(decoder)
            }
            Compression::Gzip => Box::new(decoders::Gzip::new(bytes)),
            Compression::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(bytes)),
            Compression::Xz => Box::new(lzma_rust2::XzReader::new(bytes, true)),
        };
        Ok(Box::new(decoders::Named { format: self.into(), decoder }))
    }

    #[cfg(not(feature = "compression"))]
    pub(super) fn decoder(self, _: Bytes<'_>) -> io::Result<Bytes<'_>> {
        Err(not_built_in(self.into()))
    }
}

#[cfg(not(feature = "compression"))]
pub(super) fn not_built_in(format: &str) -> io::Error {
    let message = format!("this is {format} data, and adli was built without its `compression` feature");
    io::Error::new(io::ErrorKind::Unsupported, message)
}

#[cfg(feature = "compression")]
pub(super) mod decoders {
    use std::io::{self, BufRead, Read};

    use flate2::bufread::GzDecoder;

    use super::Bytes;

    /// Reads one member after another. Tapes and some servers pad them with zeros.
    pub struct Gzip<R>(Option<GzDecoder<R>>);

    impl<R: BufRead> Gzip<R> {
        pub fn new(bytes: R) -> Gzip<R> {
            Gzip(Some(GzDecoder::new(bytes)))
        }
    }

    impl<R: BufRead> Read for Gzip<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
                if let length @ 1.. = member.read(buffer)? {
                    return Ok(length);
                }
                let rest = member.get_mut();
                while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                    rest.consume(zeros);
                }
                let has_more = !rest.fill_buf()?.is_empty();
                self.0 = self.0.take().filter(|_| has_more).map(|member| GzDecoder::new(member.into_inner()));
            }
            Ok(0)
        }
    }

    /// Names the format in a decoder's errors, which say little.
    pub struct Named<'a> {
        pub format: &'static str,
        pub decoder: Bytes<'a>,
    }

    impl Read for Named<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.decoder.read(buffer).map_err(|error| damaged(self.format, &error))
        }
    }

    pub fn damaged(format: &str, error: &io::Error) -> io::Error {
        let state = match error.kind() {
            io::ErrorKind::UnexpectedEof => "cut short",
            io::ErrorKind::Unsupported => "of a kind that adli cannot unpack",
            _ => "damaged",
        };
        io::Error::new(error.kind(), format!("the {format} data is {state} ({error})"))
    }
}
