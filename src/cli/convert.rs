//! `adli convert`.

use std::{io, io::IsTerminal, path::PathBuf, sync::Arc};

use clap::Args;

use super::{
    collection::{CollectionOptions, Destination, Outlet},
    options,
    options::{InputOptions, Terminal, file_named},
    session::Session,
    status::{Failure, Status, is_closed_pipe},
};
use crate::{
    collection::{Arrangement, Card},
    formats::{
        Format,
        output::{Output, is_same_place},
        pgn::Rejects,
        table::{Columns, TableKind},
        write::{Encoder, OutputLetters, Plan, Strip, Style},
    },
    game::replay::{Game, RulesetResolver},
    query::Openings,
    rules::{
        notation::language::{LANGUAGES, Language},
        play::Notation,
    },
    scan::{Games, Product},
    words::{count, suggestion, thousands},
};

/// How many records that cannot be written are named before the rest are only counted.
const LOSSES_SHOWN: u64 = 20;

/// Write games as PGN, JSON, JSONL, CSV, Parquet or EPD
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli convert games.pgn --to jsonl
  adli convert games.pgn.zst -o games.parquet
  adli convert games.pgn --table moves --columns game,ply,san,clock_seconds -o moves.csv
  adli convert games.csv --where 'year >= 2020' --strip clocks -o recent.pgn
  adli convert archive/ --dedupe --sort date,round --split-by year -o games.pgn.zst")]
pub(super) struct Convert {
    /// Write to a file, in the format and compression that its extension says
    #[arg(short, long, value_name = "PATH", help_heading = "Output")]
    output: Option<PathBuf>,
    /// The format to write [default: pgn, or what the extension of -o says]
    #[arg(long, value_name = "FORMAT", value_parser = options::formats(&Format::ALL), help_heading = "Output")]
    to: Option<Format>,
    /// Write invalid games to this file instead, byte for byte
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    rejects: Option<PathBuf>,
    #[command(flatten)]
    arrange: CollectionOptions,
    #[command(flatten)]
    table: TableOptions,
    #[command(flatten)]
    style: StyleOptions,
    #[command(flatten)]
    input: InputOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Tables (CSV and Parquet)")]
struct TableOptions {
    /// Which table to write [default: games]
    #[arg(long, value_parser = options::choice::<TableKind>())]
    table: Option<TableKind>,
    /// The columns, as in white,black,result,tag.Annotator
    #[arg(long, value_name = "NAMES")]
    columns: Option<String>,
    /// Do not put a ' before text that a spreadsheet would run as a formula
    #[arg(long)]
    raw_csv: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Moves and tags")]
struct StyleOptions {
    /// The piece letters: a ruleset's alphabet, such as fe or qb, or a language [default: the record's]
    #[arg(long, value_name = "NAME")]
    letters: Option<String>,
    /// How to write moves
    #[arg(long, default_value = "san", value_parser = options::choice::<Notation>())]
    notation: Notation,
    /// What to leave out
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = options::choice::<Strip>())]
    strip: Vec<Strip>,
    /// Add the tags that let a game of your own ruleset be read without its file
    #[arg(long)]
    embed_rules: bool,
    /// Set ECO and Opening by position, from a table (or folder of tables) of eco, name and pgn
    #[arg(long, value_name = "FILE")]
    openings: Vec<PathBuf>,
}

/// What one chunk comes to.
#[derive(Default)]
struct Converted {
    games: Vec<u8>,
    /// One for each of those games, if they are to be arranged.
    cards: Vec<Card>,
    rejects: Rejects,
    invalid: u64,
    /// A located message for each record that holds no game that could be written.
    lost: Vec<String>,
}

impl Product for Converted {
    fn size(&self) -> usize {
        self.games.len() + self.rejects.size() + self.cards.iter().map(Card::size).sum::<usize>()
    }
}

impl Convert {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let mut session = Session::new(&self.input, terminal)?;
        let plan = Arc::new(self.plan(session.resolver())?);
        session.name_openings(&self.style.openings)?;
        let arrangement = self.arrange.arrangement()?;
        let (path, inputs) =
            (file_named(self.output.as_deref()), &session.files_read(Openings::files(&self.style.openings)?));
        let destination = Destination { plan: &plan, path, inputs, rejects: self.rejects.as_deref() };
        let mut outlet = Outlet::open(&self.arrange, destination)?;
        let mut rejects = self.rejects.as_deref().map(|path| options::open(Some(path), inputs)).transpose()?;
        let (mut invalid, mut lost, mut is_reject_open) = (0, 0, false);
        let worker = || {
            let (mut encoder, detail, this) = (Encoder::new(plan.clone()), plan.detail(), &self);
            let arrangement = arrangement.as_ref();
            move |mut games: Games<'_>| {
                let mut converted = Converted::default();
                games.each(detail, |game| this.convert(game, &mut encoder, arrangement, &mut converted));
                converted
            }
        };
        let reading = session.run(worker, |converted| {
            invalid += converted.invalid;
            converted
                .lost
                .iter()
                .take(LOSSES_SHOWN.saturating_sub(lost) as usize)
                .for_each(|loss| terminal.error(loss));
            lost += converted.lost.len() as u64;
            rejects.iter_mut().try_for_each(|file| converted.rejects.write(file, &mut is_reject_open))?;
            outlet.add(converted.cards, &converted.games)
        });
        let reading = reading.map_err(|failure| match &self.rejects {
            Some(path) if is_closed_pipe(&failure) => {
                format!("the pipe was closed, so {} was not written", path.display()).into()
            }
            _ => failure,
        })?;
        // A file that lacks part of its input must not pass for whole.
        if reading.status == Status::Failed && path.is_some() {
            return Err("no output was written, since an input could not be read to its end".into());
        }
        invalid -= outlet.finish(terminal)?;
        rejects.map(Output::finish).transpose()?;
        if lost > 0 {
            terminal.warn(format!("{} could not be read, and went unwritten", count(lost, "record")));
        }
        if invalid > 0 {
            let fate = match &self.rejects {
                Some(path) => format!("set aside in {}", path.display()),
                None if plan.stops_at_faults() => "written only as far as the moves could be played".into(),
                None => "kept as written".into(),
            };
            terminal.warn(format!(
                "{} invalid {} {fate}; `adli check` says why",
                thousands(invalid),
                if invalid == 1 { "game was" } else { "games were" }
            ));
        }
        Ok(reading.status)
    }

    fn convert(
        &self,
        game: &Game<'_>,
        encoder: &mut Encoder,
        arrangement: Option<&Arrangement>,
        converted: &mut Converted,
    ) {
        if let Some(syntax_error) = game.record.fatal_error() {
            return converted.lost.push(format!(
                "{}:{}: {} [{}]",
                game.file(),
                game.line(),
                syntax_error.message,
                syntax_error.code
            ));
        }
        converted.invalid += u64::from(!game.is_valid());
        if game.is_valid() || self.rejects.is_none() {
            let start = converted.games.len();
            encoder.encode(game, &mut converted.games);
            let length = converted.games.len() - start;
            return converted.cards.extend(arrangement.map(|arrangement| arrangement.card(game, length)));
        }
        converted.rejects.push(game);
    }

    fn plan(&self, resolver: &RulesetResolver) -> Result<Plan, Failure> {
        let path = file_named(self.output.as_deref());
        let file = path.filter(|path| !self.arrange.fills(path));
        let promised = file.and_then(|path| Format::of_file(&path.to_string_lossy()));
        let format = match (self.to.or(promised), file) {
            (None, Some(path)) if path.extension().is_some_and(|extension| extension != "txt") => {
                return Err(format!("{}: the extension names no format; add --to", path.display()).into());
            }
            (format, _) => format.unwrap_or(Format::Pgn),
        };
        let TableOptions { table, columns, raw_csv } = &self.table;
        if (table.is_some() || columns.is_some()) && !matches!(format, Format::Csv | Format::Parquet) {
            return Err("--table and --columns are for tables; add `--to csv` or `--to parquet`".into());
        }
        if format == Format::Parquet && path.is_none() && io::stdout().is_terminal() {
            return Err("Parquet is not for a terminal; add -o FILE".into());
        }
        if self.rejects.is_some() && file_named(self.rejects.as_deref()).is_none() {
            return Err("--rejects needs a file; to print invalid games, use --where 'not valid'".into());
        }
        if self
            .rejects
            .as_deref()
            .zip(self.output.as_deref())
            .is_some_and(|(rejects, output)| is_same_place(rejects, output))
        {
            return Err("--rejects and -o name the same file".into());
        }
        let language = self.style.letters.as_deref().and_then(Language::named);
        if let Some(language) = language.filter(|language| format != Format::Pgn && !language.is_english()) {
            return Err(format!(
                "--letters: {} is for PGN only; in {} its letters would be read back as other pieces",
                language.name,
                format.name()
            )
            .into());
        }
        let kind = table.unwrap_or_default();
        let columns = columns.as_deref().map_or(Ok(Columns::usual(kind)), |names| Columns::chosen(kind, names));
        Ok(Plan {
            format,
            columns: columns.map_err(|mistake| format!("--columns: {mistake}"))?,
            raw_csv: *raw_csv,
            style: self.style.style(resolver)?,
        })
    }
}

impl StyleOptions {
    fn style(&self, resolver: &RulesetResolver) -> Result<Style, Failure> {
        Ok(Style {
            letters: self.letters.as_deref().map_or(Ok(OutputLetters::Unchanged), |name| letters(name, resolver))?,
            notation: self.notation,
            strip: self.strip.clone(),
            embed_rules: self.embed_rules,
        })
    }
}

fn letters(name: &str, resolver: &RulesetResolver) -> Result<OutputLetters, String> {
    if let Some(language) = Language::named(name) {
        return Ok(OutputLetters::Language(language));
    }
    let alphabets = resolver
        .every_ruleset()
        .iter()
        .flat_map(|ruleset| &ruleset.names.alphabets)
        .map(|alphabet| alphabet.name.as_str());
    let mut alphabets: Vec<_> = alphabets.collect();
    alphabets.sort_unstable();
    alphabets.dedup();
    if alphabets.iter().any(|alphabet| alphabet.eq_ignore_ascii_case(name)) {
        return Ok(OutputLetters::Alphabet(name.into()));
    }
    let hint = suggestion(name, alphabets.iter().copied().chain(LANGUAGES.iter().map(|language| language.name)));
    Err(format!("--letters: `{name}` is neither a language nor one of the alphabets {}{hint}", alphabets.join(", ")))
}
