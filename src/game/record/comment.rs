//! Where a comment in braces ends, even when its `}` is missing.

use memchr::{memchr_iter, memchr2};

use super::{
    GAME_BREAK, TokenKind, grammar,
    grammar::Word,
    simd::{BLOCK, Block},
    space::starts_line,
};

/// How a comment ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CommentEnd {
    /// Just after its `}`.
    Closed(usize),
    /// The same, but it holds a `{` straight after a move, so that `}` may be another comment's.
    Runaway(usize),
    /// At the next game's first tag, at a [`GAME_BREAK`], or with the text.
    Unclosed {
        at: usize,
        /// Whether more text could still close it.
        ran_out: bool,
    },
}

/// The end of the comment whose `{` is at `open`.
#[inline(always)]
pub(super) fn end(text: &[u8], open: usize) -> CommentEnd {
    // A score and a clock take more than one block.
    if let (Some(first), Some(second)) = (Block::at(text, open + 1), Block::at(text, open + 1 + BLOCK)) {
        let [first, second] = [first, second].map(|block| u64::from(block.braces_and_the_like()));
        let brace = open + 1 + (first | second << BLOCK).trailing_zeros() as usize;
        if text.get(brace) == Some(&b'}') {
            return CommentEnd::Closed(brace + 1);
        }
    }
    end_of_long(text, open)
}

/// Whether the comment that goes on so after its `{` has just this length. Clock comments are all
/// of one, and checking a guess is quicker than waiting for a search.
#[inline(always)]
pub(super) fn has_length(inside: &[u8; BLOCK], length: usize) -> bool {
    // The shift drops the bytes after the `}`, which must then be the only bit left.
    let closer = length.wrapping_sub(2);
    inside.get(closer) == Some(&b'}')
        && Block::of(inside).braces_and_the_like() << (BLOCK - 1 - closer) == 1 << (BLOCK - 1)
}

/// A comment may quote tags, but a tag line and then another `{` means that its `}` was lost.
#[inline(never)]
fn end_of_long(text: &[u8], open: usize) -> CommentEnd {
    let mut from = open + 1;
    let mut is_runaway = false;
    loop {
        from += text[from..].iter().take_while(|&&byte| byte == b'{').count();
        let brace = memchr2(b'{', b'}', &text[from..]).map(|found| from + found);
        if let Some(brace) = brace.filter(|&brace| text[brace] == b'}') {
            return if is_runaway { CommentEnd::Runaway(brace + 1) } else { CommentEnd::Closed(brace + 1) };
        }
        let mut brackets = memchr_iter(b'[', &text[from..brace.unwrap_or(text.len())]).map(|found| from + found);
        match (brackets.find(|&at| is_tag_line(text, at)), brace) {
            (Some(at), _) => return CommentEnd::Unclosed { at, ran_out: brace.is_none() },
            (None, None) => return CommentEnd::Unclosed { at: text.len(), ran_out: true },
            (None, Some(brace)) if is_game_break(text, brace - 1) => {
                return CommentEnd::Unclosed { at: brace - 1, ran_out: false };
            }
            (None, Some(brace)) => {
                if matches!(grammar::last_word(&text[from..brace]), Some(Word::Token(TokenKind::Move(_)))) {
                    is_runaway = true;
                }
                from = brace + 1;
            }
        }
    }
}

fn is_game_break(text: &[u8], at: usize) -> bool {
    text[at..].starts_with(GAME_BREAK.as_bytes()) && starts_line(text, at)
}

fn is_tag_line(text: &[u8], at: usize) -> bool {
    starts_line(text, at) && grammar::tag_start(&text[at..]).is_some()
}

/// Whether a comment with these words reads back whole when it is put in braces.
pub(crate) fn fits_in_braces(words: &str) -> bool {
    if memchr2(b'{', b'}', words.as_bytes()).is_none() {
        return true;
    }
    let braced = format!("{{{words}}}");
    matches!(end(braced.as_bytes(), 0), CommentEnd::Closed(end) | CommentEnd::Runaway(end) if end == braced.len())
}
