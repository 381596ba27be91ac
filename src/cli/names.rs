//! `adli names`.

use clap::Args;

use super::{
    options::InputOptions,
    output::{OutputFormat, OutputOptions},
    status::{Failure, Status},
    terminal::Terminal,
};
use crate::{
    collection::names::{AliasFile, Census, suggestions},
    formats::{Format, csv::CsvRows, table::RowSink, write::Container},
    game::replay::Detail,
    scan::Games,
    words::count,
};

const FORMATS: &[OutputFormat] = &[OutputFormat::Csv];

/// Suggest which names are spellings of one, as a file for --aliases
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli names archive/ -o aliases.csv
  adli names master.pgn week.pgn --aliases aliases.csv -o aliases.csv   # extends the file
  adli convert archive/ --aliases aliases.csv --dedupe -o clean.pgn")]
#[command(mut_arg("format", OutputFormat::only(FORMATS)))]
pub(super) struct Names {
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    input: InputOptions,
}

impl Names {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let scan = self.input.scan(terminal)?;
        let extended = self.input.aliases.as_deref().map(AliasFile::read).transpose()?.flatten();
        // The file that is extended has been read whole, and loses nothing by being replaced.
        let mut protected = scan.files_read([]);
        protected.retain(|file| extended.is_none() || file.path != self.input.aliases);
        let output = self.output.open(self.output.output_format(FORMATS)?, &protected)?;
        let work = |mut games: Games<'_>| {
            let mut census = Census::default();
            games.each(Detail::Codes, |game| census.add(game));
            census
        };
        let mut census = Census::default();
        let sink = |part| -> Result<(), Failure> {
            census.merge(&part);
            Ok(())
        };
        let scanned = scan.run(|| work, sink)?;
        scanned.require_whole(self.output.path(), scanned.readable_records)?;
        let mut suggestions = suggestions(&mut census);
        if let Some(aliases) = &scan.selection().aliases {
            suggestions.retain(|suggestion| !suggestion.is_settled_by(aliases));
        }
        let place = if extended.is_some() { ", below the older rows" } else { "" };
        let file = extended.unwrap_or_else(AliasFile::empty);
        let mut csv = CsvRows::new(false);
        let mut rows = Vec::new();
        for row in file.rows_with(&suggestions) {
            csv.to(&mut rows).row(row.into_iter());
        }
        let mut table = Container::text(Format::Csv, file.titles(), output)?;
        table.add(&rows)?;
        table.finish()?.finish()?;
        terminal.note(format!(
            "{}{place}; read them before you give them to --aliases",
            count(suggestions.len() as u64, "suggestion")
        ));
        Ok(scanned.status())
    }
}
