//! adli's own JSON record. The verdict's fields are not read, but worked out afresh.

mod moves;

use serde::Deserialize;
use serde_json::value::RawValue;

use self::moves::MovetextItem;
use super::{
    source,
    values::{self, PendingTag, RecordError, Str, Whole, offset, or_default, parse},
};
use crate::{
    game::record::{Builder, DEEPEST_VARIATION},
    rules::notation::result::{self, Marker},
    words::excerpt,
};

#[derive(Deserialize)]
#[serde(expecting = "an object with `moves`", bound(deserialize = "'de: 'a"))]
pub(super) struct StoredRecord<'a> {
    pub format: Option<Whole<u32>>,
    #[serde(default, deserialize_with = "or_default")]
    ruleset: Str<'a>,
    #[serde(default, deserialize_with = "or_default")]
    result: Str<'a>,
    tags: Option<&'a RawValue>,
    #[serde(default, deserialize_with = "or_default")]
    repeated_tags: Vec<(Str<'a>, &'a RawValue)>,
    #[serde(default, deserialize_with = "or_default")]
    nags: Vec<Whole<u8>>,
    #[serde(default, deserialize_with = "or_default")]
    comments: Vec<Str<'a>>,
    #[serde(deserialize_with = "moves::steps")]
    moves: Vec<MovetextItem<'a>>,
    source: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `moves`", bound(deserialize = "'de: 'a"))]
struct StoredVariation<'a> {
    #[serde(default, deserialize_with = "or_default")]
    nags: Vec<Whole<u8>>,
    #[serde(default, deserialize_with = "or_default")]
    comments: Vec<Str<'a>>,
    #[serde(deserialize_with = "moves::steps")]
    moves: Vec<MovetextItem<'a>>,
}

impl StoredRecord<'_> {
    /// Whether it has something that no other kind of record has. An empty list of moves is not enough.
    pub fn is_certain(&self) -> bool {
        self.format.is_some() || !self.moves.is_empty()
    }

    /// `json` is the text that it was parsed from.
    pub fn build(&self, json: &str, record: &mut Builder<'_>) -> Result<(), RecordError> {
        let located = |part: &RawValue, error| RecordError::new(&error, part.get(), json);
        let mut tags = match self.tags {
            Some(tags) => values::tags(tags.get(), |part| offset(json, part)).map_err(|error| located(tags, error))?,
            None => Vec::new(),
        };
        let mut events = Vec::new();
        let mut others = Vec::new();
        for (name, part) in &self.repeated_tags {
            let value = values::text(part.get()).map_err(|error| located(part, error))?;
            let tag = PendingTag { name: (&**name).into(), value, at: offset(json, part.get()) };
            if tag.name == "Event" {
                events.push(tag);
            } else {
                others.push(tag);
            }
        }
        // A second Event must follow the first, or it would start another game.
        let after_event = tags.iter().position(|tag| tag.name == "Event").map_or(tags.len(), |index| index + 1);
        tags.splice(after_event..after_event, events);
        tags.extend(others);
        if !self.ruleset.trim().is_empty() {
            record.ruleset(&self.ruleset);
        }
        if let Some(part) = self.source {
            let text = parse::<Str<'_>>(part.get(), json)?;
            if !text.trim().is_empty() {
                record.at(offset(json, part.get()) + 1);
                source::add(&text, self.tags.is_some().then_some(&tags[..]), record);
                return Ok(());
            }
        }
        let is_unusual = result::tag_value(&self.result).is_some_and(Marker::is_unusual);
        if is_unusual && tags.iter().all(|tag| tag.name != "Result") {
            record.at_slice(&self.result).tag("Result", self.result.trim());
        }
        values::add_tags(&tags, record);
        add_line((&self.nags, &self.comments, &self.moves), 0, json, record)?;
        let marker = match self.result.trim() {
            "" => {
                let tag = tags.iter().find(|tag| tag.name == "Result");
                tag.and_then(|tag| result::tag_value(tag.value.as_ref()?))
            }
            text => {
                let unknown = || RecordError { message: format!("`{}` is no result", excerpt(text)), at: 0 };
                Some(result::tag_value(text).ok_or_else(unknown)?)
            }
        };
        record.at_slice(&self.result).result(marker.and_then(|marker| marker.outcome()));
        Ok(())
    }
}

/// Adds the notes before the first move of a line, and then its moves with theirs.
fn add_line(
    (nags, comments, moves): (&[Whole<u8>], &[Str<'_>], &[MovetextItem<'_>]),
    depth: usize,
    json: &str,
    record: &mut Builder<'_>,
) -> Result<(), RecordError> {
    for &Whole(nag) in nags {
        record.nag(nag);
    }
    for comment in comments {
        record.comment(comment);
    }
    for step in moves {
        match step {
            MovetextItem::Move(word) => record.mv(word),
            MovetextItem::Nag(Whole(nag)) => record.nag(*nag),
            MovetextItem::Comment(words) => record.comment(words),
            MovetextItem::Variation(variation) => {
                record.at_slice(variation.get()).open_variation();
                if depth < DEEPEST_VARIATION {
                    let line: StoredVariation<'_> = parse(variation.get(), json)?;
                    add_line((&line.nags, &line.comments, &line.moves), depth + 1, json, record)?;
                }
                record.close_variation()
            }
        };
    }
    Ok(())
}
