//! The games table, the moves table and the hits of a search, as batches of typed columns.

use std::{io, ops::ControlFlow};

use super::{Games, Product, Scan, Wanted};
use crate::{
    formats::{
        table::{Columns, TableBatch, TableKind},
        write::{Style, style::StyledGame},
    },
    game::replay::{Detail, Game},
    query::{FilterError, Finder, HitScope, Search},
};

/// Which rows and columns a [`Scan`] is to give. They are those of `adli convert` and `adli find`.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let table = adli::Table::hits("mate".parse()?).columns(["game", "ply"])?;
/// let mut plies = Vec::new();
/// adli::Scan::new(["fixtures/historic.pgn"]).for_each_batch(&table, |batch| {
///     if let adli::Values::Integer(values) = &batch.columns[1].values {
///         plies.extend_from_slice(values);
///     }
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(plies[..2], [11, 15]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Table {
    columns: Columns,
    finder: Option<Finder>,
}

impl Table {
    /// A row for each game.
    pub fn games() -> Table {
        Table { columns: Columns::usual(TableKind::Games), finder: None }
    }

    /// A row for each ply of each main line.
    pub fn moves() -> Table {
        Table { columns: Columns::usual(TableKind::Moves), finder: None }
    }

    /// A row of the moves table for each game's first hit.
    pub fn hits(search: Search) -> Table {
        let scope = HitScope { all: false, variations: false };
        Table { columns: Columns::of_hits(), finder: Some(Finder { search, scope }) }
    }

    /// Whether a table of hits has every hit of a game.
    pub fn all_hits(mut self, all: bool) -> Table {
        if let Some(finder) = &mut self.finder {
            finder.scope.all = all;
        }
        self
    }

    /// Whether a table of hits has those in variations too.
    pub fn variations(mut self, variations: bool) -> Table {
        if let Some(finder) = &mut self.finder {
            finder.scope.variations = variations;
        }
        self
    }

    /// Has these columns, in place of the usual ones. Only they are worked out.
    ///
    /// # Errors
    /// If a name is unknown or given twice.
    pub fn columns(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Table, FilterError> {
        let names: Vec<String> = names.into_iter().map(|name| name.as_ref().into()).collect();
        Ok(Table { columns: Columns::chosen(self.columns.kind, &names.join(",")).map_err(FilterError)?, ..self })
    }

    /// A batch with no rows, which shows each column's name and type.
    pub fn empty_batch(&self) -> TableBatch {
        TableBatch::new(&self.columns)
    }

    /// The rows of one chunk. They stop at a game that is too large for the table, and the error says so.
    fn batch(&self, mut games: Games<'_>) -> (TableBatch, Option<io::Error>) {
        let mut batch = self.empty_batch();
        let mut refusal = None;
        let style = Style::default();
        let mut embedded = None;
        let mut text = String::new();
        let mut add = |game: &Game<'_>| {
            if game.record.fatal_error().is_some() {
                batch.unreadable_records += 1;
                return false;
            }
            batch.invalid_games += u64::from(!game.is_valid());
            let styled = StyledGame::new(game, &style, false, &mut embedded);
            if refusal.is_none() && self.columns.may_refuse(game) {
                refusal = self.columns.refusal(&styled);
            }
            refusal.is_none() && self.columns.rows(&styled, self.finder.as_ref(), &mut text, &mut batch.sink()) > 0
        };
        match &self.finder {
            Some(finder) => games.search(finder, add),
            None => games.each(Detail::Codes, |game| _ = add(game)),
        }
        (batch, refusal.map(|message| io::Error::new(io::ErrorKind::InvalidInput, message)))
    }
}

impl Product for (TableBatch, Option<io::Error>) {
    fn size(&self) -> usize {
        self.0.bytes()
    }
}

impl Scan {
    /// Hands a table to `take`, batch by batch in the order of the input, until that has had enough.
    /// A batch may have no rows. Memory stays bounded.
    ///
    /// # Errors
    /// At the first input that cannot be read to its end, and at a game whose own fields, repeated on
    /// each of its rows, would be out of all proportion to it. The rows before that are taken first.
    pub fn for_each_batch(
        &self,
        table: &Table,
        mut take: impl FnMut(TableBatch) -> ControlFlow<()> + Send,
    ) -> io::Result<()> {
        if let Some(finder) = &table.finder {
            for unknown in finder.warnings_before_scan(self.known_rulesets()) {
                self.warn(unknown);
            }
        }
        let fields = table.columns.tag_fields();
        let wanted = match (&table.finder, fields.as_deref()) {
            (Some(finder), fields) => Wanted::Hits(finder, fields),
            (None, Some(fields)) if table.columns.kind == TableKind::Games => Wanted::Fields(fields),
            (None, _) => Wanted::Games,
        };
        let mut refused = None;
        let mut invalid = 0;
        let mut unreadable = 0;
        self.run_while(
            wanted,
            |games| table.batch(games),
            |(batch, refusal)| {
                invalid += batch.invalid_games;
                unreadable += batch.unreadable_records;
                take(batch)?;
                refused = refusal;
                if refused.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        )?;
        if let Some(finder) = &table.finder {
            for unused in finder.warnings_after_scan(self.known_rulesets()) {
                self.warn(unused);
            }
        }
        // An invalid game has its row in the games table.
        self.warn_of_missing_rows(if table.columns.kind == TableKind::Moves { invalid } else { 0 }, unreadable);
        refused.map_or(Ok(()), Err)
    }
}
