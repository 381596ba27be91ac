//! Part of a row group, as a worker fills it: column by column, in the shape that the crate's writers take.

use std::{
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use crate::{
    formats::table::RowSink,
    query::{CellSink, Value},
    short::Short,
};

/// How many bytes of emptied parts are kept.
const MOST_SPARE: usize = 48 << 20;

#[derive(Debug, Default)]
pub(crate) struct GroupPart {
    pub(super) columns: Vec<Cells>,
}

/// One column. A null has only its level, and a value goes in the list of its type.
#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    /// For each row, 1 if it has a value and 0 if it is null.
    pub levels: Vec<i16>,
    pub booleans: Vec<bool>,
    pub integers: Vec<i64>,
    pub reals: Vec<f64>,
    /// An empty one stands for the next of the long texts.
    pub texts: Vec<Short>,
    /// The bytes of the long texts, and where each lies in them.
    pub joined: Vec<u8>,
    pub spans: Vec<Range<usize>>,
}

/// Parts that have been written, and can be filled again. That is much quicker than fresh memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpareParts(Arc<Mutex<Vec<GroupPart>>>);

impl SpareParts {
    pub fn take(&self, columns: usize) -> GroupPart {
        let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        spare.unwrap_or_else(|| GroupPart { columns: vec![Cells::default(); columns] })
    }

    pub(super) fn give_back(&self, parts: Vec<GroupPart>) {
        let mut spare = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut room = MOST_SPARE.saturating_sub(spare.iter().map(GroupPart::capacity).sum());
        for mut part in parts {
            let Some(left) = room.checked_sub(part.capacity()) else { break };
            room = left;
            for cells in &mut part.columns {
                cells.clear();
            }
            spare.push(part);
        }
    }
}

impl GroupPart {
    pub fn sink(&mut self) -> impl RowSink {
        Filler { columns: &mut self.columns, next: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.columns.iter().all(|cells| cells.levels.is_empty())
    }

    /// How many bytes it fills. That depends on its rows alone.
    pub fn size(&self) -> usize {
        let size = |cells: &Cells| {
            let words = cells.integers.len() + cells.reals.len() + cells.texts.len() + 2 * cells.spans.len();
            size_of::<Cells>() + 2 * cells.levels.len() + cells.booleans.len() + 8 * words + cells.joined.len()
        };
        self.columns.iter().map(size).sum()
    }

    /// Roughly how many bytes it has room for.
    fn capacity(&self) -> usize {
        let capacity = |cells: &Cells| {
            size_of::<Cells>() + 10 * cells.levels.capacity() + 16 * cells.spans.capacity() + cells.joined.capacity()
        };
        self.columns.iter().map(capacity).sum()
    }
}

impl Cells {
    #[inline(always)]
    fn push_long(&mut self, span: Range<usize>) {
        self.texts.push(Short::EMPTY);
        self.spans.push(span);
    }

    fn clear(&mut self) {
        self.levels.clear();
        self.booleans.clear();
        self.integers.clear();
        self.reals.clear();
        self.texts.clear();
        self.joined.clear();
        self.spans.clear();
    }
}

struct Filler<'p> {
    columns: &'p mut [Cells],
    /// The column that the next cell belongs to.
    next: usize,
}

impl Filler<'_> {
    /// Goes on to the next column, and notes whether it has a value in this row.
    #[inline(always)]
    fn column(&mut self, has_value: bool) -> &mut Cells {
        let cells = &mut self.columns[self.next];
        self.next += 1;
        cells.levels.push(has_value.into());
        cells
    }
}

impl CellSink for Filler<'_> {
    fn cell(&mut self, value: &Value<'_>) {
        match value {
            Value::Null => self.null(),
            Value::Boolean(boolean) => self.boolean(*boolean),
            Value::Integer(integer) => self.integer(*integer),
            Value::Real(real) => self.real(*real),
            Value::Text(text) => self.text(text),
        }
    }

    #[inline(always)]
    fn null(&mut self) {
        self.column(false);
    }

    #[inline(always)]
    fn boolean(&mut self, boolean: bool) {
        self.column(true).booleans.push(boolean);
    }

    #[inline(always)]
    fn integer(&mut self, integer: i64) {
        self.column(true).integers.push(integer);
    }

    #[inline(always)]
    fn real(&mut self, real: f64) {
        self.column(true).reals.push(real);
    }

    #[inline(always)]
    fn text(&mut self, text: &str) {
        self.plain_with(|out| out.extend_from_slice(text.as_bytes()));
    }

    /// Such a text is mostly a game's own, and so the same as in the last row. Then it is kept once.
    #[inline(always)]
    fn plain(&mut self, text: &str) {
        let cells = &self.columns[self.next];
        match cells.spans.last().filter(|&last| cells.joined[last.clone()] == *text.as_bytes()).cloned() {
            Some(last) => self.column(true).push_long(last),
            None => self.text(text),
        }
    }

    #[inline(always)]
    fn short(&mut self, text: Short) {
        // Whether a move captures cannot be foreseen, so a null is pushed and taken back, with no branch.
        let texts = &mut self.column(!text.is_empty()).texts;
        texts.push(text);
        texts.truncate(texts.len() - usize::from(text.is_empty()));
    }

    #[inline(always)]
    fn plain_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let cells = self.column(true);
        let start = cells.joined.len();
        write(&mut cells.joined);
        cells.push_long(start..cells.joined.len());
    }
}

impl RowSink for Filler<'_> {
    #[inline(always)]
    fn end_row(&mut self) {
        self.next = 0;
    }
}
