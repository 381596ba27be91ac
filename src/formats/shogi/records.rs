//! Cuts a file of shogi into its games, before they are decoded.
//!
//! In Shift-JIS no line break is ever part of another character, and nor is the first byte of a line.

use std::io;

use nom::Offset;

use crate::{
    formats::{
        assembly::{Fault, add_padded},
        read::chunker::{self, ChunkText, TextFormat, Window},
    },
    game::record::{Batch, Builder, LONGEST_GAME, PassedOver, Region, split::Cut},
    rules::notation::script::Script,
};

pub(super) struct Records {
    pub name: &'static str,
    pub script: Script,
    /// Where each game starts.
    pub starts: fn(&[u8]) -> Vec<usize>,
    pub build: fn(&str, &mut Builder<'_>) -> Result<(), Fault>,
}

impl TextFormat for Records {
    const LONGEST: usize = LONGEST_GAME;

    fn cut(&self, window: &Window<'_>) -> Cut {
        chunker::cut_at_last((self.starts)(window.bytes).into_iter())
    }

    fn load(&self, ChunkText { bytes, .. }: ChunkText, batch: &mut Batch) -> io::Result<()> {
        for part in chunker::split_at(&bytes, (self.starts)(&bytes).into_iter()) {
            let is_remark = |line: &[u8]| {
                if self.script == Script::Csa { line[0] == b'\'' || line == b"/" } else { line[0] == b'#' }
            };
            if lines(part).all(is_remark) {
                batch.pass_over(part, PassedOver::Comment);
                continue;
            }
            add_padded(part, self.name, Region::Japan, batch, |text, record| {
                (self.build)(text, record.script(self.script))
            });
        }
        Ok(())
    }

    fn resume(&self, window: &[u8]) -> Option<usize> {
        (self.starts)(window).into_iter().find(|&start| start > 0)
    }
}

/// The lines that are not blank, trimmed.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let parts = chunker::split_at(text, memchr::memchr2_iter(b'\r', b'\n', text));
    let trimmed = parts.map(<[u8]>::trim_ascii).map(|line| line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line));
    trimmed.filter(|line| !line.is_empty())
}

/// The same, of a decoded text.
pub(super) fn text_lines(text: &str) -> impl Iterator<Item = &str> {
    lines(text.as_bytes())
        .map(|line| text[text.as_bytes().offset(line)..][..line.len()].trim())
        .filter(|line| !line.is_empty())
}

/// The format of which a line among PGN is a sure sign.
pub(crate) fn format_of_line(line: &str) -> Option<&'static str> {
    let starts_with = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    if starts_with(&["#KIF", "手合割", "手数--", "先手：", "開始日時："]) {
        Some("shogi in KIF")
    } else if starts_with(&["'CSA", "+7776FU", "+2726FU"]) || matches!(line.trim_end(), "V2.1" | "V2.2" | "V3.0") {
        Some("shogi in CSA")
    } else {
        starts_with(&["position startpos", "position sfen ", "startpos moves "]).then_some("shogi in USI")
    }
}
