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

/// Other signs of those fonts, as Scidb reads them. In any code page but the Western one their bytes are common letters.
const WESTERN_SIGNS: [(u8, char); 12] = [
    (0x82, '→'),
    (0x83, '↑'),
    (0x84, '⇆'),
    (0x85, 'Δ'),
    (0x86, '○'),
    (0x87, '⊙'),
    (0x99, '□'),
    (0xB2, '⩲'),
    (0xB3, '⩱'),
    (0xB5, '∓'),
    (0xB9, '⌓'),
    (0xF7, '∞'),
];

/// The encoding of those texts that are not UTF-8. Only words count, since signs would pass for any script.
pub(super) fn guess<'t>(texts: impl Iterator<Item = &'t [u8]>) -> &'static Encoding {
    const SAMPLE: usize = 64 << 10;
    let is_figurine = |byte: &u8| SIGNS.iter().any(|(sign, ..)| sign == byte);
    let others = texts.filter(|text| str::from_utf8(text).is_err());
    let words = others.flat_map(|text| text.split(u8::is_ascii_whitespace)).filter(|word| has_foreign_letter(word));
    let sample = words.flat_map(|word| word.iter().filter(|byte| !is_figurine(byte)).chain(b" "));
    decode(&sample.take(SAMPLE).copied().collect::<Vec<_>>()).1.unwrap_or(WINDOWS_1252)
}

/// Whether it has a byte past ASCII that stands as a letter does, and not as a sign beside a move.
fn has_foreign_letter(word: &[u8]) -> bool {
    let is_move = word.iter().any(u8::is_ascii_digit);
    word.array_windows().any(|pair| match *pair {
        [0xC0..=0xFF, 0xC0..=0xFF] => true,
        _ if is_move => false,
        [0xC0..=0xFF, other] | [other, 0xC0..=0xFF] => other.is_ascii_alphabetic() || !other.is_ascii(),
        [letter, 0x80..=0xBF] => letter.is_ascii_alphabetic(),
        _ => false,
    })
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
        // As a letter it is a small one, which no capital follows.
        [0x9E, b'A'..=b'Z', ..] => true,
        [0x9E, ..] => !is_letter(at.wrapping_sub(1)) && (!is_letter(at + 1) || (at == 0 && encoding == WINDOWS_1252)),
        [_, b'a'..=b'h', b'1'..=b'8', ..] | [_, b'a'..=b'h' | b'1'..=b'8' | b'x', b'a'..=b'h' | b'x', ..] => {
            bytes[at + 1..].iter().take(4).any(|byte| matches!(byte, b'1'..=b'8'))
        }
        [_, b'0'..=b'9', ..] => false,
        _ => [WINDOWS_1251, WINDOWS_1252].contains(&encoding),
    };
    let text = encoding.decode_without_bom_handling(bytes).0;
    let character = |(at, c)| match SIGNS.iter().find(|sign| sign.0 == bytes[at] && is_sign(at)) {
        Some(sign) => sign.1,
        None if encoding == WINDOWS_1252 => western_sign(&bytes[..at], &bytes[at..]).unwrap_or(c),
        None => c,
    };
    text.chars().enumerate().map(character).collect()
}

/// The sign that starts `rest`, unless its byte is used as in prose: `„so`, `12…Nf6`, `m²`.
fn western_sign(before: &[u8], rest: &[u8]) -> Option<char> {
    let &(byte, sign) = WESTERN_SIGNS.iter().find(|(byte, _)| *byte == rest[0])?;
    let is_in_word = |byte: &u8| byte.is_ascii_alphabetic() || *byte >= 0xC0;
    let next_word = rest[1..].trim_ascii_start().split(u8::is_ascii_whitespace).next().unwrap_or_default();
    let is_before_move = next_word.iter().any(u8::is_ascii_digit) || next_word.starts_with(b"O-O");
    let is_sign = match byte {
        // This is also the ellipsis, which a move may follow at once.
        0x85 => before.last().is_none_or(u8::is_ascii_whitespace) && is_before_move && rest[1] == b' ',
        _ => !before.last().is_some_and(is_in_word) && (is_before_move || !rest.get(1).is_some_and(is_in_word)),
    };
    is_sign.then_some(sign)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_keep_their_letters_and_lose_their_figurines() {
        let cases: [(&[u8], &str); 9] = [
            (b"\x9EThe critical position", "[#]The critical position"),
            (b"\x85 g3-g4\x82, \xB912.\xA4f3\xB2", "Δ g3-g4→, ⌓12.Nf3⩲"),
            (b"\x84Sch\xF6n\x93 ist 12\x85e5 \x85 oder m\xB2", "„Schön“ ist 12…e5 … oder m²"),
            (b"12... \xBCb6 30.\xBCe2", "12... ¼b6 30.¼e2"),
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
