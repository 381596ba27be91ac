//! `adli stats`.

use std::{
    io::{Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::Args;

use super::{
    options::{self, InputOptions, checked, flags_without_folders, path_flags},
    output::{OutputFormat, OutputOptions, file_named},
    page::PageOptions,
    status::{Failure, Status},
    terminal::Terminal,
};
use crate::{
    Scan, StatsOptions,
    formats::{
        input::{FilePriority, Input, Listing, extensions},
        jobs::Jobs,
        output::{Output, is_same_place},
    },
    render::{
        html,
        report::{data, terminal::text},
    },
    stats::{
        Anchor, DEEPEST, Grouping, Medium, Provenance, Question, ReportKind, Saved, Scoring, Sprt, Statistics,
        Tiebreak, report::Report,
    },
    tools::{self, Showing},
    words::count,
};

const FORMATS: &[OutputFormat] =
    &[OutputFormat::Text, OutputFormat::Json, OutputFormat::Jsonl, OutputFormat::Csv, OutputFormat::Html];

/// Count: summarise games, or report on their players, openings, clocks or ratings
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli stats games.pgn
  adli stats games.pgn --by rating_band --where 'speed == \"blitz\"'
  adli stats games.pgn --report openings --depth 8 -o openings.html
  adli stats games.pgn --player 'Magnus Carlsen' --root '1. e4 c5' -o prep.html
  adli stats games.pgn --report accuracy --min-games 10 --sort -accuracy
  adli stats mine.pgn --player Ash --report repertoire --repertoire white.pgn
  adli stats open.pgn --report crosstable --tiebreaks buchholz-cut1,buchholz,wins
  adli stats engines.pgn --report ratings --anchor 'Stockfish 17=3600'
  adli stats engines.pgn --sprt 0,5
  adli stats engines.pgn --by final_fen --top 5   # finds games that repeat
  adli stats may.pgn.zst --save may.json && adli stats --merge april.json may.json")]
#[command(mut_arg("format", OutputFormat::only(FORMATS)))]
pub(super) struct Stats {
    /// Which report to make [default: summary]
    #[arg(long, value_parser = options::choice::<ReportKind>(), help_heading = "Report")]
    report: Option<ReportKind>,
    /// Group the games by fields, such as year, rating_band, speed, ruleset or tag.NAME
    #[arg(long, value_name = "FIELD,...", value_parser = Grouping::parse, help_heading = "Report")]
    by: Option<Grouping>,
    /// The plies of an opening [default: 6 for openings; the moves marked {book} for match]
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u8).range(..=i64::from(DEEPEST)), help_heading = "Report")]
    depth: Option<u8>,
    /// Start the tree of openings after these moves, as in "1. e4 c5", or at a FEN
    #[arg(long, value_name = "MOVES|FEN", help_heading = "Report")]
    root: Option<String>,
    /// The crosstable's tie-breaks, in order [default: direct,buchholz,sonneborn-berger,wins; in a round robin without buchholz]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = options::choice::<Tiebreak>(), help_heading = "Report")]
    tiebreaks: Vec<Tiebreak>,
    /// What results are worth, in a crosstable or a list of players [default: 1,0.5,0]
    #[arg(long, value_name = "WIN,DRAW,LOSS", value_parser = checked(str::parse::<Scoring>), help_heading = "Report")]
    points: Option<String>,
    /// Fix a player's rating, and move the player's group with it; several in a group fix their mean
    #[arg(long, value_name = "NAME=RATING", value_parser = checked(str::parse::<Anchor>), help_heading = "Report")]
    anchor: Vec<String>,
    /// Test a match between two hypotheses in normalised Elo, as in 0,5; implies --report match
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = checked(str::parse::<Sprt>), help_heading = "Report")]
    sprt: Option<String>,
    /// Order the tables by a column, named as in CSV; a minus puts the greatest first, as in -score
    #[arg(long, value_name = "COLUMN", allow_hyphen_values = true, help_heading = "Report")]
    sort: Option<String>,
    /// Leave out the rows that have fewer games, except in a tree
    #[arg(long, value_name = "N", help_heading = "Report")]
    min_games: Option<u64>,
    /// Name openings by position, from a table, a folder of them, or the built-in `eco`
    #[arg(long, value_name = "FILE", help_heading = "Report")]
    openings: Vec<PathBuf>,
    /// How many rows of each list to show [default: as many as suit the format]
    #[arg(long, value_name = "N", help_heading = "Report")]
    top: Option<usize>,
    /// How many players, openings or positions to keep in memory
    #[arg(long, value_name = "N", default_value_t = StatsOptions::default().max_rows, help_heading = "Report")]
    max_rows: u64,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    page: PageOptions,
    /// Also store what was counted, for --merge
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save: Option<PathBuf>,
    /// Read no games, and report on the sum of files from --save
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["files", "filter", "limit", "sample", "player", "openings", "repertoire", "root"], help_heading = "Input")]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
}

impl Stats {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let output_format = self.output.output_format(FORMATS)?;
        self.page.refuse_unless_page(output_format)?;
        let terminal = terminal.for_page(output_format == OutputFormat::Html);
        let scan = self.input.scan_naming_openings(&self.openings, terminal)?;
        let parts = self.saved_parts()?;
        let path = self.output.path();
        // The inner None is standard output.
        let save_path = self.save.as_deref().map(|path| file_named(Some(path)));
        if path.zip(save_path.flatten()).is_some_and(|(report, saved)| is_same_place(report, saved)) {
            return Err("--save and -o name the same file".into());
        }
        // Both are opened first, so that a bad path does not waste a long count.
        let files_read = scan.files_read(parts.iter().filter_map(|part| part.path.clone()));
        let saved = save_path.map(|path| Output::open(path, &files_read)).transpose()?;
        let mut output = self.output.open(output_format, &files_read)?;

        let options = self.options(output_format);
        let (stats, status) = if self.merge.is_empty() {
            self.count(&scan, &options)?
        } else {
            let showing = Showing::new(&options, scan.known_rulesets())?;
            (tools::Stats { statistics: self.sum(&parts)?, showing }, Status::Done)
        };
        if status == Status::Failed && stats.games() == 0 {
            return Ok(status);
        }
        // A part that lacks games would spoil every sum that it went into.
        if let Some(mut saved) = saved
            && status == Status::Done
        {
            stats.statistics.save(&mut saved)?;
            saved.finish()?;
        }
        if save_path == Some(path) {
            return Ok(status);
        }

        let mut report = stats.report(output_format.medium())?;
        if status == Status::Failed {
            report.notes.push("an input could not be read to its end, so games are missing".into());
        }
        output.write_all(&match output_format {
            OutputFormat::Json => data::json(&report)?,
            OutputFormat::Jsonl => data::jsonl(&report),
            OutputFormat::Csv => data::csv(&report),
            OutputFormat::Html => {
                self.complete_command(&mut report);
                html::page(&report, &self.page.about(&scan, terminal))?.into()
            }
            _ => text(&report, terminal.coloring_for(path), text_width(path)).into(),
        })?;
        output.finish()?;
        // Text on the screen shows its notes itself.
        let warnings = if output_format == OutputFormat::Text && path.is_none() {
            gravest_notes(&stats.statistics)
        } else {
            report.notes
        };
        for warning in warnings {
            terminal.warn(warning);
        }
        Ok(status)
    }

    /// Makes the search that a page offers take the games that were counted. `find` has no table of openings, and its
    /// limit counts only games with a hit.
    fn complete_command(&self, report: &mut Report) {
        report.arguments += &self.input.reading_flags();
        let uses_names = !self.openings.is_empty() && (self.input.filter.is_some() || self.by.is_some());
        if uses_names || self.input.limit.is_some() {
            let tables = flags_without_folders(path_flags("--openings", &self.openings));
            report.feeder = Some(format!("adli convert{}{tables}", report.arguments));
            report.arguments = self.input.flags_after_pipe();
        }
        report.arguments += " -o line.pgn";
    }

    fn options(&self, output_format: OutputFormat) -> StatsOptions {
        StatsOptions {
            report: self.report.map(|report| report.name().into()),
            by: self.by.as_ref().map(Grouping::names),
            depth: self.depth,
            root: self.root.clone(),
            tiebreaks: self.tiebreaks.iter().map(|&tiebreak| <&str>::from(tiebreak).into()).collect(),
            points: self.points.clone(),
            anchors: self.anchor.clone(),
            sprt: self.sprt.clone(),
            sort: self.sort.clone(),
            min_games: self.min_games.unwrap_or(0),
            top: self.top,
            max_rows: self.max_rows,
            pictures: output_format == OutputFormat::Html || self.save.is_some(),
        }
    }

    fn count(&self, scan: &Scan, options: &StatsOptions) -> Result<(tools::Stats, Status), Failure> {
        let (stats, scanned) = scan.count(options)?;
        if scanned.is_whole {
            for path in [self.output.path(), self.save.as_deref()] {
                scanned.require_whole(path, scanned.readable_records)?;
            }
        }
        Ok((stats, scanned.status()))
    }

    /// The files of `--merge`.
    fn saved_parts(&self) -> Result<Vec<Input>, Failure> {
        if let Some(folder) = self.merge.iter().find(|path| path.is_dir()) {
            return Err(format!("{}: --merge takes files from --save, not folders", folder.display()).into());
        }
        Ok(if self.merge.is_empty() { Vec::new() } else { Listing::of(&self.merge, rank_saved).inputs })
    }

    /// Adds up files from `--save`.
    fn sum(&self, inputs: &[Input]) -> Result<Statistics, Failure> {
        let mut sum = None;
        for input in inputs {
            self.add_saved(input, &mut sum).map_err(|error| format!("{}: {error}", input.name))?;
        }
        sum.ok_or_else(|| "--merge found no file from --save".into())
    }

    /// Adds a saved file, or each one in an archive, to the sum. The first starts it.
    fn add_saved(&self, input: &Input, sum: &mut Option<Statistics>) -> Result<(), Failure> {
        let mut streams = input.open(Arc::default(), Jobs::default())?;
        while let Some(stream) = streams.next(rank_saved)? {
            let mut bytes = Vec::new();
            stream.into_text(None)?.bytes.read_to_end(&mut bytes)?;
            let saved = Saved::read(&bytes)?;
            let empty = || Statistics::new(self.asked(saved.question()), Provenance::default(), self.max_rows);
            sum.get_or_insert_with(empty).add_saved(saved)?;
        }
        Ok(())
    }

    /// The question of the first saved file, but for what the options say otherwise.
    fn asked(&self, saved: &Question) -> Question {
        Question {
            report: self.report.unwrap_or(saved.report),
            by: self.by.as_ref().map(Grouping::names).or_else(|| saved.by.clone()),
            depth: self.depth.or(saved.depth),
            ..saved.clone()
        }
    }
}

/// What must reach standard error, even where the report has said it.
fn gravest_notes(statistics: &Statistics) -> Vec<String> {
    let mut notes = Vec::from_iter(statistics.filter_note());
    let invalid = statistics.counts().invalid();
    if invalid > 0 {
        notes.push(format!("{}; `adli check` says why", count(invalid, "invalid game")));
    }
    notes
}

impl OutputFormat {
    fn medium(self) -> Medium {
        match self {
            OutputFormat::Text => Medium::Terminal,
            OutputFormat::Html => Medium::Page,
            _ => Medium::Program,
        }
    }
}

/// The columns that text may fill: as `COLUMNS` or the terminal says, unless it goes to a file.
fn text_width(file: Option<&Path>) -> usize {
    const USUAL: usize = 100;
    if file.is_some() {
        return USUAL;
    }
    let given = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    given.or_else(measured).filter(|&width| width > 0).unwrap_or(USUAL)
}

/// Which members of an archive may be saved statistics.
fn rank_saved(name: &str) -> Option<FilePriority> {
    let is_json = extensions(name).0.is_some_and(|format| format == "json");
    is_json.then_some(FilePriority::Exports)
}
