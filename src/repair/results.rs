//! Repairs to the Result tag and the termination marker.

use super::{
    edit::{Edit, Repair, comment},
    options::RepairLevel,
    tags,
};
use crate::{
    game::{
        diagnostic::{Code, Span},
        record::{Known, Record, TokenKind},
        replay::Game,
    },
    rules::{
        board::{Outcome, PlayStatus},
        notation::result::{self, Marker},
    },
    words::excerpt,
};

pub(super) fn settle(game: &Game<'_>, level: RepairLevel, newline: &str) -> Vec<Edit> {
    let record = &game.record;
    // Where the moves break off, the missing marker is the sign that the file was cut short.
    if record.marker().is_none() && game.is_whole && !game.has(Code::RunawayComment) {
        return vec![add_marker(record, newline)];
    }
    let is_wrong = game.has(Code::WrongResult) || game.has(Code::ResultMismatch);
    let is_open = game.has(Code::OpenResult) && !spans(record).any(|span| is_ruling(record.slice(span)));
    match game.outcome().filter(|_| game.is_whole) {
        Some(outcome) if is_open || (is_wrong && level == RepairLevel::Guessing) => overrule(record, outcome),
        _ => respell(record, newline),
    }
}

/// An arbiter's `0-0` or `1/2-0` names no outcome, but is not left open.
fn is_ruling(text: &str) -> bool {
    result::tag_value(text).is_some_and(|marker| marker.result.is_some() && marker.outcome().is_none())
}

/// Where the record gives its result.
fn spans(record: &Record<'_>) -> impl Iterator<Item = Span> + use<> {
    let tag = record.known(Known::Result).map(|tag| tag.value);
    tag.into_iter().chain(record.marker().map(|(_, span)| span))
}

fn add_marker(record: &Record<'_>, newline: &str) -> Edit {
    let gap = match record.tokens.last() {
        _ if record.movetext().is_empty() => newline.repeat(2),
        Some(last) if last.kind == TokenKind::Comment && record.slice(last.span).starts_with(';') => newline.into(),
        _ => " ".into(),
    };
    Edit::insert(Repair::Result, record.text.len(), gap + Outcome::marker(record.result()))
}

/// Spells the result as the standard does. A sign of a forfeit goes only where the Termination tag can say the same.
fn respell(record: &Record<'_>, newline: &str) -> Vec<Edit> {
    let termination = record.value(Known::Termination).map(|text| result::play_in_termination(&text));
    let is_signed = record.written_result().is_some_and(|result| result.is_forfeit() && result.outcome().is_some());
    let mut edits = Vec::new();
    match termination {
        None if is_signed => {
            edits.push(tags::add(record, record.tags.last(), Known::Termination, result::FORFEIT, newline));
        }
        Some(play) if is_signed && play != Some(PlayStatus::Forfeited) => return edits,
        _ => {}
    }
    for span in spans(record) {
        if let Some(outcome) =
            result::tag_value(record.slice(span)).filter(|written| !written.standard).and_then(Marker::outcome)
        {
            edits.push(Edit::replace(Repair::Notation, span, outcome.as_str()));
        }
    }
    edits
}

/// Writes the board's result over any other, and keeps the other in a comment.
fn overrule(record: &Record<'_>, outcome: Outcome) -> Vec<Edit> {
    let others: Vec<_> = spans(record).filter(|&span| record.slice(span) != outcome.as_str()).collect();
    let mut old: Vec<_> =
        others.iter().map(|&span| excerpt(record.slice(span))).filter(|old| !old.is_empty()).collect();
    old.dedup();
    let note = comment(&format!("the result was {}", old.join(" and ")));
    let note = record.marker().map(|(_, marker)| Edit::companion(marker.start as usize, note + " "));
    others.into_iter().map(|span| Edit::replace(Repair::Result, span, outcome.as_str())).chain(note).collect()
}
