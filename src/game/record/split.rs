//! Where a stream of PGN can be cut, so that the chunks lex alone just as they would together.

use memchr::{memchr_iter, memrchr_iter, memrchr2};

use super::{grammar, lexer::Lexer, space::starts_line, starts::starts_bare_game};

/// What to do with a window of text that starts between games, and that more text follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    At(usize),
    /// Look again with more text.
    Later,
    /// The first game fills the largest window.
    TooLong,
}

/// Finds a cut. `is_largest` says that the window cannot grow.
pub(crate) fn cut(window: &[u8], is_largest: bool) -> Cut {
    obvious_cut(window).or_else(|| bare_cut(window)).map_or_else(|| exact_cut(window, is_largest), Cut::At)
}

/// A tag line after a result, where no comment can be open. Nearly every file has these, and
/// finding one spares a serial pass over the whole window.
fn obvious_cut(window: &[u8]) -> Option<usize> {
    let mut open_from = window.len();
    for at in memrchr_iter(b'[', window) {
        let before = window[..at].trim_ascii_end();
        if at > open_from
            || !matches!(window[..at].last(), Some(b'\n' | b'\r'))
            || !before.last().is_some_and(|last| b"012*".contains(last))
        {
            continue;
        }
        let line = &before[memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1)..];
        let last_word = line.rsplit(|&byte| byte == b' ').next().unwrap_or_default();
        // A result means nothing in a tag, a `;` comment or a `%` line.
        let is_movetext = || {
            line.trim_ascii_start().first().is_some_and(|first| first.is_ascii_alphanumeric() || b"*({".contains(first))
                && memchr::memchr(b';', line).is_none()
                && memchr_iter(b'[', line).all(|at| line[at + 1] == b'%')
        };
        if is_result(last_word) && is_movetext() && grammar::well_formed_tag(window, at).is_some() {
            match memrchr2(b'{', b'}', before) {
                Some(brace) if before[brace] == b'{' => open_from = brace,
                _ => return Some(at),
            }
        }
    }
    None
}

/// The same for games without tags: `1.` on the line after a result, in a window with nothing
/// that could hide one. What stands there may be stray text, so it must be seen to start a game.
fn bare_cut(window: &[u8]) -> Option<usize> {
    if memchr::memchr3(b'{', b'(', b'[', window).or_else(|| memchr::memchr2(b';', b'%', window)).is_some() {
        return None;
    }
    let follows_result = |&at: &usize| {
        let before = window[..at].trim_ascii_end();
        let line = memrchr2(b'\n', b'\r', before).map_or(before, |end| before[end..].trim_ascii_start());
        line.rsplit(|&byte| byte == b' ').next().is_some_and(is_result) && grammar::label(line, 0).is_none()
    };
    // The last is passed over, since the window may end within its first moves.
    let at = memchr::memmem::rfind_iter(window, b"\n1. ").map(|at| at + 1).filter(follows_result).nth(1)?;
    starts_bare_game(window, at).then_some(at)
}

fn is_result(word: &[u8]) -> bool {
    matches!(word, b"1-0" | b"0-1" | b"1/2-1/2" | b"*")
}

/// Finds a cut by lexing the window.
fn exact_cut(window: &[u8], is_largest: bool) -> Cut {
    let mut lexer = Lexer::default();
    let Some(first) = lexer.next(window, 0) else {
        return if is_largest { Cut::At(clean_end(window)) } else { Cut::Later };
    };
    // The last entry may be cut short, and so may only seem to be one. Cut before its neighbour.
    let mut previous = 0;
    let mut last = first.clone();
    let mut settled = !first.unsettled;
    while settled && let Some(entry) = lexer.next(window, last.text.end) {
        lexer.parts.clear();
        previous = last.text.start;
        settled = !entry.unsettled;
        last = entry;
        if is_largest {
            return Cut::At(last.text.start);
        }
    }
    if previous > first.text.start {
        return Cut::At(previous);
    }
    if !is_largest {
        return Cut::Later;
    }
    if first.text.start > 0 {
        return Cut::At(first.text.start);
    }
    // Whatever follows in the window decides: the game ends within the limit, or it does not.
    if let Some(next) = lexer.next(window, first.text.end) {
        return Cut::At(next.text.start);
    }
    let has_ended = first.marker.is_some() && first.text.end < window.len() && !first.unsettled;
    if !first.is_game || has_ended { Cut::At(clean_end(window)) } else { Cut::TooLong }
}

/// The end of the last line, or failing that of the last whole character.
pub(crate) fn clean_end(window: &[u8]) -> usize {
    let character = || window.iter().rposition(|&byte| byte & 0xC0 != 0x80).filter(|&start| start > 0);
    memchr::memrchr(b'\n', window)
        .map(|end| end + 1)
        .filter(|&end| end > window.len() / 2)
        .or_else(character)
        .unwrap_or(window.len())
}

/// Where the next game starts, in the remains of one that was too long.
pub(crate) fn resume(window: &[u8]) -> Option<usize> {
    memchr_iter(b'[', window).find(|&at| {
        let after_gap = || at > 0 && starts_line(window, at) && !window[..at].trim_ascii_end().ends_with(b"]");
        window[at..].starts_with(b"[Event \"") || (grammar::tag_start(&window[at..]).is_some() && after_gap())
    })
}
