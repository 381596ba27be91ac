//! Output that cannot be taken back: standard output, a pipe or a device.

use std::{
    io::{self, Write},
    sync::atomic::{AtomicBool, Ordering},
};

/// Like the signal that it stands for, a closed pipe concerns the whole process.
static IS_PIPE_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader of an output has gone, so that there is no use in making more.
pub(crate) fn is_pipe_closed() -> bool {
    IS_PIPE_CLOSED.load(Ordering::Relaxed)
}

/// A writer to which a closed pipe is no error, so that the run can end with the exit code that it has earned.
pub(super) struct Pipe<W>(pub W);

impl<W: Write> Write for Pipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).or_else(|error| note_if_closed(error).map(|()| bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or_else(note_if_closed)
    }
}

fn note_if_closed(error: io::Error) -> io::Result<()> {
    if error.kind() != io::ErrorKind::BrokenPipe {
        return Err(error);
    }
    IS_PIPE_CLOSED.store(true, Ordering::Relaxed);
    Ok(())
}

/// Standard output, with each control character replaced by a visible one.
#[derive(Default)]
pub(super) struct Escaped {
    /// Whether the last byte was the first of a character from U+0080 to U+00BF.
    after_c2: bool,
}

impl Write for Escaped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut safe = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            match (std::mem::replace(&mut self.after_c2, byte == 0xC2), byte) {
                // U+0080 to U+009F become `¿`, which has the same first byte.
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
