//! Decodes a chunk of PGN that is not all UTF-8, game by game, since archives are joined from files of every encoding.

use std::ops::Range;

use encoding_rs::Encoding;

use super::{SyntaxError, encoding::decode, entry::Entry, lexer::Lexer};
use crate::game::diagnostic::{Code, Span};

/// Appends the text of `raw` to `text`, and gives its entries. `found` is what the bytes lexed to,
/// which shows where the games lie. `on_guess` is told the index of each game whose encoding is guessed.
#[cold]
pub(super) fn transcode(
    raw: &[u8],
    found: Vec<Entry>,
    lexer: &mut Lexer,
    text: &mut String,
    mut on_guess: impl FnMut(usize, &'static Encoding),
) -> Vec<Entry> {
    let mut found = found.into_iter().peekable();
    let mut entries = Vec::new();
    let mut done = 0;
    while let Some(first) = found.next() {
        let mut range = first.raw.clone();
        // Half of a Chinese character can look like the result ½, and end its game too soon.
        let is_half = |(_, span): (_, Span)| span.range().len() == 1 && !raw[range.end - 1].is_ascii();
        if first.marker.is_some_and(is_half) && raw.get(range.end).is_some_and(|&next| next > b' ') {
            range.end = found.next_if(|next| !next.is_game).map_or(range.end, |rest| rest.raw.end);
        }
        text.push_str(&decode(&raw[std::mem::replace(&mut done, range.end)..range.start]).0);
        let start = text.len();
        let (decoded, guess) = decode(&raw[range.clone()]);
        text.push_str(&decoded);
        let Some(encoding) = guess else {
            entries.push(Entry { text: start..text.len(), raw: range, ..first });
            continue;
        };
        let mut at = start;
        let mut to_raw = raw_offsets(&decoded, raw, range.clone());
        while let Some(mut entry) = lexer.next(text.as_bytes(), at) {
            at = entry.text.end.max(at + 1);
            entry.raw = to_raw(entry.text.start - start)..to_raw(entry.text.end - start);
            let foreign = text[entry.text.clone()].char_indices().find(|(_, c)| !c.is_ascii());
            if let Some((at, first)) = foreign
                && entry.is_game
            {
                let message = format!("this is not UTF-8, so it was read as {}", encoding.name()).into();
                let span = Span::new(at, at + first.len_utf8());
                lexer.parts.syntax_errors.push(SyntaxError { code: Code::GuessedEncoding, span, message });
                entry.syntax_errors.end += 1;
                on_guess(entries.len(), encoding);
            }
            entries.push(entry);
        }
    }
    text.push_str(&decode(&raw[done..]).0);
    entries
}

/// Maps offsets in a text, asked in order, to those in the bytes that it was decoded from. Both have the same words.
fn raw_offsets(text: &str, raw: &[u8], range: Range<usize>) -> impl FnMut(usize) -> usize {
    let words = text.as_bytes().split(u8::is_ascii_whitespace);
    let raw_words = raw[range.clone()].split(u8::is_ascii_whitespace);
    let mut lengths = words.zip(raw_words).map(|(word, raw)| (word.len(), raw.len())).peekable();
    let mut start = 0;
    let mut raw_start = range.start;
    move |offset| {
        while let Some((length, raw_length)) = lengths.next_if(|(length, _)| start + length < offset) {
            start += length + 1;
            raw_start += raw_length + 1;
        }
        match lengths.peek() {
            Some(&(length, raw_length)) if offset - start == length => raw_start + raw_length,
            Some(&(_, raw_length)) => raw_start + raw_length.min(offset - start),
            None => range.end,
        }
    }
}
