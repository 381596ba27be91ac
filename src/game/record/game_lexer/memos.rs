//! What the lexer remembers of the words that it has met.

use crate::{
    game::record::{
        Known, TokenKind,
        grammar::{self, Word},
        memo::Memo,
        simd::{self, ShortWord},
    },
    rules::notation::san::San,
};

/// The grammar's answers for words of up to 7 bytes, and for tag names of up to 15.
pub(in crate::game::record) struct Memos {
    /// For a word that is one move or glyph and no more.
    pub(super) tokens: Memo<u64, Option<TokenKind>, { 1 << 14 }>,
    /// For any other: how it starts, and how many bytes that takes.
    pub(super) starts: Memo<u64, Option<(u8, Word)>, { 1 << 11 }>,
    /// For a tag up to its first quote.
    pub(super) heads: Memo<u128, Option<Option<Known>>, { 1 << 9 }>,
    /// Set by a test, so that no shortcut is taken.
    pub(super) skips_shortcuts: bool,
}

impl Memos {
    pub fn new() -> Memos {
        Memos { tokens: Memo::new(None), starts: Memo::new(None), heads: Memo::new(None), skips_shortcuts: false }
    }

    /// The token that all of a short word is, if it is one.
    #[inline]
    pub fn token(&mut self, word: &[u8]) -> Option<TokenKind> {
        let bytes = word.iter().rfold(0, |bytes, &byte| bytes << 8 | u64::from(byte));
        let short = simd::until_space(bytes).filter(|short| short.length == word.len())?;
        self.tokens.get(short.bytes, || sole_token(short))
    }

    /// What [`grammar::word`] says of a text.
    pub fn word(&mut self, text: &[u8]) -> (usize, Word) {
        let short = text.first_chunk().and_then(|bytes| simd::until_space(u64::from_le_bytes(*bytes)));
        let start = short.and_then(|word| self.starts.get(word.bytes, || sure_start(word)));
        start.map_or_else(|| grammar::word(text), |(length, word)| (length.into(), word))
    }
}

/// How a word starts, if no text after it could change that.
#[cold]
fn sure_start(word: ShortWord) -> Option<(u8, Word)> {
    let bytes = &word.bytes.to_le_bytes()[..word.length];
    let (length, start) = grammar::word(bytes);
    let is_sure = match start {
        Word::Token(TokenKind::Move(San::Descriptive(_))) => false,
        Word::Token(TokenKind::Move(_)) => !bytes.starts_with(b"---"),
        Word::Token(TokenKind::Nag(_)) => !bytes[0].is_ascii_alphabetic(),
        Word::Marker(marker) => marker.standard,
        _ => false,
    };
    (is_sure && matches!(bytes[length..], [] | [b'!' | b'?' | b')', ..])).then_some((length as u8, start))
}

#[cold]
pub(super) fn sole_token(word: ShortWord) -> Option<TokenKind> {
    match sure_start(word)? {
        (length, Word::Token(kind)) if usize::from(length) == word.length => Some(kind),
        _ => None,
    }
}

/// The tag's name, if these bytes are a name, a space and then zeros.
#[cold]
pub(super) fn tag_head(head: u128) -> Option<Option<Known>> {
    let bytes = head.to_le_bytes();
    let (rest, name) = grammar::name(&bytes).ok()?;
    matches!(rest, [b' '] | [b' ', 0, ..]).then(|| Known::of(name))
}
