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
    /// By [`Known`]: the one of them that gives the tag.
    holders: Vec<Option<Field>>,
}

impl TagsCell {
    pub fn new(fields: Vec<Field>) -> TagsCell {
        let holder = |&tag: &Known| {
            let gives = |field: &&Field| match field {
                Field::Result => tag == Known::Result,
                Field::Year | Field::Month | Field::Speed => false,
                _ => field.tags().first() == Some(&tag),
            };
            Field::NAMED.iter().filter(gives).find(|&field| fields.contains(field)).cloned()
        };
        TagsCell { holders: Known::ALL.iter().map(holder).collect(), fields }
    }

    /// A JSON object of the tags that no other column holds exactly. A repeated tag is a list, and
    /// one whose column was filled from another tag is null.
    pub fn text(&self, styled: &StyledGame<'_, '_>) -> Option<String> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Values<'a> {
            One(Cow<'a, str>),
            Many(Vec<Cow<'a, str>>),
            Missing,
        }
        let is_held = |known: Option<Known>, name: &str, value: &str| match known
            .and_then(|known| self.holders[known as usize].as_ref())
        {
            Some(Field::Result) => value == Outcome::marker(styled.game.result()),
            Some(field) => match field.of_tag(value.into()) {
                Value::Integer(number) => itoa::Buffer::new().format(number) == value,
                cell => cell.text() == Some(value),
            },
            None => {
                let is_column = |field: &Field| matches!(field, Field::Tag(other) if other == name);
                self.fields.iter().any(is_column) && value.trim() == value && !value.is_empty()
            }
        };
        // Unless a known tag repeats, those that their columns hold need not be gathered.
        let record = &styled.game.record;
        let mut seen = [false; Known::ALL.len()];
        let repeats = record
            .tags
            .iter()
            .filter_map(|tag| tag.known)
            .any(|known| std::mem::replace(&mut seen[known as usize], true));
        let mut tags = IndexMap::with_capacity_and_hasher(styled.game.record.tags.len(), RandomState::default());
        for (known, name, value) in
            styled.tags().filter(|(known, name, value)| repeats || known.is_none() || !is_held(*known, name, value))
        {
            match tags.get_mut(name) {
                None | Some((_, Values::Missing)) => drop(tags.insert(name, (known, Values::One(value)))),
                Some((_, Values::Many(values))) => values.push(value),
                Some((_, first @ Values::One(_))) => {
                    if let Values::One(one) = std::mem::replace(first, Values::Many(Vec::new())) {
                        *first = Values::Many(vec![one, value]);
                    }
                }
            }
        }
        for field in [Field::Date, Field::White] {
            if let &[own, stand_in] = field.tags()
                && record.known(own).is_none()
                && record.known(stand_in).is_some()
            {
                tags.insert(own.name(), (None, Values::Missing));
            }
        }
        let others = tags
            .iter()
            .filter(|(name, (known, values))| !matches!(values, Values::One(value) if is_held(*known, name, value)));
        let mut others = others.map(|(name, (_, values))| (name, values)).peekable();
        others.peek()?;
        let mut json = Vec::with_capacity(256);
        serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut json), others).ok()?;
        String::from_utf8(json).ok()
    }
}
