//! What became of the parts of an input that are no game.
//!
//! A reader gives every stretch of its input to a record, passes over it for a reason, or leaves it unread.
//! It never prints, and never says how grave a loss is: the scan decides that.

use super::{Place, grammar};

/// Why a stretch of input needs no reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PassedOver {
    /// Spaces, line ends, and the marks that editors leave at the ends of files.
    Blank,
    /// The same, and the bytes 0xFF that some programs write for the end of a file.
    Padding,
    /// The format's own comment, or a record that it marks as no game.
    Comment,
    /// A heading, a table's header, or the brackets and fields around a list of records.
    Title,
    /// The text of a book between its games.
    Prose,
    /// The rest of a record that has been refused for its length.
    Refused,
}

impl PassedOver {
    /// Whether the bytes bear the reason out.
    fn fits(self, bytes: &[u8]) -> bool {
        match self {
            PassedOver::Blank => is_blank(bytes),
            PassedOver::Padding => trim_padding(bytes).is_empty(),
            PassedOver::Title => !holds_moves(bytes),
            PassedOver::Comment | PassedOver::Prose | PassedOver::Refused => true,
        }
    }
}

fn is_blank(mut bytes: &[u8]) -> bool {
    while let Ok((rest, ())) = grammar::space(bytes) {
        bytes = rest;
    }
    bytes.is_empty()
}

/// The bytes without [`PassedOver::Padding`] at either end.
pub(crate) fn trim_padding(mut bytes: &[u8]) -> &[u8] {
    // Where the user names an encoding, 0xFF has become the replacement character.
    const MARKS: [&[u8]; 5] = [b"\0", b"\x1A", b"\xFF", "\u{FEFF}".as_bytes(), "\u{FFFD}".as_bytes()];
    loop {
        bytes = bytes.trim_ascii();
        match MARKS.into_iter().find_map(|mark| bytes.strip_prefix(mark).or_else(|| bytes.strip_suffix(mark))) {
            Some(rest) => bytes = rest,
            None => return bytes,
        }
    }
}

/// Whether a line, a cell or a string is the moves of a game.
pub(crate) fn holds_moves(bytes: &[u8]) -> bool {
    // JSON writes a line break as `\n`.
    let mut fields = bytes.split(|byte| b"\r\n\t,;|\"\\{".contains(byte));
    fields.any(|field| !field.starts_with(b" ") && grammar::is_movetext(field.strip_prefix(b"n").unwrap_or(field)))
}

/// A stretch of input that may hold games.
#[derive(Clone, Debug)]
pub(crate) struct Unread {
    pub place: Place,
    /// The cause and the cure.
    pub why: String,
}

/// The account of one chunk.
#[derive(Debug, Default)]
pub(crate) struct Account {
    /// How many of the chunk's bytes have been accounted for.
    pub(super) bytes: usize,
    /// The first stretch that was not read. Its place counts from the start of the chunk.
    pub(super) unread: Option<Unread>,
    pub(super) notes: Vec<String>,
}

impl Account {
    pub(super) fn pass_over(&mut self, bytes: &[u8], reason: PassedOver, place: Place) {
        if !reason.fits(bytes) {
            let blanks = bytes.len() - bytes.trim_ascii_start().len();
            self.leave_unread(place.after(&bytes[..blanks]), "this text belongs to no record; move it to another file");
        }
    }

    pub(super) fn leave_unread(&mut self, place: Place, why: &str) {
        self.unread.get_or_insert_with(|| Unread { place, why: why.into() });
    }
}
