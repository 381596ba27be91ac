//! Compresses what is written, as a file's extension says.

use std::io::{self, BufWriter, Write};

use crate::formats::input::Compression;

pub(super) type Sink = BufWriter<Box<dyn Write + Send>>;

pub(super) enum Compressor {
    None(Sink),
    #[cfg(feature = "compression")]
    Zstd(zstd::Encoder<'static, Sink>),
    #[cfg(feature = "compression")]
    Gzip(flate2::write::GzEncoder<Sink>),
    #[cfg(feature = "compression")]
    Bzip2(bzip2::write::BzEncoder<Sink>),
    #[cfg(feature = "compression")]
    Xz(Box<lzma_rust2::XzWriter<Sink>>),
}

/// Evaluates `$plain` or `$packed`, with `$inner` bound to the writer of whichever kind it is.
macro_rules! with_inner {
    ($compressor:expr, $inner:ident => $plain:expr, $packed:expr) => {
        match $compressor {
            Compressor::None($inner) => $plain,
            #[cfg(feature = "compression")]
            Compressor::Zstd($inner) => $packed,
            #[cfg(feature = "compression")]
            Compressor::Gzip($inner) => $packed,
            #[cfg(feature = "compression")]
            Compressor::Bzip2($inner) => $packed,
            #[cfg(feature = "compression")]
            Compressor::Xz($inner) => $packed,
        }
    };
}

impl Compressor {
    pub fn new(sink: Sink, extension: Option<&str>) -> io::Result<Compressor> {
        let Some(extension) = extension else { return Ok(Compressor::None(sink)) };
        let unknown = || format!("adli does not write .{extension} files; it writes .zst, .gz, .bz2 and .xz");
        Compressor::of(sink, Compression::of_extension(extension).ok_or_else(|| io::Error::other(unknown()))?)
    }

    #[cfg(feature = "compression")]
    fn of(sink: Sink, compression: Compression) -> io::Result<Compressor> {
        Ok(match compression {
            Compression::Zstd => {
                let mut encoder = zstd::Encoder::new(sink, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Compressor::Zstd(encoder)
            }
            Compression::Gzip => Compressor::Gzip(flate2::write::GzEncoder::new(sink, flate2::Compression::default())),
            Compression::Bzip2 => Compressor::Bzip2(bzip2::write::BzEncoder::new(sink, bzip2::Compression::default())),
            Compression::Xz => {
                Compressor::Xz(Box::new(lzma_rust2::XzWriter::new(sink, lzma_rust2::XzOptions::with_preset(3))?))
            }
        })
    }

    #[cfg(not(feature = "compression"))]
    fn of(_: Sink, _: Compression) -> io::Result<Compressor> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this adli was built without the `compression` feature"))
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        with_inner!(self, writer => writer, writer)
    }

    pub fn finish(self) -> io::Result<()> {
        with_inner!(self, writer => { writer }.flush(), writer.finish()?.flush())
    }
}
