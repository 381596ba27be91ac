//! Makes a record of each game. A file has one, but files may have been joined.

use std::io;

use encoding_rs::Encoding;
use memchr::memmem;
use nom::Offset;

use super::{
    header::{self, Header},
    moves,
    text::TextDecoder,
};
use crate::{
    formats::{
        assembly::{Fault, add_tag},
        input::Stream,
        read::{
            chunker::{self, ChunkText, TextFormat, Window},
            raw_chunk::{RawChunks, ReaderSettings},
        },
    },
    game::record::{Batch, Builder, LONGEST_GAME, split::Cut},
    rules::board::Outcome,
};

/// A text may start with the same two letters, but has no zeros.
pub(crate) fn recognises(head: &[u8]) -> bool {
    matches!(head, [b'X', b'Q', 1..=0x20, rest @ ..] if rest.contains(&0))
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    Ok(chunker::chunks(Xqf { encoding: stream.storage.encoding }, stream.bytes, settings.chunk_size))
}

/// Where each header starts. Scrambled moves may have its letters by chance, so its zeros must be there too.
fn starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memmem::find_iter(bytes, b"XQ").filter(|&at| matches!(bytes[at..], [_, _, 1..=0x20, _, 0, 0, 0, 0, ..]))
}

struct Xqf {
    encoding: Option<&'static Encoding>,
}

impl TextFormat for Xqf {
    const LONGEST: usize = LONGEST_GAME;

    fn cut(&self, window: &Window<'_>) -> Cut {
        chunker::cut_at_last(starts(window.bytes))
    }

    fn load(&self, ChunkText { bytes, .. }: ChunkText, batch: &mut Batch) -> io::Result<()> {
        for game in chunker::split_at(&bytes, starts(&bytes)) {
            let mut text = TextDecoder::new(self.encoding);
            let mut record = batch.build_binary();
            if let Err(fault) = build(game, &mut text, record.own_letters()) {
                fault.refuse("XQF", &mut record);
            }
            record.finish();
            if let Some(note) = text.note() {
                batch.note(note);
            }
        }
        batch.account_for_decoded(bytes.len());
        Ok(())
    }

    fn load_too_long(&self, _: Vec<u8>, batch: &mut Batch) {
        batch.build_binary().too_long().finish();
    }

    fn resume(&self, window: &[u8]) -> Option<usize> {
        starts(window).next()
    }
}

fn build(bytes: &[u8], text: &mut TextDecoder, record: &mut Builder<'_>) -> Result<(), Fault> {
    let cut_short = || Fault::new(bytes.len(), "its header is cut short");
    let (header, moves) = bytes.split_first_chunk::<{ header::LENGTH }>().ok_or_else(cut_short)?;
    let header = Header::parse(header)?;
    let moves = moves::parse(moves, &header.keys, text)?;
    for (name, value) in header.texts {
        add_tag(record.at(bytes.offset(value)), name, &text.decode(value));
    }
    record.at(0).tag("Result", Outcome::marker(header.outcome));
    header.start.add_tags(&moves, header.turn, record);
    moves.add_to((), record);
    record.result(header.outcome);
    Ok(())
}
