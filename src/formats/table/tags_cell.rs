//! The `tags` cell of a games table: what a game's other cells leave unsaid of its tags.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::Serialize;

use crate::{
    formats::write::style::StyledGame,
    game::record::Known,
    query::{Field, Value},
    rules::board::Outcome,
};

/// Which tags a table's columns hold.
#[derive(Debug)]
pub(super) struct TagsCell {
    /// The fields of the game among the columns.
    fields: Vec<Field>,
    /// By [`Known`]: the index of the one that gives the tag.
    holders: Vec<Option<usize>>,
}

impl TagsCell {
    pub fn new(fields: Vec<Field>) -> TagsCell {
        let holder = |&tag: &Known| {
            let gives = |field: &Field| match field {
                Field::Result => tag == Known::Result,
                _ => !field.is_derived() && field.tags().first() == Some(&tag),
            };
            fields.iter().position(gives)
        };
        TagsCell { holders: Known::ALL.iter().map(holder).collect(), fields }
    }

    /// A JSON object of the tags that no other column holds exactly. A repeated tag is a list. A null
    /// keeps the place of a tag that its column holds, or says that the column was filled from another tag.
    pub fn text(&self, styled: &StyledGame<'_, '_>) -> Option<String> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum TagValues<'a> {
            One(Cow<'a, str>),
            Many(Vec<Cow<'a, str>>),
            Null,
        }
        let record = &styled.game.record;
        let mut tags = IndexMap::with_capacity_and_hasher(record.tags.len(), RandomState::default());
        for (known, name, value) in styled.tags() {
            match tags.get_mut(name) {
                None => {
                    tags.insert(name, (known, TagValues::One(value)));
                }
                Some((_, TagValues::Many(values))) => values.push(value),
                Some((_, first)) => {
                    if let TagValues::One(one) = std::mem::replace(first, TagValues::Null) {
                        *first = TagValues::Many(vec![one, value]);
                    }
                }
            }
        }
        // Reading puts the roster first, then the tags that only columns give, in their order, and then these.
        let mut last_column = Some(0);
        tags.retain(|name, (known, values)| {
            let column =
                if let TagValues::One(value) = values { self.column(styled, *known, name, value) } else { None };
            if known.is_some_and(|known| Known::ROSTER.contains(&known)) {
                return column.is_none();
            }
            last_column = last_column.and_then(|last| column.filter(|&column| column >= last));
            if column.is_some() {
                *values = TagValues::Null;
            }
            last_column.is_none()
        });
        for field in [Field::Date, Field::White] {
            if let &[own, stand_in] = field.tags()
                && record.known(own).is_none()
                && record.known(stand_in).is_some()
            {
                tags.insert(own.name(), (None, TagValues::Null));
            }
        }
        if tags.is_empty() {
            return None;
        }
        let mut json = Vec::with_capacity(256);
        let tags = tags.iter().map(|(name, (_, values))| (name, values));
        serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut json), tags).ok()?;
        String::from_utf8(json).ok()
    }

    /// The column that holds a tag exactly.
    fn column(&self, styled: &StyledGame<'_, '_>, known: Option<Known>, name: &str, value: &str) -> Option<usize> {
        let Some(column) = known.and_then(|known| self.holders[known as usize]) else {
            if value.is_empty() || value.trim() != value {
                return None;
            }
            return self.fields.iter().position(|field| matches!(field, Field::Tag(other) if other == name));
        };
        let is_exact = match &self.fields[column] {
            Field::Result => value == Outcome::marker(styled.game.result()),
            field => match field.of_tag(value.into()) {
                Value::Integer(number) => itoa::Buffer::new().format(number) == value,
                cell => cell.text() == Some(value),
            },
        };
        is_exact.then_some(column)
    }
}
