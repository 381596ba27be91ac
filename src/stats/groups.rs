//! The groups of a report: the games that share the values of one field or of several.

use super::{
    events, facts,
    merge::Named,
    report::{Cell, Label},
};
use crate::{
    game::replay::Game,
    query::{Field, Type, name_of_code},
    sort::ColdSort,
    words::file_name,
};

/// Stands between the values of several fields in the name of a group.
const SEPARATOR: &str = "\t";

/// The fields that group the games.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grouping(Vec<Field>);

impl Grouping {
    /// From names with commas between them.
    pub fn parse(names: &str) -> Result<Grouping, String> {
        let mut fields = Vec::new();
        for name in names.split(',') {
            let field = Field::named(name.trim(), &[])?;
            if fields.contains(&field) {
                return Err(format!("`{}` is named twice", field.name()));
            }
            fields.push(field);
        }
        Ok(Grouping(fields))
    }

    /// The same, for the names in a saved file, which a later release may have written.
    pub(super) fn saved(names: &str) -> Grouping {
        Grouping(
            names.split(',').map(|name| Field::named(name, &[]).unwrap_or_else(|_| Field::Tag(name.into()))).collect(),
        )
    }

    /// As [`Self::parse`] takes them.
    pub fn names(&self) -> String {
        self.0.iter().map(Field::name).collect::<Vec<_>>().join(",")
    }

    pub(super) fn has_player(&self) -> bool {
        self.0.iter().any(|field| matches!(field, Field::White | Field::Black | Field::Opponent))
    }

    /// The name of a game's group.
    pub(super) fn of(&self, game: &Game<'_>) -> String {
        match &self.0[..] {
            [only] => label(game, only),
            fields => {
                let values: Vec<_> = fields.iter().map(|field| label(game, field).replace(SEPARATOR, " ")).collect();
                values.join(SEPARATOR)
            }
        }
    }

    /// Whether the groups form a scale, as numbers and dates do.
    pub(super) fn is_scale(&self) -> bool {
        self.0.iter().all(is_scale)
    }

    /// Each group's values and counts. `size` gives its games. A scale comes in its own order, and anything else by its games. The unknown is
    /// last. Of several fields, each orders the groups that those before it leave level.
    pub(super) fn ordered<'c, C: Default>(
        &self,
        groups: &'c Named<C>,
        size: impl Fn(&C) -> u64,
    ) -> Vec<(Vec<Cell>, &'c C)> {
        let values =
            |name: &'c str| name.splitn(self.0.len(), SEPARATOR).chain(std::iter::repeat("")).take(self.0.len());
        let mut games: Vec<Named<u64>> = self.0.iter().map(|_| Named::default()).collect();
        for (name, counts) in groups.iter() {
            for (games, value) in games.iter_mut().zip(values(name)) {
                *games.at(value) += size(counts);
            }
        }
        let mut groups: Vec<_> = groups.iter().collect();
        groups.cold_sort_by_cached_key(|&(name, _)| {
            let places = self.0.iter().zip(&games).zip(values(name)).map(|((field, games), value)| {
                let place = if is_scale(field) {
                    value.parse().ok()
                } else {
                    games.get(value).map(|games| -games.cast_signed())
                };
                (value.is_empty(), place, value)
            });
            places.collect::<Vec<(bool, Option<i64>, &str)>>()
        });
        let cells = |name| self.0.iter().zip(values(name)).map(|(field, value)| cell(field, value)).collect();
        groups.into_iter().map(|(name, counts)| (cells(name), counts)).collect()
    }

    /// A column for each field. A name that `is_taken` becomes `group`, or among several `group_NAME`.
    pub(super) fn columns(&self, is_taken: impl Fn(&str) -> bool) -> Vec<Label> {
        let column = |field: &Field| {
            let name = field.name().into_owned();
            let key = match self.0.len() {
                _ if !is_taken(&name) => name.clone(),
                1 => "group".into(),
                _ => format!("group_{name}"),
            };
            Label::new(key, name)
        };
        self.0.iter().map(column).collect()
    }

    /// Takes the folders off a group's file, for a page that may be passed on.
    pub(super) fn drop_folders(&self, values: &mut [Cell]) {
        for (field, value) in self.0.iter().zip(values) {
            if let (Field::File, Cell::Text(path)) = (field, value) {
                *path = file_name(path).into();
            }
        }
    }

    /// A group's values, for people.
    pub(super) fn shown(&self, values: &[Cell], has_eco_codes: bool) -> Vec<Cell> {
        let shown = |(field, value): (&Field, &Cell)| match value {
            Cell::Null => "unknown".into(),
            Cell::Text(code)
                if *field == Field::Eco
                    && has_eco_codes
                    && let Some(name) = name_of_code(code) =>
            {
                Cell::Text(format!("{code} {name}"))
            }
            _ => value.clone(),
        };
        self.0.iter().zip(values).map(shown).collect()
    }

    /// What a search must add to keep to a group.
    pub(super) fn conditions(&self, values: &[Cell]) -> String {
        let condition = |(field, value): (&Field, &Cell)| match value {
            Cell::Null => format!(" and {} == null", field.name()),
            Cell::Text(text) if text.contains('"') => format!(" and {} == '{text}'", field.name()),
            Cell::Text(text) => format!(" and {} == \"{text}\"", field.name()),
            _ => format!(" and {} == {}", field.name(), value.value()),
        };
        self.0.iter().zip(values).map(condition).collect()
    }

    pub(super) fn is_single(&self) -> bool {
        self.0.len() == 1
    }
}

/// What a game's group is called. Empty where the field is unknown.
fn label(game: &Game<'_>, field: &Field) -> String {
    match field {
        Field::Event => events::name(game).into_owned(),
        Field::Termination => facts::termination(game).unwrap_or_default().into_owned(),
        _ => field.of(game).to_string(),
    }
}

fn is_scale(field: &Field) -> bool {
    field.value_type() == Type::Integer || matches!(field, Field::Date | Field::Month)
}

fn cell(field: &Field, value: &str) -> Cell {
    match field.value_type() {
        _ if value.is_empty() => Cell::Null,
        Type::Integer => value.parse().ok().map(Cell::Integer).into(),
        Type::Real => value.parse().ok().map(Cell::Decimal).into(),
        Type::Boolean => Cell::Boolean(value == "true"),
        _ => value.into(),
    }
}
