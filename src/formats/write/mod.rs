//! Writes games. Any thread can [encode](Encoder) a game as bytes; one [`Container`] makes a file of them.

mod comparison;
mod container;
mod exporter;
mod presentation;
pub(crate) mod style;
mod verdict;

use std::sync::Arc;

pub(crate) use comparison::{COMPARISON_COLUMNS, Compared};
pub(crate) use container::Container;
pub use exporter::Exporter;
pub(crate) use presentation::{Document, Presentation};
pub(crate) use style::{OutputLetters, Strip, Style};
pub(crate) use verdict::{VERDICT_COLUMNS, Verdict};

use self::style::StyledGame;
use super::{
    Format,
    csv::CsvRows,
    epd, json, parquet, pgn,
    table::{Columns, TableKind},
};
use crate::game::replay::{Detail, Game};

/// What is to be written, and how.
#[derive(Debug)]
pub(crate) struct Plan {
    pub format: Format,
    /// In place of the format.
    pub presentation: Option<Box<dyn Presentation>>,
    pub style: Style,
    /// For CSV and Parquet.
    pub columns: Columns,
    /// Leaves formulas in CSV unguarded.
    pub raw_csv: bool,
}

impl Plan {
    pub fn new(format: Format) -> Plan {
        let columns = Columns::usual(TableKind::Games);
        Plan { format, presentation: None, style: Style::default(), columns, raw_csv: false }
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
        let has_words = self.presentation.is_some() || matches!(self.format, Format::Json | Format::Jsonl);
        if has_words { Detail::Words } else { Detail::Codes }
    }
}

/// One thread's means to turn games into bytes for a [`Container`] of the same plan.
pub(crate) struct Encoder {
    plan: Arc<Plan>,
    text: String,
    csv: CsvRows,
    embedded: style::Embedded,
}

impl Encoder {
    pub fn new(plan: Arc<Plan>) -> Encoder {
        Encoder { csv: CsvRows::new(plan.raw_csv), plan, text: String::new(), embedded: None }
    }

    /// For PGN, with nothing restyled.
    pub fn pgn() -> Encoder {
        Encoder::new(Arc::new(Plan::new(Format::Pgn)))
    }

    /// Appends a game. The bytes of any games, joined in any order, are fit for the container.
    pub fn encode(&mut self, game: &Game<'_>, out: &mut Vec<u8>) {
        let Encoder { plan, text, csv, embedded } = self;
        let game = StyledGame::new(game, &plan.style, plan.format == Format::Pgn, embedded);
        if let Some(presentation) = &plan.presentation {
            return presentation.encode(&game, out);
        }
        text.clear();
        match plan.format {
            Format::Pgn => {
                pgn::write::write_game(text, &game);
                out.extend_from_slice(text.as_bytes());
            }
            Format::Epd => {
                epd::write::write(text, &game);
                out.extend_from_slice(text.as_bytes());
            }
            Format::Json | Format::Jsonl => push_item(out, plan.format, |out| json::write::write(out, &game, text)),
            Format::Csv => plan.columns.rows(&game, text, &mut csv.to(out)),
            Format::Parquet => plan.columns.rows(&game, text, &mut parquet::write::Rows(out)),
        }
    }
}

/// Appends a value as one line of JSONL, or as one item for the [`Container`] of a JSON array.
pub(crate) fn push_json(out: &mut Vec<u8>, value: &impl serde::Serialize, format: Format) {
    push_item(out, format, |out| push_value(out, value));
}

fn push_item(out: &mut Vec<u8>, format: Format, write: impl FnOnce(&mut Vec<u8>)) {
    if format == Format::Json {
        out.extend_from_slice(b",\n");
    }
    write(out);
    if format != Format::Json {
        out.push(b'\n');
    }
}

pub(crate) fn push_value(out: &mut Vec<u8>, value: &(impl serde::Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("a vector takes any bytes, and every key is a string");
}
