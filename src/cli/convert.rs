//! `adli convert`.

use clap::Args;

use super::{
    collection::CollectionOptions,
    export::{Converted, Export, ExportOptions},
    options::InputOptions,
    status::{Failure, Status},
    tags::TagOptions,
    terminal::Terminal,
};
use crate::scan::Games;

/// Convert: write games as PGN, JSON, CSV, Parquet, EPD, KIF, CSA or a web page
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli convert games.pgn --to jsonl
  adli convert games.pgn.zst -o games.parquet
  adli convert games.pgn --table moves --columns game,ply,san,clock_seconds -o moves.csv
  adli convert games.csv --where 'year >= 2020' --strip clocks -o recent.pgn
  adli convert games.pgn --limit 100 -o games.html
  adli convert --from book book.txt -o book.html
  adli convert old.pgn new.cbh --dedupe --fuzzy --merge-notes -o all.pgn
  adli convert week.pgn --dedupe --fuzzy --against master.pgn -o new.pgn
  adli convert archive/ --dedupe --sort date,round --split-by year -o games.pgn.zst")]
#[command(mut_arg("format", ExportOptions::format_flag))]
pub(super) struct Convert {
    #[command(flatten)]
    export: ExportOptions,
    #[command(flatten)]
    collection: CollectionOptions,
    #[command(flatten)]
    tags: TagOptions,
    #[command(flatten)]
    input: InputOptions,
}

impl Convert {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let terminal = self.export.terminal(terminal);
        let mut scan = self.input.scan_naming_openings(self.export.openings(), terminal)?;
        let operations = self.collection.operations()?;
        self.tags.install(&mut scan)?;
        let against = &self.collection.against;
        let master = (!against.is_empty()).then(|| self.input.for_whole_of(against).scan(terminal)).transpose()?;
        let export = &Export::new(&self.export, &scan, master.as_ref(), operations)?;
        let mut writer = export.open(terminal)?;
        let worker = || {
            let mut encoder = export.encoder();
            let detail = export.plan.detail();
            move |mut games: Games<'_>| {
                let mut converted = Converted::default();
                games.each(detail, |game| {
                    if export.admits(game, &mut converted) {
                        export.encode(game, &mut encoder, &mut converted);
                    }
                });
                converted
            }
        };
        let scanned = scan.run_for(export.wanted(), worker, |converted| writer.add(converted))?;
        Ok(writer.finish(scanned)?.max(self.tags.finish(&scan, terminal)))
    }
}
