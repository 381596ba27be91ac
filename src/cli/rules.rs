//! `adli rules`.

use std::collections::BTreeMap;

use clap::{Args, Subcommand};
use serde_json::json;

use super::{
    options::{RulesPath, print},
    output::OutputFormat,
    status::{Failure, Status},
    terminal::Terminal,
};
use crate::{
    formats::{
        Format,
        csv::CsvRows,
        table::RowSink,
        write::{Container, push_json},
    },
    render,
    rules::{
        play::Board,
        ruleset,
        ruleset::{Ruleset, Rulesets, diff},
    },
};

const TABLE_FORMATS: &[OutputFormat] =
    &[OutputFormat::Text, OutputFormat::Json, OutputFormat::Jsonl, OutputFormat::Csv];
const RULESET_FORMATS: &[OutputFormat] = &[OutputFormat::Text, OutputFormat::Toml, OutputFormat::Json];

/// List, show and compare rulesets
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli rules list
  adli rules show indian-9c
  adli rules show shatranj --format toml > house-rules.toml
  adli rules diff shatranj indian-9c
  adli rules perft xiangqi --depth 3
  adli rules list --rules-path variants.ini")]
pub(super) struct Rules {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    path: RulesPath,
}

#[derive(Subcommand)]
enum Action {
    /// List every ruleset that a Variant tag can name, by family
    #[command(after_help = "Examples:\n  adli rules list\n  adli rules list --rules-path my-rules/ --format json")]
    List {
        /// The form of the list
        #[arg(long, visible_alias = "to", default_value = "text", value_parser = OutputFormat::among(TABLE_FORMATS))]
        format: OutputFormat,
    },
    /// Show a ruleset: its starting position, its pieces and its endings, each marked as sourced or assumed
    #[command(
        after_help = "Examples:\n  adli rules show indian-9c\n  adli rules show shatranj --format toml > house-rules.toml"
    )]
    Show {
        #[arg(value_name = "NAME|FILE", help = "The ruleset")]
        name: String,
        /// Words, or a file that loads back as the same rules
        #[arg(long, visible_alias = "to", default_value = "text", value_parser = OutputFormat::among(RULESET_FORMATS))]
        format: OutputFormat,
    },
    /// Say in what two rulesets differ
    #[command(after_help = "Examples:\n  adli rules diff shatranj indian-9c\n  adli rules diff chess house-rules.toml")]
    Diff {
        #[arg(value_name = "A", help = "A ruleset's name or file")]
        one: String,
        #[arg(value_name = "B", help = "Another")]
        other: String,
        /// The form of the report
        #[arg(long, visible_alias = "to", default_value = "text", value_parser = OutputFormat::among(TABLE_FORMATS))]
        format: OutputFormat,
    },
    /// Count the lines of play of a given length, to test rules against another program
    #[command(
        after_help = "Examples:\n  adli rules perft shatranj --depth 4\n  adli rules perft chess --depth 2 --fen '4k3/8/8/8/8/8/8/4K2R w K - 0 1'"
    )]
    Perft {
        #[arg(value_name = "NAME|FILE", help = "The ruleset")]
        name: String,
        /// The length, in plies
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=64))]
        depth: u32,
        /// The position to start from [default: the usual starting position]
        #[arg(long)]
        fen: Option<String>,
        /// Give the count after each first move too
        #[arg(long)]
        divide: bool,
    },
    /// Print the JSON schema of ruleset files, for editors to check them by
    #[command(after_help = "Examples:\n  adli rules schema > ruleset.schema.json")]
    Schema,
}

impl Rules {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let mut rulesets = self.path.rulesets()?;
        let coloring = terminal.coloring_for(None);
        let load = |rulesets: &mut Rulesets, name: &str| {
            rulesets
                .get_or_load(name)
                .inspect(|ruleset| ruleset.warnings().iter().for_each(|doubt| terminal.warn(doubt)))
        };
        match self.action {
            Action::List { format } => {
                rulesets.refusals().iter().for_each(|refusal| terminal.warn(refusal));
                let all = rulesets.all();
                let rows: Vec<_> = all.iter().map(|ruleset| listed(ruleset)).collect();
                match data(format, ["name", "board", "description", "aliases", "family"], &rows)? {
                    Some(data) => print(data),
                    None => print(render::rules::families(&all, coloring)),
                }
            }
            Action::Show { name, format } => {
                let ruleset = load(&mut rulesets, &name)?;
                print(match format {
                    OutputFormat::Toml => ruleset.spec.to_toml(),
                    OutputFormat::Json => format!("{:#}\n", json!(ruleset.spec)),
                    _ => render::rules::show(&ruleset, coloring),
                })
            }
            Action::Diff { one, other, format } => {
                // Each is looked up alone, since a file may share the other's name.
                let one = load(&mut rulesets.clone(), &one)?;
                let other = load(&mut rulesets, &other)?;
                let row = |diff::Difference { topic, texts: [one, other] }| [topic, one, other];
                let rows: Vec<_> = diff::differences(&one, &other).into_iter().map(row).collect();
                match data(format, ["topic", "a", "b"], &rows)? {
                    Some(data) => print(data),
                    None => print(render::rules::diff(&one, &other, coloring)),
                }
            }
            Action::Perft { name, depth, fen, divide } => {
                let ruleset = load(&mut rulesets, &name)?;
                let board = match fen {
                    Some(fen) => Board::from_fen(&ruleset, &fen).map_err(|why| format!("the FEN {why}"))?,
                    None => Board::start(&ruleset, 0),
                };
                print(if divide && depth > 0 { divided(&board, depth) } else { format!("{}\n", board.perft(depth)) })
            }
            Action::Schema => print(ruleset::SCHEMA),
        }
    }
}

/// A ruleset's row in the list for programs.
fn listed(ruleset: &Ruleset) -> [String; 5] {
    let spec = &ruleset.spec;
    let board = format!("{}x{}", ruleset.files(), ruleset.ranks());
    [
        spec.name.clone(),
        board,
        spec.description.clone(),
        spec.aliases.join(", "),
        spec.family.clone().unwrap_or_default(),
    ]
}

/// The count after each first move, as engines print it, and then the total.
fn divided(board: &Board<'_>, depth: u32) -> String {
    let spelling = board.own_spelling();
    let count = |mv| {
        let mut next = board.clone();
        next.play(mv);
        (String::from_iter(board.uci(mv, &spelling).chars()), next.perft(depth - 1))
    };
    let counts: BTreeMap<_, _> = board.legal_moves().into_iter().map(count).collect();
    let lines: String = counts.iter().map(|(mv, count)| format!("{mv}: {count}\n")).collect();
    format!("{lines}\n{}\n", counts.values().sum::<u64>())
}

/// Encodes rows as CSV or JSON. None if the format is text.
fn data<const N: usize>(
    format: OutputFormat,
    titles: [&str; N],
    rows: &[[String; N]],
) -> Result<Option<Vec<u8>>, Failure> {
    let Some(format) = format.for_programs() else { return Ok(None) };
    let mut container = Container::text(format, titles.iter(), Vec::new())?;
    let mut bytes = Vec::new();
    for row in rows {
        if format == Format::Csv {
            CsvRows::new(false).to(&mut bytes).row(row.iter().map(|cell| cell.as_str().into()));
        } else {
            push_json(&mut bytes, &titles.iter().zip(row).collect::<indexmap::IndexMap<_, _>>(), format);
        }
    }
    container.add(&bytes)?;
    Ok(Some(container.finish()?))
}
