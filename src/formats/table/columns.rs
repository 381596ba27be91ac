//! Which columns a table has, and where their cells go.

use std::borrow::Cow;

use super::tags_cell::TagsCell;
use crate::{
    formats::Format,
    query::{ArgumentError, CellSink, Field, Needs, PlyField, Type, Value},
    words::setting,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum TableKind {
    /// One row for each game
    #[default]
    Games,
    /// One row for each ply of the main line
    Moves,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ColumnField {
    Game(Field),
    Ply(PlyField),
}

/// The columns of one table. Only those chosen are worked out.
#[derive(Debug)]
pub(crate) struct Columns {
    pub kind: TableKind,
    pub(super) columns: Vec<ColumnField>,
    pub(super) needs: Needs,
    pub(super) tags_cell: TagsCell,
}

impl Columns {
    fn new(kind: TableKind, columns: Vec<ColumnField>) -> Columns {
        let mut fields = Vec::new();
        let mut needs = Needs::default();
        for column in &columns {
            match column {
                ColumnField::Game(field) => fields.push(field.clone()),
                ColumnField::Ply(field) => needs = needs.with(*field),
            }
        }
        Columns { kind, columns, needs, tags_cell: TagsCell::new(fields) }
    }

    pub fn usual(kind: TableKind) -> Columns {
        let plies = PlyField::USUAL.iter().copied().map(ColumnField::Ply);
        let columns = match kind {
            TableKind::Games => Field::table().iter().cloned().map(ColumnField::Game).collect(),
            TableKind::Moves => [Field::File, Field::Game].map(ColumnField::Game).into_iter().chain(plies).collect(),
        };
        Columns::new(kind, columns)
    }

    /// The usual ones of a file. In Parquet each game has its summary, since only that can be read without the moves.
    pub fn usual_in(format: Format, kind: TableKind) -> Columns {
        let mut columns = Columns::usual(kind).columns;
        if format == Format::Parquet && kind == TableKind::Games {
            columns.push(ColumnField::Game(Field::Summary));
        }
        Columns::new(kind, columns)
    }

    /// The fields of the game that it has, if they all come from tags and those of its plies from the board.
    pub fn tag_fields(&self) -> Option<Vec<Field>> {
        let mut fields = Vec::new();
        for column in &self.columns {
            match column {
                ColumnField::Game(field) if field.is_of_tags() => fields.push(field.clone()),
                ColumnField::Ply(field) if !field.is_of_notes() => {}
                _ => return None,
            }
        }
        Some(fields)
    }

    /// Those that the hits of a search usually have.
    pub fn of_hits() -> Columns {
        Columns::chosen(TableKind::Moves, "file,game,ply,white,black,san,fen").expect("these are columns")
    }

    /// From names separated by commas. The moves table may have any field of its games too.
    pub fn chosen(kind: TableKind, names: &str) -> Result<Columns, ArgumentError> {
        let ply_names: Vec<_> = if kind == TableKind::Moves { PlyField::names().collect() } else { Vec::new() };
        let mut columns = Vec::new();
        for name in names.split(',').map(str::trim) {
            let start = nom::Offset::offset(names, name);
            let error = |message| ArgumentError { text: names.into(), at: start..start + name.len(), message };
            let column = match (PlyField::named(name), kind) {
                (Some(field), TableKind::Moves) => ColumnField::Ply(field),
                (Some(_), TableKind::Games) => {
                    return Err(error(format!(
                        "`{name}` is a column of the moves table; add `{}`",
                        setting("table", "moves")
                    )));
                }
                (None, _) => ColumnField::Game(Field::named(name, &ply_names).map_err(error)?),
            };
            if columns.contains(&column) {
                return Err(error(format!("`{name}` is named twice")));
            }
            columns.push(column);
        }
        Ok(Columns::new(kind, columns))
    }

    /// Each column's name and type.
    pub fn schema(&self) -> impl Iterator<Item = (Cow<'static, str>, Type)> {
        self.columns.iter().map(|column| match column {
            ColumnField::Game(field) => (field.name(), field.value_type()),
            ColumnField::Ply(field) => (field.name().into(), field.value_type()),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = Cow<'static, str>> {
        self.schema().map(|(name, _)| name)
    }
}

/// Takes rows, cell by cell.
pub(crate) trait RowSink: CellSink {
    fn end_row(&mut self);

    /// Notes the cells that the row has so far, for later rows to start with.
    fn keep_start(&mut self) {}

    /// Starts a row with those cells. False if the sink has not kept them.
    #[inline(always)]
    fn repeat_start(&mut self) -> bool {
        false
    }

    fn row<'v>(&mut self, cells: impl Iterator<Item = Value<'v>>) {
        for cell in cells {
            self.cell(&cell);
        }
        self.end_row();
    }
}
