//! Which cells of a row give a field the value that the row's record would have. That saves building the record.
//!
//! It holds for a row whose moves are no whole game, since such a game's own tags win.

use std::borrow::Cow;

use super::{layout::Layout, row::tidied};
use crate::{
    game::record::Known,
    query::{Field, Value},
};

pub(crate) struct FieldCells {
    pub field: Field,
    /// The first that has a value counts. Each has the field of its own title.
    columns: Vec<(usize, Field)>,
    /// Whether the table has a `tags` cell, which may say what a column does not.
    has_tags: bool,
    /// Whether the cells are just as adli wrote them, so that an empty one is a null.
    is_exact: bool,
}

impl FieldCells {
    /// None if the table's columns never settle the field.
    pub fn of(field: Field, layout: &Layout, is_exact: bool) -> Option<FieldCells> {
        let has_tags = layout.has(&Field::Tags);
        let names: Vec<&str> = match &field {
            Field::Result => vec![Known::Result.name()],
            // Columns of other titles may give a known tag, and the moves have a say in the speed.
            Field::Tag(name) if Known::of(name.as_bytes()).is_none() => vec![name],
            Field::Speed => return None,
            _ => field.tags().iter().take(if has_tags { 1 } else { 2 }).map(|tag| tag.name()).collect(),
        };
        let mut columns = Vec::new();
        for name in names {
            let giving = (0..layout.columns.len()).filter_map(|at| Some((at, layout.columns[at].clone()?)));
            let giving: Vec<_> = giving
                .filter(|(_, own)| tag_given(own, layout).is_some_and(|tag| tag.eq_ignore_ascii_case(name)))
                .collect();
            if giving.len() > 1 || layout.tag.is_some_and(|(tag, _)| tag.eq_ignore_ascii_case(name)) {
                return None;
            }
            columns.extend(giving);
        }
        let is_plain = |(at, own): &(usize, Field)| {
            layout.conversions.iter().all(|(converted, _)| converted != at)
                && !layout.moves.contains(at)
                && (*own == field || (*own != Field::Year && field != Field::Result))
        };
        (!columns.is_empty() && columns.iter().all(is_plain)).then_some(FieldCells {
            field,
            columns,
            has_tags,
            is_exact,
        })
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().map(|(at, _)| *at)
    }

    /// Whether the field is null wherever its first column is.
    pub fn has_one_source(&self) -> bool {
        self.columns.len() == 1 && (self.is_exact || !self.has_tags)
    }

    /// None if the cells leave it open.
    #[inline]
    pub fn value<'c>(&self, cell: impl Fn(usize) -> Value<'c>) -> Option<Value<'c>> {
        for (at, own) in &self.columns {
            let text = match cell(*at) {
                rating @ Value::Integer(1..=0xFFFF) if matches!(self.field, Field::WhiteElo | Field::BlackElo) => {
                    return Some(rating);
                }
                Value::Null if self.is_exact || !self.has_tags => continue,
                Value::Null => return None,
                Value::Text(text) => text,
                other => other.to_string().into(),
            };
            match self.of_text(own, text)? {
                Value::Null if self.has_tags => return None,
                Value::Null => {}
                value => return Some(value),
            }
        }
        // The moves may end in a result.
        (self.field != Field::Result).then_some(Value::Null)
    }

    #[inline]
    fn of_text<'c>(&self, own: &Field, text: Cow<'c, str>) -> Option<Value<'c>> {
        match (&self.field, text) {
            (Field::Result, text) => {
                (matches!(&*text, "1-0" | "0-1" | "1/2-1/2") || (self.is_exact && text == "*")).then_some(text.into())
            }
            // A tag cannot hold these just as they are.
            (_, text) if text.trim().len() < text.len() || text.bytes().any(|byte| byte.is_ascii_control()) => None,
            (Field::Tag(_), text) => Some(text.into()),
            (field, Cow::Borrowed(text)) => Some(field.of_tag(tidied(own, text))),
            (field, Cow::Owned(text)) => Some(field.of_tag(tidied(own, &text)).into_owned()),
        }
    }
}

/// The tag that a column of a field becomes.
fn tag_given<'f>(field: &'f Field, layout: &Layout) -> Option<&'f str> {
    match field {
        Field::Tag(name) => Some(name),
        Field::Result => Some(Known::Result.name()),
        Field::Year if !layout.has(&Field::Date) => Some(Known::Date.name()),
        _ if field.is_derived() => None,
        _ => field.tags().first().map(|tag| tag.name()),
    }
}
