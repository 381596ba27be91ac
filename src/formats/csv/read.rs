//! Reads a games table that is text, with commas or another separator.

use std::{borrow::Cow, io};

use memchr::{memchr_iter, memrchr_iter, memrchr2};

use super::{
    guard::unguarded,
    header::Header,
    rows::{self, RowReader},
};
use crate::{
    formats::{
        input::Stream,
        read::{
            chunker::{self, ChunkText, TextFormat, Window},
            raw_chunk::{RawChunks, ReaderSettings, invalid},
        },
        table::{
            header,
            row::{self, InputCell},
            titles::ColumnMap,
        },
    },
    game::record::{Batch, Decoded, PassedOver, split::Cut},
    words::count,
};

pub(crate) fn recognises(head: &[u8]) -> bool {
    is_table(head, &ColumnMap::default())
}

/// Whether a text starts with the header of a games table, given which of its columns is which.
pub(crate) fn is_table(head: &[u8], map: &ColumnMap) -> bool {
    !head.trim_ascii_start().starts_with(b"[") && Header::find(head, map).is_some_and(|header| header.is_sure(head))
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    let header = Header::find(&stream.head, &settings.columns).ok_or_else(|| invalid("this table has no header"))?;
    header.layout.check(&settings.columns).map_err(invalid)?;
    // The header must lie in the first chunk.
    let size = settings.chunk_size.max(2 * header.end);
    Ok(chunker::chunks(Csv { header, map: settings.columns.clone() }, stream.bytes, size))
}

struct Csv {
    header: Header,
    map: ColumnMap,
}

impl Csv {
    fn rows<'t>(&self, text: &'t [u8]) -> RowReader<'t> {
        RowReader::new(text, self.header.delimiter, self.header.layout.titles.len())
    }

    /// After a line that is a whole row, with an even number of quotes before it. Finding one spares
    /// a serial pass over the window.
    fn obvious_cut(&self, text: &[u8]) -> Option<usize> {
        let mut breaks = memrchr_iter(b'\n', text);
        let end = breaks.next()? + 1;
        let start = breaks.next()? + 1;
        let mut line = self.rows(&text[start..end]);
        let is_row =
            line.next()?.is_sound && line.cells.len() == self.header.layout.titles.len() && line.next().is_none();
        (is_row && memchr_iter(b'"', &text[..start]).count().is_multiple_of(2)).then_some(end)
    }

    fn is_header(&self, cells: &[InputCell<'_>]) -> io::Result<bool> {
        header::is_repeated(&self.header.layout, &self.map, cells.iter().map(|cell| &*cell.text)).map_err(invalid)
    }

    /// Refuses a row that lacks a titled cell, or has text beyond the last column.
    fn check_width(&self, cells: &[InputCell<'_>]) -> Result<(), String> {
        let columns = &self.header.layout.columns;
        let titled = columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        if cells.len() >= titled && cells.iter().skip(columns.len()).all(is_blank) {
            return Ok(());
        }
        Err(format!("it has {}, and the header has {}", count(cells.len() as u64, "cell"), columns.len()))
    }
}

fn is_blank(cell: &InputCell<'_>) -> bool {
    cell.text.trim().trim_matches('\u{1A}').is_empty()
}

impl TextFormat for Csv {
    fn cut(&self, window: &Window<'_>) -> Cut {
        let first = if window.starts_file { self.header.end } else { 0 };
        let text = &window.bytes[first..];
        let mut last = 0;
        let exact_cut = || {
            let mut rows = self.rows(text);
            while let Some(row) = rows.next() {
                last = row.range.start;
                // A quote that is open across the largest window is never closed.
                if row.is_open && (row.is_sound || !window.is_largest) {
                    break;
                }
            }
            (last > 0).then_some(last)
        };
        self.obvious_cut(text).or_else(exact_cut).map_or(Cut::Later, |end| Cut::At(first + end))
    }

    fn load(&self, ChunkText { bytes, starts_file, breaks_off, .. }: ChunkText, batch: &mut Batch) -> io::Result<()> {
        let first = if starts_file { self.header.end } else { 0 };
        let end = if breaks_off { memrchr2(b'\n', b'\r', &bytes).unwrap_or(0).max(first) } else { bytes.len() };
        batch.pass_over(&bytes[..first], PassedOver::Title);
        let mut rows = self.rows(&bytes[first..end]);
        let mut done = first;
        while let Some(row) = rows.next() {
            let range = first + row.range.start..first + row.range.end;
            let written = Decoded::new(&bytes[range.clone()]);
            let texts = rows.cells.iter().map(|cell| written.part(cell));
            if written.guess.is_some() {
                rows::locate(
                    written.text.as_bytes(),
                    texts.clone().map(|text| text.into_owned()),
                    self.header.delimiter,
                    &mut rows.starts,
                );
            }
            let starts = rows.starts.iter().copied().chain(std::iter::repeat(0));
            let cells: Vec<_> =
                texts.zip(starts).map(|(text, at)| InputCell { text: unguarded_cell(text), at }).collect();
            batch.pass_over(&bytes[done..range.start], PassedOver::Blank);
            done = range.end;
            if row.is_sound && (cells.iter().all(is_blank) || self.is_header(&cells)?) {
                batch.pass_over(written.raw, PassedOver::Title);
                continue;
            }
            row::note_doubts(&self.header.layout, &cells, batch);
            let mut record = batch.build(&written);
            let checked = if row.is_sound {
                self.check_width(&cells)
            } else {
                Err("a quote in it is never closed, or it has too many cells".into())
            };
            match checked {
                Ok(()) => row::fill(&self.header.layout, &cells, &mut record),
                Err(why) => _ = record.refuse(format!("this is no row of a games table: {why}")),
            }
            record.finish();
        }
        batch.pass_over(&bytes[done..end], PassedOver::Blank);
        batch.reuse(bytes);
        Ok(())
    }
}

fn unguarded_cell(text: Cow<'_, str>) -> Cow<'_, str> {
    match text {
        Cow::Borrowed(text) => unguarded(text.trim_ascii_start()).into(),
        Cow::Owned(text) => unguarded(text.trim_ascii_start()).to_owned().into(),
    }
}
