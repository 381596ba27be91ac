//! Cuts PGN between games. The grammar is in `game::record`.

use std::io;

use crate::{
    formats::{
        input::Stream,
        read::{
            chunker::{self, ChunkText, TextFormat, Window},
            foreign,
            raw_chunk::{RawChunks, ReaderSettings, invalid},
        },
    },
    game::record::{Batch, LONGEST_GAME, split, split::Cut},
};

pub(crate) fn recognises(head: &[u8]) -> bool {
    head.trim_ascii_start().starts_with(b"[Event \"") || head.trim_ascii().is_empty()
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    if let Some(format) = foreign::of_head(&stream.head) {
        return Err(invalid(foreign::refusal(format)));
    }
    Ok(chunker::chunks(Pgn { may_be_foreign: foreign::may_be_among(&stream.head) }, stream.bytes, settings.chunk_size))
}

struct Pgn {
    /// Whether the file starts with signs of a format that only looks like PGN.
    may_be_foreign: bool,
}

impl TextFormat for Pgn {
    const LONGEST: usize = LONGEST_GAME + 1;

    fn cut(&self, window: &Window<'_>) -> Cut {
        split::cut(window.bytes, window.is_largest)
    }

    fn load(&self, text: ChunkText, batch: &mut Batch) -> io::Result<()> {
        batch.load(text.bytes);
        if text.breaks_off {
            batch.drop_unfinished();
        }
        if self.may_be_foreign {
            batch.refuse(|record| foreign::of_record(record).map(foreign::refusal));
        }
        Ok(())
    }

    fn load_too_long(&self, bytes: Vec<u8>, batch: &mut Batch) {
        batch.load_too_long(bytes);
    }

    fn resume(&self, window: &[u8]) -> Option<usize> {
        split::resume(window)
    }
}
