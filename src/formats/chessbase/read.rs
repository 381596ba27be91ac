//! Knows a database or an archive by its first bytes, and hands out its games.

use std::io;

use super::{archive::Archive, database::Database};
use crate::formats::{
    input::Stream,
    read::raw_chunk::{RawChunk, RawChunks, ReaderSettings},
};

/// The fourth and fifth bytes are the length of a record.
pub(crate) fn is_database(head: &[u8]) -> bool {
    matches!(head, [0, 0, _, 0, 46, ..])
}

pub(crate) fn is_archive(head: &[u8]) -> bool {
    matches!(head, [8, 0, _, _, 0xAD, 0, _, 0, ..])
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    let size = settings.chunk_size;
    let encoding = stream.storage.encoding;
    let (mut database, mut archive) = if is_archive(&stream.head) {
        let mut archive = Archive::unpack(stream.bytes)?;
        (archive.next_database(encoding)?, archive)
    } else {
        (Database::beside(stream)?, Archive::default())
    };
    Ok(Box::new(move |buffer| {
        let raw_chunk = database.next_chunk(buffer, size);
        if !raw_chunk.is_last || archive.is_done() {
            return raw_chunk;
        }
        match archive.next_database(encoding) {
            Ok(next) => {
                database = next;
                RawChunk { is_last: false, ..raw_chunk }
            }
            Err(error) => RawChunk::new(raw_chunk.size, true, |batch| (raw_chunk.load)(batch).and(Err(error))),
        }
    }))
}
