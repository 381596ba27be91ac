//! Reads a Parquet games table from the file in place.

use std::io;

use crate::formats::{input::Stream, read::piece::Pieces};

pub(crate) fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"PAR1")
}

#[cfg(feature = "parquet")]
pub(crate) fn open(stream: Stream<'_>, size: usize) -> io::Result<Pieces<'_>> {
    let name = stream.name.clone();
    super::row_groups::pieces(stream.into_file()?, &name, size)
}

#[cfg(not(feature = "parquet"))]
pub(crate) fn open(_: Stream<'_>, _: usize) -> io::Result<Pieces<'_>> {
    Err(io::Error::new(
        io::ErrorKind::Unsupported,
        "this is a Parquet file, and adli was built without its `parquet` feature",
    ))
}
