//! Tells what kind of record a JSON value is: adli's own, a site's, or a row of the games table.

use std::{borrow::Cow, io};

use serde_json::value::RawValue;

use super::{
    record::StoredRecord,
    sites::{ChessCom, Lichess},
    values::{self, Object, RecordError, Str, Whole, offset, parse},
};
use crate::{
    formats::{
        refuse_newer,
        table::{
            layout::Layout,
            row::{self, InputCell},
            titles::ColumnMap,
        },
    },
    game::record::{Batch, Builder, Decoded, PassedOver},
    words::excerpt,
};

/// Adds records to a batch. It fails only at one of a newer format, since those after it will be no older.
pub(super) struct RecordAdder<'m> {
    map: &'m ColumnMap,
    /// The last row's keys, which the next nearly always shares.
    table: Option<(Vec<String>, Layout)>,
}

impl RecordAdder<'_> {
    pub fn new(map: &ColumnMap) -> RecordAdder<'_> {
        RecordAdder { map, table: None }
    }

    /// Adds a record of adli's own that has been parsed already.
    pub fn add_stored(stored: &StoredRecord<'_>, written: &Decoded<'_>, batch: &mut Batch) -> io::Result<()> {
        if let Some(Whole(format)) = stored.format {
            refuse_newer(format)?;
        }
        let mut record = batch.build(written);
        finish(stored.build(&written.text, &mut record), &mut record);
        Ok(())
    }

    /// Adds a JSON value of any kind.
    pub fn add(&mut self, written: &Decoded<'_>, batch: &mut Batch) -> io::Result<()> {
        let json = &*written.text;
        let object = parse::<Object<'_>>(json, json);
        // A newer record may have any shape.
        let format = object.as_ref().ok().and_then(|object| serde_json::from_str(object.get("format")?).ok());
        if let Some(Whole(format)) = format {
            refuse_newer(format)?;
        }
        if written.guess.is_none()
            && let Ok(object) = &object
            && let Some(games) = listed_games(object)
        {
            return self.add_listed(&games, json, batch);
        }
        let kind = match (format, &object) {
            (None, Ok(object)) => self.kind(object, json),
            _ => Ok(ObjectKind::Stored),
        };
        if let (Ok(ObjectKind::Row(cells)), Some((_, layout))) = (&kind, &self.table) {
            row::note_doubts(layout, cells, batch);
        }
        let mut record = batch.build(written);
        let built = object.and(kind).and_then(|kind| match kind {
            ObjectKind::Stored => parse::<StoredRecord<'_>>(json, json)?.build(json, &mut record),
            ObjectKind::Lichess => parse::<Lichess<'_>>(json, json)?.build(json, &mut record),
            ObjectKind::ChessCom => parse::<ChessCom<'_>>(json, json)?.build(json, &mut record),
            ObjectKind::Row(cells) => {
                let (_, layout) = self.table.as_ref().expect("a row has a layout");
                row::fill(layout, &cells, &mut record);
                Ok(())
            }
        });
        finish(built, &mut record);
        Ok(())
    }

    /// Adds the games that an object holds among its other fields.
    fn add_listed(&mut self, games: &[&RawValue], json: &str, batch: &mut Batch) -> io::Result<()> {
        let mut done = 0;
        for game in games.iter().map(|game| game.get()) {
            batch.pass_over(&json.as_bytes()[done..offset(json, game)], PassedOver::Title);
            self.add(&game.into(), batch)?;
            done = offset(json, game) + game.len();
        }
        batch.pass_over(&json.as_bytes()[done..], PassedOver::Title);
        Ok(())
    }

    /// Tells what an object is, by its keys. For a row, it also updates `table`.
    fn kind<'j>(&mut self, object: &Object<'j>, json: &str) -> Result<ObjectKind<'j>, RecordError> {
        if let Some(message) = refusal(object) {
            return Err(RecordError { message, at: 0 });
        }
        let is_object = |key| object.get(key).is_some_and(|value| value.starts_with('{'));
        if is_object("players") {
            return Ok(ObjectKind::Lichess);
        } else if is_object("white") && object.get("moves").is_none() {
            return Ok(ObjectKind::ChessCom);
        }
        let keys = || object.0.iter().map(|(key, _)| &**key);
        self.table.take_if(|(last, _)| !last.iter().eq(keys()));
        let (_, layout) = self.table.get_or_insert_with(|| {
            let keys: Vec<_> = keys().map(String::from).collect();
            let layout = Layout::new(&keys, self.map);
            (keys, layout)
        });
        let is_row = match object.get("moves").map(|moves| (moves, words(moves))) {
            Some((moves, None)) => !moves.starts_with(['[', '{']) && (moves.starts_with('"') || layout.moves.len() > 1),
            Some((_, Some(words))) if !words.is_empty() => true,
            // With no moves to go by, it is a row if it has a column that adli's record lacks.
            _ => keys().any(|key| key != "moves" && Layout::new(&[key, "black"], self.map).holds_games()),
        };
        // A key may be left out of a row that has no value for it, so none that the user has named is required.
        match layout.check(&ColumnMap::default()) {
            Ok(()) if is_row => {}
            Err(message) if object.get("moves").is_none() => return Err(RecordError { message, at: 0 }),
            _ => return Ok(ObjectKind::Stored),
        }
        let cells = object.0.iter().map(|(_, value)| cell(value.get(), json));
        cells.collect::<Result<_, _>>().map(ObjectKind::Row)
    }
}

enum ObjectKind<'j> {
    Stored,
    Lichess,
    ChessCom,
    Row(Vec<InputCell<'j>>),
}

/// A value of the record `json`, as the cell of a row.
fn cell<'j>(value: &'j str, json: &str) -> Result<InputCell<'j>, RecordError> {
    let is_string = value.starts_with('"');
    let text = values::text(value).map_err(|error| RecordError::new(&error, value, json))?;
    let text = match text.unwrap_or_default() {
        _ if let Some(words) = words(value) => words.into(),
        // A data frame makes floats of whole numbers in a column with gaps.
        Cow::Borrowed(number) if !is_string => number.strip_suffix(".0").unwrap_or(number).into(),
        text => text,
    };
    Ok(InputCell { text, at: offset(json, value) + usize::from(is_string) })
}

/// The records in an object that is only their wrapper: chess.com's `games`, or the `data` of pandas's `table` form.
fn listed_games<'j>(object: &Object<'j>) -> Option<Vec<&'j RawValue>> {
    if ["moves", "movetext", "pgn"].iter().any(|key| object.get(key).is_some()) {
        return None;
    }
    let list = object.get("games").or_else(|| object.get("schema").and(object.get("data")))?;
    serde_json::from_str::<Vec<&RawValue>>(list).ok().filter(|games| {
        // Wrappers do not nest, so that the stack stays shallow.
        games.iter().all(|game| {
            game.get().starts_with('{') && !game.get().contains("\"games\"") && !game.get().contains("\"schema\"")
        })
    })
}

/// Why an object of a well-known shape is no game.
fn refusal(object: &Object<'_>) -> Option<String> {
    if object.0.len() <= 2
        && let Some(message) = object.get("error").or(object.get("message"))
    {
        return Some(format!("it is a site's error message, {}", excerpt(message)));
    }
    let is_column =
        |value: &str| value.starts_with('{') && !value.contains("\"username\"") && !value.contains("\"user\"");
    let is_by_column = object.0.len() > 1 && object.0.iter().all(|(_, value)| is_column(value.get()));
    let is_split = object.get("columns").is_some() && object.get("data").is_some();
    (is_by_column || is_split)
        .then(|| "it is a whole table, saved by column or by index; in pandas, save it with orient=\"records\"".into())
}

/// A list of strings, with spaces between them.
fn words(json: &str) -> Option<String> {
    if !json.starts_with('[') {
        return None;
    }
    let words: Vec<Str<'_>> = serde_json::from_str(json).ok()?;
    Some(words.iter().map(|word| &**word).collect::<Vec<_>>().join(" "))
}

fn finish(built: Result<(), RecordError>, record: &mut Builder<'_>) {
    if let Err(RecordError { message, at }) = built {
        record.at(at).refuse(format!("this is no JSON record of a game: {message}"));
    }
    record.finish();
}
