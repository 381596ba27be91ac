//! Takes notes out of a game as it is written, since an invalid one cannot be replayed and spelled afresh.

use std::{borrow::Cow, iter, ops::Range};

use super::{
    TokenKind,
    comment::{self, CommentEnd},
    grammar::{self, Word},
    limits::GAME_BREAK,
    space::{line_end, starts_line},
};

/// Something to leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Strip {
    Comments,
    Variations,
    Nags,
    /// The [%clk] and [%emt] commands in comments
    Clocks,
    /// Every [%...] command in comments
    Commands,
}

impl Strip {
    /// What stays of a comment's words. None if the comment goes.
    pub fn comment<'w>(strip: &[Strip], words: &'w str) -> Option<Cow<'w, str>> {
        let kept = if strip.contains(&Strip::Comments) {
            return None;
        } else if strip.contains(&Strip::Commands) {
            without_commands(words, |_| true)
        } else if strip.contains(&Strip::Clocks) {
            without_commands(words, |command| command.starts_with("clk") || command.starts_with("emt"))
        } else {
            words.into()
        };
        (!kept.is_empty() || words.is_empty()).then_some(kept)
    }
}

/// Where each command of a comment lies, from its `[%` to its `]`.
pub(crate) fn command_ranges(comment: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    iter::from_fn(move || {
        let start = end + comment[end..].find("[%")?;
        end = start + comment[start..].find(']')? + 1;
        Some(start..end)
    })
}

/// A comment without the commands that `is_unwanted` picks by their text after `[%`.
fn without_commands(comment: &str, is_unwanted: impl Fn(&str) -> bool) -> Cow<'_, str> {
    let mut kept = String::new();
    let mut done = 0;
    for command in command_ranges(comment) {
        if !is_unwanted(&comment[command.start + "[%".len()..]) {
            continue;
        }
        kept.push_str(&comment[done..command.start]);
        done = command.end;
        let is_separated = kept.is_empty() || kept.ends_with(char::is_whitespace);
        if is_separated {
            done = comment.len() - comment[done..].trim_start().len();
        }
    }
    if done == 0 { comment.into() } else { (kept + &comment[done..]).trim().to_owned().into() }
}

/// A game, or its movetext, without those notes. A `{` or `(` that is never closed stays, so that the game still shows its fault.
pub(crate) fn stripped(written: &str, strip: &[Strip]) -> String {
    let text = written.as_bytes();
    let mut kept = String::new();
    // For each open variation, where its `(` stands in `kept`.
    let mut open = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let start = at;
        let fragment: Option<Cow<'_, str>> = match text[at] {
            b'{' => {
                let (words, closer) = match comment::end(text, at) {
                    CommentEnd::Closed(end) | CommentEnd::Runaway(end) => (&written[start + 1..end - 1], "}"),
                    CommentEnd::Unclosed { .. } => (&written[start + 1..], ""),
                };
                at += 1 + words.len() + closer.len();
                let words = Strip::comment(strip, words).or(closer.is_empty().then_some("".into()));
                words.map(|words| format!("{{{words}{closer}").into())
            }
            b';' | b'%' if text[at] == b';' || (starts_line(text, at) && !written[at..].starts_with(GAME_BREAK)) => {
                at = line_end(text, at);
                let (mark, words) = written[start..at].split_at(1);
                Strip::comment(strip, words).map(|words| format!("{mark}{words}").into())
            }
            b'[' if text[at..].starts_with(b"[%") => {
                at = text[at..].iter().take(256).position(|&byte| byte == b']').map_or(at + 1, |end| at + end + 1);
                Strip::comment(strip, &written[start..at])
            }
            b'[' if grammar::tag_start(&text[at..]).is_some() => {
                at = grammar::tag_end(text, at);
                Some(written[start..at].into())
            }
            b'(' => {
                at += 1;
                open.push(kept.len());
                Some("(".into())
            }
            b')' => {
                at += 1;
                match open.pop() {
                    Some(opening) if strip.contains(&Strip::Variations) => {
                        kept.truncate(opening);
                        None
                    }
                    _ => Some(")".into()),
                }
            }
            ..=b' ' | b'[' | b'}' => {
                at += 1;
                Some(written[start..at].into())
            }
            _ => {
                let (length, word) = grammar::word(&text[at..]);
                at = written.ceil_char_boundary(at + length);
                let is_nag = matches!(word, Word::Token(TokenKind::Nag(_)) | Word::UnknownGlyph);
                (!is_nag || !strip.contains(&Strip::Nags)).then_some(written[start..at].into())
            }
        };
        match fragment {
            Some(fragment) => kept.push_str(&fragment),
            // The words on either side must stay apart, with one space.
            None if text.get(at).is_none_or(|&next| next <= b' ' || next == b')') => {
                kept.truncate(kept.trim_end_matches(' ').len());
            }
            None if !kept.ends_with([' ', '\n', '(']) && !kept.is_empty() => kept.push(' '),
            None => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_go_and_prose_stays() {
        let comment = "[%eval 0.2] [%clk 0:01:00] good[%emt 3] move";
        assert_eq!(Strip::comment(&[Strip::Clocks], comment).unwrap(), "[%eval 0.2] good move");
        assert_eq!(Strip::comment(&[Strip::Commands], comment).unwrap(), "good move");
        assert_eq!(Strip::comment(&[Strip::Commands], "[%csl Ge5][%clk 0:01:00]"), None);
    }

    #[test]
    fn notes_go_and_faults_stay() {
        for (strip, text, expected) in [
            (Strip::Comments, "1. e4 {a} Ke3{b}Zz ;c\n2. d4 (2. c4 {d}) *", "1. e4 Ke3 Zz\n2. d4 (2. c4) *"),
            (Strip::Comments, "1. e4 (1. d4 {a} d5 {never closed", "1. e4 (1. d4 d5 {"),
            (Strip::Variations, "1. e4 (1. d4 {)} (1. c4)) e5 (1... c5 *", "1. e4 e5 (1... c5 *"),
            (Strip::Comments, "[A \"{a}\"] {b} [B \";\"] 1. Ke3 *", "[A \"{a}\"] [B \";\"] 1. Ke3 *"),
            (Strip::Nags, "1. e4!? $14 Ke3?? {$1} *", "1. e4 Ke3 {$1} *"),
        ] {
            assert_eq!(stripped(text, &[strip]), expected);
        }
    }
}
