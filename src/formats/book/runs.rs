//! Finds each unbroken stretch of moves in a text, and notes how it is set.

use std::ops::Range;

use super::{
    blocks,
    endings::{ClosingWords, closing_sentence},
    prose::page_mark,
    scanner::Scanner,
    words::{BookMove, Numbering, ends_sentence},
};

#[derive(Debug)]
pub(super) struct MoveRun {
    pub span: Range<usize>,
    pub plies: Vec<BookMove>,
    pub ending: Option<ClosingWords>,
    pub setting: Setting,
    /// That of its first number. Books often tell analysis from play by it.
    pub numbering: Numbering,
}

/// How surely a run is play and not analysis, the least sure first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Setting {
    /// It starts a sentence, or one goes on from it.
    Inline,
    /// It starts a paragraph, in which prose follows.
    Leading,
    /// It has its lines to itself.
    Displayed,
}

/// Every run in a text, in order.
pub(super) fn runs(text: &[u8]) -> Vec<MoveRun> {
    let mut runs = Vec::new();
    let mut at = 0;
    let mut line_start = 0;
    // Whether only spaces and page marks stand before `at` on its line.
    let mut starts_line = true;
    while at < text.len() {
        if let Ok((rest, ())) = page_mark(&text[at..]) {
            at = text.len() - rest.len();
            continue;
        }
        let byte = text[at];
        let may_be_number = byte.is_ascii_digit() || byte == b'(';
        let may_start = if starts_line { byte > b' ' } else { may_be_number && text[at - 1] == b' ' };
        let line = starts_line.then_some(line_start);
        if may_start && let Some(run) = run(text, at, line) {
            at = run.span.end;
            starts_line = false;
            runs.push(run);
            continue;
        }
        at += 1;
        match byte {
            b'\n' | b'\r' => {
                starts_line = true;
                line_start = at;
            }
            _ => starts_line &= byte <= b' ' || byte == b'_',
        }
    }
    runs
}

/// The run that starts at `start`. `line` is where its line starts, if nothing stands before it there.
fn run(text: &[u8], start: usize, line: Option<usize>) -> Option<MoveRun> {
    // Analysis that is wrapped also comes to the start of a line, but not after a blank or a finished one.
    let before = text[start.saturating_sub(400)..line.unwrap_or(start).max(start.saturating_sub(400))].trim_ascii_end();
    let starts_sentence = ends_sentence(before);
    let is_apart = line.is_some_and(|line| {
        let last_line = before.rsplit(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        let is_unwrapped = last_line.len() < 50 || last_line.trim_ascii().array_windows().any(|gap| gap == b"   ");
        starts_sentence || start - line >= 2 || is_unwrapped || follows_blank_line(&text[..line])
    });
    if !is_apart && !starts_sentence && ![&b"1."[..], b"(1)"].iter().any(|first| text[start..].starts_with(first)) {
        return None;
    }
    let mut scanner = Scanner::new(text, start);
    let ending = scanner.read();
    let (next_word, _) = scanner.skip(scanner.at);
    let Scanner { at: end, mut plies, .. } = scanner;
    blocks::read_down(&mut plies);
    let next = text[end..].iter().find(|byte| !b" \t,;_".contains(byte));
    let ends_line = next.is_none_or(|next| b"\r\n".contains(next));
    let starts_prose = || {
        ending.is_some()
            || text[start..end].contains(&b'\n')
            || !next.is_some_and(u8::is_ascii_lowercase)
            || closing_sentence(&text[next_word..]).is_ok()
    };
    let setting = if is_apart && ends_line {
        Setting::Displayed
    } else if is_apart && starts_prose() {
        Setting::Leading
    } else {
        Setting::Inline
    };
    let number = plies.first().and_then(|first| first.number);
    let is_run = plies.iter().any(|ply| ply.number.is_some()) || (setting == Setting::Displayed && end > start);
    is_run.then(|| MoveRun {
        span: start..end,
        plies,
        ending,
        setting,
        numbering: number.map_or(Numbering::Dotted, |number| number.numbering),
    })
}

fn follows_blank_line(before: &[u8]) -> bool {
    let gap = &before[before.len().saturating_sub(200)..];
    let gap = &gap[gap.trim_ascii_end().len()..];
    [b'\n', b'\r'].iter().any(|end| gap.iter().filter(|byte| *byte == end).count() > 1)
}
