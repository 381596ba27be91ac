//! Repairs to tags.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::edit::{Edit, Repair};
use crate::{
    game::{
        date::Date,
        diagnostic::Code,
        record::{Known, Record, Tag, push_tag},
        replay::Game,
    },
    rules::board::Outcome,
};

/// What the user's own edits and aliases have changed in a record's tags, each with its offset in the new text.
pub(super) fn describe_edits(old: &Record<'_>, new: &Record<'_>) -> Vec<(usize, String)> {
    if old.text == new.text {
        return Vec::new();
    }
    let removed = only_in(old, new);
    let added = only_in(new, old);
    let mut by_name: HashMap<_, _> = removed.iter().map(|&(tag, text)| (tag.name(old.text), text)).collect();
    let describe = |(tag, text): (&Tag, &str)| {
        let old = by_name.remove(tag.name(new.text)).unwrap_or_default();
        (new.tag_range(tag).start, Repair::Tag.describe(old, text))
    };
    let changed: Vec<_> = added.into_iter().map(describe).collect();
    let removed = removed.iter().filter(|(tag, _)| by_name.contains_key(tag.name(old.text)));
    removed.map(|(_, text)| (0, Repair::Tag.describe(text, ""))).chain(changed).collect()
}

/// The tags that another record does not have, with their text.
fn only_in<'a>(record: &Record<'a>, other: &Record<'_>) -> Vec<(&'a Tag, &'a str)> {
    let others: HashSet<_> = other.tags.iter().map(|tag| &other.text[other.tag_range(tag)]).collect();
    let tags = record.tags.iter().map(|tag| (tag, &record.text[record.tag_range(tag)]));
    tags.filter(|(_, text)| !others.contains(text)).collect()
}

/// Rewrites each malformed tag as it was read. One without a name, or whose reading is in doubt, is left.
pub(super) fn rewrite_malformed(record: &Record<'_>) -> Vec<Edit> {
    let malformed = record.syntax_errors.iter().filter(|syntax_error| syntax_error.code == Code::MalformedTag);
    let edits = malformed.filter_map(|syntax_error| {
        let index = record.tags.partition_point(|tag| tag.name.start < syntax_error.span.start);
        let tag = record.tags.get(index).filter(|tag| tag.name.start < syntax_error.span.end)?;
        let mut span = syntax_error.span;
        span.end = span.end.min(record.text.len() as u32);
        let written = written(tag.name(record.text), &tag.value(record.text));
        (!is_doubtful(record, tag)).then(|| Edit::replace(Repair::Tag, span, written))
    });
    edits.collect()
}

/// In `[White Elo "2000"]` the name may be the one with a space.
fn is_doubtful(record: &Record<'_>, tag: &Tag) -> bool {
    let is_unquoted = record.text[tag.name.end as usize..tag.value.start as usize].trim().is_empty();
    is_unquoted && record.slice(tag.value).contains('"')
}

/// Whether a tag seems to go on in another line.
pub(super) fn has_wrapped(record: &Record<'_>) -> bool {
    record.syntax_errors.array_windows().any(|[tag, rest]| {
        (tag.code, rest.code) == (Code::MalformedTag, Code::StrayText)
            && (rest.span.start as usize) < record.movetext_start()
            && record.slice(rest.span).ends_with("\"]")
    })
}

/// Adds the tags that the standard asks for, each in its place, and respells the dates.
pub(super) fn complete(game: &Game<'_>, newline: &str) -> Vec<Edit> {
    let record = &game.record;
    let mut edits = Vec::from_iter(Known::DATES.into_iter().filter_map(|name| date(game, name)));
    let mut previous = None;
    for name in Known::ROSTER {
        match record.known(name) {
            Some(tag) => previous = Some(tag),
            None => edits.push(add(record, previous, name, &roster_value(game, name), newline)),
        }
    }
    if record.tags.is_empty() {
        edits.push(Edit::companion(0, newline));
    }
    let fen = record.known(Known::Fen).filter(|fen| !matches!(record.slice(fen.value).trim(), "" | "?"));
    if let (Some(fen), None) = (fen, record.known(Known::SetUp)) {
        edits.push(Edit::insert(Repair::Tag, record.tag_range(fen).start, written(Known::SetUp.name(), "1") + newline));
    }
    edits.extend(fen.and_then(|fen| move_counter(game, fen)));
    edits
}

/// Editors leave a FEN at move 1. If the moves start at another number, that is the one that comments cite.
fn move_counter(game: &Game<'_>, fen: &Tag) -> Option<Edit> {
    let record = &game.record;
    let numbers = || record.main_line().moves().map(|(index, _)| usize::from(record.tokens[index].number));
    let first = numbers().next().filter(|&first| first > 1)?;
    let start = game.start()?;
    let counts_on = (start.turn().index()..).zip(numbers()).all(|(ply, number)| [0, first + ply / 2].contains(&number));
    if start.move_number() != 1 || !counts_on || !game.is_valid() {
        return None;
    }
    let text = record.slice(fen.value).trim_end();
    let is_number = |field: &str| field.parse::<u32>().is_ok();
    let corrected = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [_, _, _, passed] if !is_number(passed) => format!("{text} 0 {first}"),
        [_, _, _, _, halfmoves, counter @ ("0" | "1")] if is_number(halfmoves) => {
            format!("{}{first}", text.strip_suffix(counter)?)
        }
        _ => return None,
    };
    Some(Edit::replace(Repair::Number, fen.value, corrected))
}

/// Says in tags what had to be guessed, so that other programs read the game as adli does.
pub(super) fn declare_reading(game: &Game<'_>, newline: &str) -> Vec<Edit> {
    let record = &game.record;
    let Some(ruleset) = game.ruleset().filter(|_| game.is_valid() && game.has(Code::GuessedReading)) else {
        return Vec::new();
    };
    let set = |name, value: &str| match record.known(name) {
        Some(tag) => Edit::replace(Repair::Tag, tag.value, value),
        None => add(record, record.tags.last(), name, value, newline),
    };
    let mut edits = Vec::new();
    let is_named = record.value(Known::Variant).is_some_and(|variant| ruleset.answers_to(&variant));
    if game.reading.free_castling && !is_named && !ruleset.from_headers {
        edits.push(set(Known::Variant, ruleset.name()));
    }
    if let Some(start) = game.start()
        && game.reading.start != 0
    {
        if record.value(Known::SetUp).as_deref() != Some("1") {
            edits.push(set(Known::SetUp, "1"));
        }
        edits.push(set(Known::Fen, &start.fen()));
    }
    edits
}

fn date(game: &Game<'_>, name: Known) -> Option<Edit> {
    let tag = game.record.known(name)?;
    game.diagnostics().iter().find(|diagnostic| (diagnostic.code, diagnostic.span) == (Code::BadDate, tag.value))?;
    let text = game.record.slice(tag.value);
    // `185?` says more than `????.??.??` would.
    let date = Date::parse(text).ok().filter(|date| date.year.is_some() || !text.contains(char::is_numeric))?;
    Some(Edit::replace(Repair::Date, tag.value, date.to_string()))
}

/// What the record says elsewhere, or else that nothing is known.
fn roster_value<'a>(game: &Game<'a>, name: Known) -> Cow<'a, str> {
    let record = &game.record;
    let said = match name {
        Known::Date => {
            let date = record.value(Known::UtcDate).and_then(|date| Date::parse(&date).ok());
            date.filter(|date| date.year.is_some()).map(|date| date.to_string().into())
        }
        Known::White => record.value(Known::Red),
        Known::Result => match record.marker() {
            Some((marker, span)) if marker.outcome().is_none() || marker.is_unusual() => {
                Some(record.slice(span).into())
            }
            _ => Some(Outcome::marker(game.result()).into()),
        },
        _ => None,
    };
    said.unwrap_or(name.unknown().into())
}

/// A new tag on a line of its own: after another, or else first.
pub(super) fn add(record: &Record<'_>, after: Option<&Tag>, name: Known, value: &str, newline: &str) -> Edit {
    let tag = written(name.name(), value);
    match after {
        Some(after) => Edit::insert(Repair::Tag, record.tag_range(after).end, format!("{newline}{tag}")),
        None => Edit::insert(Repair::Tag, 0, tag + newline),
    }
}

/// A tag without its line break.
fn written(name: &str, value: &str) -> String {
    let mut tag = String::new();
    push_tag(&mut tag, name, value);
    tag.pop();
    tag
}

/// An edited record in the bytes that it had, whatever their encoding. None if a line that changed is not ASCII.
pub(super) fn in_old_encoding(old: &Record<'_>, new: &Record<'_>) -> Option<Vec<u8>> {
    let old_lines = old.text.split_inclusive(['\r', '\n']);
    let bytes: HashMap<_, _> = old_lines.zip(old.raw().split_inclusive(|byte| b"\r\n".contains(byte))).collect();
    let lines = new.text.split_inclusive(['\r', '\n']);
    let lines = lines.map(|line| if line.is_ascii() { Some(line.as_bytes()) } else { bytes.get(line).copied() });
    Some(lines.collect::<Option<Vec<_>>>()?.concat())
}
