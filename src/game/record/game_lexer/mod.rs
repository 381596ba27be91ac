//! Lexes one game, and finds where it ends even when it is broken.

mod fast_path;
mod memos;
mod old_words;
mod ruling;
mod spaced;
mod tags;
mod variations;

use memchr::memmem;

pub(super) use self::memos::Memos;
use super::{
    GAME_BREAK, MOST_FAULTS, SyntaxError, Token, TokenKind, comment,
    comment::CommentEnd,
    entry::{Entry, RecordBuffers},
    grammar,
    grammar::Word,
    space::{follows_blank_line, line_end, skip_space, starts_line},
    starts::starts_with_labels,
};
use crate::{
    game::diagnostic::{Code, Span},
    rules::notation::{result::Marker, san::San},
};

const MOST_TAGS: usize = 65_000;
/// More than 16 MiB of moves has, and few enough to bound the memory of any game.
const MOST_TOKENS: usize = 6_000_000;

pub(super) struct GameLexer<'a> {
    /// From the game's first byte on.
    text: &'a [u8],
    parts: &'a mut RecordBuffers,
    memos: &'a mut Memos,
    entry: Entry,
    at: usize,
    /// The move number that waits for its move.
    number: u16,
    open: Vec<Open>,
    /// The last move of the line that is being read, as far as `(` and `)` have needed to know.
    last_move: Option<usize>,
    /// The first token that has not been searched for that move.
    searched: usize,
    /// How many tokens to keep, once a limit has been passed.
    cut_off: Option<usize>,
    /// Whether a dash with spaces round it stands within a move, once the game has shown that.
    dash_joins: Option<bool>,
}

/// A variation that is still open.
struct Open {
    /// The index of its `(`.
    token: usize,
    /// Whether it has a move before it to replace.
    placed: bool,
}

/// Whether the game goes on.
type GoesOn = bool;

impl<'a> GameLexer<'a> {
    #[inline]
    pub fn new(text: &'a [u8], parts: &'a mut RecordBuffers, memos: &'a mut Memos) -> GameLexer<'a> {
        let entry = Entry::game(0, parts);
        let tokens = parts.tokens.len();
        GameLexer {
            text,
            parts,
            memos,
            entry,
            at: 0,
            number: 0,
            open: Vec::new(),
            last_move: None,
            searched: tokens,
            cut_off: None,
            dash_joins: None,
        }
    }

    /// Goes on with a game whose tags, up to `at`, are in `entry`.
    pub fn resuming(self, entry: Entry, at: usize) -> GameLexer<'a> {
        GameLexer { entry, at, ..self }
    }

    /// Lexes the tags and then the movetext, up to the end of the game.
    #[inline]
    pub fn run(mut self) -> Entry {
        if self.tags() {
            loop {
                if self.takes_shortcuts() {
                    self.fast_words();
                }
                let end = self.at;
                let next = skip_space(self.text, self.at);
                self.at = next;
                if next == self.text.len() || self.breaks_off(end, next) || !self.anything() {
                    // A `%` line after the game's last word is not the game's.
                    if self.at == next {
                        self.at = end;
                    }
                    break;
                }
                if self.parts.tokens.len() - self.entry.tokens.start > MOST_TOKENS {
                    self.pass_limit(
                        Code::GameTooLong,
                        self.entry.tokens.start,
                        "the game has more than 6,000,000 moves, comments and marks",
                    );
                }
                if let Some(kept) = self.cut_off {
                    self.parts.tokens.truncate(kept);
                }
            }
        }
        self.finish()
    }

    /// Whether the space between two words holds a [`GAME_BREAK`].
    #[inline]
    fn breaks_off(&self, end: usize, next: usize) -> bool {
        next - end >= GAME_BREAK.len() && memmem::find(&self.text[end..next], GAME_BREAK.as_bytes()).is_some()
    }

    /// Reads whatever comes next.
    fn anything(&mut self) -> GoesOn {
        let at = self.at;
        match self.text[at] {
            b'{' if self.is_json_record(at) => return false,
            b'{' => return self.comment(),
            b';' => self.line_comment(),
            // The mark of a draw offer, which no glyph stands for.
            b'(' if self.text[at..].starts_with(b"(=)") => self.push(TokenKind::Comment, at + 3),
            b'(' if self.text[at..].starts_with(b"(ch") => self.bracketed_check(),
            b'(' => self.open_variation(),
            b')' => self.close_variation(),
            b'}' => self.stray(at + 1, "this `}` closes no comment"),
            b'[' => return self.bracket(),
            _ => return self.word(),
        }
        true
    }

    fn word(&mut self) -> GoesOn {
        if self.joins_spaced_move() {
            return true;
        }
        let rest = &self.text[self.at..];
        let (length, word) = if self.takes_shortcuts() { self.memos.word(rest) } else { grammar::word(rest) };
        let start = self.at;
        let end = self.at + length;
        match word {
            Word::Token(TokenKind::Nag(_)) if self.is_half_a_move(end) => self.push(TokenKind::Unreadable, end),
            Word::Token(TokenKind::Move(San::Null)) if self.is_ruled_line(end) => {
                self.stray(end, "this is neither a move nor a mark");
            }
            Word::Token(TokenKind::Unreadable) if start > 0 && starts_with_labels(self.text, start) => return false,
            Word::Token(kind) => self.push(kind, end),
            Word::Number(1) | Word::Bracketed(1) if self.open.is_empty() && self.starts_afresh(end) => {
                return false;
            }
            Word::Number(_) if self.text[end - 1].is_ascii_digit() && !self.may_move_after(end) => {
                if self.number == 0 {
                    self.stray(end, "no move follows this number");
                } else {
                    self.push(TokenKind::Unreadable, end);
                }
            }
            Word::Number(number) => {
                self.number = number;
                self.at = end;
            }
            Word::Bracketed(number) => self.bracketed_number(number, end),
            Word::Check(marks) => self.check_word(marks, end),
            Word::Resigns => self.resignation(end),
            Word::Marker(marker) => return self.marker(marker, end),
            Word::Dots => self.at = end,
            Word::EnPassant => {
                self.syntax_error(
                    Code::SloppyNotation,
                    Span::new(start, end),
                    "the standard has no mark for en passant",
                );
                self.at = end;
            }
            Word::UnknownGlyph => self.stray(end, "glyphs are numbered up to 255, so this one is left out"),
            // A blank among the moves stands for one that could not be read.
            Word::Stray if self.text[start] == b'_' && !starts_line(self.text, start) => {
                self.push(TokenKind::Unreadable, end);
            }
            Word::Stray => self.stray(end, "this is neither a move nor a mark"),
        }
        true
    }

    /// `N` marks a novelty, but after a move number, or as a game's last word, it is a move cut short.
    fn is_half_a_move(&self, end: usize) -> bool {
        self.text[self.at].is_ascii_alphabetic() && (self.number != 0 || self.next_after(end).is_none())
    }

    /// Three dashes are a null move, unless they have a line to themselves.
    fn is_ruled_line(&self, end: usize) -> bool {
        let next = self.text[end..].iter().find(|byte| !b" \t".contains(byte));
        self.text[self.at..end] == *b"---"
            && self.number == 0
            && starts_line(self.text, self.at)
            && matches!(next, None | Some(b'\r' | b'\n'))
    }

    /// Digits without a dot are a move number only if a move may come next. `5254` must not vanish as one.
    fn may_move_after(&self, end: usize) -> bool {
        let is_figure = |rest: &[u8]| matches!(grammar::word(rest).1, Word::Number(_) | Word::Marker(_));
        self.next_after(end).is_some_and(|rest| rest[0].is_ascii_alphabetic() || !is_figure(rest))
    }

    /// The text after a word that ends at `end`, unless the game ends there too.
    fn next_after(&self, end: usize) -> Option<&'a [u8]> {
        let next = skip_space(self.text, end);
        let rest = &self.text[next..];
        (!matches!(rest, [] | [b'[', ..]) && !self.breaks_off(end, next)).then_some(rest)
    }

    /// Whether a move 1 that ends at `end` is White's in another game: after a blank line, or in a list
    /// of games without tags, at the start of any line.
    fn starts_afresh(&mut self, end: usize) -> bool {
        let dots = self.text[self.at..end].len() > 2 || self.text.get(skip_space(self.text, end)) == Some(&b'.');
        let is_separated = follows_blank_line(self.text, self.at);
        if dots || !(is_separated || (self.tag_count() == 0 && starts_line(self.text, self.at))) {
            return false;
        }
        // After a single move it may be Black's, misnumbered. Few tokens are searched, to keep time linear.
        self.find_last_move().is_some_and(|last| {
            let tokens = |end| self.parts.tokens.iter().take(end).skip(self.entry.tokens.start).take(64);
            // Words alone, such as a title under the tags, are not yet the game's moves.
            let is_move = |token: &Token| matches!(token.kind, TokenKind::Move(_)) || token.number != 0;
            tokens(last + usize::from(is_separated)).any(is_move)
        })
    }

    fn push(&mut self, kind: TokenKind, end: usize) {
        let is_word = !matches!(kind, TokenKind::Comment | TokenKind::Variation(_));
        let number = if is_word { std::mem::take(&mut self.number) } else { 0 };
        self.parts.tokens.push(Token { kind, span: Span::new(self.at, end), number, branches: false });
        self.at = end;
    }

    /// Whether a `{` starts a file of JSON that was joined to this one, and so no comment.
    fn is_json_record(&self, at: usize) -> bool {
        let rest = &self.text[at..];
        starts_line(self.text, at)
            && (grammar::starts_json_game(rest) || (follows_blank_line(self.text, at) && grammar::starts_json(rest)))
    }

    fn comment(&mut self) -> GoesOn {
        match comment::end(self.text, self.at) {
            CommentEnd::Closed(end) => {
                self.push(TokenKind::Comment, end);
                true
            }
            CommentEnd::Runaway(end) => {
                let message = "this comment holds moves and then another `{`, so its `}` may be lost";
                self.syntax_error(Code::RunawayComment, Span::new(self.at, self.at + 1), message);
                self.push(TokenKind::Comment, end);
                true
            }
            CommentEnd::Unclosed { at, ran_out } => {
                self.syntax_error(
                    Code::UnclosedComment,
                    Span::new(self.at, self.at + 1),
                    "this comment is never closed",
                );
                self.push(TokenKind::Comment, self.text[..at].trim_ascii_end().len());
                self.entry.unsettled |= ran_out;
                false
            }
        }
    }

    /// People separate moves with semicolons, not knowing that one starts a comment.
    fn line_comment(&mut self) {
        let end = line_end(self.text, self.at);
        if !starts_line(self.text, self.at) && grammar::is_movetext(&self.text[self.at + 1..end]) {
            let message = "`;` makes the rest of its line a comment, and these moves with it";
            self.syntax_error(Code::RunawayComment, Span::new(self.at, self.at + 1), message);
        }
        self.push(TokenKind::Comment, end);
    }

    /// Takes a result, and any comments straight after it.
    fn marker(&mut self, marker: Marker, end: usize) -> GoesOn {
        let span = Span::new(self.at, end);
        let next = skip_space(self.text, end);
        // Analysts end a variation with its result too.
        if !self.open.is_empty()
            && next < self.text.len()
            && self.text[next] != b'['
            && !follows_blank_line(self.text, next)
        {
            self.stray(end, "a result inside a variation does not end the game");
            return true;
        }
        self.entry.marker = Some((marker, span));
        self.at = end;
        // A comment straight after the result still belongs to the game.
        loop {
            let next = skip_space(self.text, self.at);
            let end = match self.text.get(next) {
                Some(b'{') if self.is_json_record(next) || grammar::starts_json_game(&self.text[next..]) => {
                    return false;
                }
                Some(b'{') if !follows_blank_line(self.text, next) => match comment::end(self.text, next) {
                    CommentEnd::Closed(end) | CommentEnd::Runaway(end) => end,
                    CommentEnd::Unclosed { ran_out, .. } => {
                        self.entry.unsettled |= ran_out;
                        return false;
                    }
                },
                Some(b';') if !starts_line(self.text, next) => line_end(self.text, next),
                _ => return false,
            };
            self.at = next;
            self.push(TokenKind::Comment, end);
        }
    }

    /// Notes that a limit is passed. From here on the text is read only to find the game's end.
    #[cold]
    fn pass_limit(&mut self, code: Code, kept: usize, message: &'static str) {
        if self.cut_off.is_none() {
            let at = if code == Code::GameTooLong { 0 } else { self.at };
            self.syntax_error(code, Span::new(at, at + usize::from(self.text[at].is_ascii())), message);
            self.cut_off = Some(kept);
            self.open.clear();
        }
    }

    /// Reports the text up to `end` as stray, and skips it.
    fn stray(&mut self, end: usize, message: &'static str) {
        self.syntax_error(Code::StrayText, Span::new(self.at, end), message);
        self.at = end;
    }

    #[cold]
    fn syntax_error(&mut self, code: Code, span: Span, message: &'static str) {
        let syntax_errors = &self.parts.syntax_errors[self.entry.syntax_errors.start..];
        // One more than can be listed, so that the verdict knows to say so; and one of any new kind.
        let is_new = || {
            syntax_errors.iter().rev().take(Code::ALL.len()).all(|syntax_error| syntax_error.code != code)
                && syntax_errors.len() < 2 * MOST_FAULTS
        };
        if syntax_errors.len() <= MOST_FAULTS || (syntax_errors[syntax_errors.len() - 1].code != code && is_new()) {
            self.parts.syntax_errors.push(SyntaxError { code, span, message: message.into() });
        }
    }

    /// Closes what is still open, and says where the parts of the game end.
    #[inline]
    fn finish(mut self) -> Entry {
        if let Some(kept) = self.cut_off {
            self.parts.tokens.truncate(kept);
        }
        if let Some(innermost) = self.open.last() {
            self.syntax_error(
                Code::UnclosedVariation,
                self.parts.tokens[innermost.token].span,
                "this variation is never closed",
            );
            // What follows the `(` may be the main line's, so none of it can be judged.
            self.parts.tokens.truncate(self.open[0].token);
        }
        if self.entry.marker.is_none() {
            self.take_ruling();
            self.seek_result_in_comment();
        }
        let mut entry = self.entry;
        let last_word = self.text[..self.at].iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
        // A `;` comment or a malformed tag may end in spaces of its own.
        let last_tag = self.parts.tags[entry.tags.start..].last().map(|tag| tag.value.end);
        let last_token = self.parts.tokens[entry.tokens.start..].last().map(|token| token.span.end);
        entry.text = 0..last_word.max(last_tag.max(last_token).unwrap_or(0) as usize);
        entry.movetext = entry.movetext.min(entry.text.end as u32);
        entry.tags.end = self.parts.tags.len();
        entry.tokens.end = self.parts.tokens.len();
        entry.syntax_errors.end = self.parts.syntax_errors.len();
        entry
    }

    /// A last `;` comment may have swallowed the result.
    fn seek_result_in_comment(&mut self) {
        let Some(&Token { span, .. }) = self.parts.tokens[self.entry.tokens.start..].last() else { return };
        if let [b';', words @ ..] = &self.text[span.range()]
            && matches!(grammar::last_word(words), Some(Word::Marker(_)))
            && !grammar::is_movetext(words)
        {
            let message = "`;` makes the rest of its line a comment, and the result with it";
            self.syntax_error(Code::RunawayComment, Span { end: span.start + 1, ..span }, message);
        }
    }
}
