//! Shortcuts through the tags and words that make up nearly every game.
//!
//! Each stops at the first thing that it is not sure of, and leaves that to the grammar.

use super::{
    GameLexer, MOST_TAGS,
    memos::{sole_token, tag_head},
};
use crate::game::{
    diagnostic::Span,
    record::{
        Tag, Token, TokenKind, comment,
        comment::CommentEnd,
        simd,
        simd::{BLOCK, Block},
    },
};

/// How many bytes the hot loop has at hand: a number, a move and a short comment, each with its space.
const WINDOW: usize = 8 + 8 + BLOCK + 2;

/// By the place of a tag's first quote: the bytes before it.
const NAME_MASKS: [u128; 17] = {
    let mut masks = [0; 17];
    let mut place = 1;
    while place < masks.len() {
        masks[place] = u128::MAX >> (8 * (16 - place));
        place += 1;
    }
    masks
};

impl GameLexer<'_> {
    /// Always true, except in the test that compares the shortcuts with the grammar.
    #[inline(always)]
    pub(super) fn takes_shortcuts(&self) -> bool {
        !(cfg!(test) && self.memos.skips_shortcuts)
    }

    /// Reads tags of the usual shape, each on the line after the last, with no escape.
    #[inline(never)]
    pub(super) fn fast_tags(&mut self) {
        let text = self.text;
        let mut end = self.at;
        while self.tag_count() < MOST_TAGS {
            let Some(window) = text.get(end..).and_then(<[u8]>::first_chunk::<{ 2 * BLOCK }>) else { break };
            let bracket = match window {
                [b'\n', b'[', ..] => 1,
                [b'\r', b'\n', b'[', ..] => 2,
                [b'[', ..] => 0,
                _ => break,
            };
            let line = &window[bracket + 1..];
            let start = end + bracket + 1;
            let (Some(block), Some(head)) = (Block::at(line, 0), line.first_chunk()) else { break };
            let marks = block.quotes_and_the_like();
            let quote = marks.trailing_zeros() as usize;
            let Some(mask) = NAME_MASKS.get(quote).filter(|_| line[quote] == b'"') else { break };
            let head = u128::from_le_bytes(*head) & mask;
            let Some(known) = self.memos.heads.get(head, move || tag_head(head)) else { break };
            let opening = start + quote;
            let mut base = start;
            let mut marks = marks & (marks - 1);
            while marks == 0 {
                base += BLOCK;
                marks = Block::at(text, base).map_or(1, Block::quotes_and_the_like);
            }
            let closing = base + marks.trailing_zeros() as usize;
            let is_closed = text.get(closing..).is_some_and(|rest| rest.starts_with(b"\"]"));
            // A name that comes again may start another game.
            if !is_closed || known.is_some_and(|known| self.has_known(known)) {
                break;
            }
            let name = Span::new(start, opening - 1);
            let value = Span::new(opening + 1, closing);
            self.push_tag(Tag { name, value, known, escaped: false });
            end = closing + 2;
        }
        self.at = end;
    }

    /// The hot loop: reads moves, move numbers and closed comments.
    ///
    /// Its pace is set by how soon it knows where the next word starts. So wherever a length can be
    /// foreseen, a branch adds a constant, and the processor runs ahead of the bytes.
    #[inline(never)]
    pub(super) fn fast_words(&mut self) {
        let tokens = &mut self.parts.tokens;
        let mut at = self.at;
        let mut number = self.number;
        let memo = &mut self.memos.tokens;
        let first_token = self.entry.tokens.start;
        let mut comment_length = 0;
        // The caller looks at the limits now and then, which spares the loop that test.
        let text = &self.text[..self.text.len().min(at + (1 << 16))];
        let Some(last) = text.len().checked_sub(WINDOW) else { return };
        // Each turn takes a ply: its number, its move and its comment, or such of these as it has.
        while at <= last {
            let start = at;
            let window = &text[at..at + WINDOW];
            let eight = |from: usize| window[from..].first_chunk().unwrap_or(&[0; 8]);
            let mut taken = 0;
            if window[0].is_ascii_digit() {
                let Some((written, length)) = move_number(eight(0)) else { break };
                // A second move 1 may be the start of another game.
                if written == 1 && length < 4 && tokens.len() > first_token {
                    break;
                }
                number = written;
                taken = length;
            }
            if let Some(word) = simd::until_space(u64::from_le_bytes(*eight(taken)))
                && let Some(kind) = memo.get(word.bytes, move || sole_token(word))
            {
                let span = Span::new(start + taken, start + taken + word.length);
                tokens.push(Token { kind, span, number, branches: false });
                number = 0;
                taken = taken + word.length + 1;
            } else if window[taken] <= b' ' {
                taken += 1;
            } else if window[taken] != b'{' {
                at += taken;
                break;
            }
            at += taken;
            if let [b'{', rest @ ..] = &window[taken..] {
                let is_alike = rest.first_chunk().is_some_and(|inside| comment::has_length(inside, comment_length))
                    && rest[comment_length - 1] <= b' ';
                if !is_alike {
                    // JSON that follows a game is no comment.
                    if rest[0] == b'"' || rest[0] < b' ' || rest[1] == b'"' {
                        break;
                    }
                    let CommentEnd::Closed(end) = comment::end(self.text, at) else { break };
                    comment_length = end - at;
                }
                let span = Span::new(at, at + comment_length);
                tokens.push(Token { kind: TokenKind::Comment, span, number: 0, branches: false });
                at += comment_length;
                at += usize::from(is_alike || text.get(at) == Some(&b' '));
            }
        }
        self.at = at;
        self.number = number;
    }
}

/// A number below 1000 with one dot or three, and its length with any one space after it.
#[inline(always)]
fn move_number(bytes: &[u8; 8]) -> Option<(u16, usize)> {
    let digit = |byte: u8| u16::from(byte - b'0');
    let dotted = |number, digits: usize| match bytes[digits + 1..] {
        [b' ' | b'\n' | b'\r', ..] => Some((number, digits + 2)),
        [b'.', b'.', b' ', ..] => Some((number, digits + 4)),
        [b'A'..=b'z', ..] => Some((number, digits + 1)),
        _ => None,
    };
    match *bytes {
        [a, b'.', ..] => dotted(digit(a), 1),
        [a, b @ b'0'..=b'9', b'.', ..] => dotted(10 * digit(a) + digit(b), 2),
        [a, b @ b'0'..=b'9', c @ b'0'..=b'9', b'.', ..] => dotted(100 * digit(a) + 10 * digit(b) + digit(c), 3),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{super::Memos, *};
    use crate::game::record::entry::RecordBuffers;

    #[test]
    fn shortcuts_change_nothing() {
        const TAGS: &str = "[Event \"a\"]|[Site \"\"]|[WhiteRatingDiff \"+5\"]|[LongerThanAnyMemo \"x\"]|[site \"a\\\"b\"]|\
            [White \"a name that is longer than one block,\tor even two blocks of bytes\"]|[Black  \"b\"]|[Red\"c\"]|\
            [Round \"1]|[White \"a\"]|[Black \"b\"]|[Date \"?\" ]|[Zü \"é\"]|[\"x\"]|[a b \"c\"]";
        const WORDS: &str = "1.|1...|01.|2.|12.|12...|12..|345.|1000.|7|e4|Nf3+|exd8=Q#|Qa1xb2+|O-O|0-0|--|---|(=)|c2=5|27.6|P|PxP|P-K4|Kt|x|K|ch|(ch)|1)|resigns|O|Ktf3|e4?!|Nc3)|exd6e.|p.|\
            e.p.|$14|!|+-|N|(|)|{a}|{ [%clk 0:05:00] }|{ [%clk 0:04:59] }|{ [%clk {:04:59] }|{ [%clk }:04:59] }|\
            {a comment that is longer than one block}|00|c8.5|1/2-0|{|}|;|%|[|1-0|1|-|0|Kf11|O-O-O|-0|-1|1/2-1/2|1/2|*|**|♘f3|\u{A0}|?x";
        const GAPS: [&str; 10] = [" ", " ", " ", " ", " ", "", "  ", "\n", "\r\n", "\n\n"];
        let mut random = fastrand::Rng::with_seed(1);
        let mut both = [false, true].map(|skips_shortcuts| Memos { skips_shortcuts, ..Memos::new() });
        for _ in 0..10_000 {
            let mut text = String::new();
            for (fragments, most, gaps) in [(TAGS, 6, &GAPS[5..]), (WORDS, 30, &GAPS[..])] {
                let fragments: Vec<_> = fragments.split('|').collect();
                for _ in 0..random.usize(..most) {
                    text.extend([*random.choice(&fragments).unwrap(), *random.choice(gaps).unwrap()]);
                }
            }
            text.push_str(&" ".repeat(random.usize(..2 * BLOCK)));
            let [fast, slow] = both.each_mut().map(|memos| {
                let mut parts = RecordBuffers::default();
                let entry = GameLexer::new(text.as_bytes(), &mut parts, memos).run();
                format!("{entry:?}\n{parts:?}")
            });
            assert_eq!(fast, slow, "{text:?}");
        }
    }
}
