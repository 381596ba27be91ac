//! Finds the blocks in a text, and accounts for the page around them.

use std::io;

use memchr::memmem;

use super::{game, grammar::FIELD_START};
use crate::{
    formats::{
        input::Stream,
        read::{
            chunker::{self, ChunkText, TextFormat, Window},
            raw_chunk::{RawChunks, ReaderSettings, invalid},
        },
    },
    game::record::{Batch, Decoded, LONGEST_GAME, PassedOver, Region, split::Cut, starts_moves, starts_with_tag},
};

/// How far into a web page its first block is looked for.
pub(crate) const PAGE_HEAD: usize = 1 << 20;

/// A game of PGN may quote a block in a comment.
pub(crate) fn recognises(head: &[u8]) -> bool {
    let Some(first) = memmem::find(head, b"[DhtmlXQ") else { return false };
    !starts_moves(head) && !lines(&head[..first]).any(starts_with_tag)
}

pub(crate) fn may_be_web_page(head: &[u8]) -> bool {
    head.trim_ascii_start().starts_with(b"<")
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    Ok(chunker::chunks(DhtmlXq, stream.bytes, settings.chunk_size))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| b"\r\n".contains(byte))
}

/// Where each marker that starts so lies.
fn markers(text: &[u8], start: &'static str) -> impl Iterator<Item = (usize, usize)> {
    memmem::find_iter(text, start).filter_map(move |at| {
        let rest = &text[at + start.len()..];
        let end = ["]", "HTML]"].into_iter().find(|end| rest.starts_with(end.as_bytes()))?;
        Some((at, at + start.len() + end.len()))
    })
}

fn starts(text: &[u8]) -> impl Iterator<Item = usize> {
    markers(text, "[DhtmlXQ").map(|(start, _)| start)
}

struct DhtmlXq;

impl TextFormat for DhtmlXq {
    const LONGEST: usize = LONGEST_GAME;

    fn cut(&self, window: &Window<'_>) -> Cut {
        chunker::cut_at_last(starts(window.bytes))
    }

    fn load(&self, text: ChunkText, batch: &mut Batch) -> io::Result<()> {
        let bytes = &text.bytes;
        if text.starts_file && text.ends_file && !bytes.trim_ascii().is_empty() && starts(bytes).next().is_none() {
            return Err(invalid("no game was found in this text; one of DhtmlXQ starts with `[DhtmlXQ]`"));
        }
        for part in chunker::split_at(bytes, starts(bytes)) {
            let length = match starts(part).next() {
                Some(_) => markers(part, "[/DhtmlXQ").next().map_or(part.len(), |(_, end)| end),
                None => 0,
            };
            let (block, page) = part.split_at(length);
            if !block.is_empty() {
                add_block(block, batch);
            }
            pass_over_page(page, batch);
        }
        Ok(())
    }

    fn resume(&self, window: &[u8]) -> Option<usize> {
        starts(window).next()
    }
}

fn add_block(block: &[u8], batch: &mut Batch) {
    let written = Decoded::from_region(block, Region::China);
    let mut record = batch.build(&written);
    if let Err(fault) = game::build(&written.text, record.own_letters()) {
        fault.refuse("DhtmlXQ", &mut record);
    }
    record.finish();
}

/// The markup and prose around the blocks need no reading, unless they show signs of games.
fn pass_over_page(page: &[u8], batch: &mut Batch) {
    for line in page.split_inclusive(|&byte| byte == b'\n') {
        if memmem::find(line, FIELD_START.as_bytes()).is_some() {
            batch.leave_unread("this field of DhtmlXQ is not read, as it is not between `[DhtmlXQ]` and `[/DhtmlXQ]`");
        } else if starts_with_tag(line) || line.contains(&0) {
            batch.leave_unread("what starts here is not read among DhtmlXQ; save it as a file of its own");
        }
        batch.pass_over(line, PassedOver::Title);
    }
}
