//! `adli solve`.

use std::{fmt, io::Write, sync::atomic::Ordering};

use clap::{Args, builder::NonEmptyStringValueParser, value_parser};
use indexmap::IndexMap;

use super::{
    options::{self, InputOptions},
    output::{OutputFormat, OutputOptions},
    page::PageOptions,
    progress::TaskProgress,
    status::{Failure, Status},
    terminal::Terminal,
};
use crate::{
    SolveOptions, Solved,
    formats::{
        output::{Output, is_pipe_closed},
        write::{Container, Row},
    },
    game::{
        record::{Batch, Known, Origin, Record},
        replay::{Detail, Game, Replayer},
    },
    render::{
        about::About,
        diagnostic,
        sheet::{Card, MOST_DIAGRAMS},
        solution,
        text::Coloring,
    },
    scan::Games,
    solve::{Entry, Limits, Progress, Solution, Solver, Verdict, solve_all},
    tools::PROBLEMS_AT_ONCE,
    words::thousands,
};

const FORMATS: &[OutputFormat] =
    &[OutputFormat::Text, OutputFormat::Json, OutputFormat::Jsonl, OutputFormat::Csv, OutputFormat::Html];

/// Prove problems and endings: the shortest forced win, every key, and the verdict
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli solve problems.pgn
  adli solve problems.pgn -o problems.html
  adli solve mates.epd --format jsonl
  adli solve --fen '1r4k1/8/5PP1/8/K1n3NR/7E/1r6/7R w' --under shatranj --in 6 --mate
  adli solve --fen '8/8/8/3k4/8/1KF5/8/f7 w' --under shatranj --under indian-9c

Exit codes: 0 every stipulation is sound; 1 one is not, or could not be judged; 2 the run itself failed.")]
#[command(mut_arg("format", OutputFormat::only(FORMATS)))]
pub(super) struct Solve {
    /// Solve this position instead of a file's
    #[arg(long, conflicts_with_all = ["files", "filter", "sample", "player"], help_heading = "Problem")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    fen: Option<String>,
    /// The side to move is to win in so many moves [default: as the record stipulates]
    #[arg(long = "in", value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = "Problem")]
    moves: Option<u32>,
    /// Only checkmate will do
    #[arg(long, help_heading = "Problem")]
    mate: bool,
    /// Give up on a problem after examining so many positions
    #[arg(long, value_name = "N", default_value_t = Amount(Limits::DEFAULT.nodes), value_parser = amount)]
    #[arg(help_heading = "Problem")]
    max_nodes: Amount,
    /// The bytes that each problem in progress may use
    #[arg(long, value_name = "SIZE", default_value_t = Amount(Limits::DEFAULT.bytes as u64), value_parser = memory)]
    #[arg(help_heading = "Problem")]
    max_memory: Amount,
    /// A ruleset to solve under; repeat it [default: each record's own]
    #[arg(long, value_name = "NAME|FILE", value_delimiter = ',', conflicts_with = "rules", help_heading = "Rules")]
    under: Vec<String>,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    page: PageOptions,
    #[command(flatten)]
    input: InputOptions,
}

/// Solves problems, and writes their solutions.
struct SolveRun {
    solver: Solver,
    threads: usize,
    terminal: Terminal,
    output_format: OutputFormat,
    /// For a sheet, which is written last.
    cards: Vec<Card>,
    coloring: Coloring,
    container: Container<Output>,
    /// How many problems came to each verdict, or failing that to each result.
    counts: IndexMap<&'static str, u64>,
    status: Status,
}

impl Solve {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let output_format = self.output.output_format(FORMATS)?;
        self.page.refuse_unless_page(output_format)?;
        let terminal = terminal.for_page(output_format == OutputFormat::Html);
        let scan = self.input.scan(terminal)?;
        let (rulesets, files) = options::rulesets(scan.known_rulesets(), &self.under)?;
        let asked = self.options().stipulation()?;
        let entry = |game: &Game<'_>| Entry::new(game, diagnostic::name(game), asked);
        let entries = |replayer: &mut Replayer, record: Record<'_>, own: Entry| -> Vec<Entry> {
            let under = rulesets.iter().map(|ruleset| entry(&replayer.replay_under(record, ruleset, Detail::Words)));
            if rulesets.is_empty() { vec![own] } else { under.collect() }
        };
        let mut pending = Vec::new();
        if let Some(fen) = &self.fen {
            let mut batch = Batch::default();
            let mut replayer = Replayer::new(scan.resolver().clone());
            batch.build_binary().tag(Known::Fen.name(), fen).result(None).finish();
            batch.locate("command line".into(), Origin::default());
            for record in batch.records() {
                let own = entry(&replayer.replay(record, Detail::Words));
                pending = entries(&mut replayer, record, own);
            }
            if let Some(why) = pending.iter().find_map(|entry| entry.problem.as_ref().err()) {
                return Err(why.clone().into());
            }
        }
        let output = self.output.open(output_format, &scan.files_read(files))?;
        let mut run = self.start(scan.thread_count(), terminal, output)?;
        if self.fen.is_none() {
            let read = |mut games: Games<'_>| {
                let mut read = Vec::new();
                for record in games.chunk.batch.records() {
                    if let Some(own) = games.take(record, Detail::Words).map(|game| entry(&game)) {
                        read.extend(entries(games.replayer, record, own));
                    }
                }
                read
            };
            let sink = |read: Vec<Entry>| {
                pending.extend(read);
                if pending.len() < PROBLEMS_AT_ONCE { Ok(()) } else { run.solve(&std::mem::take(&mut pending)) }
            };
            let scanned = scan.run(|| read, sink)?;
            if self.output.path().is_some() && !scanned.is_worth_reporting() {
                return Ok(scanned.status().max(Status::Faults));
            }
            run.status = run.status.max(scanned.status());
        }
        run.solve(&pending)?;
        let about = self.page.about(&scan, terminal);
        run.finish(self.fen.is_none(), &About { source: about.source.filter(|_| self.fen.is_none()), ..about })
    }

    fn options(&self) -> SolveOptions {
        let Solve { moves, mate, max_nodes: Amount(max_nodes), max_memory: Amount(bytes), .. } = *self;
        let max_memory = bytes.try_into().unwrap_or(usize::MAX);
        SolveOptions { moves, mate, max_nodes, max_memory, ..SolveOptions::default() }
    }

    fn start(&self, threads: usize, terminal: Terminal, output: Output) -> Result<SolveRun, Failure> {
        let output_format = self.output.output_format(FORMATS)?;
        let format = output_format.for_programs();
        Ok(SolveRun {
            solver: Solver { limits: self.options().limits(), finds_defences: format.is_none() },
            threads,
            terminal,
            output_format,
            cards: Vec::new(),
            coloring: terminal.coloring_for(self.output.path()),
            container: match format {
                Some(format) => Container::text(format, Solved::titles(), output)?,
                None => Container::plain(output),
            },
            counts: IndexMap::new(),
            status: Status::Done,
        })
    }
}

impl SolveRun {
    /// Solves some problems on all threads, and writes the solutions in order. A slow run gets a progress bar.
    fn solve(&mut self, entries: &[Entry]) -> Result<(), Failure> {
        let solver = self.solver;
        let progress = Progress::default();
        let mut bar = TaskProgress::new(self.terminal, "{wide_bar} {msg}");
        let mut done = 0;
        let ending = solve_all(&solver, entries, self.threads, &progress, |solved| -> Result<(), Failure> {
            done += solved.len() as u64;
            let mut report = Vec::new();
            for (entry, solution) in solved {
                self.note(entry, solution.as_ref(), &mut report);
            }
            let nodes = progress.nodes.load(Ordering::Relaxed);
            // One problem's bar runs to its bound, since no one knows how much sooner it will end.
            let (position, length) =
                if entries.len() == 1 { (nodes, solver.limits.nodes) } else { (done, entries.len() as u64) };
            bar.show(position, length, &format!("{done} of {} solved, {} positions", entries.len(), thousands(nodes)));
            if !report.is_empty() {
                bar.suspend(|| self.container.add(&report))?;
            }
            if is_pipe_closed() { Err("the pipe is closed".into()) } else { Ok(()) }
        });
        if is_pipe_closed() { Ok(()) } else { ending }
    }

    /// Counts one solution, and adds it to the report or to the sheet.
    fn note(&mut self, entry: &Entry, solution: Option<&Solution>, report: &mut Vec<u8>) {
        let name = |solution: &Solution| solution.verdict.map_or(solution.answer.into(), <&str>::from);
        *self.counts.entry(solution.map_or("not solved", name)).or_default() += 1;
        let asks_nothing = entry.problem.as_ref().is_ok_and(|problem| problem.stipulation.moves.is_none());
        if !asks_nothing && solution.and_then(|solution| solution.verdict) != Some(Verdict::Sound) {
            self.status = self.status.max(Status::Faults);
        }
        match self.output_format.for_programs() {
            Some(format) => solution::encode(report, entry, solution, format),
            None if self.output_format == OutputFormat::Text => {
                report.extend(solution::text(entry, solution, self.coloring).bytes());
            }
            None if self.cards.len() < MOST_DIAGRAMS => self.cards.push(solution::card(entry, solution)),
            None => {}
        }
    }

    /// Writes the sheet or the totals, and closes the output.
    fn finish(self, wants_totals: bool, about: &About) -> Result<Status, Failure> {
        let mut output = self.container.finish()?;
        let problems = self.counts.values().sum::<u64>();
        if self.output_format == OutputFormat::Html {
            let sheet = solution::sheet(&self.cards, problems);
            output.write_all(sheet.page(about)?.as_bytes())?;
            if let Some(warning) = sheet.overflow() {
                self.terminal.warn(warning);
            }
            self.terminal.note(solution::summary(&self.counts).trim_end());
        } else if self.output_format == OutputFormat::Text && wants_totals && problems != 1 {
            output.write_all(solution::summary(&self.counts).as_bytes())?;
        }
        output.finish()?;
        Ok(self.status)
    }
}

/// A number such as 5000, 300M or 1.5G.
#[derive(Clone, Copy)]
struct Amount(u64);

const UNITS: [(&str, u64); 5] =
    [("T", 1_000_000_000_000), ("G", 1_000_000_000), ("M", 1_000_000), ("K", 1_000), ("", 1)];

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, scale) = UNITS.into_iter().find(|&(_, scale)| self.0.is_multiple_of(scale)).unwrap_or(("", 1));
        write!(f, "{}{unit}", self.0 / scale)
    }
}

fn amount(text: &str) -> Result<Amount, &'static str> {
    let text = text.to_ascii_uppercase().replace('_', "");
    let scaled = |(unit, scale): (&str, u64)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * scale as f64);
    let amount = UNITS.into_iter().find_map(scaled).filter(|&amount| amount >= 1.0);
    amount.map(|amount| Amount(amount as u64)).ok_or("write a number such as 500M or 4G")
}

/// A number of bytes, such as 500M or 4GB.
fn memory(text: &str) -> Result<Amount, &'static str> {
    let bytes = amount(text.trim_end_matches(['b', 'B']))?;
    if bytes.0 < 1_000_000 {
        return Err("the least is 1M; write a size such as 500M or 4G");
    }
    Ok(bytes)
}
