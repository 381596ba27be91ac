//! Formats that are not read, so that they can be named.

use crate::game::record::{Batch, Item, Record, decode, starts_with_tag};

/// Records of these look like PGN, but have one of these tags.
const BY_TAGS: [(&[&str], &str); 2] =
    [(&["WhiteA", "WhiteB"], "bughouse (BPGN)"), (&["StartFen4", "Yellow", "YellowElo"], "four-player chess (PGN4)")];

/// Files of these have a line that starts so.
const BY_LINES: [(&[&str], &str); 3] = [
    (&["(;GM[", "(;FF[", "(;CA["], "SGF"),
    (&["001 "], "a FIDE tournament report (TRF)"),
    (&["<?xml", "<ChineseChessRecord"], "XML"),
];

/// Files with these extensions, if no reader knows their first bytes, and what to say of them.
const BY_EXTENSIONS: [(&[&str], &str); 7] = [
    (&["xqf"], "this is not an XQF file, or its first bytes are damaged"),
    (
        &["2cbh", "2cbg", "2cba", "2lid"],
        "this is a ChessBase database in the newer .2cbh format, which adli does not read; save it as .cbh or PGN",
    ),
    (
        &["si3", "sg3", "sn3", "si4", "sg4", "sn4", "si5", "sg5", "sn5"],
        "this is a Scid database, which adli does not read; export it as PGN",
    ),
    (&["cbz"], "this is a ChessBase archive with a password, which adli does not read; save it as .cbv"),
    (
        &["cbf", "cbi"],
        "this is a ChessBase database in the old .cbf format, which adli does not read; save it as .cbh or PGN",
    ),
    (
        &["cbg", "cba", "cbp", "cbt", "cbc", "cbs", "cbe", "cbj"],
        "this is a part of a ChessBase database; name its .cbh file instead",
    ),
    (
        &["cbh", "cbv"],
        if cfg!(feature = "chessbase") {
            "this is not a ChessBase file, or its first bytes are damaged"
        } else {
            "this is a ChessBase file, and adli was built without its `chessbase` feature"
        },
    ),
];

/// Other files of games, and archives that may hold some.
const OTHER_EXTENSIONS: [&str; 10] = ["2cbh", "si3", "si4", "si5", "cbz", "cbf", "7z", "rar", "tar", "tgz"];

/// Whether a file with this extension may hold games, though it is not read.
pub(super) fn holds_games(extension: &str) -> bool {
    OTHER_EXTENSIONS.contains(&extension)
}

/// Why a file with this extension is not read, unless its first bytes say more.
pub(super) fn refusal_of_file(extension: &str, head: &[u8]) -> Option<&'static str> {
    if of_head(head).is_some() {
        return None;
    }
    BY_EXTENSIONS.into_iter().find_map(|(extensions, refusal)| extensions.contains(&extension).then_some(refusal))
}

/// Whether a text may hold a record that [`of_record`] names.
pub(crate) fn may_be_among(text: &[u8]) -> bool {
    let mut tags = BY_TAGS.iter().flat_map(|(tags, _)| *tags);
    tags.any(|tag| memchr::memmem::find(text, tag.as_bytes()).is_some())
}

/// The format that a record's tags show it to be in, if that is not PGN.
pub(crate) fn of_record(record: &Record<'_>) -> Option<&'static str> {
    let is_foreign = |tags: &[&str]| !record.is_converted() && tags.iter().any(|tag| record.tag(tag).is_some());
    BY_TAGS.into_iter().find_map(|(tags, format)| is_foreign(tags).then_some(format))
}

/// The format of a text that has no line of PGN near its top. Some of its words might pass for moves.
pub(crate) fn of_head(head: &[u8]) -> Option<&'static str> {
    if head.split(|&byte| byte == b'\n').any(|line| starts_with_tag(line) || line.starts_with(b"1.")) {
        return None;
    }
    let (text, _) = decode(head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(head));
    text.lines().take(20).find_map(of_line)
}

/// The format of which a line is a sure sign.
pub(super) fn of_line(line: &str) -> Option<&'static str> {
    let is_sign = |start: &&str| match *start {
        // A player's line has fixed columns, with the points from the 81st.
        "001 " => line.starts_with(start) && line.len() > 84,
        _ => line.starts_with(start),
    };
    BY_LINES.into_iter().find_map(|(starts, format)| starts.iter().any(is_sign).then_some(format))
}

/// What is said of a record or a file in such a format.
pub(crate) fn refusal(format: &str) -> String {
    format!("this is {format}, which adli does not read")
}

/// Whether a batch holds more than blanks and comments.
pub(super) fn has_text(batch: &Batch) -> bool {
    batch.items().any(|item| match item {
        Item::Game(_) => true,
        Item::Stray { text, .. } => !is_comments(text),
        Item::Gap(_) => false,
    })
}

fn is_comments(mut text: &str) -> bool {
    while !text.is_empty() {
        let end = match text.as_bytes()[0] {
            b'{' => text.find('}'),
            b';' | b'%' => text.find(['\n', '\r']).or(Some(text.len() - 1)),
            _ => None,
        };
        let Some(end) = end else { return false };
        text = text[text.ceil_char_boundary(end + 1)..].trim_start();
    }
    true
}
