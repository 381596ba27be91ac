//! `adli compare`.

use std::io::Write;

use clap::Args;
use indexmap::IndexMap;

use super::{
    options::{InputOptions, ReportOptions, Terminal},
    session::Session,
    status::{Failure, Status},
};
use crate::{
    formats::write::{COMPARISON_COLUMNS, Compared, Container},
    game::replay::{Comparison, Detail},
    render::{comparison, diagnostic},
    scan::{Games, Product},
};

/// Replayer each game under several rulesets, or find out which ones fit
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli compare problem.pgn --under shatranj --under indian-9c
  adli compare untagged.pgn --quiet
  adli compare games.pgn --under chess --under house-rules.toml --format jsonl")]
pub(super) struct Compare {
    /// A ruleset to judge under; repeat it [default: all that can replay the game]
    #[arg(long, value_name = "NAME|FILE", value_delimiter = ',', help_heading = "Rules")]
    under: Vec<String>,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    input: InputOptions,
}

/// What one chunk comes to.
#[derive(Default)]
struct Findings {
    report: Vec<u8>,
    games: u64,
    /// How many games each ruleset replays.
    fits: IndexMap<String, u64>,
}

impl Product for Findings {
    fn size(&self) -> usize {
        self.report.len()
    }
}

impl Compare {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let session = Session::new(&self.input, terminal)?;
        let mut known = session.resolver().rulesets.clone();
        let chosen = self.under.iter().map(|name| known.get_or_load(name)).collect::<Result<Vec<_>, _>>()?;
        let rulesets = if chosen.is_empty() { session.resolver().every_ruleset() } else { &chosen };
        let (format, ink) = (self.report.data_format()?, terminal.ink_for(self.report.path()));
        let output = self.report.open(&session.files_read(known.files().to_vec()))?;
        let mut container = match format {
            Some(format) => Container::text(format, COMPARISON_COLUMNS.iter(), output)?,
            None => Container::plain(output),
        };
        let work = |mut games: Games<'_>| {
            let (mut findings, file) = (Findings::default(), games.file());
            for record in games.chunk.batch.records() {
                let Some(about) = games.take(record, Detail::Codes).map(|game| diagnostic::title(&game)) else {
                    continue;
                };
                let comparison = Comparison::new(games.replayer, record, rulesets, chosen.is_empty());
                findings.games += 1;
                comparison
                    .opinions
                    .iter()
                    .filter(|opinion| opinion.replays)
                    .for_each(|opinion| *findings.fits.entry(opinion.ruleset.clone()).or_default() += 1);
                let compared = Compared { file, game: record.number, line: record.place().line, comparison };
                match format {
                    Some(format) => compared.encode(&mut findings.report, format),
                    None if terminal.quiet => {}
                    None => findings.report.extend(
                        comparison::text(&format!("{file}:{}: {about}", compared.line), &compared.comparison, ink)
                            .bytes(),
                    ),
                }
            }
            findings
        };
        let mut total = Findings::default();
        let reading = session.run(
            || work,
            |findings| {
                total.games += findings.games;
                findings.fits.into_iter().for_each(|(name, games)| *total.fits.entry(name).or_default() += games);
                Ok(container.add(&findings.report)?)
            },
        )?;
        if !self.report.is_worth_keeping(reading, total.games) {
            return Ok(reading.status);
        }
        let mut output = container.finish()?;
        if format.is_none() && (total.games > 1 || terminal.quiet || total.fits.is_empty()) {
            output.write_all(comparison::summary(total.games, total.fits).as_bytes())?;
        }
        output.finish()?;
        Ok(reading.status)
    }
}
