//! What an export is to be.

use std::{
    fmt::Debug,
    io::{self, Write},
};

use super::style::{Style, StyledGame};
use crate::{
    formats::{
        Format,
        jobs::Jobs,
        parquet::part::SpareParts,
        table::{Columns, TableKind},
    },
    game::replay::Detail,
};

/// What is to be written, and how.
#[derive(Debug)]
pub(crate) struct Plan {
    pub format: Format,
    /// In place of the format.
    pub presentation: Option<Box<dyn Presentation>>,
    pub style: Style,
    /// Whether games are written as the rows of `columns`, as they always are in CSV and Parquet.
    pub is_table: bool,
    pub columns: Columns,
    /// Leaves formulas in CSV unguarded.
    pub raw_csv: bool,
    /// Whether a search writes each hit as a game of PGN that starts there.
    pub starts_at_hits: bool,
    /// Those of the scan whose threads are to share the encoding of the file.
    pub jobs: Jobs,
    /// Shared by its encoders and its containers.
    pub spare_parts: SpareParts,
}

impl Plan {
    pub fn new(format: Format) -> Plan {
        let columns = Columns::usual_in(format, TableKind::Games);
        Plan {
            format,
            is_table: matches!(format, Format::Csv | Format::Parquet),
            presentation: None,
            style: Style::default(),
            columns,
            raw_csv: false,
            starts_at_hits: false,
            jobs: Jobs::default(),
            spare_parts: SpareParts::default(),
        }
    }

    pub fn extension(&self) -> &'static str {
        self.presentation.as_ref().map_or(self.format.name(), |presentation| presentation.extension())
    }

    /// Whether it writes only the moves that could be played, and so not all of an invalid game.
    pub fn stops_at_faults(&self) -> bool {
        self.format == Format::Epd || self.columns.kind == TableKind::Moves
    }

    /// How much of a verdict the format holds.
    pub fn detail(&self) -> Detail {
        let has_words =
            self.presentation.is_some() || (!self.is_table && matches!(self.format, Format::Json | Format::Jsonl));
        if has_words { Detail::Words } else { Detail::Codes }
    }
}

/// An output that is made for people, and so is not this module's to write. It takes the place of a [`Plan`]'s format.
pub(crate) trait Presentation: Debug + Send + Sync {
    fn extension(&self) -> &'static str;

    /// Appends a game. The bytes of any games, joined in any order, are fit for a document.
    fn encode(&self, game: &StyledGame<'_, '_>, out: &mut Vec<u8>);

    /// Writes what stands before a file's games.
    fn start(&self, out: &mut dyn Write) -> io::Result<Box<dyn Document>>;

    /// A file that leads to the parts of a split.
    fn index(&self, parts: &[IndexEntry]) -> io::Result<String>;
}

/// One part of a split.
pub(crate) struct IndexEntry {
    pub file_name: String,
    /// What its games have in the field that they were split by.
    pub value: String,
    pub games: u64,
}

/// One file of a [`Presentation`].
pub(crate) trait Document: Send {
    /// Adds any number of encoded games.
    fn add(&mut self, games: &[u8], out: &mut dyn Write) -> io::Result<()>;

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()>;
}
