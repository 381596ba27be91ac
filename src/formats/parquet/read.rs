//! Reads a Parquet games table from the file in place.

use std::io;

use crate::formats::{
    input::Stream,
    read::raw_chunk::{RawChunks, ReaderSettings},
};

pub(crate) fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"PAR1")
}

#[cfg(feature = "parquet")]
pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    let name = stream.name.clone();
    super::row_groups::chunks(stream.into_file()?, &name, settings)
}

#[cfg(not(feature = "parquet"))]
pub(crate) fn open<'a>(_: Stream<'a>, _: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    Err(io::Error::new(
        io::ErrorKind::Unsupported,
        "this is a Parquet file, and adli was built without its `parquet` feature",
    ))
}
