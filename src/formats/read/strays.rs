//! Tells a title or a remark between games of PGN from the start of a file of another kind that was joined on.

use encoding_rs::{UTF_16BE, UTF_16LE};
use memchr::memmem;

use super::foreign;
use crate::{
    formats::{
        csv, dhtmlxq, epd,
        input::{Storage, binary_kind},
        shogi, wxf,
    },
    game::record::{holds_moves, starts_json},
};

/// How much of a text is looked at to tell whether it is a table.
const HEAD: usize = 4096;

/// Where in stray text games may start that are not read, and what to say of them.
/// `raw` has the text's bytes, after the one before them.
pub(super) fn why_unread(text: &str, raw: &[u8], storage: Storage) -> Option<(usize, String)> {
    if is_other_width(text, storage) {
        let why =
            "the file changes to or from UTF-16 here, and that part is not read; save each part as a file of its own";
        return Some((0, why.into()));
    }
    let (offset, kind) = binary(text, raw).or_else(|| records(text))?;
    Some((offset, format!("what starts here is {kind}, which is not read among PGN; save it as a file of its own")))
}

/// The first line that starts binary data.
fn binary(text: &str, raw: &[u8]) -> Option<(usize, &'static str)> {
    let kind_at = |start: usize| binary_kind(&raw[start..]);
    if let Some(kind) = kind_at(0).or_else(|| kind_at(1)) {
        return Some((0, kind));
    }
    let raw_starts = memchr::memchr_iter(b'\n', &raw[1..]).map(|end| end + 2);
    let starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
    starts.zip(raw_starts).find_map(|(start, raw_start)| Some((start, kind_at(raw_start)?)))
}

/// Whether a line is a row with moves in a cell, or the header of the games table that `rest` starts with.
fn is_table(line: &str, rest: &[u8], searches_left: &mut u8) -> bool {
    let Some((_, cells)) = line.split_once([',', ';', '\t', '|']) else { return false };
    if holds_moves(cells.as_bytes()) {
        return true;
    }
    // Looking for a header is slow, so it is done only for a likely line, and only a few times.
    let line = line.to_ascii_lowercase();
    if *searches_left == 0 || !["white", "move", "pgn", "result"].iter().any(|title| line.contains(title)) {
        return false;
    }
    *searches_left -= 1;
    let head = &rest[..rest.len().min(HEAD)];
    let has_rows = head.trim_ascii().iter().any(|byte| b"\r\n".contains(byte));
    has_rows && csv::read::recognises(head)
}

/// The first line that starts a record of another format.
fn records(text: &str) -> Option<(usize, &'static str)> {
    // A comment may quote anything.
    let mut is_in_comment = false;
    let mut header_searches = 8;
    for line in text.split_inclusive(['\n', '\r']) {
        let offset = nom::Offset::offset(text, line);
        let rest = text[offset..].trim_start_matches([' ', '\t', '\u{FEFF}']).as_bytes();
        let kind = if is_in_comment {
            None
        } else if starts_json(rest.strip_prefix(b"[").map_or(rest, <[u8]>::trim_ascii_start)) {
            Some("JSON")
        } else if line.contains('/') && epd::read::recognises(line.as_bytes()) {
            Some("EPD")
        } else if wxf::read::recognises(line.as_bytes()) {
            Some("WXF")
        } else if !rest.starts_with(b"{") && dhtmlxq::read::recognises(line.as_bytes()) {
            Some("DhtmlXQ")
        } else if !rest.starts_with(b"{") && is_table(line, rest, &mut header_searches) {
            Some("a table")
        } else {
            shogi::format_of_line(line).or_else(|| foreign::of_line(line))
        };
        if let Some(kind) = kind {
            return Some((offset, kind));
        }
        if let Some(brace) = memchr::memrchr2(b'{', b'}', line.as_bytes()) {
            is_in_comment = line.as_bytes()[brace] == b'{';
        }
    }
    None
}

/// Whether stray text is PGN in UTF-16 where the file started otherwise, or the other way round.
fn is_other_width(text: &str, storage: Storage) -> bool {
    let is_pgn = |bytes: &[u8]| {
        [&b"\"]"[..], b"1. "].iter().any(|sign| {
            memmem::find_iter(bytes, sign).any(|at| {
                bytes[at.saturating_sub(4)..]
                    .iter()
                    .take(12)
                    .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
            })
        })
    };
    let narrowed = |split: fn(u16) -> [u8; 2]| is_pgn(&text.encode_utf16().flat_map(split).collect::<Vec<_>>());
    match storage.encoding {
        Some(encoding) if encoding == UTF_16LE => narrowed(u16::to_le_bytes),
        Some(encoding) if encoding == UTF_16BE => narrowed(u16::to_be_bytes),
        _ => text.contains("\"\0]") || text.contains("1\0.\0"),
    }
}
