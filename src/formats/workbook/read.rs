//! Knows a workbook by its first bytes.

use std::io;

use crate::formats::{
    input::Stream,
    read::raw_chunk::{RawChunks, ReaderSettings},
};

/// An `.xls` file is a compound document. The others are zips, and no other zip comes this far unopened.
pub(crate) fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"\xD0\xCF\x11\xE0") || head.starts_with(b"PK\x03\x04")
}

#[cfg(feature = "workbooks")]
pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    super::sheets::chunks(stream.bytes, settings)
}

#[cfg(not(feature = "workbooks"))]
pub(crate) fn open<'a>(_: Stream<'a>, _: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    let why = "this is an office document, and adli was built without its `workbooks` feature; save its table as CSV";
    Err(io::Error::new(io::ErrorKind::Unsupported, why))
}
