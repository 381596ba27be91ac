//! A report for programs: all of it as JSON, or its chief table as rows.

use std::{io, iter};

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::{
    formats::{Format, csv::CsvRows, table::RowSink, write::push_json},
    query::Value,
    stats::report::{Cell, Label, Report, ReportTable, Section},
};

pub(crate) fn json(report: &Report) -> io::Result<Vec<u8>> {
    let mut out = serde_json::to_vec_pretty(report)?;
    out.push(b'\n');
    Ok(out)
}

/// A line for each row of the chief table. A report without one is a line itself.
pub(crate) fn jsonl(report: &Report) -> Vec<u8> {
    let mut out = Vec::new();
    for (group, part) in parts(report) {
        let mut push = |rest| push_json(&mut out, &Prefixed { group, rest }, Format::Jsonl);
        match part.chief_table() {
            Some(table) => {
                for row in table.rows() {
                    push(Rest::Row(row));
                }
            }
            None => push(Rest::Report(part)),
        }
    }
    out
}

/// The chief table. A report without one gives a row for each figure and count.
pub(crate) fn csv(report: &Report) -> Vec<u8> {
    let mut out = Vec::new();
    let mut csv = CsvRows::new(false);
    let mut sink = csv.to(&mut out);
    for (index, (group, part)) in parts(report).into_iter().enumerate() {
        let (keys, rows): (Vec<_>, Vec<Vec<_>>) = match part.chief_table() {
            Some(table) => (
                table.columns.iter().map(|label| &*label.key).filter(|key| !key.is_empty()).collect(),
                table.rows().map(|row| row.cells().map(|(_, cell)| cell.value()).collect()).collect(),
            ),
            None => (vec!["section", "name", "value"], long_rows(part)),
        };
        if index == 0 {
            sink.row(group.cells().map(|(key, _)| key).chain(keys).map(Value::from));
        }
        for row in rows {
            sink.row(group.cells().map(|(_, cell)| cell.value()).chain(row));
        }
    }
    drop(sink);
    out
}

/// Each group's values and report, or else the whole.
fn parts(report: &Report) -> Vec<(TableRow<'_>, &Report)> {
    let values = |cells| TableRow { columns: &report.group_columns, cells };
    match report.groups() {
        [] => vec![(values(&[]), report)],
        groups => groups.iter().map(|(cells, part)| (values(cells), part)).collect(),
    }
}

fn long_rows(report: &Report) -> Vec<Vec<Value<'_>>> {
    let figures = report.figures.iter().map(|(label, cell)| vec!["total".into(), (*label.key).into(), cell.value()]);
    let counts = report.sections.iter().flat_map(|(label, section)| {
        let row = |(name, count): (String, u64)| {
            vec![(*label.key).into(), name.into(), Cell::Count(count).value().into_owned()]
        };
        counts(section).into_iter().map(row)
    });
    figures.chain(counts).collect()
}

fn counts(section: &Section) -> Vec<(String, u64)> {
    match section {
        Section::Counts { counts, .. } => counts.shown.clone(),
        Section::Series(counts) => counts.iter().map(|&(name, count)| (name.into(), count)).collect(),
        Section::Histogram(histogram) => {
            histogram.bins.iter().map(|(from, &count)| (from.to_string(), count)).collect()
        }
        _ => Vec::new(),
    }
}

impl Report {
    /// The table that comes before any other section.
    fn chief_table(&self) -> Option<&ReportTable> {
        if let (_, Section::Table(table)) = self.sections.first()? { Some(table) } else { None }
    }
}

impl ReportTable {
    fn rows(&self) -> impl Iterator<Item = TableRow<'_>> {
        self.rows.shown.iter().map(|cells| TableRow { columns: &self.columns, cells })
    }
}

#[derive(Clone, Copy)]
struct TableRow<'a> {
    columns: &'a [Label],
    cells: &'a [Cell],
}

impl<'a> TableRow<'a> {
    fn cells(self) -> impl Iterator<Item = (&'a str, &'a Cell)> {
        iter::zip(self.columns, self.cells).map(|(label, cell)| (&*label.key, cell)).filter(|(key, _)| !key.is_empty())
    }
}

/// An object that begins with its group.
#[derive(Serialize)]
struct Prefixed<'a> {
    #[serde(flatten)]
    group: TableRow<'a>,
    #[serde(flatten)]
    rest: Rest<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Rest<'a> {
    Row(TableRow<'a>),
    Report(&'a Report),
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value().serialize(serializer)
    }
}

impl Serialize for TableRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.cells())
    }
}

impl Serialize for Section {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Section::Counts { .. } | Section::Histogram(_) => serializer.collect_map(counts(self)),
            Section::Series(counts) => serializer.collect_seq(counts.iter().map(|(_, count)| count)),
            Section::Table(table) => serializer.collect_seq(table.rows()),
            Section::HeatMaps(maps) => serializer.collect_map(maps.iter().map(|map| (&map.title, &map.squares))),
            Section::Pictures(pictures) => serializer.collect_seq(pictures.iter().map(|picture| &picture.title)),
        }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (label, cell) in &self.figures {
            map.serialize_entry(&label.key, cell)?;
        }
        for (label, section) in self.sections.iter().filter(|(label, _)| !label.key.is_empty()) {
            map.serialize_entry(&label.key, section)?;
        }
        if let Some(groups) = &self.groups {
            let groups = groups.iter().map(|(cells, report)| Prefixed {
                group: TableRow { columns: &self.group_columns, cells },
                rest: Rest::Report(report),
            });
            map.serialize_entry("groups", &groups.collect::<Vec<_>>())?;
        }
        map.serialize_entry("notes", &self.notes)?;
        map.end()
    }
}
