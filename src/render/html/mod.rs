//! A report as one page that needs no other file and no network.
//!
//! The template escapes all that it is given. Only adli's own style, script and diagrams go in raw.

mod lines;

use minijinja::{context, value::Serde};
use serde::Serialize;

use self::lines::Lines;
use super::{
    about::About,
    shell::{Shell, Template},
    svg,
    text::safe,
};
use crate::{
    stats::report::{self, Cell, HeatMap, Report, ReportTable, Section},
    words::thousands,
};

const HISTOGRAM_BARS: u32 = 12;
/// A table with more columns, such as a crosstable, is set in smaller type.
const ROOMY_COLUMNS: usize = 14;

/// The report names its own sources, with their filter.
pub(crate) fn page(report: &Report, about: &About) -> Result<String, minijinja::Error> {
    let template = Template::new(include_str!("part.html"))?;
    let about = about.safe();
    let mut lines = Lines::new(report);
    let mut body = String::new();
    // One part at a time, because a template's values are many times the size of its text.
    for (index, report) in report.parts().enumerate() {
        let about = (index == 0).then_some(Serde(&about));
        body += &template.render(context! { part => Serde(&part(report, &mut lines)), about })?;
    }
    body += &lines.html();
    body += concat!("<footer>Made by adli stats</footer>\n<script>\n", include_str!("page.js"), "</script>\n");
    let title = about.title.unwrap_or_else(|| format!("{} · adli", safe(&report.title)));
    Ok(Shell { title: &title, style: include_str!("page.css"), has_scripts: true }.page(&body))
}

/// The whole report, or one group's.
#[derive(Serialize)]
struct ReportSection {
    title: String,
    source: Option<String>,
    figures: Vec<KeyFigure>,
    notes: Vec<String>,
    cards: Vec<Card>,
}

#[derive(Serialize)]
struct KeyFigure {
    title: String,
    text: String,
    is_number: bool,
}

#[derive(Serialize)]
struct Card {
    title: String,
    /// How many rows are not shown, if any.
    hidden: Option<String>,
    #[serde(flatten)]
    body: Body,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Body {
    Bars(Vec<Bar>),
    Table {
        columns: Vec<HtmlColumn>,
        rows: Vec<Vec<HtmlCell>>,
        /// For each row of a tree, the number of its line on the page.
        lines: Vec<Option<usize>>,
        /// The column that stays in sight when the others scroll.
        names: Option<usize>,
        is_tree: bool,
        is_dense: bool,
        legend: Vec<String>,
    },
    Pictures(Vec<Picture>),
    Maps(Vec<Map>),
}

#[derive(Serialize)]
struct Bar {
    name: String,
    count: String,
    share: String,
    percent: String,
}

#[derive(Serialize)]
struct HtmlColumn {
    title: String,
    /// Its name for `--sort`.
    key: String,
    class: &'static str,
    sorts: bool,
}

#[derive(Serialize)]
struct HtmlCell {
    text: String,
    /// What it sorts by, if it is a number.
    number: Option<String>,
    depth: Option<usize>,
    /// Of the bar behind it, as a percentage.
    length: Option<String>,
    results: Option<Results>,
}

#[derive(Serialize)]
struct Results {
    games: [u64; 3],
    label: String,
}

#[derive(Serialize)]
struct Picture {
    svg: minijinja::Value,
    title: String,
    caption: String,
}

#[derive(Serialize)]
struct Map {
    title: String,
    files: usize,
    /// From the far left corner, as they are drawn.
    squares: Vec<Spot>,
}

#[derive(Serialize)]
struct Spot {
    label: String,
    heat: String,
}

fn words(text: &impl ToString) -> String {
    safe(&text.to_string()).into()
}

fn part(report: &Report, lines: &mut Lines<'_>) -> ReportSection {
    let figures = report.visible_figures().map(|(label, cell)| KeyFigure {
        title: words(&label.title),
        text: words(cell),
        is_number: cell.number().is_some(),
    });
    let cards = report.visible_sections().map(|(label, section)| Card {
        title: words(&label.title),
        hidden: (section.hidden() > 0).then(|| thousands(section.hidden() as u64)),
        body: body(section, lines),
    });
    let cards = cards.collect();
    let notes = report.notes.iter().map(words).collect();
    ReportSection {
        title: words(&report.title),
        source: report.source.as_ref().map(words),
        figures: figures.collect(),
        notes,
        cards,
    }
}

fn body(section: &Section, lines: &mut Lines<'_>) -> Body {
    match section {
        Section::Table(rows) => table(rows, lines),
        Section::HeatMaps(maps) => Body::Maps(maps.iter().map(map).collect()),
        Section::Pictures(pictures) => {
            let pictures = pictures.iter().map(|picture| Picture {
                svg: minijinja::Value::from_safe_string(svg::diagram(&picture.diagram)),
                // No line may break between a move and its number.
                title: words(&picture.title).replace(". ", ".\u{A0}"),
                caption: words(&picture.caption),
            });
            Body::Pictures(pictures.collect())
        }
        Section::Counts { .. } | Section::Series(_) | Section::Histogram(_) => {
            // In a series, a count of 0 is a finding.
            let says_something = |bar: &report::Bar| bar.count > 0 || matches!(section, Section::Series(_));
            let bars = section.bars(HISTOGRAM_BARS).into_iter().filter(says_something).map(|bar| Bar {
                name: words(&bar.name),
                count: thousands(bar.count),
                share: bar.share.to_string(),
                percent: format!("{:.1}", bar.length * 100.0),
            });
            Body::Bars(bars.collect())
        }
    }
}

fn table(table: &ReportTable, lines: &mut Lines<'_>) -> Body {
    let mut columns = table.visible_columns();
    // A phone shows only the first few of a tree's columns, and the score must be among them.
    if table.is_tree
        && let Some(games) = columns.iter().position(|&(index, ..)| table.columns[index].key == "games")
        && let Some(score) = columns.iter().position(|&(index, ..)| table.columns[index].key.ends_with("score"))
    {
        columns[games + 1..=score].rotate_right(1);
    }
    let rows = &table.rows.shown;
    let lengths = table.bar_lengths();
    let entry = |row: usize, index: usize| {
        let cell = &rows[row][index];
        HtmlCell {
            text: words(cell),
            number: cell.number().map(|number| number.to_string()),
            depth: if let Cell::Branch(depth, _) = cell { Some(*depth) } else { None },
            length: lengths
                .as_ref()
                .filter(|_| table.bars == Some(index))
                .map(|all| format!("{:.1}", all[row] * 100.0)),
            results: if let Cell::Results(games @ [wins, draws, losses]) = *cell {
                Some(Results { games, label: format!("{wins} won, {draws} drawn, {losses} lost") })
            } else {
                None
            },
        }
    };
    let names = columns.iter().position(|&(.., is_number)| !is_number);
    let column = |(at, &(index, title, is_number)): (usize, &(usize, &str, bool))| HtmlColumn {
        title: words(&title),
        key: table.columns[index].key.to_string(),
        class: if Some(at) == names {
            "name"
        } else if is_number {
            "number"
        } else {
            "text"
        },
        sorts: !table.is_tree && !rows.iter().any(|row| matches!(row[index], Cell::Results(_))),
    };
    Body::Table {
        rows: (0..rows.len()).map(|row| columns.iter().map(|&(index, ..)| entry(row, index)).collect()).collect(),
        columns: columns.iter().enumerate().map(column).collect(),
        lines: table.lines.iter().map(|line| line.as_ref().map(|line| lines.add(line))).collect(),
        names,
        is_tree: table.is_tree,
        is_dense: columns.len() > ROOMY_COLUMNS,
        legend: table.legend.clone(),
    }
}

fn map(map: &HeatMap) -> Map {
    let hottest = map.squares.iter().flatten().copied().fold(1, u64::max);
    let spots = map.squares.iter().enumerate().rev().flat_map(|(rank, counts)| {
        ('a'..='z').zip(counts).map(move |(file, &count)| Spot {
            label: format!("{file}{}: {}", rank + 1, thousands(count)),
            // The square root keeps a rare square apart from one that is never visited.
            heat: format!("{:.0}", (count as f64 / hottest as f64).sqrt() * 100.0),
        })
    });
    Map { title: words(&map.title), files: map.squares.first().map_or(1, Vec::len), squares: spots.collect() }
}
