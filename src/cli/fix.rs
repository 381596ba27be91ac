//! `adli fix`.

use std::{
    mem,
    path::{Path, PathBuf},
};

use clap::Args;

use super::{
    options::{InputOptions, Terminal},
    output::{Form, OutputOptions},
    rejects,
    session::Session,
    status::{Failure, ScanSummary, Status},
    tags::TagOptions,
};
use crate::{
    formats::pgn::RejectsWriter,
    game::record::Place,
    render::text::safe,
    repair::{Remark, RepairCounts, RepairLevel, RepairOptions, RepairedChunk, Repairer, Target},
    scan::Games,
    words::{count, thousands},
};

const FORMS: &[Form] = &[Form::Pgn];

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
#[command(mut_arg("format", Form::only(FORMS)))]
pub(super) struct Fix {
    /// Also repair a typo, a wrong result or an electronic board's last king move, where the replay shows how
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
        if self.input.limit.is_some() {
            return Err("--limit would cut the file short; choose the games to repair with --where".into());
        }
        let mut session = Session::new(&self.input, terminal)?;
        self.tags.install(&mut session)?;
        // Such text is copied, so nothing is lost that would call for a warning.
        session.warns_of_strays = false;
        let (status, counts) = if self.in_place { self.in_place(&mut session)? } else { self.to_output(&session)? };
        let tags = self.tags.finish(&session);
        if status == Status::Done || counts.games > 0 {
            terminal.note(self.summary(counts));
        }
        Ok(status.max(tags).max(if counts.invalid + counts.unedited > 0 { Status::Faults } else { Status::Done }))
    }

    fn to_output(&self, session: &Session) -> Result<(Status, RepairCounts), Failure> {
        let (path, form) = (self.output.path(), self.output.form(FORMS)?);
        let inputs = &session.files_read([]);
        let mut rejects = RejectsWriter::open(self.rejects.as_deref(), path, inputs)?;
        let output = self.output.open(form, inputs)?;
        let mut target = if self.diff { Target::diff(output) } else { Target::joined(output) };
        let (reading, counts) = self.repair(session, &mut target, &mut rejects)?;
        reading.require_whole(path, reading.readable_records)?;
        target.finish()?;
        Ok((reading.status.max(rejects::finish(rejects, self.rejects.as_deref(), session.terminal)?), counts))
    }

    /// Takes the files one at a time, since each stands or falls alone.
    fn in_place(&self, session: &mut Session) -> Result<(Status, RepairCounts), Failure> {
        let inputs = mem::take(&mut session.scan.inputs);
        let paths: Option<Vec<_>> = inputs.iter().map(|input| input.path.as_deref()).collect();
        let paths = paths.ok_or("--in-place needs files; standard input cannot be replaced")?;
        if paths.is_empty() {
            session.terminal.warn("no game file was found");
        }
        let (mut status, mut total) = (Status::Done, RepairCounts::default());
        for (input, path) in inputs.iter().zip(paths) {
            session.scan.inputs = vec![input.clone()];
            match self.replace(session, path) {
                Ok(counts) => total += counts,
                Err(failure) => {
                    session.terminal.error(format!("{} is left as it was: {failure}", safe(&input.name)));
                    status = Status::Failed;
                }
            }
        }
        Ok((status, total))
    }

    fn replace(&self, session: &Session, path: &Path) -> Result<RepairCounts, Failure> {
        let mut target = Target::replacing(path)?;
        let (reading, counts) = self.repair(session, &mut target, &mut RejectsWriter::default())?;
        if reading.status == Status::Failed {
            return Err("it could not be read to its end".into());
        }
        if counts.changes > 0 {
            target.finish()?;
        }
        Ok(counts)
    }

    fn repair(
        &self,
        session: &Session,
        target: &mut Target,
        rejects: &mut RejectsWriter,
    ) -> Result<(ScanSummary, RepairCounts), Failure> {
        let level = match (self.guess, self.repair || self.tags.is_empty()) {
            (true, _) => RepairLevel::Guessing,
            (false, true) => RepairLevel::Certain,
            (false, false) => RepairLevel::Nothing,
        };
        let worker = || {
            let mut repairer = Repairer::new(session.resolver(), RepairOptions { level, is_in_place: self.in_place });
            move |games: Games<'_>| RepairedChunk::of(games, &mut repairer)
        };
        let (mut counts, mut is_recoded) = (RepairCounts::default(), false);
        let reading = session.run(worker, |chunk| {
            target.add(&chunk)?;
            rejects::add(rejects, &chunk.revision.rejects, session.terminal)?;
            is_recoded &= !chunk.starts_file;
            if let Some(encoding) = chunk.recoded_from().filter(|_| !mem::replace(&mut is_recoded, true)) {
                report(session.terminal, &chunk.file, Place::default(), &Remark::recoded(encoding));
                counts.changes += 1;
            }
            for (place, remark) in chunk.revision.remarks.iter().filter(|_| !session.terminal.quiet) {
                report(session.terminal, &chunk.file, *place, remark);
            }
            counts += chunk.revision.counts;
            Ok(())
        })?;
        Ok((reading, counts))
    }

    fn summary(&self, RepairCounts { games, repaired, changes, guesses, invalid, .. }: RepairCounts) -> String {
        let (verb, games) = (if self.diff { "would make" } else { "made" }, count(games, "game"));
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

fn report(terminal: Terminal, file: &str, Place { line, column }: Place, remark: &Remark) {
    let located = |words: &str| format!("{}:{line}:{column}: {}", safe(file), safe(words));
    match remark {
        Remark::Changed(words) => terminal.note(located(words)),
        Remark::Left(words) => terminal.warn(located(words)),
    }
}
