//! A report as a page has it, which is for readers and not for keepers of files.

use super::report::{Cell, Report, ReportTable, Section};

/// Counts of records and plies. A note tells of any invalid games.
const FOR_KEEPERS: [&str; 5] = ["valid", "invalid", "plies", "positions", "faults"];

/// Hides what only a keeper needs, counts in moves and not in plies, and drops the rows that count nothing.
pub(super) fn adapt(report: &mut Report) {
    for (label, cell) in &mut report.figures {
        if FOR_KEEPERS.contains(&&*label.key) {
            label.title = "".into();
        } else if label.key == "mean_plies" {
            label.title = "Mean moves".into();
            halve(cell);
        }
    }
    for (label, section) in &mut report.sections {
        match section {
            _ if FOR_KEEPERS.contains(&&*label.key) => label.title = "".into(),
            Section::Histogram(histogram) if label.key == "lengths" => {
                label.title = "Length in moves".into();
                histogram.step /= 2;
                histogram.bins = histogram.bins.iter().map(|(plies, &games)| (plies / 2, games)).collect();
            }
            Section::Table(table) => adapt_table(table),
            _ => {}
        }
    }
    for (_, group) in report.groups.iter_mut().flatten() {
        adapt(group);
    }
}

fn adapt_table(table: &mut ReportTable) {
    let rows = &mut table.rows.shown;
    for (index, label) in table.columns.iter_mut().enumerate() {
        let is_idle = label.key == "unfinished" && rows.iter().all(|row| row[index].number() == Some(0.0));
        if is_idle || FOR_KEEPERS.contains(&&*label.key) {
            label.title = "".into();
        } else if label.key == "mean_plies" {
            label.title = "Mean moves".into();
            for row in rows.iter_mut() {
                halve(&mut row[index]);
            }
        }
    }
    let counts_nothing = |row: &Vec<Cell>| {
        let mut numbers = row.iter().filter_map(Cell::number).peekable();
        numbers.peek().is_some() && numbers.all(|number| number == 0.0)
    };
    if !table.is_tree {
        rows.retain(|row| !counts_nothing(row));
    }
}

fn halve(cell: &mut Cell) {
    if let Cell::Decimal(number) = cell {
        *number /= 2.0;
    }
}
