//! Knows a database or an archive by its first bytes, and hands out its games.

use std::io;

use super::{archive::Archive, database::Database};
use crate::formats::{
    input::Stream,
    read::piece::{Piece, Pieces, Settings},
};

/// The fourth and fifth bytes are the length of a record.
pub(crate) fn is_database(head: &[u8]) -> bool {
    matches!(head, [0, 0, _, 0, 46, ..])
}

pub(crate) fn is_archive(head: &[u8]) -> bool {
    matches!(head, [8, 0, _, _, 0xAD, 0, _, 0, ..])
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &Settings) -> io::Result<Pieces<'a>> {
    let size = settings.chunk_size;
    let encoding = stream.storage.encoding;
    let (mut database, mut archive) = if is_archive(&stream.head) {
        let mut archive = Archive::unpack(stream.bytes)?;
        (archive.next_database(encoding)?, archive)
    } else {
        (Database::beside(stream)?, Archive::default())
    };
    Ok(Box::new(move |buffer| {
        let piece = database.next_piece(buffer, size);
        if !piece.is_last || archive.is_done() {
            return piece;
        }
        match archive.next_database(encoding) {
            Ok(next) => {
                database = next;
                Piece { is_last: false, ..piece }
            }
            Err(error) => Piece::new(piece.size, true, |batch| (piece.load)(batch).and(Err(error))),
        }
    }))
}
