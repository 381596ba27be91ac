//! An invalid game's `source`, with any edits that were made to the record's `tags`.

use std::{cell::RefCell, collections::VecDeque};

use indexmap::IndexMap;

use super::values::PendingTag;
use crate::{
    game::record::{Batch, Builder, Known, Record, is_tag_name, push_tag},
    words::excerpt,
};

/// An export leaves these out of `tags` where a flag overrode them, so their absence is no edit.
const OVERRIDDEN: [Known; 3] = [Known::VariantFamily, Known::VariantMen, Known::VariantRules];

/// Adds `source`, changed only where its tags differ from any that are given.
pub(super) fn add(source: &str, tags: Option<&[PendingTag<'_>]>, record: &mut Builder<'_>) {
    if let Some(PendingTag { name, at, .. }) = tags.into_iter().flatten().find(|tag| !is_tag_name(&tag.name)) {
        record.at(*at).refuse(format!("`{}` cannot be the name of a tag", excerpt(name)));
    }
    let edited = tags.and_then(|tags| edited(source.trim_ascii(), tags));
    record.pgn(edited.as_deref().unwrap_or(source));
}

thread_local! {
    /// Room to lex a source in. A lexer's memory of words is too large to make for each.
    static SCRATCH: RefCell<Batch> = RefCell::default();
}

/// The source with these tags. None if it holds no game.
fn edited(source: &str, tags: &[PendingTag<'_>]) -> Option<String> {
    SCRATCH.with_borrow_mut(|scratch| {
        scratch.recycle();
        scratch.push_pgn(source, None);
        scratch.records().next().filter(|record| record.fatal_error().is_none()).map(|record| edit(&record, tags))
    })
}

/// The record's text, with its tags changed, dropped and added so that they are these. The others stay as written.
fn edit(record: &Record<'_>, tags: &[PendingTag<'_>]) -> String {
    let mut wanted = IndexMap::<&str, VecDeque<Option<&str>>>::new();
    for tag in tags {
        wanted.entry(&tag.name).or_default().push_back(tag.value.as_deref());
    }
    let source = record.text;
    let mut pgn = String::new();
    let mut done = 0;
    for tag in record.tags {
        let name = tag.name(source);
        let value = wanted.get_mut(name).and_then(VecDeque::pop_front).flatten();
        let is_kept = match value {
            Some(value) => value == tag.value(source),
            None => tag.known.is_some_and(|known| OVERRIDDEN.contains(&known)),
        };
        if !is_kept {
            let range = record.tag_range(tag);
            pgn.push_str(&source[done..range.start]);
            if let Some(value) = value {
                push_tag(&mut pgn, name, value);
            }
            done = source.len() - source[range.end..].trim_ascii_start().len();
            // The blank line before the moves stays.
            if done > record.movetext_start() {
                pgn.truncate(pgn.trim_ascii_end().len());
                done = range.end;
            }
        }
    }
    pgn.push_str(&source[done..record.movetext_start()]);
    let mut added = String::new();
    for (name, values) in wanted {
        for value in values.into_iter().flatten() {
            push_tag(&mut added, name, value);
        }
    }
    match (added.is_empty(), record.tags.is_empty()) {
        (true, _) => {}
        (false, true) => pgn.extend([&added, "\n"]),
        (false, false) => pgn.extend(["\n", added.trim_end()]),
    }
    pgn + &source[record.movetext_start()..]
}
