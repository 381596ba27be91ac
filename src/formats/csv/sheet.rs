//! A small table that a user keeps by hand, such as a list of aliases.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read},
    path::Path,
};

use csv::{ReaderBuilder, StringRecord, Trim};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::guard::unguarded;
use crate::{
    formats::output::named,
    game::record::{Place, decode},
    words::{count, list},
};

/// How far down the header may stand, below a title.
const ROWS_SEARCHED: usize = 20;

/// A text file, read whole.
pub(crate) struct Sheet {
    name: String,
    /// Each line ends in LF.
    pub text: String,
}

pub(crate) struct SheetRow {
    pub line: u64,
    cells: StringRecord,
}

impl Sheet {
    pub fn read(path: &Path) -> io::Result<Sheet> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let decoded = |file| DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        File::open(path)
            .and_then(|file| decoded(file).read_to_end(&mut bytes))
            .map_err(|error| named(&name, &error))?;
        Ok(Sheet { name, text: decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n") })
    }

    pub fn error(&self, line: u64, message: impl Display) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, format!("{}:{line}: {message}", self.name))
    }

    /// The header, which is the first row with all of these titles, and the rows below it.
    pub fn table(&self, titles: &[&str]) -> io::Result<(SheetRow, impl Iterator<Item = io::Result<SheetRow>>)> {
        let with_header = |&delimiter| {
            let mut rows = self.rows(delimiter);
            let is_header = |row: &SheetRow| titles.iter().all(|title| row.column(title).is_some());
            Some((rows.by_ref().take(ROWS_SEARCHED).find(is_header)?, rows))
        };
        let titles = list(titles.iter().map(|title| format!("`{title}`")), "and");
        let (header, rows) =
            b",;\t|".iter().find_map(with_header).ok_or_else(|| self.error(1, format!("no header has {titles}")))?;
        let width = header.width();
        let repeat = header.cells.clone();
        let checked = move |row: SheetRow| match row.width() {
            _ if row.cells().any(|cell| cell.contains('\n')) => {
                Err(self.error(row.line, "a cell runs over several lines; is a quote not closed?"))
            }
            cells if cells > width => {
                let cells = count(cells as u64, "cell");
                Err(self
                    .error(row.line, format!("this row has {cells}, and the header {width}; put a comma in quotes")))
            }
            _ => Ok(row),
        };
        // Tables that were joined repeat their header.
        Ok((header, rows.filter(move |row| row.width() > 0 && row.cells != repeat).map(checked)))
    }

    fn rows(&self, delimiter: u8) -> impl Iterator<Item = SheetRow> {
        let text = self.text.as_bytes();
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        let mut done = 0;
        let mut place = Place::default();
        // Text in memory cannot fail to be read.
        builder.from_reader(text).into_records().map_while(Result::ok).map(move |cells| {
            let after_last = cells.position().map_or(done, |position| position.byte() as usize);
            let start = after_last + text[after_last..].iter().take_while(|&&byte| byte == b'\n').count();
            place = place.after(&text[done..start]);
            done = start;
            SheetRow { line: place.line, cells }
        })
    }
}

impl SheetRow {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(unguarded)
    }

    pub fn get(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(unguarded)
    }

    /// Where a header has a title, in any case.
    pub fn column(&self, title: &str) -> Option<usize> {
        self.cells().position(|cell| cell.eq_ignore_ascii_case(title))
    }

    /// Without the empty cells at its end.
    fn width(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.is_empty()).count()
    }
}
