//! One output, of any kind.

use std::{
    fs::File,
    io::{self, BufWriter, IsTerminal, Write},
    path::Path,
};

use super::{
    compressor::{Compressor, Sink},
    paths::{is_stdout, named},
    pending::PendingFile,
    stream::{Escaped, Pipe},
};
use crate::formats::input::{Input, extensions};

/// A stream of bytes that must be [finished](Output::finish). Its errors name it.
pub(crate) struct Output {
    /// None if the caller names it.
    name: Option<String>,
    writer: Compressor,
    pending: Option<PendingFile>,
}

impl Output {
    /// Standard output, for text whose control characters are adli's own.
    pub fn report() -> Output {
        Output::stdout(sink(io::stdout()))
    }

    /// A file for users' data, or standard output, where a terminal gets no control character raw.
    ///
    /// A file is compressed as its extension says, and must not be one of the inputs. Until it is
    /// finished, any file of that name stays as it was.
    pub fn open(path: Option<&Path>, inputs: &[Input]) -> io::Result<Output> {
        let Some(path) = path else {
            return Ok(if io::stdout().is_terminal() {
                Output::stdout(sink(Escaped::default()))
            } else {
                Output::report()
            });
        };
        let name = path.to_string_lossy().into_owned();
        let output = Output::at(path, inputs).map_err(|error| named(&name, &error))?;
        Ok(Output { name: Some(name), ..output })
    }

    /// The next version of a file that is about to be read. Finishing fails if the file has changed meanwhile.
    pub fn revising(path: &Path) -> io::Result<Output> {
        let pending = PendingFile::revising(path)?;
        Output::new(sink(pending.writer()?), path, Some(pending))
    }

    fn stdout(sink: Sink) -> Output {
        Output { name: Some("standard output".into()), writer: Compressor::None(sink), pending: None }
    }

    fn at(path: &Path, inputs: &[Input]) -> io::Result<Output> {
        if path.is_file() && inputs.iter().any(|input| input.is_at(path)) {
            Err(io::Error::other("this is also an input, and will not be replaced; choose another name"))
        } else if is_stdout(path) {
            // Replacing `/dev/stdout` would lose the file that the shell appends to.
            Output::new(sink(io::stdout()), path, None)
        } else if path.exists() && !path.is_file() {
            // A device or a pipe cannot be replaced, only written to.
            Output::new(sink(File::options().write(true).open(path)?), path, None)
        } else {
            let pending = PendingFile::new(path)?;
            Output::new(sink(pending.writer()?), path, Some(pending))
        }
    }

    fn new(sink: Sink, path: &Path, pending: Option<PendingFile>) -> io::Result<Output> {
        let writer = Compressor::new(sink, extensions(&path.to_string_lossy()).1.as_deref())?;
        Ok(Output { name: None, writer, pending })
    }

    pub fn finish(self) -> io::Result<()> {
        let finished = self.writer.finish().and_then(|()| self.pending.map_or(Ok(()), PendingFile::commit));
        with_name(finished, self.name.as_deref())
    }
}

fn sink(writer: impl Write + Send + 'static) -> Sink {
    BufWriter::with_capacity(1 << 16, Box::new(Pipe(writer)))
}

fn with_name<T>(result: io::Result<T>, name: Option<&str>) -> io::Result<T> {
    match name {
        Some(name) => result.map_err(|error| named(name, &error)),
        None => result,
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        with_name(self.writer.writer().write(bytes), self.name.as_deref())
    }

    fn flush(&mut self) -> io::Result<()> {
        with_name(self.writer.writer().flush(), self.name.as_deref())
    }
}
