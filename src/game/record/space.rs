//! Spaces and lines, between the words of a record.

use memchr::memchr2;

use super::grammar;

/// Past spaces, and past lines that start with `%`, which the standard keeps for other programs.
#[inline]
pub(super) fn skip_space(text: &[u8], mut at: usize) -> usize {
    loop {
        match text.get(at) {
            Some(0..=b' ') => at += 1,
            Some(b'%') if starts_line(text, at) => at = line_end(text, at),
            Some(0x80..) => match grammar::space(&text[at..]) {
                Ok((rest, ())) => at = text.len() - rest.len(),
                Err(_) => return at,
            },
            _ => return at,
        }
    }
}

pub(super) fn line_end(text: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |found| at + found)
}

/// Whether only an indent stands before `at` on its line.
pub(super) fn starts_line(text: &[u8], at: usize) -> bool {
    let before = &text[..at];
    let before = before.strip_suffix("\u{FEFF}".as_bytes()).unwrap_or(before);
    before.iter().rfind(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(|byte| matches!(byte, b'\n' | b'\r'))
}

/// Whether a blank line comes just before `at`.
pub(super) fn follows_blank_line(text: &[u8], at: usize) -> bool {
    let before = &text[..at];
    let before = before.strip_suffix("\u{FEFF}".as_bytes()).unwrap_or(before);
    let gap = &before[before.trim_ascii_end().len()..];
    let count = |wanted| gap.iter().filter(|&&byte| byte == wanted).count();
    match count(b'\n') {
        0 => count(b'\r') > 1,
        breaks => breaks > 1,
    }
}
