//! `adli compare`.

use std::io::Write;

use clap::Args;

use super::{
    options::{self, InputOptions},
    output::{OutputFormat, OutputOptions},
    status::{Failure, Status},
    terminal::Terminal,
};
use crate::{
    formats::{
        output::Output,
        write::{Compared, ComparedRow, Container, Row},
    },
    game::replay::{Comparer, ComparisonCounts, Detail, ResultCount},
    render::{comparison, diagnostic},
    scan::{Games, Product},
};

const FORMATS: &[OutputFormat] = &[OutputFormat::Text, OutputFormat::Json, OutputFormat::Jsonl, OutputFormat::Csv];

/// Replay each game under several rulesets, or find out which ones fit
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli compare problem.pgn --under shatranj --under indian-9c
  adli compare untagged.pgn --quiet
  adli compare games.pgn --under shatranj --under-endings indian-9c --summary
  adli compare games.pgn --under chess --under house-rules.toml --format jsonl")]
#[command(mut_arg("format", OutputFormat::only(FORMATS)))]
pub(super) struct Compare {
    /// A ruleset to judge under; repeat it [default: all that can replay the game]
    #[arg(long, value_name = "NAME|FILE", value_delimiter = ',', help_heading = "Rules")]
    under: Vec<String>,
    /// Also let each game keep its own pieces and moves, but end by these rules; repeat it
    #[arg(long, value_name = "NAME|FILE", value_delimiter = ',', help_heading = "Rules")]
    under_endings: Vec<String>,
    /// Only count the games by how they come out under each ruleset
    #[arg(long, help_heading = "Output")]
    summary: bool,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    input: InputOptions,
}

/// The results of comparing the games of one chunk.
#[derive(Default)]
struct ComparedChunk {
    report: Vec<u8>,
    counts: ComparisonCounts,
}

impl Product for ComparedChunk {
    fn size(&self) -> usize {
        self.report.len()
    }
}

impl Compare {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let scan = self.input.scan(terminal)?;
        let (chosen, files) = options::rulesets(scan.known_rulesets(), &self.under)?;
        let (endings, more_files) = options::rulesets(scan.known_rulesets(), &self.under_endings)?;
        let rulesets = if chosen.is_empty() { scan.resolver().every_ruleset() } else { &chosen };
        let output_format = self.output.output_format(FORMATS)?;
        let format = output_format.for_programs();
        let coloring = terminal.coloring_for(self.output.path());
        let output = self.output.open(output_format, &scan.files_read([files, more_files].concat()))?;
        let mut container = match format {
            Some(format) if !self.summary => Container::text(format, ComparedRow::titles(), output)?,
            _ => Container::plain(output),
        };
        let lists_games = !self.summary && (format.is_some() || !terminal.quiet);
        let detail = if lists_games { Detail::Words } else { Detail::Codes };
        let worker = || {
            let mut comparer = Comparer::new(rulesets, chosen.is_empty() && !self.summary, &endings, detail);
            move |mut games: Games<'_>| {
                let mut compared = ComparedChunk::default();
                let file = games.file();
                for record in games.chunk.batch.records() {
                    let Some(game) = games.take(record, Detail::Codes) else { continue };
                    let title = diagnostic::title(&game);
                    let line = game.line();
                    let joined = comparer.join(&game);
                    let comparison = comparer.compare(games.replayer, record, &joined);
                    compared.counts.add(&comparison);
                    match format {
                        _ if !lists_games => {}
                        Some(format) => {
                            Compared { file, game: record.number, line, comparison }
                                .encode(&mut compared.report, format);
                        }
                        None => {
                            let heading = format!("{file}:{line}: {title}");
                            compared.report.extend(comparison::text(&heading, &comparison, coloring).bytes());
                        }
                    }
                }
                compared
            }
        };
        let mut counts = ComparisonCounts::default();
        let scanned = scan.run(worker, |compared: ComparedChunk| {
            counts.merge(compared.counts);
            container.add(&compared.report)
        })?;
        if self.output.path().is_some() && !scanned.is_worth_reporting() {
            return Ok(scanned.status().max(Status::Faults));
        }
        let mut output = container.finish()?;
        if self.summary {
            let names = rulesets.iter().map(|ruleset| ruleset.name().into());
            let mut names = names.chain(endings.iter().map(|ruleset| ruleset.endings_name())).collect();
            counts.drop_unfit(&mut names, rulesets.len() - chosen.len());
            output = self.write_summary(&names, &counts.results(&names), output)?;
        } else if format.is_none() && (counts.games > 1 || terminal.quiet || counts.fits.is_empty()) {
            output.write_all(comparison::totals(counts).as_bytes())?;
        }
        output.finish()?;
        Ok(scanned.status())
    }

    fn write_summary(&self, names: &[String], rows: &[ResultCount<'_>], mut output: Output) -> Result<Output, Failure> {
        let Some(format) = self.output.output_format(FORMATS)?.for_programs() else {
            output.write_all(comparison::summary(names, rows).as_bytes())?;
            return Ok(output);
        };
        let mut container = Container::text(format, ResultCount::columns(names), output)?;
        let mut report = Vec::new();
        for row in rows {
            row.encode(&mut report, format);
        }
        container.add(&report)?;
        Ok(container.finish()?)
    }
}
