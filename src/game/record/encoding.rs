//! Guesses the encoding of a game that is not UTF-8.

use std::borrow::Cow;

use encoding_rs::{BIG5, Encoding, GBK, WINDOWS_1251, WINDOWS_1252};

/// Some bytes of a file, and their text.
pub(crate) struct Decoded<'a> {
    pub raw: &'a [u8],
    pub text: Cow<'a, str>,
    /// The encoding that was guessed, if the bytes are not UTF-8.
    pub guess: Option<&'static Encoding>,
}

impl<'a> Decoded<'a> {
    pub fn new(raw: &'a [u8]) -> Decoded<'a> {
        let (text, guess) = decode(raw);
        Decoded { raw, text, guess }
    }
}

/// The text, and the encoding that was guessed if it was not UTF-8.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<&'static Encoding>) {
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.into(), None);
    }
    // Tags and comments often come from different hands, so a line that is UTF-8 stays so.
    let lines = || bytes.split_inclusive(|&byte| byte == b'\n').map(|line| str::from_utf8(line).map_err(|_| line));
    let others = || lines().filter_map(Result::err);
    let by_letters = || if others().map(cyrillic_weight).sum::<isize>() > 0 { WINDOWS_1251 } else { WINDOWS_1252 };
    let encoding =
        [GBK, BIG5].into_iter().find(|encoding| has_chinese_moves(others(), encoding)).unwrap_or_else(by_letters);
    let text = lines().map(|line| line.map_or_else(|line| encoding.decode_without_bom_handling(line).0, Cow::from));
    (text.collect::<String>().into(), Some(encoding))
}

/// Whether lines are sound in an encoding, and have the sign for a move sideways or forwards.
fn has_chinese_moves<'b>(mut lines: impl Iterator<Item = &'b [u8]>, encoding: &'static Encoding) -> bool {
    let has_sign = |found: bool, line| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(line)?;
        let mut pairs = text.chars().zip(text.chars().skip(1));
        Some(
            found
                || pairs.any(|(sign, next)| {
                    "平进進".contains(sign) && (next.is_numeric() || "一二三四五六七八九".contains(next))
                }),
        )
    };
    lines.try_fold(false, has_sign).unwrap_or(false)
}

/// Cyrillic makes whole words of high bytes, where western accents sit among ASCII letters.
/// A statistical detector needs more text than one player's name.
fn cyrillic_weight(line: &[u8]) -> isize {
    let is_high_letter = |byte: &u8| matches!(byte, 0xC0..|0xA8| 0xB8);
    let words = line.split(|byte| !byte.is_ascii_alphanumeric() && !is_high_letter(byte));
    let weight = |word: &[u8]| match word.iter().filter(|byte| is_high_letter(byte)).count() {
        high if high == word.len() && high >= 3 => high.cast_signed(),
        high if high == word.len() => 0,
        // A move with a Cyrillic piece letter.
        high if is_high_letter(&word[0]) && word[word.len() - 1].is_ascii_digit() => high.cast_signed(),
        high => -high.cast_signed(),
    };
    words.map(weight).sum()
}
