//! A games table without moves, whose edited cells become tags.

use std::{io, path::Path, sync::OnceLock};

use foldhash::HashMap;
use indexmap::IndexMap;

use crate::{
    formats::{
        csv::{Sheet, SheetRow},
        input::Input,
        table::{layout::Layout, row::tidied},
    },
    game::{
        date::{Date, DateError},
        record::{Known, Record, TagEditor, is_tag_name},
        replay::Game,
    },
    query::Field,
    rules::notation::result,
    sort::ColdSort,
    words::excerpt,
};

pub(crate) struct TagTable {
    /// Each column that stands for a tag: its index, its field and the tag's name.
    columns: Vec<(usize, Field, String)>,
    /// The columns that follow from the moves, and so show whether a row has met its own game.
    witnesses: Vec<(usize, Field)>,
    /// By the input's name, or by "" if the table names no files; then by game.
    rows: HashMap<String, HashMap<u64, GameRow>>,
}

struct GameRow {
    row: SheetRow,
    /// From the column `tags`.
    other_tags: Vec<(String, String)>,
    /// Set once it has met its game.
    outcome: OnceLock<RowOutcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowOutcome {
    Applied,
    /// All but its date was applied. That could be two days, and the game has neither.
    AmbiguousDate,
    /// None of it was applied, since it was made from other moves.
    OtherGame,
}

impl TagTable {
    /// Checks every row, so that a bad one stops the run before anything is changed.
    pub fn load(path: &Path, inputs: &[Input]) -> io::Result<TagTable> {
        let sheet = Sheet::read(path)?;
        let (header, rows) = sheet.table(&["game"])?;
        let columns = columns(&header).map_err(|message| sheet.error(header.line, message))?;
        let [file, game, tags] = ["file", "game", "tags"].map(|title| header.column(title));
        if file.is_none() && inputs.len() > 1 {
            return Err(sheet.error(header.line, "there are several inputs, so the table needs the column `file`"));
        }
        // `./a.pgn` in the table is the input `a.pgn`.
        let real_path = |name: &str| Path::new(name).canonicalize().ok();
        let inputs: HashMap<_, _> =
            inputs.iter().filter_map(|input| Some((real_path(&input.name)?, &*input.name))).collect();
        let witnesses = [Field::Plies, Field::FinalFen].into_iter();
        let witnesses = witnesses.filter_map(|field| Some((header.column(&field.name())?, field))).collect();
        let mut table = TagTable { columns, witnesses, rows: HashMap::default() };
        let mut names = HashMap::default();
        for row in rows {
            let row = row?;
            let line = row.line;
            let cell = |column: Option<usize>| column.and_then(|column| row.get(column)).unwrap_or_default();
            let number = cell(game).trim_end_matches(".0").parse().ok().filter(|&number| number > 0);
            let number =
                number.ok_or_else(|| sheet.error(line, format!("`{}` is no game's number", excerpt(cell(game)))))?;
            if file.is_some() && cell(file).is_empty() {
                return Err(sheet.error(line, "this row names no file"));
            }
            if table.columns.last().is_some_and(|(last, ..)| row.get(*last).is_none()) {
                return Err(sheet.error(line, "this row has fewer cells than the header"));
            }
            let check = |(column, field, _): &(usize, Field, String)| check_cell(field, cell(Some(*column)));
            table.columns.iter().try_for_each(check).map_err(|message| sheet.error(line, message))?;
            let other_tags = other_tags(cell(tags)).map_err(|message| sheet.error(line, message))?;
            let name: &String = names.entry(cell(file).to_owned()).or_insert_with_key(|name: &String| {
                real_path(name).and_then(|path| inputs.get(&path)).map_or(name.clone(), |&input| input.into())
            });
            let row = GameRow { row, other_tags, outcome: OnceLock::new() };
            if let Some(earlier) = table.rows.entry(name.clone()).or_default().insert(number, row) {
                return Err(sheet.error(line, format!("line {} is for the same game", earlier.row.line)));
            }
        }
        Ok(table)
    }

    /// Edits a game's tags by its row. A cell that still says what an export of the record would say changes nothing.
    pub(super) fn apply<'a>(&'a self, record: &Record<'_>, game: &Game<'_>, editor: &mut TagEditor<'a>) {
        let rows = self.rows.get(record.file()).or_else(|| self.rows.get(""));
        let Some(GameRow { row, other_tags, outcome }) = rows.and_then(|rows| rows.get(&record.number)) else { return };
        let disagrees = |(column, field): &(usize, Field)| {
            let cell = row.get(*column).unwrap_or_default().trim();
            !cell.is_empty() && cell.trim_end_matches(".0") != field.of(game).to_string()
        };
        if self.witnesses.iter().any(disagrees) {
            outcome.get_or_init(|| RowOutcome::OtherGame);
            return;
        }
        for (name, value) in other_tags.iter().filter(|(name, value)| record.tag(name).as_deref() != Some(value)) {
            editor.set(name, value);
        }
        for (column, field, tag) in &self.columns {
            let cell = row.get(*column).unwrap_or_default();
            let old = field.of_record(record).map(|old| old.to_string()).unwrap_or_default();
            match Known::of(tag.as_bytes()) {
                _ if is_unedited(field, cell, old.trim()) => {}
                Some(known) if cell.is_empty() && Known::ROSTER.contains(&known) => editor.set(tag, known.unknown()),
                _ if cell.is_empty() => editor.remove(tag),
                _ if *field == Field::Date && is_ambiguous(cell) => _ = outcome.set(RowOutcome::AmbiguousDate),
                _ => editor.set(tag, tidied(field, cell)),
            }
        }
        outcome.get_or_init(|| RowOutcome::Applied);
    }

    /// The lines of the rows with an outcome, or of those that have met no game, in order.
    pub fn lines(&self, outcome: Option<RowOutcome>) -> Vec<u64> {
        let rows = self.rows.values().flat_map(HashMap::values).filter(|row| row.outcome.get().copied() == outcome);
        let mut lines: Vec<_> = rows.map(|row| row.row.line).collect();
        lines.cold_sort();
        lines
    }
}

/// Whether a cell is an exported value, or what a spreadsheet makes of it: `1.1` of `1.10`, `04/03/2021` of `2021.03.04`.
fn is_unedited(field: &Field, cell: &str, old: &str) -> bool {
    let numbers = |date: &str| {
        let mut numbers: Vec<u32> =
            date.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect();
        numbers.cold_sort();
        numbers
    };
    cell == old
        || (!cell.is_empty() && tidied(field, cell) == old)
        || (old.contains('.') && old.parse::<f64>().is_ok_and(|old| cell.replace(',', ".").parse() == Ok(old)))
        || (*field == Field::Date && is_ambiguous(cell) && numbers(cell) == numbers(old))
}

fn is_ambiguous(date: &str) -> bool {
    matches!(Date::parse(date), Err(DateError::Ambiguous { .. } | DateError::NoCentury))
}

/// A title is a field, or else a tag's name. Fields that are worked out from others are passed over.
fn columns(header: &SheetRow) -> Result<Vec<(usize, Field, String)>, String> {
    let mut columns: Vec<(usize, Field, String)> = Vec::new();
    let layout = Layout::of_export(&header.cells().collect::<Vec<_>>());
    let game = header.column("game");
    for (index, field) in layout.columns.into_iter().enumerate() {
        if Some(index) == game {
            continue;
        }
        let Some(field) = field else { continue };
        let tag = match &field {
            Field::Movetext => return Err("moves cannot be taken back; delete the column `movetext`".into()),
            _ if field.is_derived() => continue,
            Field::Tag(name) => name.clone(),
            Field::Result => Known::Result.name().into(),
            _ if let Some(tag) = field.tags().first() => tag.name().into(),
            _ => continue,
        };
        if columns.iter().any(|(.., other)| other.eq_ignore_ascii_case(&tag)) {
            return Err(format!("two columns stand for the tag {tag}"));
        }
        columns.push((index, field, tag));
    }
    Ok(columns)
}

/// Refuses what a spreadsheet may have made of a result.
fn check_cell(field: &Field, cell: &str) -> Result<(), String> {
    match field {
        Field::Result if !cell.is_empty() && result::tag_value(cell).is_none() => {
            Err(format!("`{}` is no result; write 1-0, 0-1, 1/2-1/2 or *", excerpt(cell)))
        }
        _ => Ok(()),
    }
}

/// Parses the cell `tags`, which is a JSON object.
fn other_tags(cell: &str) -> Result<Vec<(String, String)>, String> {
    let tags: IndexMap<String, serde_json::Value> = match cell {
        "" => IndexMap::new(),
        json => serde_json::from_str(json).map_err(|error| format!("the cell `tags` is no JSON object: {error}"))?,
    };
    if let Some(name) = tags.keys().find(|name| !is_tag_name(name)) {
        return Err(format!("`{}` cannot be the name of a tag", excerpt(name)));
    }
    Ok(tags.into_iter().filter_map(|(name, value)| Some((name, value.as_str()?.into()))).collect())
}
