//! Names and comments. A database does not say which encoding they are in.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1251, WINDOWS_1252};

use crate::game::record::decode;

/// What ChessBase's fonts show for some bytes, and for the private characters that newer versions store.
const SIGNS: [(u8, char, &str); 7] = [
    (0xA2, '\u{E024}', "K"),
    (0xA3, '\u{E025}', "Q"),
    (0xA4, '\u{E028}', "N"),
    (0xA5, '\u{E027}', "B"),
    (0xA6, '\u{E026}', "R"),
    (0xA7, '\u{E029}', "P"),
    (0x9E, '\u{E005}', "[#]"),
];

/// The encoding of those texts that are not UTF-8.
pub(super) fn guess<'t>(texts: impl Iterator<Item = &'t [u8]>) -> &'static Encoding {
    const SAMPLE: usize = 16 << 10;
    let is_sign = |byte: &u8| SIGNS.iter().any(|(sign, ..)| sign == byte);
    let others = texts.filter(|text| str::from_utf8(text).is_err());
    let sample = others.flat_map(|text| text.iter().filter(|byte| !is_sign(byte)).chain(b" "));
    decode(&sample.take(SAMPLE).copied().collect::<Vec<_>>()).1.unwrap_or(WINDOWS_1252)
}

/// What follows the first zero in a field is left over from before.
pub(super) fn terminated(field: &[u8]) -> &[u8] {
    &field[..memchr::memchr(0, field).unwrap_or(field.len())]
}

pub(super) fn name<'t>(field: &'t [u8], encoding: &'static Encoding) -> Cow<'t, str> {
    let bytes = terminated(field).trim_ascii();
    let first = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    match str::from_utf8(bytes) {
        Ok(name) => name.into(),
        // The field's end may fall within a character.
        Err(error) if error.error_len().is_none() && !first.is_ascii() => first.into(),
        Err(_) => encoding.decode_without_bom_handling(bytes).0,
    }
}

/// A comment, with letters for its figurines.
pub(super) fn comment(bytes: &[u8], encoding: &'static Encoding) -> String {
    let text = str::from_utf8(bytes).map_or_else(|_| with_signs(bytes, encoding), String::from);
    let mut plain = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").trim().chars() {
        match SIGNS.iter().find(|(_, private, _)| *private == c) {
            Some((.., sign)) => plain += sign,
            // A comment with a brace in it could not stand between braces.
            None if c == '{' => plain.push('('),
            None if c == '}' => plain.push(')'),
            None if c.is_control() && c != '\n' => plain.push(' '),
            None => plain.push(c),
        }
    }
    plain
}

/// The signs' bytes are also letters and currencies, which their neighbours give away.
fn with_signs(bytes: &[u8], encoding: &'static Encoding) -> String {
    if !encoding.is_single_byte() {
        return encoding.decode_without_bom_handling(bytes).0.into();
    }
    let is_letter = |at: usize| bytes.get(at).is_some_and(|&byte| byte.is_ascii_alphabetic() || byte >= 0xC0);
    let is_sign = |at: usize| match bytes[at..] {
        [0x9E, ..] => !is_letter(at.wrapping_sub(1)) && !is_letter(at + 1),
        [_, b'a'..=b'h', b'1'..=b'8', ..] | [_, b'a'..=b'h' | b'1'..=b'8' | b'x', b'a'..=b'h' | b'x', ..] => {
            bytes[at + 1..].iter().take(4).any(|byte| matches!(byte, b'1'..=b'8'))
        }
        [_, b'0'..=b'9', ..] => false,
        _ => [WINDOWS_1251, WINDOWS_1252].contains(&encoding),
    };
    let text = encoding.decode_without_bom_handling(bytes).0;
    let character = |(at, c)| SIGNS.iter().find(|sign| sign.0 == bytes[at] && is_sign(at)).map_or(c, |sign| sign.1);
    text.chars().enumerate().map(character).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_keep_their_letters_and_lose_their_figurines() {
        let cases: [(&[u8], &str); 5] = [
            (b"\x9E Besser w\xE4re \xA4bd7 oder \xA6xe1.\r\n", "[#] Besser wäre Nbd7 oder Rxe1."),
            (b"The \xA5 won \xA3100 {sic}", "The B won £100 (sic)"),
            (b"Dra\x9Een played \xA3h5", "Dražen played Qh5"),
            (b"\xCB\xF3\xF7\xF8\xE5 \xE1\xFB\xEB\xEE \xF1\xFB\xE3\xF0\xE0\xF2\xFC \xA2g1", "Лучше было сыграть Kg1"),
            ("Ещё \u{E028}f3".as_bytes(), "Ещё Nf3"),
        ];
        for (bytes, text) in cases {
            assert_eq!(comment(bytes, guess([bytes].into_iter())), text);
        }
    }

    #[test]
    fn a_name_keeps_its_last_letter_unless_that_is_cut() {
        assert_eq!(name(b"Jos\xE9\0old", WINDOWS_1252), "José");
        assert_eq!(name(&"Таль".as_bytes()[..7], WINDOWS_1252), "Тал");
    }
}
