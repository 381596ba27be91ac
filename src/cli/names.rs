//! `adli names`.

use clap::Args;

use super::{
    options::InputOptions,
    output::{OutputFormat, OutputOptions},
    status::{Failure, Status},
    terminal::Terminal,
};
use crate::{
    collection::names::{Census, Suggestion, suggestions},
    formats::{
        Format,
        csv::CsvRows,
        table::RowSink,
        write::{Container, Row},
    },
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
        let output = self.output.open(self.output.output_format(FORMATS)?, &scan.files_read([]))?;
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
        let suggestions = suggestions(&mut census);
        let mut csv = CsvRows::new(false);
        let mut rows = Vec::new();
        for suggestion in &suggestions {
            csv.to(&mut rows).row(suggestion.cells());
        }
        let mut table = Container::text(Format::Csv, Suggestion::titles(), output)?;
        table.add(&rows)?;
        table.finish()?.finish()?;
        terminal.note(format!(
            "{}; read them before you give them to --aliases",
            count(suggestions.len() as u64, "suggestion")
        ));
        Ok(scanned.status())
    }
}
