//! A file of aliases: the rows that it had, and the new suggestions below them.

use std::{io, path::Path};

use super::suggestion::Suggestion;
use crate::{
    formats::{csv::Sheet, write::Row},
    query::Value,
    scan::Aliases,
};

pub(crate) struct AliasFile {
    /// The suggestions' own, and then any that the user has added.
    titles: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl AliasFile {
    pub fn empty() -> AliasFile {
        AliasFile { titles: Suggestion::titles().map(String::from).collect(), rows: Vec::new() }
    }

    /// None for one of Scid's spelling files, which cannot be extended.
    pub fn read(path: &Path) -> io::Result<Option<AliasFile>> {
        let sheet = Sheet::read(path)?;
        if Aliases::is_scid(&sheet) {
            return Ok(None);
        }
        let (header, rows) = sheet.table(&["from", "to"])?;
        let mut file = AliasFile::empty();
        let mut columns: Vec<_> = file.titles.iter().map(|title| header.column(title)).collect();
        for (column, title) in header.cells().enumerate() {
            if !columns.contains(&Some(column)) {
                columns.push(Some(column));
                file.titles.push(title.into());
            }
        }
        for row in rows {
            let row = row?;
            file.rows.push(
                columns
                    .iter()
                    .map(|&column| column.and_then(|column| row.get(column)).unwrap_or_default().into())
                    .collect(),
            );
        }
        Ok(Some(file))
    }

    pub fn titles(&self) -> impl Iterator<Item = &str> {
        self.titles.iter().map(String::as_str)
    }

    /// Its own rows, and then one for each suggestion.
    pub fn rows_with<'a>(&'a self, suggestions: &'a [Suggestion<'_>]) -> impl Iterator<Item = Vec<Value<'a>>> {
        let cell = |text: &'a String| if text.is_empty() { Value::Null } else { text.as_str().into() };
        let own = self.rows.iter().map(move |row| row.iter().map(cell).collect());
        let padded = |suggestion: &'a Suggestion<'_>| {
            suggestion.cells().chain(std::iter::repeat(Value::Null)).take(self.titles.len()).collect()
        };
        own.chain(suggestions.iter().map(padded))
    }
}
