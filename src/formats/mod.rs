//! Bytes in and out: a folder for each format, and what they share.

mod assembly;
pub(crate) mod book;
#[cfg(feature = "chessbase")]
pub(crate) mod chessbase;
pub(crate) mod csv;
pub(crate) mod dhtmlxq;
pub(crate) mod epd;
pub(crate) mod gib;
pub(crate) mod input;
pub(crate) mod jobs;
pub(crate) mod json;
pub(crate) mod output;
pub(crate) mod parquet;
pub(crate) mod pgn;
mod points;
pub(crate) mod read;
pub(crate) mod shogi;
pub(crate) mod table;
pub(crate) mod workbook;
pub(crate) mod write;
pub(crate) mod wxf;
pub(crate) mod xqf;

/// The newest version of the JSON record and the Parquet tables that this release reads, and the one that it writes.
const RECORD_FORMAT: u32 = 1;

/// Where a Parquet file's metadata holds that version.
const PARQUET_FORMAT_KEY: &str = "adli.format";

fn refuse_newer(format: u32) -> std::io::Result<()> {
    if format <= RECORD_FORMAT {
        return Ok(());
    }
    let message =
        format!("the games are in format {format}, which is newer than this adli; it reads format {RECORD_FORMAT}");
    Err(std::io::Error::new(std::io::ErrorKind::InvalidData, message))
}

/// A format in which games are written.
///
/// ```
/// let header = adli::Exporter::new(adli::Format::Csv, Vec::new())?.finish()?;
/// assert!(header.starts_with(b"file,game,ruleset,"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The standard's export format.
    Pgn,
    /// One array of records.
    Json,
    /// One record on each line.
    Jsonl,
    /// A table, as text.
    Csv,
    /// A table, typed and compressed.
    Parquet,
    /// Each position of the main line, on a line of its own.
    Epd,
    /// One game of shogi, with its variations.
    Kif,
    /// The main lines of games of shogi.
    Csa,
}

impl Format {
    pub(crate) const ALL: [Format; 8] =
        [Format::Pgn, Format::Json, Format::Jsonl, Format::Csv, Format::Parquet, Format::Epd, Format::Kif, Format::Csa];

    /// Its name, which is also its files' extension.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Format::Pgn => "pgn",
            Format::Json => "json",
            Format::Jsonl => "jsonl",
            Format::Csv => "csv",
            Format::Parquet => "parquet",
            Format::Epd => "epd",
            Format::Kif => "kif",
            Format::Csa => "csa",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Format> {
        if name == "ndjson" {
            return Some(Format::Jsonl);
        }
        Format::ALL.into_iter().find(|format| format.name() == name)
    }

    pub(crate) fn is_for_shogi(self) -> bool {
        matches!(self, Format::Kif | Format::Csa)
    }

    /// Whether it can hold the games table and the moves table.
    pub(crate) fn holds_tables(self) -> bool {
        matches!(self, Format::Csv | Format::Parquet | Format::Json | Format::Jsonl)
    }
}
