//! `adli names`.

use std::path::PathBuf;

use clap::Args;

use super::{
    options::{InputOptions, Terminal, file_named},
    session::Session,
    status::{Failure, Status},
};
use crate::{
    collection::names::{Census, SUGGESTION_COLUMNS, suggestions},
    formats::{Format, csv::CsvRows, output::Output, table::RowSink, write::Container},
    game::replay::Detail,
    scan::Games,
    words::count,
};

/// Suggest which names are spellings of one, as a file for --aliases
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli names archive/ -o aliases.csv
  adli convert archive/ --aliases aliases.csv --dedupe -o clean.pgn")]
pub(super) struct Names {
    /// Write the CSV to a file
    #[arg(short, long, value_name = "PATH", help_heading = "Output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
}

impl Names {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let (session, path) = (Session::new(&self.input, terminal)?, file_named(self.output.as_deref()));
        if path.and_then(|path| Format::of_file(&path.to_string_lossy())).is_some_and(|format| format != Format::Csv) {
            return Err("`adli names` writes only CSV".into());
        }
        let output = Output::open(path, &session.files_read([]))?;
        let work = |mut games: Games<'_>| {
            let mut census = Census::default();
            games.each(Detail::Codes, |game| census.add(game));
            census
        };
        let mut census = Census::default();
        let reading = session.run(
            || work,
            |part| {
                census.merge(&part);
                Ok(())
            },
        )?;
        reading.require_whole(path)?;
        let (suggestions, mut csv, mut rows) = (suggestions(&mut census), CsvRows::new(false), Vec::new());
        suggestions.iter().for_each(|suggestion| csv.to(&mut rows).row(suggestion.cells().into_iter()));
        let mut table = Container::text(Format::Csv, SUGGESTION_COLUMNS.iter(), output)?;
        table.add(&rows)?;
        table.finish()?.finish()?;
        terminal.note(format!(
            "{}; read them before you give them to --aliases",
            count(suggestions.len() as u64, "suggestion")
        ));
        Ok(reading.status)
    }
}
