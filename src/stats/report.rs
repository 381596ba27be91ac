//! A report as plain data: figures, tables and charts, ready for any medium.

use std::{borrow::Cow, fmt};

use super::histogram::Histogram;
use crate::{
    game::replay::OwnedGame,
    query::Value,
    rules::board::{Color, Diagram},
    words::{clock, thousands},
};

#[derive(Default)]
pub(crate) struct Report {
    pub title: String,
    /// The files and the filter, as a sentence.
    pub source: Option<String>,
    /// The same, as the arguments of a command.
    pub arguments: String,
    /// A command whose output a search must read in place of files, where it cannot choose the same games itself.
    pub feeder: Option<String>,
    pub figures: Vec<(Label, Cell)>,
    pub sections: Vec<(Label, Section)>,
    /// What the reader must know before trusting the figures.
    pub notes: Vec<String>,
    /// A report of its own for each value of a field, if the games are grouped so.
    pub groups: Option<Vec<(Vec<Cell>, Report)>>,
    /// What each group's values are called.
    pub group_columns: Vec<Label>,
}

/// What programs and people call a figure, a section or a column.
#[derive(Clone)]
pub(crate) struct Label {
    /// Empty for what is only there to be looked at.
    pub key: Cow<'static, str>,
    /// Empty for what only programs need.
    pub title: Cow<'static, str>,
}

pub(crate) enum Section {
    /// Counts by name, each shown as a share of a whole.
    Counts {
        counts: Listing<(String, u64)>,
        whole: u64,
    },
    /// Counts that programs know by their order.
    Series(Vec<(&'static str, u64)>),
    Histogram(Histogram),
    /// A report's first table is the one that stands for it in CSV.
    Table(ReportTable),
    Pictures(Vec<Picture>),
    HeatMaps(Vec<HeatMap>),
}

/// The first of some rows.
pub(crate) struct Listing<T> {
    pub shown: Vec<T>,
    pub hidden: usize,
}

pub(crate) struct ReportTable {
    pub columns: Vec<Label>,
    pub rows: Listing<Vec<Cell>>,
    /// Whether the first cell of each row is a [`Cell::Branch`], so that the order cannot change.
    pub is_tree: bool,
    /// The column whose numbers are also drawn as bars.
    pub bars: Option<usize>,
    /// How to read its cells, a paragraph each.
    pub legend: Vec<String>,
    /// For a tree on a page: the games of each row that has a position.
    pub lines: Vec<Option<LineGames>>,
}

/// The games that reached one position of a tree.
pub(crate) struct LineGames {
    pub title: String,
    pub epd: String,
    /// The side of the player whose games they are.
    pub side: Option<Color>,
    /// A search that finds them all.
    pub search: String,
    pub total: u64,
    pub samples: Vec<OwnedGame>,
}

pub(crate) struct Picture {
    pub diagram: Diagram,
    pub title: String,
    pub caption: String,
}

pub(crate) struct HeatMap {
    pub title: String,
    /// By rank and then by file, from a1.
    pub squares: Vec<Vec<u64>>,
}

/// A value that knows how people write it.
#[derive(Clone, Debug)]
pub(crate) enum Cell {
    Null,
    Boolean(bool),
    Text(String),
    /// Text at a depth in a tree.
    Branch(usize, String),
    Count(u64),
    /// A year or a rating, whose digits are not grouped.
    Integer(i64),
    /// To one decimal, which is exact for points.
    Decimal(f64),
    /// To two decimals.
    Hundredths(f64),
    Seconds(f64),
    /// Wins, draws and losses, only to be drawn.
    Results([u64; 3]),
    /// A difference, which shows its sign.
    Signed(f64),
    /// From 0 to 1.
    Share(f64),
}

impl Report {
    pub fn figure(&mut self, key: &'static str, title: &'static str, cell: impl Into<Cell>) {
        self.figures.push((Label::new(key, title), cell.into()));
    }

    pub fn section(&mut self, key: &'static str, title: impl Into<Cow<'static, str>>, section: Section) {
        self.sections.push((Label::new(key, title), section));
    }

    pub fn table(&mut self, key: &'static str, title: impl Into<Cow<'static, str>>, table: ReportTable) {
        self.section(key, title, Section::Table(table));
    }

    pub fn groups(&self) -> &[(Vec<Cell>, Report)] {
        self.groups.as_deref().unwrap_or_default()
    }

    /// Whether data has a figure, a section or a column of this name.
    pub fn has_key(&self, key: &str) -> bool {
        let has_column = |section: &Section| matches!(section, Section::Table(table) if table.columns.iter().any(|label| label.key == key));
        self.figures.iter().any(|(label, _)| label.key == key)
            || self.sections.iter().any(|(label, section)| label.key == key || has_column(section))
    }

    /// This report, and then each group's.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Report> {
        [self].into_iter().chain(self.groups().iter().map(|(_, group)| group))
    }

    /// The figures that people are shown.
    pub(crate) fn visible_figures(&self) -> impl Iterator<Item = &(Label, Cell)> {
        self.figures.iter().filter(|(label, cell)| label.is_visible() && !matches!(cell, Cell::Null))
    }

    /// The sections that people are shown.
    pub(crate) fn visible_sections(&self) -> impl Iterator<Item = &(Label, Section)> {
        self.sections.iter().filter(|(label, section)| label.is_visible() && !section.is_empty())
    }
}

impl Label {
    pub fn new(key: impl Into<Cow<'static, str>>, title: impl Into<Cow<'static, str>>) -> Label {
        Label { key: key.into(), title: title.into() }
    }

    fn is_visible(&self) -> bool {
        !self.title.is_empty()
    }
}

impl From<(&'static str, &'static str)> for Label {
    fn from((key, title): (&'static str, &'static str)) -> Label {
        Label::new(key, title)
    }
}

/// One bar of a chart.
pub(crate) struct Bar {
    pub name: String,
    pub count: u64,
    pub share: Cell,
    /// From 0 to 1, which is the chart's longest bar.
    pub length: f64,
}

impl Section {
    fn is_empty(&self) -> bool {
        match self {
            Section::Counts { counts, .. } => counts.shown.iter().all(|&(_, count)| count == 0),
            Section::Series(counts) => counts.iter().all(|&(_, count)| count == 0),
            Section::Histogram(histogram) => histogram.bins.is_empty(),
            Section::Table(table) => table.rows.shown.is_empty(),
            Section::Pictures(pictures) => pictures.is_empty(),
            Section::HeatMaps(maps) => maps.is_empty(),
        }
    }

    /// The bars, if it is a chart. A histogram is gathered into at most `most`.
    pub(crate) fn bars(&self, most: u32) -> Vec<Bar> {
        let (counts, whole) = match self {
            Section::Counts { counts, whole } => (counts.shown.clone(), Some(*whole)),
            Section::Series(counts) => (counts.iter().map(|&(name, count)| (name.into(), count)).collect(), None),
            Section::Histogram(histogram) => (histogram.gathered(most), None),
            _ => return Vec::new(),
        };
        let whole = whole.unwrap_or_else(|| counts.iter().fold(0, |sum, (_, count)| count.saturating_add(sum)));
        let longest = counts.iter().map(|&(_, count)| count).fold(1, u64::max);
        let bar = |(name, count)| Bar {
            name,
            count,
            share: Cell::share(count, whole),
            length: count as f64 / longest as f64,
        };
        counts.into_iter().map(bar).collect()
    }

    /// How many rows were left off its end.
    pub(crate) fn hidden(&self) -> usize {
        match self {
            Section::Counts { counts, .. } => counts.hidden,
            Section::Table(table) => table.rows.hidden,
            _ => 0,
        }
    }
}

impl<T> Listing<T> {
    pub fn all(rows: impl IntoIterator<Item = T>) -> Listing<T> {
        Listing { shown: rows.into_iter().collect(), hidden: 0 }
    }

    pub fn first(most: usize, rows: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> Listing<T> {
        let rows = rows.into_iter();
        Listing { hidden: rows.len().saturating_sub(most), shown: rows.take(most).collect() }
    }
}

impl ReportTable {
    pub fn new(columns: impl IntoIterator<Item: Into<Label>>, rows: Listing<Vec<Cell>>) -> ReportTable {
        ReportTable {
            columns: columns.into_iter().map(Into::into).collect(),
            rows,
            is_tree: false,
            bars: None,
            legend: Vec::new(),
            lines: Vec::new(),
        }
    }

    pub fn with_bars(self, key: &str) -> ReportTable {
        ReportTable { bars: self.columns.iter().position(|label| label.key == key), ..self }
    }

    /// The length of each row's bar, from 0 to 1, which is the longest.
    pub(crate) fn bar_lengths(&self) -> Option<Vec<f64>> {
        let column = self.bars?;
        let numbers = self.rows.shown.iter().map(|row| row[column].number().unwrap_or(0.0));
        let longest = numbers.clone().fold(f64::MIN_POSITIVE, f64::max);
        Some(numbers.map(|number| number / longest).collect())
    }

    /// The columns that people are shown: each one's index, its title, and whether it holds numbers.
    pub(crate) fn visible_columns(&self) -> Vec<(usize, &str, bool)> {
        let cells = |index: usize| self.rows.shown.iter().map(move |row| &row[index]);
        let says_something = |index| cells(index).any(|cell| !matches!(cell, Cell::Null));
        (self.columns.iter().enumerate())
            .filter(|&(index, label)| label.is_visible() && says_something(index))
            .map(|(index, label)| (index, &*label.title, cells(index).any(|cell| cell.number().is_some())))
            .collect()
    }
}

impl Cell {
    /// Null when there is no whole to be a share of.
    pub fn share(part: u64, whole: u64) -> Cell {
        if whole == 0 { Cell::Null } else { Cell::Share(part as f64 / whole as f64) }
    }

    /// What programs get. Six decimals keep the last bits of a logarithm out of the output.
    pub fn value(&self) -> Value<'_> {
        match *self {
            Cell::Null | Cell::Results(_) => Value::Null,
            Cell::Boolean(boolean) => Value::Boolean(boolean),
            Cell::Text(ref text) | Cell::Branch(_, ref text) => text.as_str().into(),
            Cell::Count(count) => i64::try_from(count).unwrap_or(i64::MAX).into(),
            Cell::Integer(integer) => integer.into(),
            // Adding zero turns a negative zero into a plain one.
            Cell::Decimal(real)
            | Cell::Hundredths(real)
            | Cell::Seconds(real)
            | Cell::Signed(real)
            | Cell::Share(real) => ((real * 1e6).round() / 1e6 + 0.0).into(),
        }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        Some(self.value()).filter(|value| value.text().is_none())?.number()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cell::Null | Cell::Results(_) => Ok(()),
            Cell::Boolean(boolean) => boolean.fmt(f),
            Cell::Text(text) | Cell::Branch(_, text) => text.fmt(f),
            Cell::Count(count) => thousands(*count).fmt(f),
            Cell::Integer(integer) => integer.fmt(f),
            Cell::Decimal(real) => write!(f, "{:.1}", if real.abs() < 0.05 { 0.0 } else { *real }),
            Cell::Hundredths(real) => write!(f, "{real:.2}"),
            Cell::Seconds(seconds @ ..0.9995) => write!(f, "{seconds:.3} s"),
            Cell::Seconds(seconds @ ..59.95) => write!(f, "{seconds:.1} s"),
            Cell::Seconds(seconds) => match seconds.round() as u64 {
                whole @ ..3600 => write!(f, "{}:{:02}", whole / 60, whole % 60),
                whole => clock(whole).fmt(f),
            },
            Cell::Signed(real) => write!(f, "{:+.1}", real + 0.0),
            Cell::Share(share) => write!(f, "{:.1}%", share * 100.0),
        }
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Cell {
        Cell::Count(count)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Cell {
        Cell::Text(text.into())
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(cell: Option<T>) -> Cell {
        cell.map_or(Cell::Null, Into::into)
    }
}
