//! How a summary is spelled.

use memchr::{memchr, memrchr};

use crate::rules::ruleset::Ruleset;

/// Goes up with any change to the letters, or to how the same moves are played under the same ruleset file. Stored
/// summaries are then no longer used.
const EDITION: &str = "1";

/// How many plies have signs.
pub(super) const SIGNED_PLIES: usize = 8;
pub(super) const SEPARATOR: u8 = b'!';

/// The letters are the printable ones of ASCII from `#` on, and then those from `À` on.
const FIRST_LETTER: u8 = b'#';
const ASCII_LETTERS: usize = (b'~' + 1 - FIRST_LETTER) as usize;
const FIRST_WIDE_LETTER: usize = 'À' as usize;

/// What follows a summary's heading.
pub(crate) struct Summary<'a> {
    pub(super) signs: &'a [u8],
    /// The changes up to the last position that has a sign, and the rest.
    pub(super) early: &'a [u8],
    pub(super) late: &'a [u8],
    /// Whether the game has no FEN, and so can be replayed without its tags.
    pub has_usual_start: bool,
}

impl Summary<'_> {
    #[inline]
    pub fn of(text: &[u8]) -> Summary<'_> {
        fn split(text: &[u8]) -> Option<(&[u8], &[u8])> {
            memchr(SEPARATOR, text).map(|at| (&text[..at], &text[at + 1..]))
        }
        match split(text).and_then(|(signs, rest)| Some((signs, split(rest)?))) {
            Some((signs, (early, late))) => Summary { signs, early, late, has_usual_start: true },
            None => Summary { signs: &[], early: &[], late: text, has_usual_start: false },
        }
    }
}

#[inline]
pub(super) fn letter(change: usize) -> char {
    match change.checked_sub(ASCII_LETTERS) {
        None => char::from(FIRST_LETTER + change as u8),
        Some(wide) => char::from_u32((FIRST_WIDE_LETTER + wide) as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
    }
}

/// The change that each letter stands for. No letter takes more than two bytes, and to read them as a `str` would take
/// longer than all that is done with them.
#[inline(always)]
pub(super) fn changes(letters: &[u8]) -> impl Iterator<Item = usize> {
    let mut bytes = letters.iter().map(|&byte| usize::from(byte));
    std::iter::from_fn(move || match bytes.next()? {
        byte @ ..0x80 => Some(byte.wrapping_sub(FIRST_LETTER.into())),
        lead => Some(((lead & 0x1F) << 6 | bytes.next()? & 0x3F).wrapping_sub(FIRST_WIDE_LETTER - ASCII_LETTERS)),
    })
}

/// The sign of a position's hash.
#[inline]
pub(super) fn sign(hash: u32) -> u8 {
    FIRST_LETTER + (hash % ASCII_LETTERS as u32) as u8
}

/// The words before the letters. They hold a digest of the rules, since a name may come to stand for others.
pub(super) fn heading(ruleset: &Ruleset) -> [&str; 6] {
    [ruleset.name(), ":", EDITION, ":", ruleset.digest(), " "]
}

pub(crate) fn heading_of(summary: &[u8]) -> Option<&str> {
    str::from_utf8(&summary[..=memrchr(b' ', summary)?]).ok()
}

pub(crate) fn ruleset_name(heading: &str) -> Option<&str> {
    heading.rsplitn(3, ':').nth(2)
}

/// Whether the summaries that have a heading are what this ruleset would give.
pub(crate) fn heading_fits(text: &str, ruleset: &Ruleset) -> bool {
    heading(ruleset).concat() == text
}
