//! `adli stats`.

use std::{
    io::{Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::Args;

use super::{
    options,
    options::{InputOptions, Terminal},
    output::{Form, OutputOptions, file_named},
    session::Session,
    status::{Failure, Status},
};
use crate::{
    formats::jobs::Jobs,
    formats::{
        input::{Input, Listing, Rank, extensions},
        output::{Output, is_same_place},
    },
    game::replay::Detail,
    query::{Field, Openings},
    render::{
        html,
        report::{data, terminal},
    },
    scan::{Games, Product},
    stats::{
        Anchor, DEEPEST, Medium, Part, Question, ReportKind, Request, Root, Saved, Source, Sprt, Statistics, Tiebreak,
        View, report::Report,
    },
    words::count,
};

const FORMS: &[Form] = &[Form::Text, Form::Json, Form::Jsonl, Form::Csv, Form::Html];

/// Summarise a collection, or report on its players, openings, clocks, ratings and more
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli stats games.pgn
  adli stats games.pgn --by rating_band --where 'speed == \"blitz\"'
  adli stats games.pgn --report openings --depth 8 -o openings.html
  adli stats games.pgn --player 'Carlsen, Magnus' --root '1. e4 c5' -o prep.html
  adli stats games.pgn --report accuracy --min-games 10 --sort -accuracy
  adli stats open.pgn --report crosstable --tiebreaks buchholz-cut1,buchholz,wins
  adli stats engines.pgn --report ratings --anchor 'Stockfish 17=3600'
  adli stats engines.pgn --report match --sprt 0,5
  adli stats engines.pgn --by final_fen --top 5   # finds games that repeat
  adli stats may.pgn.zst --save may.json && adli stats --merge april.json may.json")]
#[command(mut_arg("format", Form::only(FORMS)))]
pub(super) struct Stats {
    /// Which report to make [default: summary]
    #[arg(long, value_parser = options::choice::<ReportKind>(), help_heading = "Report")]
    report: Option<ReportKind>,
    /// Group the games by a field, such as year, rating_band, speed, ruleset or tag.NAME
    #[arg(long, value_name = "FIELD", value_parser = |name: &str| Field::named(name, &[]), help_heading = "Report")]
    by: Option<Field>,
    /// The plies of an opening [default: 6 for openings; the moves marked {book} for match]
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u8).range(..=i64::from(DEEPEST)), help_heading = "Report")]
    depth: Option<u8>,
    /// Start the tree of openings after these moves, as in "1. e4 c5", or at a FEN
    #[arg(long, value_name = "MOVES|FEN", help_heading = "Report")]
    root: Option<String>,
    /// The crosstable's tie-breaks, in order [default: direct,buchholz,sonneborn-berger,wins]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = options::choice::<Tiebreak>(), help_heading = "Report")]
    tiebreaks: Vec<Tiebreak>,
    /// Fix a player's rating, and move the player's group with it; several in a group fix their mean
    #[arg(long, value_name = "NAME=RATING", help_heading = "Report")]
    anchor: Vec<Anchor>,
    /// Test a match between two hypotheses in normalised Elo, as in 0,5
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, help_heading = "Report")]
    sprt: Option<Sprt>,
    /// Order the tables by a column, named as in CSV; a minus puts the greatest first, as in -score
    #[arg(long, value_name = "COLUMN", allow_hyphen_values = true, help_heading = "Report")]
    sort: Option<String>,
    /// Leave out the rows that have fewer games, except in a tree
    #[arg(long, value_name = "N", help_heading = "Report")]
    min_games: Option<u64>,
    /// Name openings by position, from a table (or folder of tables) of eco, name and pgn
    #[arg(long, value_name = "FILE", help_heading = "Report")]
    openings: Vec<PathBuf>,
    /// How many rows of each list to show [default: as many as suit the format]
    #[arg(long, value_name = "N", help_heading = "Report")]
    top: Option<usize>,
    /// How many players, openings or positions to keep in memory
    #[arg(long, value_name = "N", default_value_t = 250_000, help_heading = "Report")]
    max_rows: u64,
    #[command(flatten)]
    output: OutputOptions,
    /// Also store what was counted, for --merge
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save: Option<PathBuf>,
    /// Read no games, and report on the sum of files from --save
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["files", "filter", "limit", "sample", "player", "openings", "root"], help_heading = "Input")]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
}

impl Product for Part {
    fn size(&self) -> usize {
        const BYTES_PER_GAME: usize = 1 << 10;
        self.games() as usize * BYTES_PER_GAME
    }
}

impl Stats {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let mut session = Session::new(&self.input, terminal)?;
        if !self.merge.is_empty() {
            if let Some(folder) = self.merge.iter().find(|path| path.is_dir()) {
                return Err(format!("{}: --merge takes files from --save, not folders", folder.display()).into());
            }
            session.scan.inputs = Listing::of(&self.merge, rank_saved).inputs;
        }
        let (path, form) = (self.output.path(), self.form()?);
        let save_path = self.save.as_deref().map(|path| file_named(Some(path)));
        if path.zip(save_path.flatten()).is_some_and(|(report, saved)| is_same_place(report, saved)) {
            return Err("--save and -o name the same file".into());
        }
        // Both are opened first, so that a bad path does not waste a long count.
        let read = session.files_read(Openings::files(&self.openings)?);
        let saved = save_path.map(|path| Output::open(path, &read)).transpose()?;
        let mut output = self.output.open(form, &read)?;

        let (statistics, status) = if self.merge.is_empty() {
            self.count(&mut session)?
        } else {
            (self.sum(&session.scan.inputs)?, Status::Done)
        };
        if status == Status::Failed && statistics.counts().games() == 0 {
            return Ok(status);
        }
        // A part that lacks games would spoil every sum that it went into.
        if let Some(mut saved) = saved.filter(|_| status == Status::Done) {
            statistics.save(&mut saved)?;
            saved.finish()?;
        }
        if save_path == Some(path) {
            return Ok(status);
        }

        let mut report = statistics.report(&self.view(form, &session))?;
        if status == Status::Failed {
            report.notes.push("an input could not be read to its end, so games are missing".into());
        }
        output.write_all(&form.render(&report, &session, path)?)?;
        output.finish()?;
        // Text on the screen shows its notes itself.
        if form != Form::Text || path.is_some() {
            report.notes.iter().for_each(|note| terminal.warn(note));
        } else {
            statistics.filter_note().into_iter().for_each(|note| terminal.warn(note));
            if let invalid @ 1.. = statistics.counts().invalid() {
                terminal.warn(format!("{}; `adli check` says why", count(invalid, "invalid game")));
            }
        }
        Ok(status)
    }

    fn form(&self) -> Result<Form, Failure> {
        self.output.form(FORMS)
    }

    fn view<'a>(&'a self, form: Form, session: &'a Session) -> View<'a> {
        View {
            medium: form.medium(),
            top: self.top,
            sort: self.sort.as_deref(),
            min_games: self.min_games.unwrap_or(0),
            tiebreaks: &self.tiebreaks,
            anchors: &self.anchor,
            sprt: self.sprt,
            rulesets: &session.resolver().rulesets,
        }
    }

    fn request(&self, session: &mut Session) -> Result<Request, Failure> {
        const USUAL_DEPTH: u8 = 6;
        let (report, one_player) = (self.report.unwrap_or(ReportKind::Summary), self.input.player.is_some());
        let has_tree = report.has_tree(one_player);
        self.view(self.form()?, session).suits(report)?;
        if self.depth.is_some() && !has_tree && report != ReportKind::Match {
            return Err("--depth is for `--report openings`, `--report match` and the summary of a --player".into());
        }
        if self.root.is_some() && !has_tree {
            return Err("--root is for `--report openings` and the summary of a --player".into());
        }
        if !self.openings.is_empty() && !matches!(report, ReportKind::Summary | ReportKind::Openings) {
            return Err("--openings is for the summary and `--report openings`".into());
        }
        let openings = session.name_openings(&self.openings)?;
        let root = self.root.as_deref().map(|text| Root::parse(text, session.resolver())).transpose();
        let root = root.map_err(|error| format!("--root: {error}"))?;
        let question = Question {
            report,
            by: self.by.as_ref().map(|field| field.name().into()),
            depth: self.depth.or(has_tree.then_some(USUAL_DEPTH)),
            openings_table: openings.is_some(),
            one_player,
            root: root.as_ref().map(|root| root.name.clone()),
        };
        let keeps_pictures = self.form()? == Form::Html || self.save.is_some();
        Ok(Request { question, by: self.by.clone(), openings, root, keeps_pictures })
    }

    /// The options that choose among the games, as they would be typed.
    fn filter(&self) -> String {
        let InputOptions { player, filter, sample, seed, limit, .. } = &self.input;
        let options = [
            player.as_ref().map(|name| format!("--player '{name}'")),
            filter.as_ref().map(|filter| format!("--where '{}'", filter.trim())),
            sample.map(|fraction| format!("--sample {fraction}")),
            seed.map(|seed| format!("--seed {seed}")),
            limit.map(|limit| format!("--limit {limit}")),
        ];
        options.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn count(&self, session: &mut Session) -> Result<(Statistics, Status), Failure> {
        let request = self.request(session)?;
        let source = Source::new(session.scan.inputs.iter().map(|input| &*input.name), self.filter());
        let mut statistics = Statistics::new(request.question.clone(), source, self.max_rows);
        let work = |mut games: Games<'_>| {
            let mut part = Part::default();
            games.each(Detail::Codes, |game| part.add(game, &request));
            part
        };
        let reading = session.run(
            || work,
            |part| {
                statistics.add(part);
                Ok(())
            },
        )?;
        if reading.status == Status::Done {
            for path in [self.output.path(), self.save.as_deref()] {
                reading.require_whole(path, reading.readable_records)?;
            }
        }
        Ok((statistics, reading.status))
    }

    fn sum(&self, inputs: &[Input]) -> Result<Statistics, Failure> {
        let mut sum = None;
        for input in inputs {
            let mut add = || -> Result<(), Failure> {
                let mut streams = input.open(Arc::default(), Jobs::default())?;
                while let Some(stream) = streams.next(rank_saved)? {
                    let mut bytes = Vec::new();
                    stream.into_text(None)?.bytes.read_to_end(&mut bytes)?;
                    let saved = Saved::read(&bytes)?;
                    sum.get_or_insert_with(|| {
                        Statistics::new(self.asked(saved.question()), Source::default(), self.max_rows)
                    })
                    .add_saved(saved)?;
                }
                Ok(())
            };
            add().map_err(|error| format!("{}: {error}", input.name))?;
        }
        sum.ok_or_else(|| "--merge found no file from --save".into())
    }

    /// The question of the first saved file, but for what the options say otherwise.
    fn asked(&self, saved: &Question) -> Question {
        Question {
            report: self.report.unwrap_or(saved.report),
            by: self.by.as_ref().map(|field| field.name().into()).or_else(|| saved.by.clone()),
            depth: self.depth.or(saved.depth),
            ..saved.clone()
        }
    }
}

impl Form {
    fn medium(self) -> Medium {
        match self {
            Form::Text => Medium::Terminal,
            Form::Html => Medium::Page,
            _ => Medium::Program,
        }
    }

    fn render(self, report: &Report, session: &Session, path: Option<&Path>) -> Result<Vec<u8>, Failure> {
        Ok(match self {
            Form::Json => data::json(report)?,
            Form::Jsonl => data::jsonl(report),
            Form::Csv => data::csv(report),
            Form::Html => html::page(report)?.into(),
            _ => terminal::text(report, session.terminal.ink_for(path), text_width(path)).into(),
        })
    }
}

/// The columns that text may fill: as `COLUMNS` or the terminal says, unless it goes to a file.
fn text_width(file: Option<&Path>) -> usize {
    const USUAL: usize = 100;
    let given = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    given.or_else(measured).filter(|&width| width > 0 && file.is_none()).unwrap_or(USUAL)
}

/// Which members of an archive may be saved statistics.
fn rank_saved(name: &str) -> Option<Rank> {
    extensions(name).0.filter(|format| format == "json").map(|_| Rank::Exports)
}
