//! JSON values as text, borrowed from the record where they have no escapes.

use std::{borrow::Cow, fmt, marker::PhantomData, ops::Deref};

use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, Visitor},
};
use serde_json::{Value, value::RawValue};

use crate::{game::record::Builder, words::excerpt};

/// Serde borrows a `Cow` only where it is a field of its own.
#[derive(Default, Deserialize)]
pub(super) struct Str<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl Deref for Str<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// A whole number, which a data frame may have made `1.0` or `"1"`.
#[derive(Clone, Copy)]
pub(super) struct Whole<T>(pub T);

impl<'de, T: TryFrom<u64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Whole<T>, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        number
            .filter(|number| *number >= 0.0 && number.fract() == 0.0)
            .and_then(|number| T::try_from(number as u64).ok().map(Whole))
            .ok_or_else(|| D::Error::custom(format!("{} is no format number or NAG", excerpt(&value.to_string()))))
    }
}

/// An object's keys in order, with their values unparsed.
pub(super) struct Object<'a>(pub Vec<(Str<'a>, &'a RawValue)>);

impl<'de: 'a, 'a> Deserialize<'de> for Object<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Object<'a>, D::Error> {
        struct Entries<'a>(PhantomData<&'a ()>);

        impl<'de: 'a, 'a> Visitor<'de> for Entries<'a> {
            type Value = Object<'a>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Object<'a>, M::Error> {
                let mut entries = Vec::with_capacity(24);
                while let Some(entry) = map.next_entry()? {
                    entries.push(entry);
                }
                Ok(Object(entries))
            }
        }

        deserializer.deserialize_map(Entries(PhantomData))
    }
}

impl<'a> Object<'a> {
    /// The JSON of a key's value, unless it is null.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| **name == *key).map(|(_, value)| value.get()).filter(|json| *json != "null")
    }
}

/// A string's content, or any other value as it is written. None for null.
pub(super) fn text(json: &str) -> serde_json::Result<Option<Cow<'_, str>>> {
    Ok(match json {
        "null" => None,
        _ if json.starts_with('"') => Some(serde_json::from_str::<Str<'_>>(json)?.0),
        _ => Some(json.into()),
    })
}

/// A tag to be, and where it came from as [`Builder::at`] takes it.
pub(crate) struct PendingTag<'a> {
    pub name: Cow<'a, str>,
    /// None if the game does not have it.
    pub value: Option<Cow<'a, str>>,
    pub at: usize,
}

/// The tags in an object. Other programs write numbers for ratings, and a list stands for a repeated tag.
/// `locate` says where a part of the JSON lies.
pub(crate) fn tags<'a>(json: &'a str, locate: impl Fn(&str) -> usize) -> serde_json::Result<Vec<PendingTag<'a>>> {
    let Object(entries) = serde_json::from_str(json)?;
    let mut tags = Vec::with_capacity(entries.len());
    for (Str(name), value) in entries {
        let tag = |name, json| Ok(PendingTag { name, value: text(json)?, at: locate(json) });
        if value.get().starts_with('[') {
            for value in serde_json::from_str::<Vec<&RawValue>>(value.get())? {
                tags.push(tag(name.clone(), value.get())?);
            }
        } else {
            tags.push(tag(name, value.get())?);
        }
    }
    Ok(tags)
}

pub(crate) fn add_tags<'t>(tags: impl IntoIterator<Item = &'t PendingTag<'t>>, record: &mut Builder<'_>) {
    for PendingTag { name, value, at } in tags {
        if let Some(value) = value {
            record.at(*at).tag(name, value);
        }
    }
}

/// DuckDB and pandas write null for whatever a record lacks and another has.
pub(super) fn or_default<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// Why a value is no game, and where in the record that shows.
pub(super) struct RecordError {
    pub message: String,
    pub at: usize,
}

impl RecordError {
    /// An error that serde met in `json`, which is a part of `record`.
    pub fn new(error: &serde_json::Error, json: &str, record: &str) -> RecordError {
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        let lines: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = offset(record, json) + lines + error.column().saturating_sub(1);
        RecordError { message: message.chars().take(160).collect(), at }
    }
}

/// Parses a part of a record.
pub(super) fn parse<'a, T: Deserialize<'a>>(json: &'a str, record: &str) -> Result<T, RecordError> {
    serde_json::from_str(json).map_err(|error| RecordError::new(&error, json, record))
}

/// Where a part of a record starts in it.
pub(super) fn offset(record: &str, part: &str) -> usize {
    nom::Offset::offset(record, part)
}
