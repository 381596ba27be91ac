//! `adli fix`.

use std::{
    path::{Path, PathBuf},
    slice,
};

use clap::Args;

use super::{
    options::InputOptions,
    output::{OutputFormat, OutputOptions},
    status::{Failure, Status, finish_rejects},
    tags::TagOptions,
    terminal::Terminal,
};
use crate::{
    Remark, RepairCounts,
    formats::{input::Input, pgn::RejectsWriter},
    render::text::safe,
    repair::{RepairLevel, RepairOptions, Target},
    tools::RepairRun,
    words::{count, thousands},
};

const FORMATS: &[OutputFormat] = &[OutputFormat::Pgn];

/// Repair what can be repaired, and leave all else byte for byte
#[derive(Args)]
#[command(
    mut_arg("limit", |limit| limit.hide(true)),
    mut_arg("filter", |filter| filter.help("Repair only the games that pass, and copy the others")),
    after_help = "\
Examples:
  adli fix games.pgn -o fixed.pgn
  adli fix games.pgn --guess --diff
  adli fix archive/ --in-place
  adli fix games.pgn --guess --where 'not valid' --in-place
  adli fix games.pgn --set-tag 'Site=Old Mill' --drop-tag Source --in-place"
)]
#[command(mut_arg("format", OutputFormat::only(FORMATS)))]
pub(super) struct Fix {
    /// Also restore mistyped, swapped and missing moves and a wrong result, where the replay shows how
    #[arg(long, help_heading = "Repairs")]
    guess: bool,
    /// Make the certain repairs too when editing tags, which otherwise changes nothing else
    #[arg(long, help_heading = "Repairs")]
    repair: bool,
    #[command(flatten)]
    output: OutputOptions,
    /// Show the changes as a unified diff, and make none
    #[arg(long, help_heading = "Output")]
    diff: bool,
    /// Replace each file that needs a repair, whole or not at all
    #[arg(long, conflicts_with_all = ["output", "diff"], help_heading = "Output")]
    in_place: bool,
    /// Write the records of other formats that hold no game to this file, byte for byte
    #[arg(long, value_name = "FILE", conflicts_with_all = ["in_place", "diff"], help_heading = "Output")]
    rejects: Option<PathBuf>,
    #[command(flatten)]
    tags: TagOptions,
    #[command(flatten)]
    input: InputOptions,
}

impl Fix {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let mut scan = self.input.scan(terminal)?;
        self.tags.install(&mut scan)?;
        let run = RepairRun::new(&mut scan, RepairOptions { level: self.level(), is_in_place: self.in_place })?;
        let (status, counts) = if self.in_place { in_place(&run, terminal)? } else { self.to_output(&run, terminal)? };
        let tags = self.tags.finish(&scan, terminal);
        if status == Status::Done || counts.games > 0 {
            terminal.note(self.summary(counts));
        }
        let games = if counts.invalid + counts.unedited > 0 { Status::Faults } else { Status::Done };
        Ok(status.max(tags).max(games))
    }

    fn level(&self) -> RepairLevel {
        if self.guess {
            RepairLevel::Guessing
        } else if self.repair || self.tags.is_empty() {
            RepairLevel::Certain
        } else {
            RepairLevel::Nothing
        }
    }

    /// Writes all inputs, repaired, to one output; or writes the diff.
    fn to_output(&self, run: &RepairRun<'_>, terminal: Terminal) -> Result<(Status, RepairCounts), Failure> {
        let path = self.output.path();
        let output_format = self.output.output_format(FORMATS)?;
        let files_read = &run.scan.files_read([]);
        let mut rejects = RejectsWriter::open(self.rejects.as_deref(), path, files_read)?;
        let output = self.output.open(output_format, files_read)?;
        let mut target = if self.diff { Target::diff(output) } else { Target::joined(output) };
        let (scanned, counts) =
            run.repair(run.scan.inputs(), &mut target, &mut rejects, &mut |remark| report(&remark, terminal))?;
        scanned.require_whole(path, scanned.readable_records)?;
        target.finish()?.finish()?;
        Ok((scanned.status().max(finish_rejects(rejects, self.rejects.as_deref(), terminal)?), counts))
    }

    fn summary(&self, RepairCounts { games, repaired, changes, guesses, invalid, .. }: RepairCounts) -> String {
        let verb = if self.diff { "would make" } else { "made" };
        let games = count(games, "game");
        let done = match changes {
            0 => format!("changed nothing in {games}"),
            _ if repaired == 0 => format!("{verb} {} to the encoding alone", count(changes, "change")),
            _ => format!("{verb} {} in {} of {games}", count(changes, "change"), thousands(repaired)),
        };
        let done = if guesses > 0 { format!("{done}, {} by guessing at a move", thousands(guesses)) } else { done };
        let advice = if self.guess { "`adli check` says why" } else { "try --guess, or see `adli check`" };
        match invalid {
            0 => done,
            1 => format!("{done}; 1 game stays invalid ({advice})"),
            _ => format!("{done}; {} stay invalid ({advice})", count(invalid, "game")),
        }
    }
}

/// Repairs the files one at a time, so that one that fails does not hold up the others.
fn in_place(run: &RepairRun<'_>, terminal: Terminal) -> Result<(Status, RepairCounts), Failure> {
    let inputs = run.scan.inputs();
    let paths: Option<Vec<_>> = inputs.iter().map(|input| input.path.as_deref()).collect();
    let paths = paths.ok_or("--in-place needs files; standard input cannot be replaced")?;
    let mut status = Status::Done;
    let mut total = RepairCounts::default();
    for (input, path) in inputs.iter().zip(paths) {
        match replace(run, input, path, terminal) {
            Ok(counts) => total += counts,
            Err(failure) => {
                terminal.error(format!("{} is left as it was: {failure}", safe(&input.name)));
                status = Status::Failed;
            }
        }
    }
    Ok((status, total))
}

/// Repairs one file, and replaces it if anything changed.
fn replace(run: &RepairRun<'_>, input: &Input, path: &Path, terminal: Terminal) -> Result<RepairCounts, Failure> {
    let mut target = Target::replacing(path)?;
    let mut tell = |remark| report(&remark, terminal);
    let (scanned, counts) =
        run.repair(slice::from_ref(input), &mut target, &mut RejectsWriter::default(), &mut tell)?;
    if !scanned.is_whole {
        return Err("it could not be read to its end".into());
    }
    if counts.changes > 0 {
        target.finish()?.finish()?;
    }
    Ok(counts)
}

fn report(remark: &Remark, terminal: Terminal) {
    if terminal.quiet {
        return;
    }
    let line = remark.to_string();
    if remark.is_change { terminal.note(safe(&line)) } else { terminal.warn(safe(&line)) }
}
