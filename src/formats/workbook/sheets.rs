//! Reads each sheet of a workbook as a games table. A fault's line is its row.

use std::{
    borrow::Cow,
    io::{self, Cursor, Read},
    sync::Arc,
};

use calamine::{Data, ExcelDateTime, Range, Reader};

use crate::{
    formats::{
        input::Bytes,
        read::raw_chunk::{RawChunk, RawChunks, ReaderSettings, invalid},
        table::{
            header::{self, ROWS_SEARCHED},
            layout::Layout,
            row::{self, InputCell},
            titles::ColumnMap,
        },
    },
    game::record::{Batch, holds_moves},
    words::time_of_day,
    words::{excerpt, list},
};

const ROWS_IN_A_CHUNK: usize = 1 << 10;

/// A sheet that holds games.
struct Sheet {
    name: String,
    cells: Range<Data>,
    /// The index of the header among the rows of `cells`.
    header: usize,
    layout: Layout,
    map: ColumnMap,
}

pub(super) fn chunks(mut stream: Bytes<'_>, settings: &ReaderSettings) -> io::Result<RawChunks<'static>> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    let mut sheets = Vec::new();
    let mut others = Vec::new();
    for (name, cells) in worksheets(&bytes)? {
        match find_header(&cells, &settings.columns) {
            Ok((header, layout)) => {
                sheets.push(Arc::new(Sheet { name, cells, header, layout, map: settings.columns.clone() }));
            }
            Err(why) if has_moves(&cells) => return Err(invalid(format!("sheet `{}`: {why}", excerpt(&name)))),
            Err(why) => others.push((format!("`{}`", excerpt(&name)), why)),
        }
    }
    if sheets.is_empty()
        && let Some((name, why)) = others.first()
    {
        return Err(invalid(format!("sheet {name}: {why}")));
    }
    let mut passed_over = (!others.is_empty()).then(|| list(others.iter().map(|(name, _)| name), "and"));
    let names_sheets = sheets.len() > 1;
    let starts =
        |sheet: Arc<Sheet>| (0..sheet.cells.height()).step_by(ROWS_IN_A_CHUNK).map(move |row| (sheet.clone(), row));
    let mut starts = sheets.into_iter().flat_map(starts).peekable();
    Ok(Box::new(move |_| {
        let Some((sheet, first_row)) = starts.next() else { return RawChunk::new(0, true, |_| Ok(())) };
        let starts_part = (names_sheets && first_row == 0).then(|| sheet.name.clone());
        let passed_over = passed_over.take();
        let load = move |batch: &mut Batch| {
            if let Some(names) = passed_over {
                batch.note(format!("passed over the sheets with no table of games: {names}"));
            }
            sheet.load(first_row, batch)
        };
        RawChunk { starts_part, ..RawChunk::new(0, starts.peek().is_none(), load) }
    }))
}

/// The name and the cells of each sheet that has any.
fn worksheets(bytes: &[u8]) -> io::Result<Vec<(String, Range<Data>)>> {
    let unreadable = |error| invalid(format!("this is no workbook that can be read ({error}); save its table as CSV"));
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let cells = workbook.worksheet_range(&name).map_err(unreadable)?;
        if cells.used_cells().next().is_some() {
            sheets.push((name, cells));
        }
    }
    Ok(sheets)
}

fn find_header(cells: &Range<Data>, map: &ColumnMap) -> Result<(usize, Layout), String> {
    let filled = cells.rows().enumerate().filter(|(_, row)| !is_blank(row)).take(ROWS_SEARCHED);
    let texts = |row: &[Data]| row.iter().map(|cell| text(cell).into_owned()).collect();
    let (indices, rows): (Vec<usize>, Vec<Vec<String>>) = filled.map(|(index, row)| (index, texts(row))).unzip();
    let (index, layout) = header::find(&rows, map).ok_or("it has no header")?;
    layout.check(map)?;
    Ok((indices[index], layout))
}

fn has_moves(cells: &Range<Data>) -> bool {
    cells.used_cells().any(|(.., cell)| is_moves(cell))
}

fn is_moves(cell: &Data) -> bool {
    matches!(cell, Data::String(text) if holds_moves(text.as_bytes()))
}

fn is_blank(row: &[Data]) -> bool {
    row.iter().all(|cell| text(cell).trim().is_empty())
}

impl Sheet {
    fn load(&self, first_row: usize, batch: &mut Batch) -> io::Result<()> {
        let (top, left) = self.cells.start().unwrap_or_default();
        if first_row == 0 {
            for _ in 0..top {
                batch.pass_over_binary();
            }
        }
        for (index, row) in self.cells.rows().enumerate().skip(first_row).take(ROWS_IN_A_CHUNK) {
            let cells: Vec<_> =
                row.iter().zip(left as usize..).map(|(cell, at)| InputCell { text: text(cell), at }).collect();
            if index < self.header && row.iter().any(is_moves) {
                batch.leave_unread("this row stands above the header; move it below");
            }
            let is_header = || header::is_repeated(&self.layout, &self.map, cells.iter().map(|cell| &*cell.text));
            if index <= self.header || is_blank(row) || is_header().map_err(invalid)? {
                batch.pass_over_binary();
                continue;
            }
            row::note_doubts(&self.layout, &cells, batch);
            let mut record = batch.build_binary();
            row::fill(&self.layout, &cells, &mut record);
            record.finish();
        }
        Ok(())
    }
}

/// A cell as PGN would spell it.
fn text(cell: &Data) -> Cow<'_, str> {
    match cell {
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => text.into(),
        Data::DateTime(time) => instant(time).into(),
        other => other.to_string().into(),
    }
}

/// A date, a time of day, or both. A spreadsheet keeps a time as a number of days.
fn instant(time: &ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 1.0 {
        let seconds = (time.as_f64() * 86_400.0).round() as i64;
        return time_of_day(seconds);
    }
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let date = format!("{year:04}.{month:02}.{day:02}");
    if (hour, minute, second) == (0, 0, 0) { date } else { format!("{date} {hour:02}:{minute:02}:{second:02}") }
}
