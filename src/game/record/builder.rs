//! Builds a record for any format but PGN: tags first, then the moves, then the result.
//!
//! Tags and tokens go straight into the batch. The record's text is the PGN that they stand for,
//! since writers and repairs copy from it, but only what is given to [`Builder::pgn`] is lexed.

use std::{borrow::Cow, mem};

use super::{
    DEEPEST_VARIATION, Known, LONGEST_GAME, SyntaxError, Tag, Token, TokenKind,
    anchor::{self, SourceAnchor},
    comment::fits_in_braces,
    entry::{Built, Entry},
    grammar::Word,
    is_tag_name,
    lexer::Lexer,
    push_tag,
    source::SourceText,
};
use crate::{
    game::diagnostic::{Code, Span},
    rules::{
        board::Outcome,
        notation::{result::Marker, script::Script},
    },
    words::excerpt,
};

/// The lexer's fast path stops this far from the end of a text.
const PADDING: &str =
    "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n";

/// One record in the making. What cannot be part of a game makes it a `bad-record`, so no step fails.
///
/// A name, move or comment that is a slice of the record's own text is located by that. Before any
/// other, say where it came from with [`Self::at`].
#[must_use = "the record is added by `finish`"]
pub(crate) struct Builder<'b> {
    source: &'b mut SourceText,
    lexer: &'b mut Lexer,
    entries: &'b mut Vec<Entry>,
    entry: Entry,
    built: Built,
    /// The record as the user wrote it. Empty in a binary format.
    written: &'b str,
    at: usize,
    /// Whether the tags are over.
    has_movetext: bool,
    /// The move number that waits for its move.
    number: u16,
    /// The token of the current line's last move.
    last_move: Option<usize>,
    /// For each open variation, its token and that of the move which it replaces.
    open: Vec<(usize, Option<usize>)>,
    /// Why the record holds no game.
    refusal: Option<(Code, String, usize)>,
}

impl<'b> Builder<'b> {
    pub(super) fn new(
        source: &'b mut SourceText,
        lexer: &'b mut Lexer,
        entries: &'b mut Vec<Entry>,
        built: Built,
        written: &'b str,
        raw: &[u8],
    ) -> Builder<'b> {
        let start = source.text.len();
        let bytes = source.raw.get_or_insert_default();
        bytes.extend_from_slice(raw);
        let entry = Entry { raw: bytes.len() - raw.len()..bytes.len(), ..Entry::game(start, &lexer.parts) };
        Builder {
            source,
            lexer,
            entries,
            entry,
            built,
            written,
            at: 0,
            has_movetext: false,
            number: 0,
            last_move: None,
            open: Vec::new(),
            refusal: None,
        }
    }

    /// Says where what follows came from: a byte offset in the record's text, or in a binary format a column, from 0.
    pub fn at(&mut self, position: usize) -> &mut Self {
        self.at = position;
        self
    }

    /// Says that what follows came from this slice of the user's record. Any other text changes nothing.
    pub fn at_slice(&mut self, fragment: &str) -> &mut Self {
        self.move_to(fragment);
        self
    }

    /// Where what was added last came from; after [`Self::pgn`], where it ended.
    pub fn position(&self) -> usize {
        self.at
    }

    /// Names the ruleset that the game is played under, whatever its tags say.
    pub fn ruleset(&mut self, name: &str) -> &mut Self {
        self.built.ruleset = Some(name.into());
        self
    }

    /// Says that the moves are spelled by adli, whatever language the user's texts are in.
    pub fn own_letters(&mut self) -> &mut Self {
        self.built.has_own_letters = true;
        self
    }

    /// Says in which notation of shogi the user wrote the moves, so that faults are told in it.
    pub fn script(&mut self, script: Script) -> &mut Self {
        self.built.script = Some(script);
        self
    }

    /// Says that what was added last stands for this slice of the user's record.
    pub fn written_as(&mut self, fragment: &str) -> &mut Self {
        let from = self.move_to(fragment) as u32;
        if let Some(anchor) = self.lexer.parts.anchors.last_mut() {
            *anchor = SourceAnchor { from, length: fragment.len() as u32, ..*anchor };
        }
        self
    }

    pub fn tag(&mut self, name: &str, value: &str) -> &mut Self {
        let known = Known::of(name.as_bytes());
        let is_plain = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !is_plain && !is_tag_name(name) {
            return self.refuse(format!("`{}` cannot be the name of a tag", excerpt(name)));
        }
        let Ok(index @ ..65_000) = u16::try_from(self.lexer.parts.tags.len() - self.entry.tags.start) else {
            return self.refuse_as(Code::GameTooLong, "the game has more than 65,000 tags".into());
        };
        let start = self.len();
        push_tag(&mut self.source.text, name, value);
        let name = Span::new(start + "[".len(), start + "[".len() + name.len());
        let span = Span::new(name.end as usize + " \"".len(), self.len() - "\"]\n".len());
        self.lexer.parts.tags.push(Tag { name, value: span, known, escaped: span.range().len() != value.len() });
        if let Some(known) = known {
            let first = &mut self.entry.first_tags[known as usize];
            *first = index.min(*first);
        }
        self.entry.movetext = self.len() as u32 - 1;
        self.anchor(span, value)
    }

    /// Lexes a text that the user wrote as PGN: movetext, tags, or a whole game. It is in place of single moves.
    pub fn pgn(&mut self, text: &str) -> &mut Self {
        let text = text.trim_ascii();
        if text.len() > LONGEST_GAME {
            return self.too_long();
        }
        if !text.starts_with('[') {
            self.start_movetext();
        }
        let start = self.entry.text.start;
        let origin = self.len();
        let tags_end = self.entry.movetext as usize;
        self.source.text.extend([text, PADDING]);
        self.entry = self.lexer.resume(self.source.text.as_bytes(), self.entry.clone(), tags_end);
        self.source.text.truncate(start + origin + text.len());
        let from = self.move_to(text);
        self.at = anchor::align(text, origin, self.written, from, &mut self.lexer.parts.anchors);
        match Lexer::rest(self.source.text.as_bytes(), self.entry.text.end.min(self.source.text.len())) {
            Some((_, true)) => {
                self.add_syntax_error(Code::BadRecord, Span::default(), "the moves go on after the game's end");
            }
            Some((at, false)) => {
                self.add_syntax_error(
                    Code::StrayText,
                    Span::new(at - start, self.len()),
                    "this text follows the result",
                );
            }
            None => {}
        }
        // A `;` comment ends only with its line.
        self.source.text.push('\n');
        self
    }

    /// One move, in any notation that PGN may have, with any glyphs such as `!?` that follow it.
    #[inline]
    pub fn mv(&mut self, word: &str) -> &mut Self {
        let Some(kind @ TokenKind::Move(_)) = self.lexer.token(word.as_bytes()) else { return self.unusual_move(word) };
        let start = self.start_movetext();
        self.source.text.push_str(word);
        self.source.text.push(' ');
        self.last_move = Some(self.lexer.parts.tokens.len());
        self.token(kind, Span::new(start, start + word.len()));
        self.anchor(Span::new(start, start + word.len()), word)
    }

    /// A move that is long, has glyphs or is no move, and so needs the grammar.
    fn unusual_move(&mut self, word: &str) -> &mut Self {
        let word = word.trim();
        let start = self.start_movetext();
        self.source.text.extend([word, &PADDING[..8]]);
        let mut at = start;
        let end = start + word.len();
        let first = self.lexer.parts.tokens.len();
        let mut is_sound = !word.is_empty() && !word.starts_with(['{', '}', '(', ')', ';', '[', '%']);
        while is_sound && at < end {
            let (length, read) = self.lexer.word(&self.source.text.as_bytes()[self.entry.text.start + at..]);
            match (read, at == start) {
                (Word::Token(kind @ (TokenKind::Move(_) | TokenKind::Unreadable)), true)
                | (Word::Token(kind @ TokenKind::Nag(_)), false) => self.token(kind, Span::new(at, at + length)),
                (Word::EnPassant, false) => {}
                _ => is_sound = false,
            }
            at += length;
        }
        self.source.text.truncate(self.entry.text.start + end);
        self.source.text.push(' ');
        self.last_move = is_sound.then_some(first);
        self.anchor(Span::new(start, end), word);
        if is_sound { self } else { self.refuse(format!("`{}` is not one move", excerpt(word))) }
    }

    /// Writes a move number, which the next move carries.
    pub fn number(&mut self, number: u16, is_black: bool) -> &mut Self {
        self.start_movetext();
        self.source.text.extend([itoa::Buffer::new().format(number), if is_black { "... " } else { ". " }]);
        self.number = number;
        self
    }

    /// Adds a word that could not be read as a move, so that the replay fails there.
    /// What would start a comment or a variation is left out.
    pub fn unreadable(&mut self, word: &str) -> &mut Self {
        let word = word.replace(['{', '}', '(', ')', ';', '[', '%'], "");
        self.last_move = Some(self.lexer.parts.tokens.len());
        let span = self.spell(TokenKind::Unreadable, [&word, "", ""], ' ');
        self.anchor(span, &word)
    }

    /// Notes what is wrong with the last move, where only its own format can tell.
    pub fn fault(&mut self, code: Code, message: String) -> &mut Self {
        let span = self.last_move.map_or_else(Span::default, |index| self.lexer.parts.tokens[index].span);
        self.add_syntax_error(code, span, message);
        self
    }

    pub fn nag(&mut self, nag: u8) -> &mut Self {
        self.spell(TokenKind::Nag(nag), ["$", itoa::Buffer::new().format(nag), ""], ' ');
        self
    }

    pub fn comment(&mut self, words: &str) -> &mut Self {
        if fits_in_braces(words) {
            let span = self.spell(TokenKind::Comment, ["{", words, "}"], ' ');
            return self.anchor(Span::new(span.start as usize + 1, span.end as usize - 1), words);
        }
        for line in words.split(['\r', '\n']).filter(|line| !line.is_empty()) {
            self.spell(TokenKind::Comment, [";", line, ""], '\n');
        }
        self
    }

    /// Starts a line that replaces the last move.
    pub fn open_variation(&mut self) -> &mut Self {
        let index = self.lexer.parts.tokens.len();
        let replaced = self.last_move.take();
        let span = self.spell(TokenKind::Variation(0), ["(", "", ""], ' ');
        match replaced {
            Some(replaced) => self.lexer.parts.tokens[replaced].branches = true,
            None => {
                self.add_syntax_error(
                    Code::MisplacedVariation,
                    span,
                    "no move stands before this variation for it to replace",
                );
            }
        }
        if self.open.len() == DEEPEST_VARIATION {
            self.add_syntax_error(Code::VariationTooDeep, span, "this variation is nested more than 100 deep");
        }
        self.open.push((index, replaced));
        self
    }

    /// Goes back to the line that the variation left.
    pub fn close_variation(&mut self) -> &mut Self {
        if let Some((index, replaced)) = self.open.pop() {
            let tokens = &mut self.lexer.parts.tokens;
            // Lines are replayed by recursion, so one that is too deep is emptied.
            if self.open.len() >= DEEPEST_VARIATION {
                tokens.truncate(index + 1);
            }
            tokens[index].kind = TokenKind::Variation((tokens.len() - index - 1) as u32);
            self.last_move = replaced;
            self.source.text.push_str(") ");
        }
        self
    }

    /// Ends the moves with a result, in place of any other that [`Self::pgn`] found. None is `*`.
    pub fn result(&mut self, outcome: Option<Outcome>) -> &mut Self {
        while !self.open.is_empty() {
            self.close_variation();
        }
        let word = Outcome::marker(outcome);
        let end = self.start_movetext();
        let old = match self.entry.marker {
            Some((marker, _)) if marker.outcome() == outcome => return self,
            old => old.map_or(end..end, |(_, span)| span.range()),
        };
        let start = self.entry.text.start;
        let parts = &mut self.lexer.parts;
        self.source.text.replace_range(start + old.start..start + old.end, word);
        let tokens = parts.tokens[self.entry.tokens.start..].iter_mut().rev().map(|token| &mut token.span);
        let errors = parts.syntax_errors[self.entry.syntax_errors.start..].iter_mut().map(|error| &mut error.span);
        let follows = |span: &&mut Span| span.start as usize >= old.end;
        for span in tokens.take_while(follows).chain(errors.filter(follows)) {
            let moved = |at: u32| at as usize + word.len() - old.len();
            *span = Span::new(moved(span.start), moved(span.end));
        }
        let span = Span::new(old.start, old.start + word.len());
        self.entry.marker = Some((Marker::standard(outcome), span));
        if old.is_empty() { self.anchor(span, "") } else { self }
    }

    /// Whether the moves have ended with a result.
    pub fn has_result(&self) -> bool {
        self.entry.marker.is_some()
    }

    /// Makes the record a `bad-record`, for the first reason that is given.
    pub fn refuse(&mut self, why: impl Into<String>) -> &mut Self {
        self.refuse_as(Code::BadRecord, why.into())
    }

    /// Adds the record to the batch.
    pub fn finish(&mut self) {
        while !self.open.is_empty() {
            self.close_variation();
        }
        if self.len() > LONGEST_GAME + 1 {
            self.too_long();
        }
        let start = self.entry.text.start;
        if let Some((code, message, at)) = self.refusal.take() {
            self.source.text.truncate(start);
            self.lexer.parts.forget(&self.entry, self.built.anchors.start);
            self.entry = Entry { raw: self.entry.raw.clone(), ..Entry::game(start, &self.lexer.parts) };
            self.at(at).anchor(Span::default(), "").add_syntax_error(code, Span::default(), message);
        }
        let parts = &self.lexer.parts;
        // A `;` comment or a malformed tag may end in spaces of its own.
        let last_tag = parts.tags[self.entry.tags.start..].last().map(|tag| tag.value.end);
        let last_token = parts.tokens[self.entry.tokens.start..].last().map(|token| token.span.end);
        let length =
            self.source.text[start..].trim_ascii_end().len().max(last_tag.max(last_token).unwrap_or(0) as usize);
        self.built.anchors.end = parts.anchors.len();
        self.entries.push(Entry {
            text: start..start + length,
            tags: self.entry.tags.start..parts.tags.len(),
            tokens: self.entry.tokens.start..parts.tokens.len(),
            syntax_errors: self.entry.syntax_errors.start..parts.syntax_errors.len(),
            movetext: self.entry.movetext.min(length as u32),
            built: Some(Box::new(mem::take(&mut self.built))),
            ..self.entry.clone()
        });
    }

    /// How long the record's text is so far.
    fn len(&self) -> usize {
        self.source.text.len() - self.entry.text.start
    }

    /// Ends the tags, if they are not over. Says where the next word will start.
    fn start_movetext(&mut self) -> usize {
        if !mem::replace(&mut self.has_movetext, true) && self.len() > 0 {
            self.source.text.push('\n');
        }
        self.len()
    }

    fn token(&mut self, kind: TokenKind, span: Span) {
        let number = mem::take(&mut self.number);
        self.lexer.parts.tokens.push(Token { kind, span, number, branches: false });
    }

    /// Appends the fragments as one token, and a separator after them.
    #[inline(always)]
    fn spell(&mut self, kind: TokenKind, fragments: [&str; 3], after: char) -> Span {
        let start = self.start_movetext();
        for fragment in fragments {
            self.source.text.push_str(fragment);
        }
        let span = Span::new(start, self.len());
        self.source.text.push(after);
        self.token(kind, span);
        span
    }

    /// Moves the current position to a fragment, if that is a slice of the user's record. Gives the current position.
    fn move_to(&mut self, fragment: &str) -> usize {
        let offset = fragment.as_ptr().addr().wrapping_sub(self.written.as_ptr().addr());
        if offset < self.written.len() {
            self.at = offset;
        }
        self.at
    }

    /// Ties a span of the text to the place that its fragment came from.
    fn anchor(&mut self, text: Span, fragment: &str) -> &mut Self {
        let from = self.move_to(fragment) as u32;
        self.lexer.parts.anchors.push(SourceAnchor { text, from, length: 0 });
        self
    }

    /// Notes a fault in a game that is kept.
    #[cold]
    fn add_syntax_error(&mut self, code: Code, span: Span, message: impl Into<Cow<'static, str>>) {
        self.lexer.parts.syntax_errors.push(SyntaxError { code, span, message: message.into() });
    }

    /// Makes the record one that is past the limit.
    pub fn too_long(&mut self) -> &mut Self {
        self.refuse_as(Code::GameTooLong, "the game is longer than 16 MiB".into())
    }

    /// Makes the record one that holds no game, for the first reason that is given.
    #[cold]
    fn refuse_as(&mut self, code: Code, message: String) -> &mut Self {
        self.refusal.get_or_insert((code, message, self.at));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::{super::Batch, *};

    #[test]
    fn a_built_record_is_what_its_text_lexes_to() {
        let mut built = Batch::default();
        let mut lexed = Batch::default();
        let mut record = built.build_binary();
        record.tag("white", "A \"B\"").tag("Board", "3").comment("first").mv("e4!?").nag(14);
        record.open_variation().mv("d4").comment("a } b").open_variation().mv("c4").close_variation().close_variation();
        record.open_variation().mv("Zz9").close_variation().mv("e5").result(Some(Outcome::Draw)).finish();
        let built = built.records().next().unwrap();
        lexed.load(built.text.into());
        let lexed = lexed.records().next().unwrap();
        assert_eq!((built.tags, built.tokens, built.marker()), (lexed.tags, lexed.tokens, lexed.marker()));
        assert_eq!((built.movetext(), built.raw()), (lexed.movetext(), &[][..]));
        assert_eq!(built.value(Known::White).unwrap(), "A \"B\"");
    }
}
