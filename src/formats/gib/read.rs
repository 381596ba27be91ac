//! Finds where each game starts, and makes a record of it.
//!
//! Games are separated before they are decoded. In CP949 no bracket or quote is ever part of another character.

use std::io;

use nom::Offset;

use super::{
    grammar,
    header::{self, Header},
    moves::MoveReader,
};
use crate::{
    formats::{
        assembly::{Fault, add_padded},
        input::Stream,
        read::{
            chunker::{self, ChunkText, TextFormat, Window},
            raw_chunk::{RawChunks, ReaderSettings},
        },
    },
    game::record::{Batch, Builder, Decoded, LONGEST_GAME, Region, split::Cut, trim_padding},
};

/// It starts with tags, and one of them is its own.
pub(crate) fn recognises(head: &[u8]) -> bool {
    let head = trim_padding(head);
    if tag_name(head).is_none_or(<[u8]>::is_ascii) {
        return false;
    }
    let first_game = chunker::split_at(head, starts(head)).next().unwrap_or_default();
    let text = Decoded::from_region(trim_padding(first_game), Region::Korea).text;
    text.split(['\r', '\n']).any(|line| grammar::tag_pair(line).is_ok_and(|(_, (name, _))| header::is_known(name)))
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    Ok(chunker::chunks(Gib, stream.bytes, settings.chunk_size))
}

/// The name of the tag that a line starts with.
fn tag_name(line: &[u8]) -> Option<&[u8]> {
    let rest = line.strip_prefix(b"[")?;
    let name = rest[..memchr::memchr(b'"', rest)?].trim_ascii_end();
    (!name.is_empty() && !name.iter().any(|byte| byte.is_ascii_whitespace() || *byte == b']')).then_some(name)
}

/// Where each game starts: at a tag after moves, or after a game without moves, where its first tag comes again.
fn starts(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut first_tag = None;
    let lines = text.split(|byte| b"\r\n".contains(byte)).map(trim_padding).filter(|line| !line.is_empty());
    lines.filter_map(move |line| {
        let Some(name) = tag_name(line) else {
            // A damaged tag does not end the tags.
            if !line.starts_with(b"[") {
                first_tag = None;
            }
            return None;
        };
        let starts_game = first_tag.is_none_or(|first| first == name);
        first_tag.get_or_insert(name);
        starts_game.then(|| text.offset(line))
    })
}

struct Gib;

impl TextFormat for Gib {
    const LONGEST: usize = LONGEST_GAME;

    fn cut(&self, window: &Window<'_>) -> Cut {
        chunker::cut_at_last(starts(window.bytes))
    }

    fn load(&self, ChunkText { bytes, .. }: ChunkText, batch: &mut Batch) -> io::Result<()> {
        for part in chunker::split_at(&bytes, starts(&bytes)) {
            add_padded(part, "GIB", Region::Korea, batch, build);
        }
        Ok(())
    }

    fn resume(&self, window: &[u8]) -> Option<usize> {
        starts(window).next()
    }
}

fn build(text: &str, record: &mut Builder<'_>) -> Result<(), Fault> {
    let (header, moves) = Header::parse(text)?;
    let (grid, turn) = header.start()?;
    let outcome = header.add_tags(record);
    record.at(0).tag("Variant", "janggimodern").tag("SetUp", "1").tag("FEN", &grid.fen(turn));
    MoveReader::new(grid, turn).add_all(text, moves, record)?;
    record.result(outcome);
    Ok(())
}
