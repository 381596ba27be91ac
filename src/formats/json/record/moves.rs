//! A JSON list of moves as one flat list. Moves are nearly all of a record, so none allocates.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use crate::formats::json::values::{Str, Whole};

pub(super) enum MovetextItem<'a> {
    Move(Str<'a>),
    Nag(Whole<u8>),
    Comment(Str<'a>),
    /// Parsed one level at a time, since variations may nest deeper than serde allows.
    Variation(&'a RawValue),
}

/// Each move, followed by its notes.
pub(super) fn steps<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<MovetextItem<'a>>, D::Error> {
    let mut steps = Vec::with_capacity(256);
    List(&mut steps, ItemKind::Move).deserialize(deserializer).map(|()| steps)
}

#[derive(Clone, Copy)]
enum ItemKind {
    Move,
    Nag,
    Comment,
    Variation,
}

/// Appends the items of a list, which may be null.
struct List<'s, 'a>(&'s mut Vec<MovetextItem<'a>>, ItemKind);

impl<'a> DeserializeSeed<'a> for List<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for List<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut items: S) -> Result<(), S::Error> {
        let List(steps, item) = self;
        loop {
            let pushed = match item {
                ItemKind::Move => items.next_element_seed(MoveSeed(steps))?,
                ItemKind::Nag => items.next_element()?.map(|nag| steps.push(MovetextItem::Nag(nag))),
                ItemKind::Comment => items.next_element()?.map(|words| steps.push(MovetextItem::Comment(words))),
                ItemKind::Variation => items.next_element()?.map(|line| steps.push(MovetextItem::Variation(line))),
            };
            if pushed.is_none() {
                return Ok(());
            }
        }
    }
}

/// Appends a move and its notes.
struct MoveSeed<'s, 'a>(&'s mut Vec<MovetextItem<'a>>);

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum MoveKey {
    San,
    Uci,
    Nags,
    Comments,
    Variations,
    #[serde(other)]
    Other,
}

impl<'a> DeserializeSeed<'a> for MoveSeed<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'a> Visitor<'a> for MoveSeed<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with `san` or `uci`")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut fields: M) -> Result<(), M::Error> {
        let index = self.0.len();
        let mut has_san = false;
        self.0.push(MovetextItem::Move(Str::default()));
        while let Some(key) = fields.next_key()? {
            match key {
                MoveKey::San | MoveKey::Uci if !has_san => {
                    if let Some(word) = fields.next_value::<Option<Str<'a>>>()?.filter(|word| !word.is_empty()) {
                        self.0[index] = MovetextItem::Move(word);
                        has_san = matches!(key, MoveKey::San);
                    }
                }
                MoveKey::Nags => fields.next_value_seed(List(self.0, ItemKind::Nag))?,
                MoveKey::Comments => fields.next_value_seed(List(self.0, ItemKind::Comment))?,
                MoveKey::Variations => fields.next_value_seed(List(self.0, ItemKind::Variation))?,
                MoveKey::San | MoveKey::Uci | MoveKey::Other => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}
