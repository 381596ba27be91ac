//! `adli convert`.

use std::{io, io::IsTerminal, path::PathBuf, sync::Arc};

use clap::Args;

use super::{
    collection::CollectionOptions,
    options,
    options::InputOptions,
    output::{OutputFormat, OutputOptions},
    status::{Failure, Status, finish_rejects},
    tags::TagOptions,
    terminal::Terminal,
};
use crate::{
    collection::{CollectionEncoder, CollectionWriter, Destination, EncodedGames, Operations},
    formats::{
        Format,
        pgn::{Rejects, RejectsWriter},
        shogi,
        table::{Columns, TableKind},
        write::{OutputLetters, Plan, Style},
    },
    game::{
        record::Strip,
        replay::{Game, RulesetResolver},
    },
    render::viewer::Viewer,
    rules::{
        notation::language::{LANGUAGES, Language},
        play::Notation,
    },
    scan::{
        Games, Product,
        notices::{Notice, Unapplied},
    },
    sort::ColdSort,
    words::{count, suggestion, thousands},
};

const FORMATS: &[OutputFormat] = &[
    OutputFormat::Pgn,
    OutputFormat::Json,
    OutputFormat::Jsonl,
    OutputFormat::Csv,
    OutputFormat::Parquet,
    OutputFormat::Epd,
    OutputFormat::Kif,
    OutputFormat::Csa,
    OutputFormat::Html,
];

/// Write games as PGN, JSON, JSONL, CSV, Parquet, EPD, KIF or CSA, or as a page to play them through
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
#[command(mut_arg("format", |flag| OutputFormat::only(FORMATS)(flag).long("to").visible_alias(None).visible_alias("format")))]
pub(super) struct Convert {
    #[command(flatten)]
    output: OutputOptions,
    /// Write invalid games and unreadable records to this file instead, byte for byte
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    rejects: Option<PathBuf>,
    #[command(flatten)]
    collection: CollectionOptions,
    #[command(flatten)]
    tags: TagOptions,
    #[command(flatten)]
    table: TableOptions,
    #[command(flatten)]
    style: StyleOptions,
    #[command(flatten)]
    input: InputOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Tables (CSV, JSONL and Parquet)")]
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

/// The games of one chunk, encoded for the output.
#[derive(Default)]
struct Converted {
    games: EncodedGames,
    rejects: Rejects,
    invalid: u64,
    /// How many had notes that the format cannot hold.
    abridged: u64,
    unapplied: Unapplied,
}

impl Product for Converted {
    fn size(&self) -> usize {
        self.games.size() + self.rejects.size()
    }
}

impl Convert {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let mut scan = self.input.scan_naming_openings(&self.style.openings, terminal)?;
        let operations = &self.collection.operations()?;
        let plan = Arc::new(Plan { jobs: scan.jobs(), ..self.plan(scan.resolver(), operations)? });
        self.tags.install(&mut scan)?;
        let path = self.output.path();
        let against = &self.collection.against;
        let master = (!against.is_empty()).then(|| self.input.for_whole_of(against).scan(terminal)).transpose()?;
        let mut inputs = scan.files_read([]);
        inputs.extend(master.iter().flat_map(|master| master.inputs()).cloned());
        let inputs = &inputs;
        let mut rejects = RejectsWriter::open(self.rejects.as_deref(), path, inputs)?;
        let destination = Destination { plan: &plan, path, inputs, rejects: self.rejects.as_deref() };
        let mut writer = CollectionWriter::open(operations, destination)?;
        let encoder = || CollectionEncoder::new(operations, &plan, scan.selection());
        let worker = || {
            let mut encoder = encoder();
            let detail = plan.detail();
            let this = &self;
            let plan = &*plan;
            move |mut games: Games<'_>| {
                let mut converted = Converted::default();
                games.each(detail, |game| this.convert(game, plan, &mut encoder, &mut converted));
                converted
            }
        };
        let mut written = 0;
        let mut invalid = 0;
        let mut abridged = 0;
        let mut dropped = 0;
        let mut unapplied = Unapplied::default();
        let scanned = scan.run(worker, |converted| -> Result<(), Failure> {
            unapplied.merge(&converted.unapplied);
            written += converted.games.count;
            invalid += converted.invalid;
            abridged += converted.abridged;
            // The page would refuse them too, but only after they were all read and sorted.
            if plan.presentation.is_some() && !operations.splits() {
                Viewer::admit(written)?;
            }
            for notice in Notice::of_rejects(&mut rejects, &converted.rejects)? {
                terminal.tell(&notice);
            }
            Ok(writer.add(converted.games)?)
        })?;
        if let Err(failure) = scanned.require_whole(path, written) {
            if scanned.is_whole {
                finish_rejects(rejects, self.rejects.as_deref(), terminal)?;
            }
            return Err(failure);
        }
        // Whatever a master's unread part holds would be written as new.
        if let Some(master) = &master
            && !writer.read_master(master)?.is_whole
        {
            return Err("no output was written, since the master could not be read to its end".into());
        }
        let mut status = Status::Done;
        let parts = writer.finish(encoder(), |copy| {
            dropped += 1;
            invalid -= u64::from(!copy.is_valid());
            if copy.has_lost_notes() {
                terminal.error(copy);
                status = Status::Faults;
            } else {
                terminal.note(copy);
            }
        })?;
        if let Some(parts) = parts {
            terminal.note(format!("{} written", count(parts.written, "part")));
            if let Some(warning) = parts.warning() {
                terminal.warn(warning);
            }
        }
        if operations.dedupe.is_some() {
            terminal.note(format!("{} dropped", count(dropped, "duplicate")));
        }
        status = status.max(finish_rejects(rejects, self.rejects.as_deref(), terminal)?);
        if let Some(notice) = unapplied.notice() {
            terminal.tell(&notice);
            status = status.max(Status::Faults);
        }
        if abridged > 0 {
            terminal.warn(shogi::warning_of_losses(abridged, plan.format));
        }
        if invalid > 0 {
            terminal.warn(self.warning_of_invalid(invalid, &plan));
        }
        Ok(scanned.status().max(status).max(self.tags.finish(&scan, terminal)))
    }

    /// Says what became of the invalid games.
    fn warning_of_invalid(&self, invalid: u64, plan: &Plan) -> String {
        let fate = match &self.rejects {
            Some(path) => format!("set aside in {}", path.display()),
            None if plan.format.is_for_shogi() => "written as far as the format can spell the moves".into(),
            None if plan.stops_at_faults() => "written only as far as the moves could be played".into(),
            None if !plan.style.strip.is_empty() => "kept as written, but for what --strip takes out".into(),
            None => "kept as written".into(),
        };
        let games_were = if invalid == 1 { "game was" } else { "games were" };
        format!("{} invalid {games_were} {fate}; `adli check` says why", thousands(invalid))
    }

    /// Encodes one game, or sets it aside among the rejects.
    fn convert(&self, game: &Game<'_>, plan: &Plan, encoder: &mut CollectionEncoder<'_>, converted: &mut Converted) {
        if converted.rejects.push_if_unreadable(&game.record) {
            return;
        }
        converted.invalid += u64::from(!game.is_valid());
        if game.is_valid() || self.rejects.is_none() {
            if let Some((option, why)) = plan.style.unapplied(game) {
                converted.unapplied.add(game, &option, &why);
            }
            converted.abridged += u64::from(shogi::loses_notes(game, plan.format, &plan.style.strip));
            encoder.push(game, &mut converted.games);
        } else {
            converted.rejects.push(game);
        }
    }

    /// Checks the options for output, and works out what is to be written.
    fn plan(&self, resolver: &RulesetResolver, operations: &Operations) -> Result<Plan, Failure> {
        let path = self.output.path();
        let is_folder = path.is_some_and(|path| operations.fills_folder(path));
        let output_format =
            if is_folder { self.output.format_in_folder(FORMATS) } else { self.output.output_format(FORMATS)? };
        let format = output_format.for_programs().unwrap_or(Format::Pgn);
        let TableOptions { table, columns, raw_csv } = &self.table;
        let is_table = table.is_some() || columns.is_some() || Plan::new(format).is_table;
        if is_table && !format.holds_tables() {
            return Err("--table and --columns are for tables; add `--to csv`, `--to jsonl` or `--to parquet`".into());
        }
        if format == Format::Parquet && path.is_none() && io::stdout().is_terminal() {
            return Err("Parquet is not for a terminal; add -o FILE".into());
        }
        let language = self.style.letters.as_deref().and_then(Language::named);
        if let Some(language) = language
            && format != Format::Pgn
            && !language.is_english()
        {
            return Err(format!(
                "--letters: {} is for PGN only; in {} its letters would be read back as other pieces",
                language.name,
                format.name()
            )
            .into());
        }
        let kind = table.unwrap_or_default();
        let columns = match columns {
            Some(names) => Columns::chosen(kind, names),
            None => Ok(Columns::usual(kind)),
        };
        Ok(Plan {
            presentation: (output_format == OutputFormat::Html).then(|| Box::new(Viewer::default()) as _),
            columns: columns.map_err(|error| format!("--columns: {error}"))?,
            is_table,
            raw_csv: *raw_csv,
            style: self.style.style(resolver)?,
            ..Plan::new(format)
        })
    }
}

impl StyleOptions {
    fn style(&self, resolver: &RulesetResolver) -> Result<Style, Failure> {
        let letters = match &self.letters {
            Some(name) => letters(name, resolver)?,
            None => OutputLetters::Unchanged,
        };
        Ok(Style { letters, notation: self.notation, strip: self.strip.clone(), embed_rules: self.embed_rules })
    }
}

/// The language or the alphabet that `--letters` names.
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
    alphabets.cold_sort();
    alphabets.dedup();
    if alphabets.iter().any(|alphabet| alphabet.eq_ignore_ascii_case(name)) {
        return Ok(OutputLetters::Alphabet(name.into()));
    }
    let hint = suggestion(name, alphabets.iter().copied().chain(LANGUAGES.iter().map(|language| language.name)));
    Err(format!("--letters: `{name}` is neither a language nor one of the alphabets {}{hint}", alphabets.join(", ")))
}
