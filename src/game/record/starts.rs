//! Tells from its first words whether a text starts a game.

use super::{
    Known, TokenKind,
    comment::{self, CommentEnd},
    grammar::{self, Word},
    space::{follows_blank_line, skip_space, starts_line},
};
use crate::rules::notation::san::{NO_LETTER, San};

/// Whether a game starts with lines such as `White: Ash`: above its moves, or at the very top of its tags. One must name
/// a player, since mail has a `Date:` too.
pub(super) fn starts_with_labels(text: &[u8], start: usize) -> bool {
    let mut at = start;
    let mut named = Vec::new();
    while let Some((tag, end)) = grammar::label(text, at)
        && starts_line(text, at)
        && !named.contains(&tag.known)
    {
        named.push(tag.known);
        at = skip_space(text, end);
    }
    let is_above_tags = || grammar::tag_start(&text[at..]).is_some() && !follows_blank_line(text, at);
    named.iter().any(|known| matches!(known, Some(Known::White | Known::Black)))
        && (starts_bare_game(text, at) || is_above_tags())
}

/// Past any comments in braces, and whether the text ran out inside one.
pub(super) fn skip_comments(text: &[u8], mut at: usize) -> (usize, bool) {
    while text.get(at) == Some(&b'{') && !grammar::starts_json(&text[at..]) {
        match comment::end(text, at) {
            CommentEnd::Closed(end) | CommentEnd::Runaway(end) => at = skip_space(text, end),
            CommentEnd::Unclosed { at, ran_out } => return (at, ran_out),
        }
    }
    (at, false)
}

/// Whether a text starts with a well-formed tag.
pub(crate) fn starts_with_tag(text: &[u8]) -> bool {
    grammar::well_formed_tag(text, 0).is_some()
}

/// Whether a text starts with a JSON object.
pub(crate) fn starts_json(text: &[u8]) -> bool {
    grammar::starts_json(text)
}

/// Whether a text starts as a game without tags does.
pub(crate) fn starts_moves(text: &[u8]) -> bool {
    starts_bare_game(text, 0)
}

/// Whether a game without tags starts here: `1.` and a move, or a move that no prose follows.
pub(super) fn starts_bare_game(text: &[u8], start: usize) -> bool {
    let mut at = start;
    let mut words = std::iter::from_fn(|| {
        text.get(at).filter(|next| !b"{}();[".contains(next))?;
        let (length, word) = grammar::word(&text[at..]);
        at = skip_space(text, at + length);
        Some(word)
    });
    let is_move = |word| matches!(word, Word::Token(TokenKind::Move(san)) if san != San::Null && !san.is_only_files());
    match words.next() {
        // The first move may be the one with a typo.
        Some(Word::Number(1) | Word::Bracketed(1)) => match words.find(|&word| word != Word::Dots) {
            Some(Word::Token(TokenKind::Unreadable)) => {
                words.next().is_some_and(is_move)
                    && words.next().is_some_and(|word| word != Word::Token(TokenKind::Unreadable))
            }
            Some(Word::Token(TokenKind::Move(San::Descriptive(_)))) => ends_without_prose(text, start),
            first => first.is_some_and(is_move),
        },
        // Figures alone, such as `12.5`, are far likelier a score than a soldier's move.
        Some(Word::Token(TokenKind::Move(San::Relative(relative)))) if relative.letter == NO_LETTER => false,
        Some(Word::Token(TokenKind::Move(San::Descriptive(_)))) => false,
        Some(first) => {
            is_move(first) && !matches!(words.next(), Some(Word::Token(TokenKind::Unreadable) | Word::Stray))
        }
        None => false,
    }
}

/// Whether the moves from `start` come to their end before any prose. Those of a book do not, and it has its own reader.
fn ends_without_prose(text: &[u8], start: usize) -> bool {
    const FURTHEST: usize = 400;
    let mut at = start;
    let mut was_unreadable = false;
    for _ in 0..FURTHEST {
        let (after_comments, _) = skip_comments(text, at);
        let rest = &text[after_comments..];
        if rest.is_empty() || grammar::tag_start(rest).is_some() {
            return true;
        }
        let (length, word) = grammar::word(rest);
        at = skip_space(text, after_comments + length);
        match word {
            // Stars in a row end a section.
            Word::Marker(_) => return text.get(at) != Some(&b'*'),
            Word::Token(TokenKind::Unreadable) if was_unreadable => return false,
            _ => was_unreadable = word == Word::Token(TokenKind::Unreadable),
        }
    }
    true
}
