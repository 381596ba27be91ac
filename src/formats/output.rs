//! Where bytes go: standard output, or a file that appears whole or not at all. Knows no game.

use std::{
    fs,
    fs::File,
    io,
    io::{BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use super::input::{Compression, extensions};

/// A stream of bytes that must be [finished](Output::finish). Its errors name it.
pub(crate) struct Output {
    name: String,
    writer: Compressor,
    /// The file that is being written, and the name that it gets once it is whole.
    pending: Option<(TempPath, PathBuf)>,
}

type Sink = BufWriter<Box<dyn Write + Send>>;

enum Compressor {
    None(Sink),
    Zstd(zstd::Encoder<'static, Sink>),
    Gzip(flate2::write::GzEncoder<Sink>),
    Bzip2(bzip2::write::BzEncoder<Sink>),
    Xz(Box<lzma_rust2::XzWriter<Sink>>),
}

impl Output {
    /// Standard output, for text whose control characters are adli's own.
    pub fn report() -> Output {
        Output { name: "standard output".into(), writer: Compressor::None(sink(io::stdout())), pending: None }
    }

    /// Standard output, for users' data. A terminal gets no control character raw.
    pub fn data() -> Output {
        let writer = if io::stdout().is_terminal() { sink(Defused { after_c2: false }) } else { sink(io::stdout()) };
        Output { writer: Compressor::None(writer), ..Output::report() }
    }

    /// A file, compressed as its extension says. Until it is finished, any file of that name stays as it was.
    pub fn create(path: &Path) -> io::Result<Output> {
        let name = path.to_string_lossy().into_owned();
        let opened = open(path)
            .and_then(|(file, pending)| Ok((Compressor::new(sink(file), extensions(&name).1.as_deref())?, pending)));
        let (writer, pending) = opened.map_err(|error| named(&name, &error))?;
        Ok(Output { name, writer, pending })
    }

    pub fn finish(self) -> io::Result<()> {
        let finished = self
            .writer
            .finish()
            .and_then(|()| self.pending.map_or(Ok(()), |(temporary, path)| Ok(temporary.persist(path)?)));
        finished.map_err(|error| named(&self.name, &error))
    }
}

fn sink(writer: impl Write + Send + 'static) -> Sink {
    BufWriter::with_capacity(1 << 16, Box::new(writer))
}

/// The error, with the name of the file that it is about.
pub(crate) fn named(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: {error}"))
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether two paths name one file, which need not exist yet.
pub(crate) fn is_same_place(one: &Path, other: &Path) -> bool {
    one.file_name() == other.file_name() && same_file::is_same_file(folder_of(one), folder_of(other)).unwrap_or(false)
}

fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe cannot be replaced, only written to.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Ok((File::options().write(true).open(path)?, None));
    }
    // A link stays a link: the file behind it is replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = folder_of(&path);
    let (file, temporary) =
        tempfile::Builder::new().prefix(".adli-").make_in(folder, |path| File::create_new(path))?.into_parts();
    existing.map_or(Ok(()), |existing| file.set_permissions(existing.permissions()))?;
    Ok((file, Some((temporary, path))))
}

impl Compressor {
    fn new(sink: Sink, extension: Option<&str>) -> io::Result<Compressor> {
        let Some(extension) = extension else { return Ok(Compressor::None(sink)) };
        Ok(match Compression::of_extension(extension) {
            Some(Compression::Zstd) => {
                let mut encoder = zstd::Encoder::new(sink, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Compressor::Zstd(encoder)
            }
            Some(Compression::Gzip) => {
                Compressor::Gzip(flate2::write::GzEncoder::new(sink, flate2::Compression::default()))
            }
            Some(Compression::Bzip2) => {
                Compressor::Bzip2(bzip2::write::BzEncoder::new(sink, bzip2::Compression::default()))
            }
            Some(Compression::Xz) => {
                Compressor::Xz(Box::new(lzma_rust2::XzWriter::new(sink, lzma_rust2::XzOptions::with_preset(3))?))
            }
            None => {
                return Err(io::Error::other(format!(
                    "adli does not write .{extension} files; it writes .zst, .gz, .bz2 and .xz"
                )));
            }
        })
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Compressor::None(writer) => writer,
            Compressor::Zstd(writer) => writer,
            Compressor::Gzip(writer) => writer,
            Compressor::Bzip2(writer) => writer,
            Compressor::Xz(writer) => writer,
        }
    }

    fn finish(self) -> io::Result<()> {
        match self {
            Compressor::None(sink) => sink,
            Compressor::Zstd(encoder) => encoder.finish()?,
            Compressor::Gzip(encoder) => encoder.finish()?,
            Compressor::Bzip2(encoder) => encoder.finish()?,
            Compressor::Xz(encoder) => encoder.finish()?,
        }
        .flush()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.writer().write(bytes).map_err(|error| named(&self.name, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.writer().flush().map_err(|error| named(&self.name, &error))
    }
}

/// Standard output, with each control character replaced by a visible one.
struct Defused {
    /// Whether the last byte was the first of a character from U+0080 to U+00BF.
    after_c2: bool,
}

impl Write for Defused {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut safe = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            match (std::mem::replace(&mut self.after_c2, byte == 0xC2), byte) {
                (true, 0x80..0xA0) => safe.push(0xBF),
                (_, b'\r') => {}
                (_, b'\n' | b'\t') => safe.push(byte),
                (_, ..b' ' | 0x7F) => safe.extend("\u{FFFD}".bytes()),
                _ => safe.push(byte),
            }
        }
        io::stdout().write_all(&safe).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
