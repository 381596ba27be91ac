//! `adli analyse`.

use std::{path::PathBuf, time::Duration};

use clap::{Args, value_parser};

use super::{
    export::{Converted, Export, ExportOptions, ExportWriter},
    options::{InputOptions, checked},
    progress::TaskProgress,
    status::{Failure, Status},
    terminal::Terminal,
};
use crate::{
    AnalyseOptions, OwnedGame,
    analysis::EngineOption,
    collection::Operations,
    formats::output::is_pipe_closed,
    game::replay::Detail,
    scan::{Games, Product},
    tools::{AnalysisRun, AnalysisStep},
};

/// Have an engine score each move, and mark the mistakes with a better line
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli analyse games.pgn -o analysed.pgn
  adli analyse games.pgn --player 'Ash, Alice' --limit 20 --nodes 1000000 -o games.html
  adli analyse shatranj.pgn --engine fairy-stockfish --option Hash=64

Exit codes: 0 done; 1 a game could not be analysed, and is written as it was; 2 the run itself failed.")]
#[command(mut_arg("format", ExportOptions::format_flag))]
#[command(mut_arg("threads", |flag| flag.help("How many engines to run [default: one for each core]")))]
pub(super) struct Analyse {
    /// A program that speaks UCI
    #[arg(long, value_name = "PROGRAM", default_value_os_t = AnalyseOptions::default().engine, help_heading = "Engine")]
    engine: PathBuf,
    /// Search so many nodes for each move, which gives the same scores in every run [default: 200000]
    #[arg(long, value_name = "N", group = "effort", value_parser = value_parser!(u64).range(1..), help_heading = "Engine")]
    nodes: Option<u64>,
    /// Search so many plies deep instead
    #[arg(long, value_name = "N", group = "effort", value_parser = value_parser!(u32).range(1..), help_heading = "Engine")]
    depth: Option<u32>,
    /// Search for so many milliseconds instead
    #[arg(long, value_name = "MS", group = "effort", value_parser = value_parser!(u64).range(1..), help_heading = "Engine")]
    movetime: Option<u64>,
    /// Set one of the engine's own options, as in Hash=256
    #[arg(long, value_name = "NAME=VALUE", value_parser = checked(str::parse::<EngineOption>), help_heading = "Engine")]
    option: Vec<String>,
    #[command(flatten)]
    export: ExportOptions,
    #[command(flatten)]
    input: InputOptions,
}

/// The games of one chunk: those that are set aside, and those for the engines.
#[derive(Default)]
struct Read {
    converted: Converted,
    games: Vec<OwnedGame>,
}

impl Product for Read {
    fn size(&self) -> usize {
        self.converted.size() + self.games.size()
    }
}

/// Takes games through the engines to the output.
struct Pipeline<'a> {
    run: AnalysisRun,
    export: &'a Export<'a>,
    writer: ExportWriter<'a>,
    terminal: Terminal,
    has_analysed: bool,
    has_games: bool,
}

impl Analyse {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let terminal = self.export.terminal(terminal);
        let scan = self.input.scan_naming_openings(self.export.openings(), terminal)?;
        let export = &Export::new(&self.export, &scan, None, Operations::default())?;
        let writer = export.open(terminal)?;
        let run = AnalysisRun::start(&scan, &self.options())?;
        let mut pipeline = Pipeline { run, export, writer, terminal, has_games: false, has_analysed: false };
        let read = |mut games: Games<'_>| {
            let mut read = Read::default();
            games.each(Detail::Words, |game| {
                if export.admits(game, &mut read.converted) {
                    read.games.push(game.into());
                }
            });
            read
        };
        let scanned = scan.run(|| read, |read| pipeline.add(read))?;
        if self.export.is_to_file() && scanned.is_whole && !pipeline.has_games {
            return Err("there is no game to analyse, so no output was written".into());
        }
        // An output that will not be kept is worth no engine's time.
        if scanned.is_whole || !self.export.is_to_file() {
            pipeline.analyse()?;
        }
        let Some(failure) = pipeline.run.failure() else { return pipeline.writer.finish(scanned) };
        if self.export.is_to_file() && !pipeline.has_analysed {
            return Err(format!("{failure}; no output was written").into());
        }
        terminal.error(format!("{failure}; the games that it had not done are written as they were"));
        pipeline.writer.finish(scanned).map(|_| Status::Failed)
    }

    fn options(&self) -> AnalyseOptions {
        AnalyseOptions {
            engine: self.engine.clone(),
            nodes: self.nodes,
            depth: self.depth,
            movetime: self.movetime.map(Duration::from_millis),
            engine_options: self.option.clone(),
        }
    }
}

impl Pipeline<'_> {
    fn add(&mut self, read: Read) -> Result<(), Failure> {
        self.writer.add(read.converted)?;
        self.has_games |= !read.games.is_empty();
        if self.run.add(read.games) { self.analyse() } else { Ok(()) }
    }

    /// Analyses and writes the games that wait.
    fn analyse(&mut self) -> Result<(), Failure> {
        let mut encoder = self.export.encoder();
        let mut progress =
            TaskProgress::new(self.terminal, "{wide_bar} {human_pos} of {human_len} positions, {eta} left");
        let ending = self.run.analyse(|step| -> Result<(), Failure> {
            let AnalysisStep { games, has_scores, searched, positions } = step;
            self.has_analysed |= has_scores;
            progress.show(searched, positions, "");
            let mut converted = Converted::default();
            for (game, fault) in &games {
                let game = &game.game();
                if let Some(why) = fault {
                    converted.unapplied.add(game, "analysis", why);
                }
                self.export.encode(game, &mut encoder, &mut converted);
            }
            if !games.is_empty() {
                progress.suspend(|| self.writer.add(converted))?;
            }
            if is_pipe_closed() { Err("the pipe is closed".into()) } else { Ok(()) }
        });
        if is_pipe_closed() { Ok(()) } else { ending }
    }
}
