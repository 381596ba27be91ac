//! The rows of one row group, decoded a batch at a time, and each only as far as it is needed.

use std::{io, mem, sync::Arc};

use parquet::errors::Result;
use strum::VariantArray;

use super::{
    cells::{ColumnCells, ColumnDecoder},
    guard::guarded,
    row_filter::{Memo, Need, RowCells, Stage},
    table::ParquetTable,
};
use crate::{
    formats::{
        read::raw_chunk::invalid,
        table::row::{self, InputCell},
    },
    game::record::Batch,
    query::Value,
};

/// A dictionary lets a few bytes stand for any amount of text.
const MOST_TEXT: usize = 1 << 30;
/// To decode so many rows is quicker than to skip them.
const SHORT_GAP: usize = 3;

/// The rows that are yet to be decoded.
pub(super) struct Group {
    table: Arc<ParquetTable>,
    index: usize,
    /// How many rows of the file come before them.
    before: u64,
    pub rows: usize,
    batch_rows: usize,
    stages: [StageColumns; Stage::VARIANTS.len()],
    memo: Memo,
}

#[derive(Default)]
struct StageColumns {
    /// From when a row first needs them, each with its place in the table.
    decoders: Option<Vec<(usize, ColumnDecoder)>>,
    /// How many rows they have yet to skip.
    behind: usize,
}

/// Some rows, as far as they have been decoded.
pub(super) struct DecodedRows {
    table: Arc<ParquetTable>,
    before: u64,
    needs: Vec<Need>,
    /// By place in the table.
    columns: Vec<Option<(Stage, ColumnCells)>>,
    /// For each stage, where each row that it decoded stands among its cells.
    places: [Vec<usize>; Stage::VARIANTS.len()],
}

impl Group {
    /// `size` is how many bytes a batch should have.
    pub fn open(table: Arc<ParquetTable>, index: usize, size: usize) -> io::Result<Group> {
        guarded(|| {
            table.verify_unread(index)?;
            let metadata = table.group(index);
            let rows = usize::try_from(metadata.num_rows())?;
            let bytes = usize::try_from(metadata.total_byte_size())?;
            let mut group = Group {
                index,
                before: table.rows_before(index),
                rows,
                batch_rows: (size.saturating_mul(rows) / bytes.max(1)).clamp(1, 1024),
                stages: Default::default(),
                memo: Memo::default(),
                table,
            };
            // Opening a column checks its digest, which shows that the summaries are still those of the games.
            if group.table.filter.as_ref().is_some_and(|filter| filter.uses_summaries()) {
                group.decoders(Stage::Moves)?;
                group.decoders(Stage::Rest)?;
            }
            Ok(group)
        })
    }

    pub fn next(&mut self) -> io::Result<DecodedRows> {
        let rows = self.rows.min(self.batch_rows);
        let mut decoded = DecodedRows {
            table: self.table.clone(),
            before: self.before,
            needs: vec![if self.table.filter.is_some() { Need::Undecided } else { Need::Game }; rows],
            columns: self.table.layout.columns.iter().map(|_| None).collect(),
            places: Default::default(),
        };
        self.rows -= rows;
        self.before += rows as u64;
        for &stage in Stage::VARIANTS {
            guarded(|| self.decode(stage, &mut decoded))?;
            decoded.decide(stage, &mut self.memo);
        }
        if self.rows == 0 && !self.table.has_digests() {
            guarded(|| self.finish())?;
        }
        Ok(decoded)
    }

    /// A page that is skipped is taken at its word about its rows, and a false count would shift all the later ones.
    fn finish(&mut self) -> Result<()> {
        for StageColumns { decoders, behind } in &mut self.stages {
            decoders.iter_mut().flatten().try_for_each(|(_, decoder)| decoder.finish(*behind))?;
        }
        Ok(())
    }

    /// Decodes a stage's columns, in the rows that need them.
    fn decode(&mut self, stage: Stage, decoded: &mut DecodedRows) -> Result<()> {
        let StageColumns { decoders, behind } = &mut self.stages[stage as usize];
        if decoders.as_ref().is_some_and(Vec::is_empty) {
            return Ok(());
        }
        // Each run is how many rows to skip, and how many to decode after those.
        let mut runs: Vec<[usize; 2]> = Vec::new();
        let mut places = vec![0; decoded.needs.len()];
        let mut cells = 0;
        for (place, &need) in places.iter_mut().zip(&decoded.needs) {
            if need < stage.need() {
                *behind += 1;
                continue;
            }
            match (mem::take(behind), runs.last_mut()) {
                (gap @ ..=SHORT_GAP, Some([_, length])) => {
                    *length += gap + 1;
                    cells += gap;
                }
                (gap, _) => runs.push([gap, 1]),
            }
            *place = cells;
            cells += 1;
        }
        if !runs.is_empty() {
            for (at, decoder) in self.decoders(stage)? {
                decoded.columns[*at] = Some((stage, decoder.read(&runs)?));
            }
        }
        decoded.places[stage as usize] = places;
        Ok(())
    }

    fn decoders(&mut self, stage: Stage) -> Result<&mut Vec<(usize, ColumnDecoder)>> {
        let decoders = &mut self.stages[stage as usize].decoders;
        let opened = decoders.take().map_or_else(|| self.table.decoders(self.index, stage), Ok)?;
        Ok(decoders.insert(opened))
    }
}

impl DecodedRows {
    /// Settles the needs that a stage's cells can.
    fn decide(&mut self, stage: Stage, memo: &mut Memo) {
        let Some(filter) = self.table.filter.as_ref().filter(|filter| filter.decides_at(stage)) else { return };
        let mut needs = mem::take(&mut self.needs);
        for (row, need) in needs.iter_mut().enumerate().filter(|(_, need)| **need == Need::Undecided) {
            *need = filter.need(stage, &(&*self, row), memo);
        }
        self.needs = needs;
    }

    /// A decoded column, and a row's place in it.
    #[inline(always)]
    fn cell(&self, at: usize, row: usize) -> Option<(&ColumnCells, usize)> {
        let (stage, column) = self.columns[at].as_ref()?;
        Some((column, self.places[*stage as usize][row]))
    }

    /// Builds a record of each row that is needed. `text` counts the bytes that the batch has taken.
    pub fn load(&self, text: &mut usize, batch: &mut Batch) -> io::Result<()> {
        let ParquetTable { layout, filter, .. } = &*self.table;
        let blank = |at| InputCell { at, text: self.table.constant(at).unwrap_or_default().into() };
        let mut cells: Vec<_> = (0..layout.columns.len()).map(blank).collect();
        let read: Vec<_> = (0..cells.len()).filter(|&at| self.columns[at].is_some() && layout.reads(at)).collect();
        for (row, &need) in self.needs.iter().enumerate() {
            if need == Need::Nothing {
                batch.leave_out(1);
                continue;
            }
            for &at in &read {
                let cell = self.cell(at, row).filter(|_| filter.as_ref().is_none_or(|filter| filter.builds(at, need)));
                let (cell, guess) = cell.map(|(column, place)| column.text(place)).unwrap_or_default();
                if let Some(encoding) = guess {
                    batch.note_guess(encoding);
                }
                *text += cell.len();
                cells[at].text = cell;
            }
            if *text > MOST_TEXT {
                return Err(invalid("a few rows of this Parquet file hold more than 1 GiB of text"));
            }
            row::note_doubts(layout, &cells, batch);
            let mut record = batch.build_binary();
            row::fill(layout, &cells, &mut record);
            record.finish();
        }
        Ok(())
    }
}

impl<'c> RowCells<'c> for (&'c DecodedRows, usize) {
    fn number(&self) -> u64 {
        self.0.before + self.1 as u64 + 1
    }

    #[inline(always)]
    fn value(&self, at: usize) -> Value<'c> {
        match self.0.cell(at, self.1) {
            Some((column, place)) => column.value(place),
            None => self.0.table.constant(at).into(),
        }
    }

    #[inline]
    fn bytes(&self, at: usize) -> &'c [u8] {
        self.0.cell(at, self.1).map_or(&[], |(column, place)| column.bytes(place))
    }
}
