//! `adli check`.

use std::{
    io::{self, Write},
    sync::atomic::{AtomicU64, Ordering},
};

use clap::Args;

use super::{
    options,
    options::InputOptions,
    output::{OutputFormat, OutputOptions},
    status::{Failure, Status},
    terminal::Terminal,
};
use crate::{
    formats::{
        Format,
        output::Output,
        write::{Container, Row, RowWriter, Verdict},
    },
    game::{
        diagnostic::{Code, Diagnostic, Severity},
        replay::{Detail, Game},
    },
    render::{diagnostic, summary, summary::Tally, text::Coloring},
    scan::{Games, Product, Scan, ScanSummary, Wanted},
};

const FORMATS: &[OutputFormat] = &[
    OutputFormat::Text,
    OutputFormat::Json,
    OutputFormat::Jsonl,
    OutputFormat::Csv,
    OutputFormat::Short,
    OutputFormat::Github,
];

/// Validate: replay every game, and say what is wrong and why
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli check games.pgn
  adli check archive/ --strict --allow sloppy-notation
  adli check --rules indian-9c problems.pgn
  adli check games.pgn.zst --format jsonl --where 'not valid'")]
#[command(mut_arg("format", OutputFormat::only(FORMATS)))]
pub(super) struct Check {
    /// Fail on any warning too
    #[arg(long, help_heading = "Faults")]
    strict: bool,
    /// Neither report a code nor fail on it
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = options::code, help_heading = "Faults")]
    allow: Vec<Code>,
    /// Fail on a warning
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = options::code, help_heading = "Faults")]
    deny: Vec<Code>,
    /// How many faults of each code the text shows; the rest are counted
    #[arg(long, value_name = "N", default_value_t = 5, help_heading = "Faults")]
    max_shown: u64,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    input: InputOptions,
}

/// The results of checking one chunk.
#[derive(Default)]
struct CheckedChunk {
    tally: Tally,
    /// Verdicts for programs.
    data: Vec<u8>,
    /// The faults that the text may yet have room for.
    shown: Vec<(Code, String)>,
}

impl Product for CheckedChunk {
    fn size(&self) -> usize {
        self.data.len() + self.shown.iter().map(|(_, text)| text.len()).sum::<usize>()
    }
}

impl Check {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let mut scan = self.input.scan(terminal)?;
        // Each game has its own diagnostic for that.
        scan.mute(Code::GuessedEncoding);
        if self.level(Code::TextOutsideGame).is_none() {
            scan.mute(Code::TextOutsideGame);
        }
        let output_format = self.output.output_format(FORMATS)?;
        let output = self.output.open(output_format, &scan.files_read([]))?;
        let (scanned, tally) = match (output_format, output_format.for_programs()) {
            (OutputFormat::Short, _) => self.as_lines(&scan, terminal, output, diagnostic::short)?,
            (OutputFormat::Github, _) => self.as_lines(&scan, terminal, output, diagnostic::github)?,
            (_, Some(format)) => self.as_verdicts(&scan, format, output)?,
            (_, None) => self.as_text(&scan, terminal, output)?,
        };
        let fails = |code| self.level(code).is_some_and(|level| self.strict || level == Severity::Error);
        let has_failed =
            tally.faults().any(|(code, _)| fails(code)) || (scanned.strays > 0 && fails(Code::TextOutsideGame));
        Ok(scanned.status().max(if has_failed { Status::Faults } else { Status::Done }))
    }

    /// How a code is reported. None if it is allowed.
    fn level(&self, code: Code) -> Option<Severity> {
        if self.deny.contains(&code) {
            Some(Severity::Error)
        } else {
            (!self.allow.contains(&code)).then(|| code.severity())
        }
    }

    /// Adds a game to the tally, without the codes that are allowed.
    #[inline]
    fn count(&self, game: &Game<'_>, tally: &mut Tally) {
        let codes = game.diagnostics().iter().map(|diagnostic| diagnostic.code);
        tally.add(game.is_valid(), game.plies(), codes.filter(|&code| self.level(code).is_some()));
    }

    /// How a code is shown as text. None if it is not.
    fn shown_as(&self, code: Code, terminal: Terminal) -> Option<Severity> {
        self.level(code).filter(|&level| !terminal.quiet || self.strict || level == Severity::Error)
    }

    /// Writes a row for each game, in JSON or CSV.
    fn as_verdicts(&self, scan: &Scan, format: Format, output: Output) -> Result<(ScanSummary, Tally), Failure> {
        self.write_games(scan, Container::text(format, Verdict::titles(), output)?, || {
            let mut rows = RowWriter::new(format);
            move |game, out| rows.push(out, &Verdict::new(game, |code| self.level(code).is_some()))
        })
    }

    /// Writes a line for each fault, and the totals to standard error.
    fn as_lines(
        &self,
        scan: &Scan,
        terminal: Terminal,
        output: Output,
        line: fn(&str, &Diagnostic, Severity) -> String,
    ) -> Result<(ScanSummary, Tally), Failure> {
        let write = |game: &Game<'_>, out: &mut Vec<u8>| {
            for fault in game.diagnostics() {
                if let Some(level) = self.shown_as(fault.code, terminal) {
                    out.extend(line(game.file(), fault, level).bytes());
                }
            }
        };
        let (scanned, tally) = self.write_games(scan, Container::plain(output), || write)?;
        if scanned.is_whole || tally.games() > 0 {
            terminal.note(summary::text(&tally, u64::MAX, Coloring::Plain).lines().last().unwrap_or_default());
        }
        Ok((scanned, tally))
    }

    /// Runs the scan, and writes what each thread's writer makes of each game.
    fn write_games<W: FnMut(&Game<'_>, &mut Vec<u8>)>(
        &self,
        scan: &Scan,
        mut container: Container<Output>,
        make_writer: impl Fn() -> W + Sync,
    ) -> Result<(ScanSummary, Tally), Failure> {
        let mut tally = Tally::default();
        let worker = || {
            let mut write = make_writer();
            move |mut games: Games<'_>| {
                let mut checked = CheckedChunk::default();
                games.each(Detail::Words, |game| {
                    self.count(game, &mut checked.tally);
                    write(game, &mut checked.data);
                });
                checked
            }
        };
        let scanned = scan.run_for(Wanted::GamesAndDamage, worker, |checked| {
            tally.merge(&checked.tally);
            container.add(&checked.data)
        })?;
        if self.output.path().is_none() || scanned.is_whole || tally.games() > 0 {
            container.finish()?.finish()?;
        }
        Ok((scanned, tally))
    }

    /// Writes the first faults of each code in full, and then a summary.
    fn as_text(&self, scan: &Scan, terminal: Terminal, mut output: Output) -> Result<(ScanSummary, Tally), Failure> {
        let coloring = terminal.coloring_for(self.output.path());
        let is_shown = |code| self.shown_as(code, terminal).is_some();
        // How many more faults of each code may be shown. Only the sink lowers the counts, so the text is the same
        // at any number of threads. Workers read them, so as not to word faults that will not be shown.
        let room: Vec<_> =
            Code::ALL.iter().map(|&code| AtomicU64::new(if is_shown(code) { self.max_shown } else { 0 })).collect();
        let mut tally = Tally::default();
        let scanned = scan.run_for(
            Wanted::GamesAndDamage,
            || |games: Games<'_>| self.check_chunk(games, &room, coloring),
            |checked| -> io::Result<()> {
                tally.merge(&checked.tally);
                let take_room = |code: Code| {
                    room[code.index()]
                        .try_update(Ordering::Relaxed, Ordering::Relaxed, |room| room.checked_sub(1))
                        .is_ok()
                };
                for (code, text) in &checked.shown {
                    if take_room(*code) {
                        output.write_all(text.as_bytes())?;
                        output.flush()?;
                    }
                }
                Ok(())
            },
        )?;
        // A run that could read nothing has nothing to sum up.
        if !terminal.quiet && (scanned.is_whole || tally.games() > 0) {
            output.write_all(summary::text(&tally, self.max_shown, coloring).as_bytes())?;
        }
        if self.output.path().is_none() || scanned.is_whole || tally.games() > 0 {
            output.finish()?;
        }
        Ok((scanned, tally))
    }

    /// Counts the faults of a chunk, and words those whose code has `room` left to be shown.
    fn check_chunk(&self, mut games: Games<'_>, room: &[AtomicU64], coloring: Coloring) -> CheckedChunk {
        let mut checked = CheckedChunk::default();
        let mut room: [u64; Code::ALL.len()] = std::array::from_fn(|index| room[index].load(Ordering::Relaxed));
        for record in games.chunk.batch.records() {
            let Some(game) = &games.take(record, Detail::Codes) else { continue };
            self.count(game, &mut checked.tally);
            if game.diagnostics().iter().all(|diagnostic| room[diagnostic.code.index()] == 0) {
                continue;
            }
            let game = games.explain_last(record);
            for fault in game.diagnostics() {
                let room = &mut room[fault.code.index()];
                if let Some(level) = self.level(fault.code)
                    && *room > 0
                {
                    *room -= 1;
                    checked.shown.push((fault.code, diagnostic::text(fault, level, &game, coloring)));
                }
            }
        }
        checked
    }
}
