//! How `convert` and `analyse` write games: the options, the plan that they make, and the totals of a run.

use std::{io, io::IsTerminal, path::PathBuf, sync::Arc};

use clap::{Arg, Args};

use super::{
    options,
    output::{OutputFormat, OutputOptions},
    page::PageOptions,
    status::{Failure, Status, finish_rejects},
    terminal::Terminal,
};
use crate::{
    Scan,
    collection::{CollectionEncoder, CollectionWriter, Destination, EncodedGames, Operations},
    formats::{
        Format,
        input::Input,
        pgn::{Rejects, RejectsWriter},
        shogi,
        table::{Columns, TableKind},
        write::{OutputLetters, Plan, Style},
    },
    game::{
        record::Strip,
        replay::{Game, RulesetResolver},
    },
    query::Field,
    render::viewer::Viewer,
    rules::{
        notation::language::{LANGUAGES, Language},
        play::Notation,
    },
    scan::{
        Product, ScanSummary, Wanted,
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

#[derive(Args)]
pub(super) struct ExportOptions {
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    page: PageOptions,
    /// Write invalid games and unreadable records to this file instead, byte for byte
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    rejects: Option<PathBuf>,
    #[command(flatten)]
    table: TableOptions,
    #[command(flatten)]
    style: StyleOptions,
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
    /// Set ECO and Opening by position, from a table, a folder of them, or the built-in `eco`
    #[arg(long, value_name = "FILE")]
    openings: Vec<PathBuf>,
}

/// The games of one chunk, encoded for the output.
#[derive(Default)]
pub(super) struct Converted {
    games: EncodedGames,
    rejects: Rejects,
    invalid: u64,
    /// How many had notes that the format cannot hold.
    abridged: u64,
    pub unapplied: Unapplied,
}

impl Product for Converted {
    fn size(&self) -> usize {
        self.games.size() + self.rejects.size()
    }
}

/// What the threads of one run share.
pub(super) struct Export<'a> {
    options: &'a ExportOptions,
    scan: &'a Scan,
    /// The archives whose games are not to be written again.
    master: Option<&'a Scan>,
    operations: Operations,
    pub plan: Arc<Plan>,
    viewer: Viewer,
    /// The fields that are written, if no more of a game has any bearing on the output.
    tags_alone: Option<Vec<Field>>,
    /// What no output may replace.
    inputs: Vec<Input>,
}

/// An open output, and the totals so far.
pub(super) struct ExportWriter<'a> {
    export: &'a Export<'a>,
    terminal: Terminal,
    collection: CollectionWriter<'a>,
    rejects: RejectsWriter,
    written: u64,
    invalid: u64,
    abridged: u64,
    unapplied: Unapplied,
}

impl<'a> Export<'a> {
    pub fn new(
        options: &'a ExportOptions,
        scan: &'a Scan,
        master: Option<&'a Scan>,
        operations: Operations,
    ) -> Result<Export<'a>, Failure> {
        let viewer = Viewer::new(options.page.title.clone());
        let plan = Arc::new(Plan { jobs: scan.jobs(), ..options.plan(scan.resolver(), &operations, &viewer)? });
        let mut inputs = scan.files_read([]);
        inputs.extend(master.iter().flat_map(|master| master.inputs()).cloned());
        let is_plain = plan.is_table && plan.style.is_plain() && operations.is_none() && options.rejects.is_none();
        let tags_alone = plan.columns.tag_fields().filter(|_| is_plain && plan.columns.kind == TableKind::Games);
        Ok(Export { options, scan, master, operations, plan, viewer, tags_alone, inputs })
    }

    pub fn wanted(&self) -> Wanted<'_> {
        self.tags_alone.as_deref().map_or(Wanted::Games, Wanted::Fields)
    }

    pub fn open(&self, terminal: Terminal) -> Result<ExportWriter<'_>, Failure> {
        let (path, rejects) = (self.options.output.path(), self.options.rejects.as_deref());
        let destination = Destination { plan: &self.plan, path, inputs: &self.inputs, rejects };
        Ok(ExportWriter {
            export: self,
            terminal,
            rejects: RejectsWriter::open(rejects, path, &self.inputs)?,
            collection: CollectionWriter::open(&self.operations, destination)?,
            written: 0,
            invalid: 0,
            abridged: 0,
            unapplied: Unapplied::default(),
        })
    }

    /// Each thread needs its own.
    pub fn encoder(&self) -> CollectionEncoder<'_> {
        CollectionEncoder::new(&self.operations, &self.plan, self.scan.selection())
    }

    /// Counts a game, and says whether it is for the output. If not, it is set aside among the rejects.
    #[inline]
    pub fn admits(&self, game: &Game<'_>, converted: &mut Converted) -> bool {
        if converted.rejects.push_if_unreadable(&game.record) {
            return false;
        }
        converted.invalid += u64::from(!game.is_valid() && self.tags_alone.is_none());
        let is_admitted = game.is_valid() || self.options.rejects.is_none();
        if !is_admitted {
            converted.rejects.push(game);
        }
        is_admitted
    }

    #[inline]
    pub fn encode(&self, game: &Game<'_>, encoder: &mut CollectionEncoder<'_>, converted: &mut Converted) {
        let plan = &self.plan;
        if let Some((option, why)) = plan.style.unapplied(game) {
            converted.unapplied.add(game, &option, &why);
        }
        converted.abridged += u64::from(shogi::loses_notes(game, plan.format, &plan.style.strip));
        encoder.push(game, &mut converted.games);
    }
}

impl ExportWriter<'_> {
    pub fn add(&mut self, converted: Converted) -> Result<(), Failure> {
        self.unapplied.merge(&converted.unapplied);
        self.written += converted.games.count;
        self.invalid += converted.invalid;
        self.abridged += converted.abridged;
        // The page would refuse them too, but only after they were all read and sorted.
        if self.export.plan.presentation.is_some() && !self.export.operations.splits() {
            Viewer::admit(self.written)?;
        }
        for notice in Notice::of_rejects(&mut self.rejects, &converted.rejects)? {
            self.terminal.tell(&notice);
        }
        Ok(self.collection.add(converted.games)?)
    }

    /// Writes what is left to write, and says how the run has gone.
    pub fn finish(self, scanned: ScanSummary) -> Result<Status, Failure> {
        let ExportWriter { export, terminal, mut collection, rejects, written, mut invalid, abridged, unapplied } =
            self;
        let options = export.options;
        if let Err(failure) = scanned.require_whole(options.output.path(), written) {
            if scanned.is_whole {
                finish_rejects(rejects, options.rejects.as_deref(), terminal)?;
            }
            return Err(failure);
        }
        // Whatever a master's unread part holds would be written as new.
        if let Some(master) = export.master
            && !collection.read_master(master)?.is_whole
        {
            return Err("no output was written, since the master could not be read to its end".into());
        }
        let mut status = scanned.status();
        if let Some(notice) = unapplied.notice() {
            terminal.tell(&notice);
            status = status.max(Status::Faults);
        }
        if written == 0 && export.scan.selection().player.is_some() {
            terminal.warn("--player took no game; `adli stats --report players` lists the names");
        }
        // A page is closed before the last warning is given.
        let describe = |invalid| {
            if export.plan.presentation.is_some() {
                let mut about = options.page.about(export.scan, terminal);
                if invalid > 0 {
                    let fate = if options.rejects.is_some() { "left out" } else { "marked in the list" };
                    about.warnings.push(format!("{} {fate}", count(invalid, "invalid game")));
                }
                export.viewer.describe(about);
            }
        };
        describe(invalid);
        let mut dropped = 0;
        let parts = collection.finish(export.encoder(), |copy| {
            let is_news = !copy.is_valid() || copy.has_lost_notes();
            dropped += 1;
            invalid -= u64::from(!copy.is_valid());
            if copy.has_lost_notes() {
                terminal.error(copy);
                status = status.max(Status::Faults);
            } else {
                terminal.note(copy);
            }
            if is_news {
                describe(invalid);
            }
        })?;
        if let Some(parts) = parts {
            terminal.note(format!("{} written", count(parts.written, "part")));
            if let Some(warning) = parts.warning() {
                terminal.warn(warning);
            }
        }
        if export.operations.dedupe.is_some() {
            terminal.note(format!("{} dropped", count(dropped, "duplicate")));
        }
        status = status.max(finish_rejects(rejects, options.rejects.as_deref(), terminal)?);
        if abridged > 0 {
            terminal.warn(shogi::warning_of_losses(abridged, export.plan.format));
        }
        if invalid > 0 {
            terminal.warn(options.warning_of_invalid(invalid, &export.plan));
        }
        Ok(status)
    }
}

impl ExportOptions {
    /// Has `--format` take the formats of games, and go by `--to` first.
    pub fn format_flag(flag: Arg) -> Arg {
        OutputFormat::only(FORMATS)(flag).long("to").visible_alias(None).visible_alias("format")
    }

    pub fn openings(&self) -> &[PathBuf] {
        &self.style.openings
    }

    pub fn is_to_file(&self) -> bool {
        self.output.path().is_some()
    }

    /// The terminal, made to keep its warnings if they are for a page too.
    pub fn terminal(&self, terminal: Terminal) -> Terminal {
        terminal.for_page(matches!(self.output.asked(FORMATS), Ok(Some(OutputFormat::Html))))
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

    /// Checks the options for output, and works out what is to be written.
    fn plan(&self, resolver: &RulesetResolver, operations: &Operations, viewer: &Viewer) -> Result<Plan, Failure> {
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
            None => Ok(Columns::usual_in(format, kind)),
        };
        self.page.refuse_unless_page(output_format)?;
        Ok(Plan {
            presentation: (output_format == OutputFormat::Html).then(|| Box::new(viewer.clone()) as _),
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
