//! `adli fix`.

mod target;

use std::{
    mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::Args;

use self::target::Target;
use super::{
    options,
    options::{InputOptions, Terminal, file_named},
    session::Session,
    status::{Failure, Status},
};
use crate::{
    formats::{Format, input::Storage},
    game::{
        record::{Item, Origin, Place},
        replay::{Detail, Game},
    },
    render::text::safe,
    repair::{Remark, RepairLevel, Repairer, Revision, Tally},
    scan::{Games, Product},
    words::{count, thousands},
};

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
  adli fix games.pgn --guess --where 'not valid' --in-place"
)]
pub(super) struct Fix {
    /// Also mend a typo, a wrong result or an electronic board's last king move, where the replay shows how
    #[arg(long, help_heading = "Repairs")]
    guess: bool,
    /// Write to a file, compressed if it ends in .zst, .gz, .bz2 or .xz
    #[arg(short, long, value_name = "PATH", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Show the changes as a unified diff, and make none
    #[arg(long, help_heading = "Output")]
    diff: bool,
    /// Replace each file that needs a repair, whole or not at all
    #[arg(long, conflicts_with_all = ["output", "diff"], help_heading = "Output")]
    in_place: bool,
    #[command(flatten)]
    input: InputOptions,
}

/// What one chunk comes to.
struct Fixed {
    revision: Revision,
    file: Arc<str>,
    starts_file: bool,
    is_pgn: bool,
    /// Whether its text ends within a game or a comment, which the next file could seem to continue.
    ends_open: bool,
    storage: Storage,
}

impl Product for Fixed {
    fn size(&self) -> usize {
        const REMARK: usize = 100;
        self.revision.text.len() + self.revision.remarks.len() * REMARK
    }
}

impl Fix {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        if self.input.limit.is_some() {
            return Err("--limit would cut the file short; choose the games to repair with --where".into());
        }
        let mut session = Session::new(&self.input, terminal)?;
        // Such text is copied, so nothing is lost that would call for a warning.
        session.warns_of_strays = false;
        let (status, tally) = if self.in_place { self.in_place(&mut session)? } else { self.to_output(&session)? };
        if status == Status::Done || tally.games > 0 {
            terminal.note(self.summary(tally));
        }
        Ok(status.max(if tally.invalid > 0 { Status::Faults } else { Status::Done }))
    }

    fn to_output(&self, session: &Session) -> Result<(Status, Tally), Failure> {
        let path = file_named(self.output.as_deref());
        let promised = path.and_then(|path| Format::of_file(&path.to_string_lossy()));
        if promised.is_some_and(|format| format != Format::Pgn) {
            return Err("`adli fix` writes only PGN; pipe it into `adli convert` for another format".into());
        }
        let output = options::open(path, &session.files_read([]))?;
        let mut target = if self.diff { Target::diff(output) } else { Target::joined(output) };
        let (status, tally) = self.repair(session, &mut target)?;
        // A file that lacks part of its input must not pass for whole.
        if status == Status::Failed && path.is_some() {
            return Err("no output was written, since an input could not be read to its end".into());
        }
        target.finish()?;
        Ok((status, tally))
    }

    /// Takes the files one at a time, since each stands or falls alone.
    fn in_place(&self, session: &mut Session) -> Result<(Status, Tally), Failure> {
        let inputs = mem::take(&mut session.scan.inputs);
        let paths: Option<Vec<_>> = inputs.iter().map(|input| input.path.as_deref()).collect();
        let paths = paths.ok_or("--in-place needs files; standard input cannot be replaced")?;
        if paths.is_empty() {
            session.terminal.warn("no game file was found");
        }
        let (mut status, mut total) = (Status::Done, Tally::default());
        for (input, path) in inputs.iter().zip(paths) {
            session.scan.inputs = vec![input.clone()];
            match self.replace(session, path) {
                Ok(tally) => total += tally,
                Err(failure) => {
                    session.terminal.error(format!("{} is left as it was: {failure}", safe(&input.name)));
                    status = Status::Failed;
                }
            }
        }
        Ok((status, total))
    }

    fn replace(&self, session: &Session, path: &Path) -> Result<Tally, Failure> {
        let mut target = Target::replacing(path)?;
        let (status, tally) = self.repair(session, &mut target)?;
        if status == Status::Failed {
            return Err("it could not be read to its end".into());
        }
        if tally.changes > 0 {
            target.finish()?;
        }
        Ok(tally)
    }

    fn repair(&self, session: &Session, target: &mut Target) -> Result<(Status, Tally), Failure> {
        let level = if self.guess { RepairLevel::Guessing } else { RepairLevel::Certain };
        let worker = || {
            let mut repairer = Repairer::new(session.resolver(), level);
            move |games: Games<'_>| Fixed::of(games, &mut repairer)
        };
        let (mut tally, mut is_recoded) = (Tally::default(), false);
        let reading = session.run(worker, |fixed| {
            target.add(&fixed)?;
            is_recoded &= !fixed.starts_file;
            if let Some(encoding) = fixed.recoded_from().filter(|_| !mem::replace(&mut is_recoded, true)) {
                report(session.terminal, &fixed.file, Place::default(), &Remark::recoded(encoding));
                tally.changes += 1;
            }
            for (place, remark) in fixed.revision.remarks.iter().filter(|_| !session.terminal.quiet) {
                report(session.terminal, &fixed.file, *place, remark);
            }
            tally += fixed.revision.tally;
            Ok(())
        })?;
        Ok((reading.status, tally))
    }

    fn summary(&self, Tally { games, mended, changes, guesses, invalid }: Tally) -> String {
        let (verb, games) = (if self.diff { "would make" } else { "made" }, count(games, "game"));
        let done = match changes {
            0 => format!("changed nothing in {games}"),
            _ if mended == 0 => format!("{verb} {} to the encoding alone", count(changes, "change")),
            _ => format!("{verb} {} in {} of {games}", count(changes, "change"), thousands(mended)),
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

impl Fixed {
    fn of(mut games: Games<'_>, repairer: &mut Repairer) -> Fixed {
        let chunk = games.chunk;
        let mut lacks_marker = false;
        let revision = Revision::of(chunk.batch, |revision, record| {
            let game = games.take(record, Detail::Codes);
            // A valid game is given its marker.
            lacks_marker = record.marker().is_none() && !game.as_ref().is_some_and(Game::is_valid);
            match game {
                Some(game) => revision.mend(&game, repairer),
                None => revision.keep(&record, repairer),
            }
        });
        let ends_in_comment =
            || matches!(chunk.batch.items().last(), Some(Item::Stray { raw, .. }) if raw.contains(&b'{'));
        let ends_open = chunk.is_pgn && (lacks_marker || (chunk.batch.has_strays() && ends_in_comment()));
        let starts_file = chunk.batch.origin() == Origin::default();
        Fixed {
            revision,
            file: chunk.batch.file().clone(),
            starts_file,
            is_pgn: chunk.is_pgn,
            ends_open,
            storage: chunk.storage,
        }
    }

    /// The encoding that the whole file had, if decoding has changed these bytes.
    fn recoded_from(&self) -> Option<&'static str> {
        let encoding = self.storage.encoding.filter(|&encoding| encoding != encoding_rs::UTF_8)?;
        (!encoding.is_ascii_compatible() || !self.revision.text.is_ascii()).then(|| encoding.name())
    }
}

fn report(terminal: Terminal, file: &str, Place { line, column }: Place, remark: &Remark) {
    let located = |words: &str| format!("{}:{line}:{column}: {}", safe(file), safe(words));
    match remark {
        Remark::Changed(words) => terminal.note(located(words)),
        Remark::Left(words) => terminal.warn(located(words)),
    }
}
