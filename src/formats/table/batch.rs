//! Some rows of a table, column by column.

use super::{Columns, RowSink};
use crate::query::{CellSink, Type, Value};

/// Some rows of a [`Table`](crate::Table), laid out as Arrow and dataframes want them.
///
/// ```
/// let batch = adli::Table::games().columns(["white", "plies"])?.empty_batch();
/// assert_eq!((batch.rows, batch.columns.len()), (0, 2));
/// # Ok::<(), adli::FilterError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TableBatch {
    /// How many rows each column has.
    pub rows: usize,
    /// In the order of the table.
    pub columns: Vec<Column>,
    /// How many of the games that were read for it are invalid. Their moves end at the first fault.
    pub invalid_games: u64,
    /// How many records held no game that could be read. They have no row.
    pub unreadable_records: u64,
}

/// One column of a [`TableBatch`].
///
/// ```
/// let batch = adli::Table::moves().empty_batch();
/// assert_eq!(batch.columns[0].name, "file");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Column {
    /// As in the header of a CSV file.
    pub name: String,
    /// For each row, false if it is null.
    pub is_present: Vec<bool>,
    /// One for each row. That of a null is false, zero or empty.
    pub values: Values,
}

/// The values of a [`Column`].
///
/// ```
/// let batch = adli::Table::games().columns(["plies"])?.empty_batch();
/// assert!(matches!(batch.columns[0].values, adli::Values::Integer(_)));
/// # Ok::<(), adli::FilterError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Values {
    /// True or false.
    Boolean(Vec<bool>),
    /// Whole numbers.
    Integer(Vec<i64>),
    /// Any numbers.
    Real(Vec<f64>),
    /// Text.
    Text(Texts),
    /// Lists of words.
    #[non_exhaustive]
    List {
        /// The items of all the lists.
        items: Texts,
        /// Where each list starts among the items, and where the last one ends.
        offsets: Vec<usize>,
    },
}

/// Texts, end to end.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let table = adli::Table::moves().columns(["san"])?;
/// adli::Scan::new(["fixtures/historic.pgn"]).for_each_batch(&table, |batch| {
///     let adli::Values::Text(moves) = &batch.columns[0].values else { panic!() };
///     assert_eq!(moves.iter().count(), batch.rows);
///     ControlFlow::Continue(())
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texts {
    /// All of them, with nothing between.
    pub joined: String,
    /// The byte at which each starts, and the one at which the last ends.
    pub offsets: Vec<usize>,
}

impl Texts {
    fn new() -> Texts {
        Texts { joined: String::new(), offsets: vec![0] }
    }

    #[inline]
    fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.offsets.push(self.joined.len());
    }

    /// Each text in turn.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.offsets.array_windows().map(|&[start, end]| &self.joined[start..end])
    }
}

impl Values {
    fn new(value_type: Type) -> Values {
        match value_type {
            Type::Boolean => Values::Boolean(Vec::new()),
            Type::Integer => Values::Integer(Vec::new()),
            Type::Real => Values::Real(Vec::new()),
            Type::Text => Values::Text(Texts::new()),
            Type::List => Values::List { items: Texts::new(), offsets: vec![0] },
        }
    }

    #[inline]
    fn push(&mut self, value: &Value<'_>) {
        match self {
            Values::Boolean(booleans) => booleans.push(matches!(value, Value::Boolean(true))),
            Values::Integer(integers) => integers.push(value.integer().unwrap_or_default()),
            Values::Real(reals) => reals.push(value.number().unwrap_or_default()),
            Values::Text(texts) => texts.push(value.text().unwrap_or_default()),
            Values::List { items, offsets } => {
                if let Some(words) = value.text() {
                    for word in words.split(' ') {
                        items.push(word);
                    }
                }
                offsets.push(items.offsets.len() - 1);
            }
        }
    }
}

impl TableBatch {
    pub(crate) fn new(columns: &Columns) -> TableBatch {
        let columns = columns.schema().map(|(name, value_type)| Column {
            name: name.into(),
            is_present: Vec::new(),
            values: Values::new(value_type),
        });
        TableBatch { rows: 0, columns: columns.collect(), invalid_games: 0, unreadable_records: 0 }
    }

    pub(crate) fn sink(&mut self) -> impl RowSink {
        BatchSink { batch: self, column: 0 }
    }

    /// Roughly how many bytes it holds.
    pub(crate) fn bytes(&self) -> usize {
        let text = |column: &Column| match &column.values {
            Values::Text(texts) | Values::List { items: texts, .. } => texts.joined.len(),
            Values::Boolean(_) | Values::Integer(_) | Values::Real(_) => 0,
        };
        self.columns.iter().map(|column| 9 * self.rows + text(column)).sum()
    }
}

struct BatchSink<'a> {
    batch: &'a mut TableBatch,
    /// The one that the next cell belongs to.
    column: usize,
}

impl CellSink for BatchSink<'_> {
    #[inline]
    fn cell(&mut self, value: &Value<'_>) {
        let column = &mut self.batch.columns[self.column];
        column.is_present.push(!matches!(value, Value::Null));
        column.values.push(value);
        self.column += 1;
    }
}

impl RowSink for BatchSink<'_> {
    fn end_row(&mut self) {
        self.batch.rows += 1;
        self.column = 0;
    }
}
