//! Tells what kind of record a JSON value is: adli's own, a site's, or a row of the games table.

use std::{borrow::Cow, io};

use super::{
    record::Stored,
    sites::{ChessCom, Lichess},
    values::{self, Object, RecordError, Str, Whole, offset, parse},
};
use crate::{
    formats::{
        refuse_newer,
        table::{
            layout::Layout,
            row::{self, Cell},
        },
    },
    game::record::{Batch, Builder, Decoded},
};

/// Adds records to a batch. It fails only at one of a newer format, since those after it will be no older.
#[derive(Default)]
pub(super) struct Kinds {
    /// The last row's keys, which the next nearly always shares.
    table: Option<(Vec<String>, Layout)>,
}

impl Kinds {
    pub fn add_stored(stored: &Stored<'_>, written: &Decoded<'_>, batch: &mut Batch) -> io::Result<()> {
        stored.format.map_or(Ok(()), |Whole(format)| refuse_newer(format))?;
        let mut record = batch.build(written);
        finish(stored.build(&written.text, &mut record), &mut record);
        Ok(())
    }

    pub fn add(&mut self, written: &Decoded<'_>, batch: &mut Batch) -> io::Result<()> {
        let json = &*written.text;
        let object = parse::<Object<'_>>(json, json);
        // A newer record may have any shape.
        let format = object.as_ref().ok().and_then(|object| serde_json::from_str(object.get("format")?).ok());
        format.map_or(Ok(()), |Whole(format)| refuse_newer(format))?;
        let mut record = batch.build(written);
        let built = match format {
            Some(_) => parse::<Stored<'_>>(json, json).and_then(|stored| stored.build(json, &mut record)),
            None => object.and_then(|object| self.build(&object, json, &mut record)),
        };
        finish(built, &mut record);
        Ok(())
    }

    fn build(&mut self, object: &Object<'_>, json: &str, record: &mut Builder<'_>) -> Result<(), RecordError> {
        let is_object = |key| object.get(key).is_some_and(|value| value.starts_with('{'));
        if is_object("players") {
            return parse::<Lichess<'_>>(json, json)?.build(json, record);
        } else if is_object("white") && object.get("moves").is_none() {
            return parse::<ChessCom<'_>>(json, json)?.build(json, record);
        }
        let keys = || object.0.iter().map(|(key, _)| &**key);
        self.table.take_if(|(last, _)| !last.iter().eq(keys()));
        let (_, layout) = self.table.get_or_insert_with(|| {
            let keys: Vec<_> = keys().map(String::from).collect();
            let layout = Layout::new(&keys);
            (keys, layout)
        });
        let is_row = match object.get("moves").map(|moves| (moves.starts_with('"'), words(moves))) {
            Some((is_text, None)) => is_text,
            Some((_, Some(words))) if !words.is_empty() => true,
            // With no moves to go by, it is a row if it has a column that adli's record lacks.
            _ => keys().any(|key| key != "moves" && Layout::new(&[key, "black"]).holds_games()),
        };
        if !is_row || layout.check().is_err() {
            return parse::<Stored<'_>>(json, json)?.build(json, record);
        }
        let cells = object.0.iter().map(|(_, value)| {
            let (value, at) = (value.get(), offset(json, value.get()));
            let text = values::text(value).map_err(|error| RecordError::new(&error, value, json))?;
            let text = match text.unwrap_or_default() {
                _ if let Some(words) = words(value) => words.into(),
                // A data frame makes floats of whole numbers in a column with gaps.
                Cow::Borrowed(number) if !value.starts_with('"') => number.strip_suffix(".0").unwrap_or(number).into(),
                text => text,
            };
            Ok(Cell { text, at: at + usize::from(value.starts_with('"')) })
        });
        row::fill(layout, &cells.collect::<Result<Vec<_>, _>>()?, record);
        Ok(())
    }
}

/// A list of strings, with spaces between them.
fn words(json: &str) -> Option<String> {
    let words = json.starts_with('[').then(|| serde_json::from_str::<Vec<Str<'_>>>(json).ok())??;
    Some(words.iter().map(|word| &**word).collect::<Vec<_>>().join(" "))
}

fn finish(built: Result<(), RecordError>, record: &mut Builder<'_>) {
    if let Err(RecordError { message, at }) = built {
        record.at(at).refuse(format!("this is no JSON record of a game: {message}"));
    }
    record.finish();
}
