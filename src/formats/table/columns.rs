//! Which columns a table has.

use std::borrow::Cow;

use super::tags_cell::TagsCell;
use crate::query::{ArgumentError, Field, Needs, PlyField, Type};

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
pub(super) enum Column {
    Game(Field),
    Ply(PlyField),
}

/// The columns of one table. Only those chosen are worked out.
#[derive(Debug)]
pub(crate) struct Columns {
    pub kind: TableKind,
    pub(super) columns: Vec<Column>,
    pub(super) needs: Needs,
    pub(super) tags_cell: TagsCell,
}

impl Columns {
    fn new(kind: TableKind, columns: Vec<Column>) -> Columns {
        let (mut fields, mut needs) = (Vec::new(), Needs::default());
        for column in &columns {
            match column {
                Column::Game(field) => fields.push(field.clone()),
                Column::Ply(field) => needs = needs.with(*field),
            }
        }
        Columns { kind, columns, needs, tags_cell: TagsCell::new(fields) }
    }

    pub fn usual(kind: TableKind) -> Columns {
        let plies = PlyField::USUAL.iter().copied().map(Column::Ply);
        let columns = match kind {
            TableKind::Games => Field::table().iter().cloned().map(Column::Game).collect(),
            TableKind::Moves => [Field::File, Field::Game].map(Column::Game).into_iter().chain(plies).collect(),
        };
        Columns::new(kind, columns)
    }

    /// Those that the hits of a search usually have.
    pub fn of_hits() -> Columns {
        Columns::chosen(TableKind::Moves, "file,game,ply,white,black,san,fen").expect("these are columns")
    }

    /// From names separated by commas. The moves table may have any field of its games too.
    pub fn chosen(kind: TableKind, names: &str) -> Result<Columns, ArgumentError> {
        let ply_names: Vec<_> = PlyField::names().filter(|_| kind == TableKind::Moves).collect();
        let mut columns = Vec::new();
        for name in names.split(',').map(str::trim) {
            let start = nom::Offset::offset(names, name);
            let error = |message| ArgumentError { text: names.into(), at: start..start + name.len(), message };
            let column = match (PlyField::named(name), kind) {
                (Some(field), TableKind::Moves) => Column::Ply(field),
                (Some(_), TableKind::Games) => {
                    return Err(error(format!("`{name}` is a column of the moves table; add `--table moves`")));
                }
                (None, _) => Column::Game(Field::named(name, &ply_names).map_err(error)?),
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
            Column::Game(field) => (field.name(), field.value_type()),
            Column::Ply(field) => (field.name().into(), field.value_type()),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = Cow<'static, str>> {
        self.schema().map(|(name, _)| name)
    }
}
