//! `adli find`.

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Write},
    mem,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use clap::Args;

use super::{
    options::InputOptions,
    output::{OutputFormat, OutputOptions},
    page::PageOptions,
    status::{Failure, Status},
    terminal::Terminal,
};
use crate::{
    formats::{
        Format,
        table::{Columns, TableKind},
        write::{Container, Encoded, Encoder, Plan},
    },
    game::replay::Game,
    query::{Finder, HitScope, Ply},
    render::{
        hits, puzzle,
        sheet::{Card, MOST_DIAGRAMS},
    },
    rules::ruleset::Rulesets,
    scan::{Games, Product, Wanted},
    words::{count, shell_word},
};

const FORMATS: &[OutputFormat] = &[
    OutputFormat::Text,
    OutputFormat::Json,
    OutputFormat::Jsonl,
    OutputFormat::Csv,
    OutputFormat::Parquet,
    OutputFormat::Pgn,
    OutputFormat::Epd,
    OutputFormat::Html,
];

/// Find the moments at which something is true of the board
#[derive(Args)]
#[command(
    mut_arg("limit", |limit| limit.help("Stop after this many games with a hit")),
    after_help = r#"Examples:
  adli find 'either(pieces("R", "7") >= 2)' games.pgn
  adli find 'mate and piece == "knight"' games.pgn --board
  adli find 'promotion and promotion != "queen"' games.pgn --all --format csv
  adli find 'sequence(not mate, mate)' games.pgn --limit 12 -o mate-in-one.html
  adli find 'sequence(not mate, judgement == "blunder")' analysed.pgn --all --from-hit -o study.pgn

Sets:   squares("d4 e 7 a1-c3 light"), pieces("Rq"), pieces("P", "d"), empty,
        white_pieces, black_pieces, from, to, attacks(S), attackers(S),
        around(S), isolated, doubled, passed, pinned; & | without
Tests:  mate, castle, en_passant, material("KRvKP"), reaches("FEN"),
        sequence(A, B), later(E), lasts(N, E), either(E), any(E), count(E);
        and, or, not; + - * / %
Fields: those of a game, such as year, and of the moves table, such as san"#
)]
#[command(mut_arg("format", OutputFormat::only(FORMATS)))]
pub(super) struct Find {
    /// What must be true, in the position after a ply
    #[arg(value_name = "EXPR", help_heading = "Arguments")]
    expression: String,
    /// Give every hit of a game, not only the first
    #[arg(long, help_heading = "Search")]
    all: bool,
    /// Search the variations too
    #[arg(long, help_heading = "Search")]
    variations: bool,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    page: PageOptions,
    /// In PGN, start each game at its hit
    #[arg(long, help_heading = "Output")]
    from_hit: bool,
    /// In text, draw each hit
    #[arg(long, help_heading = "Output")]
    board: bool,
    /// The columns of the moves table to give [default: file,game,ply,white,black,san,fen]
    #[arg(long, value_name = "NAMES", help_heading = "Output")]
    columns: Option<String>,
    /// Do not put a ' before text that a spreadsheet would run as a formula
    #[arg(long, help_heading = "Output")]
    raw_csv: bool,
    #[command(flatten)]
    input: InputOptions,
}

/// The hits in one chunk, or in all chunks so far.
#[derive(Default)]
struct SearchedChunk {
    encoded: Encoded,
    cards: Vec<Card>,
    hits: u64,
    games: u64,
    /// The games that could not be searched to their ends.
    cut_short: u64,
    refusal: Option<String>,
}

impl Product for SearchedChunk {
    fn size(&self) -> usize {
        self.encoded.size() + self.cards.iter().map(Card::size).sum::<usize>()
    }
}

impl Find {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let scope = HitScope { all: self.all, variations: self.variations };
        let finder = &Finder { search: self.expression.parse()?, scope };
        let default_format = if self.columns.is_some() { OutputFormat::Csv } else { OutputFormat::Text };
        let output_format = self.output.asked(FORMATS)?.unwrap_or(default_format);
        let terminal = terminal.for_page(output_format == OutputFormat::Html);
        let scan = self.input.scan(terminal)?;
        let path = self.output.path();
        for unknown in finder.warnings_before_scan(scan.known_rulesets()) {
            terminal.warn(unknown);
        }
        let plan = self.plan(output_format, path)?.map(|plan| Arc::new(Plan { jobs: scan.jobs(), ..plan }));
        let output = self.output.open(output_format, &scan.files_read([]))?;
        let mut container = match &plan {
            Some(plan) => Container::new(plan, output)?,
            None => Container::plain(output),
        };
        // How many more diagrams fit on the sheet. Only the sink lowers it. Workers read it, so as to draw no more.
        let room = &AtomicUsize::new(MOST_DIAGRAMS);
        let coloring = terminal.coloring_for(path);
        let this = &self;
        let worker = || {
            let mut encoder = plan.clone().map(Encoder::new);
            move |games: Games<'_>| {
                SearchedChunk::among(games, finder, |game, found| match &mut encoder {
                    Some(encoder) => match encoder.refusal(game) {
                        None => found.hits += encoder.encode_hits(game, finder, &mut found.encoded),
                        refusal => found.refusal = found.refusal.take().or(refusal),
                    },
                    None => finder.hits(game, hits::needs(), |ply, is_variation| {
                        found.hits += 1;
                        if output_format == OutputFormat::Text {
                            let command = (!this.board).then(|| this.show_command(ply, is_variation));
                            let text = hits::text(ply, is_variation, command.as_deref(), coloring);
                            found.encoded.bytes.extend(text.bytes());
                        } else if found.cards.len() < room.load(Ordering::Relaxed) {
                            found.cards.push(puzzle::card(ply, is_variation));
                        }
                    }),
                })
            }
        };
        let fields = match &plan {
            Some(plan) => plan.columns.tag_fields().filter(|_| plan.is_table),
            None => (output_format == OutputFormat::Text).then(|| hits::FIELDS.concat()),
        };
        let mut total = SearchedChunk::default();
        let summary =
            scan.run_for(Wanted::Hits(finder, fields.as_deref()), worker, |mut found| -> Result<(), Failure> {
                container.add_encoded(mem::take(&mut found.encoded))?;
                if let Some(refusal) = found.refusal.take() {
                    return Err(refusal.into());
                }
                total.add(found);
                room.store(MOST_DIAGRAMS - total.cards.len(), Ordering::Relaxed);
                Ok(())
            })?;
        summary.require_whole(path, summary.readable_records)?;
        let mut output = container.finish()?;
        let mut warnings = Vec::from_iter(total.warning_of_invalid());
        warnings.extend(finder.warnings_after_scan(scan.known_rulesets()));
        if output_format == OutputFormat::Html {
            let sheet = puzzle::sheet(&total.cards, total.hits);
            let mut about = self.page.about(&scan, terminal);
            about.warnings.extend(warnings.iter().cloned());
            output.write_all(sheet.page(&about)?.as_bytes())?;
            warnings.extend(sheet.overflow());
        }
        output.finish()?;
        terminal.note(format!("{} in {}", count(total.hits, "hit"), count(total.games, "game")));
        for warning in warnings {
            terminal.warn(warning);
        }
        Ok(summary.status())
    }

    /// How the hits are encoded. None for text and HTML, which are drawn instead.
    fn plan(&self, output_format: OutputFormat, path: Option<&Path>) -> Result<Option<Plan>, Failure> {
        let format = output_format.for_programs();
        if self.columns.is_some() && !format.is_some_and(Format::holds_tables) {
            return Err("--columns is for tables; add `--format csv`, `jsonl` or `parquet`".into());
        }
        self.page.refuse_unless_page(output_format)?;
        if self.from_hit && output_format != OutputFormat::Pgn {
            return Err("--from-hit is for PGN; add `--format pgn`".into());
        }
        if self.board && output_format != OutputFormat::Text {
            return Err("--board is for text; `--format html` draws every hit".into());
        }
        if output_format == OutputFormat::Parquet && path.is_none() && io::stdout().is_terminal() {
            return Err("Parquet is not for a terminal; add -o FILE".into());
        }
        let columns = match &self.columns {
            Some(names) => Columns::chosen(TableKind::Moves, names).map_err(|error| format!("--columns: {error}"))?,
            None => Columns::of_hits(),
        };
        Ok(format.map(|format| Plan {
            columns,
            is_table: format.holds_tables(),
            raw_csv: self.raw_csv,
            starts_at_hits: self.from_hit,
            ..Plan::new(format)
        }))
    }

    /// The command that draws a hit: from its file where that can be read again just so, and else from its FEN.
    fn show_command(&self, ply: &Ply<'_>, is_variation: bool) -> String {
        let game = ply.cursor().game();
        let ruleset = ply.board().ruleset();
        let is_from_file = !is_variation && self.input.from.is_none() && Path::new(game.file()).is_file();
        let mut command = if is_from_file {
            // A name that starts with a minus would pass for an option.
            let folder = if game.file().starts_with('-') { "./" } else { "" };
            format!(
                "adli show {folder}{} --game {} --ply {}",
                shell_word(game.file()),
                game.number(),
                ply.cursor().ply()
            )
        } else {
            format!("adli show --fen '{}'", ply.board().fen())
        };
        let mut flags = self.input.rules.flags();
        let is_given = |wanted: &str| flags.iter().any(|(flag, _)| *flag == wanted);
        let is_default = ruleset.name() == Rulesets::USUAL && !is_given("--default-rules");
        if !(is_given("--rules") || is_default || (is_from_file && ruleset.from_headers)) {
            flags.push(("--rules", ruleset.name().into()));
        }
        if is_from_file && let Some(encoding) = self.input.encoding {
            flags.push(("--encoding", encoding.into()));
        }
        for (flag, value) in flags {
            command.extend([" ", flag, if value.starts_with('-') { "=" } else { " " }, &shell_word(&value)]);
        }
        command
    }
}

/// Puts a space before an expression that starts with a minus, so that it is not taken for a flag.
/// Such an expression is a comparison of numbers, and so is told from `-j1` or `-ohits.pgn`.
pub(super) fn shield_expression(words: &mut [OsString]) {
    let is_expression = |word: &str| {
        word.starts_with('-')
            && !word.starts_with("--")
            && ["<", ">", "==", "!="].iter().any(|sign| word.contains(sign))
    };
    for word in words.iter_mut().skip_while(|word| *word != "find").take_while(|word| *word != "--") {
        if let Some(expression) = word.to_str().filter(|word| is_expression(word)) {
            *word = format!(" {expression}").into();
        }
    }
}

impl SearchedChunk {
    /// Searches the games of a chunk. `search` adds one game's hits.
    fn among(
        mut games: Games<'_>,
        finder: &Finder,
        mut search: impl FnMut(&Game<'_>, &mut SearchedChunk),
    ) -> SearchedChunk {
        let mut found = SearchedChunk::default();
        games.search(finder, |game| {
            let before = found.hits;
            search(game, &mut found);
            found.games += u64::from(found.hits > before);
            found.cut_short += u64::from(!game.is_whole);
            found.hits > before
        });
        found
    }

    fn add(&mut self, later: SearchedChunk) {
        self.hits += later.hits;
        self.games += later.games;
        self.cut_short += later.cut_short;
        self.cards.extend(later.cards.into_iter().take(MOST_DIAGRAMS - self.cards.len()));
    }

    fn warning_of_invalid(&self) -> Option<String> {
        let games = count(self.cut_short, "invalid game");
        (self.cut_short > 0)
            .then(|| format!("{games} could be searched only up to the first fault; `adli check` says why"))
    }
}
