//! The results that end a game's moves only where the context shows it: `0-0` is castling too, and `+/-` a glyph.

use super::GameLexer;
use crate::{
    game::{
        diagnostic::Span,
        record::{Known, TokenKind},
    },
    rules::notation::result,
};

impl GameLexer<'_> {
    /// Takes the last words for the result, if the Result tag says the same or no move comes before them.
    #[cold]
    pub(super) fn take_ruling(&mut self) {
        let tags = &self.parts.tags[self.entry.tags.start..];
        let tokens = &self.parts.tokens[self.entry.tokens.start..];
        let tag = |known: Known| tags.get(usize::from(self.entry.first_tags[known as usize]));
        let text = self.text[..self.at].trim_ascii_end();
        let movetext = (self.entry.movetext as usize).min(text.len());

        let tagged = tag(Known::Result).map(|tag| &self.text[tag.value.range()]);
        let start = match tagged.and_then(|tagged| text[movetext..].strip_suffix(tagged)) {
            Some(before) if before.last().is_some_and(|&last| last <= b' ' || last == b'}') => movetext + before.len(),
            _ if tag(Known::Fen).is_some() => return,
            _ => {
                let comments = tokens.iter().take_while(|token| token.kind == TokenKind::Comment);
                let after = comments.last().map_or(movetext, |comment| (comment.span.end as usize).min(text.len()));
                text.len() - text[after..].trim_ascii_start().len()
            }
        };
        let marker = str::from_utf8(&text[start..]).ok().and_then(result::tag_value);
        let kept = tokens.partition_point(|token| (token.span.start as usize) < start);
        let is_in_token = tokens[..kept].last().is_some_and(|token| token.span.end as usize > start);
        if let Some(marker) = marker.filter(|marker| marker.is_unusual() && !is_in_token && self.open.is_empty()) {
            self.entry.marker = Some((marker, Span::new(start, text.len())));
            self.parts.tokens.truncate(self.entry.tokens.start + kept);
            let strays = self
                .parts
                .syntax_errors
                .extract_if(self.entry.syntax_errors.start.., |error| error.span.start as usize >= start);
            strays.for_each(drop);
        }
    }
}
