//! Streams of bytes, and looking ahead in them.

use std::io::{self, Cursor, Read};

/// A stream of bytes that any thread can take over.
pub(crate) type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// The name and the bytes of each file in an archive.
pub(super) type Members = Box<dyn Iterator<Item = (String, Bytes<'static>)> + Send>;

/// How much of a stream is looked at to tell what it is.
const HEAD: usize = 4096;

/// A copy of a stream's head, and the whole stream. An error after the first byte is met when the stream is read.
pub(super) fn peek(mut bytes: Bytes<'_>) -> io::Result<(Vec<u8>, Bytes<'_>)> {
    let mut head = Vec::with_capacity(HEAD);
    read_ahead(&mut bytes, HEAD, &mut head);
    if head.is_empty() {
        bytes.read_to_end(&mut head)?;
    }
    Ok((head.clone(), Box::new(Cursor::new(head).chain(bytes))))
}

/// Appends so many bytes, and says whether there were as many. If not, the stream has only its end or its error left.
pub(super) fn read_ahead(bytes: &mut Bytes<'_>, length: usize, out: &mut Vec<u8>) -> bool {
    let read = bytes.take(length as u64).read_to_end(out);
    if read.as_ref().is_ok_and(|&read| read == length) {
        return true;
    }
    *bytes = Box::new(Ended(read.err()));
    false
}

/// A stream that has nothing left, but perhaps the error that ended it.
struct Ended(Option<io::Error>);

impl Read for Ended {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}
