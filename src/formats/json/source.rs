//! An invalid game's `source`, with any edits that were made to the record's `tags`.

use std::collections::VecDeque;

use indexmap::IndexMap;
use serde_json::Value;

use super::read::write_tag;
use crate::game::record::{Batch, Known};

/// An export leaves these out of `tags` where a flag overrode them, so their absence is no edit.
const OVERRIDDEN: [Known; 3] = [Known::VariantFamily, Known::VariantMen, Known::VariantRules];

/// Appends `source`, changed only where its tags differ from `tags`. `scratch` is room to lex it in.
pub(crate) fn write<'t>(
    pgn: &mut String,
    source: &str,
    tags: impl Iterator<Item = (&'t String, &'t Value)>,
    scratch: &mut Batch,
) -> Result<(), String> {
    let mut wanted = IndexMap::<&str, VecDeque<&Value>>::new();
    tags.for_each(|(name, value)| wanted.entry(name).or_default().push_back(value));
    let source = source.trim_ascii();
    scratch.recycle();
    scratch.push_converted(1, None, Ok(source));
    let Some(record) = scratch.records().next().filter(|record| record.fatal_error().is_none()) else {
        pgn.push_str(source);
        return Ok(());
    };
    let mut done = 0;
    for tag in record.tags {
        let name = tag.name(source);
        let value = wanted.get_mut(name).and_then(VecDeque::pop_front).filter(|value| !value.is_null());
        let is_kept = match value {
            Some(value) => value.as_str() == Some(&tag.value(source)),
            None => tag.known.is_some_and(|known| OVERRIDDEN.contains(&known)),
        };
        if !is_kept {
            let range = record.tag_range(tag);
            pgn.push_str(&source[done..range.start]);
            value.map_or(Ok(()), |value| write_tag(pgn, name, value))?;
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
        values.into_iter().try_for_each(|value| write_tag(&mut added, name, value))?;
    }
    match (added.is_empty(), record.tags.is_empty()) {
        (true, _) => {}
        (false, true) => pgn.extend([&added, "\n"]),
        (false, false) => pgn.extend(["\n", added.trim_end()]),
    }
    pgn.push_str(&source[record.movetext_start()..]);
    Ok(())
}
