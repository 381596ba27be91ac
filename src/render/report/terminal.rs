//! A report as text: tables across the screen, and charts in two columns.

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, presets};
use unicode_width::UnicodeWidthStr;

use crate::{
    render::text::{BOLD, Ink, WARNING, safe},
    stats::report::{Bar, Cell, Report, Section, Table},
    words::{excerpt, thousands},
};

const WIDTH: usize = 100;
const GUTTER: usize = 4;
const COLUMN: usize = (WIDTH - GUTTER) / 2;
const HISTOGRAM_BARS: u32 = 8;
const BAR: Style = AnsiColor::Cyan.on_default();

/// A line with its colours, and its width without them.
type Line = (String, usize);

pub(crate) fn text(report: &Report, ink: Ink) -> String {
    let mut text = ink.paint(BOLD, safe(&report.title)) + "\n" + &figures(report);
    let sections: Vec<_> = report.visible_sections().collect();
    let is_table = |section: &Section| matches!(section, Section::Table(_));
    for run in sections.chunk_by(|(_, one), (_, next)| !is_table(one) && !is_table(next)) {
        text += "\n";
        if let [(label, Section::Table(rows))] = run {
            text += &(ink.paint(BOLD, safe(&label.title)) + "\n" + &table(rows));
        } else {
            text += &side_by_side(run.iter().map(|(label, section)| chart(&label.title, section, ink)).collect());
        }
    }
    for (_, group) in report.groups() {
        text += &format!("\n{}", self::text(group, ink));
    }
    if !report.notes.is_empty() {
        text += "\n";
        text.extend(report.notes.iter().map(|note| format!("{}: {}\n", ink.paint(WARNING, "note"), safe(note))));
    }
    text
}

fn figures(report: &Report) -> String {
    let mut lines: Vec<String> = Vec::new();
    for (label, cell) in report.visible_figures() {
        let figure = format!("{}: {}", label.title, safe(&cell.to_string()));
        match lines.last_mut().filter(|line| line.width() + 3 + figure.width() <= WIDTH) {
            Some(line) => *line += &format!("   {figure}"),
            None => lines.push(figure),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// Rows are never wrapped: a wide crosstable is better scrolled than folded.
fn table(table: &Table) -> String {
    let columns = table.visible_columns();
    let spell = |cell: &Cell| match cell {
        Cell::Branch(depth, text) => "  ".repeat(*depth) + &safe(&excerpt(text)),
        _ => safe(&excerpt(&cell.to_string())).into(),
    };
    let mut grid = comfy_table::Table::new();
    grid.load_style(presets::NOTHING).set_header(columns.iter().map(|(_, title, _)| safe(title)));
    grid.add_rows(table.rows.shown.iter().map(|row| columns.iter().map(|&(index, ..)| spell(&row[index]))));
    for (column, &(.., holds_numbers)) in grid.column_iter_mut().zip(&columns) {
        column.set_padding((0, 2));
        column.set_cell_alignment(if holds_numbers { CellAlignment::Right } else { CellAlignment::Left });
    }
    grid.lines().chain(more(table.rows.hidden)).fold(String::new(), |text, line| text + line.trim_end() + "\n")
}

fn more(hidden: usize) -> Option<String> {
    (hidden > 0).then(|| format!("and {} more; --top N shows them", thousands(hidden as u64)))
}

fn chart(title: &str, section: &Section, ink: Ink) -> Vec<Line> {
    const SHARE: usize = "100.0%".len();
    const LONGEST_BAR: usize = 20;
    let bars = section.bars(HISTOGRAM_BARS);
    let digits = bars.iter().map(|bar| thousands(bar.count).len()).max().unwrap_or(0);
    let room = COLUMN.saturating_sub(digits + SHARE + 5);
    let names = bars.iter().map(|bar| safe(&bar.name).width()).max().unwrap_or(0).min(room);
    let line = |Bar { name, count, share, length }: &Bar| {
        let figures =
            format!("{}  {:>digits$}  {:>SHARE$} ", fitted(name, names), thousands(*count), share.to_string());
        let bar = bar(length * (room - names).min(LONGEST_BAR) as f64);
        let width = figures.width() + bar.width();
        (if bar.is_empty() { figures } else { figures + &ink.paint(BAR, bar) }, width)
    };
    let of_all = format!(" ({} of {})", bars.len(), thousands((bars.len() + section.hidden()) as u64));
    let of_all = if section.hidden() > 0 { &of_all } else { "" };
    let heading = (ink.paint(BOLD, title) + of_all, title.width() + of_all.width());
    [heading].into_iter().chain(bars.iter().map(line)).collect()
}

/// The text, cut or padded to a width.
fn fitted(text: &str, width: usize) -> String {
    let mut text = safe(&excerpt(text)).into_owned();
    if text.width() > width {
        while text.width() >= width && text.pop().is_some() {}
        text.push('…');
    }
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

fn bar(cells: f64) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (cells * 8.0).round() as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

/// The charts in order, down one column and then the other, parted where that is shortest.
fn side_by_side(charts: Vec<Vec<Line>>) -> String {
    let stacked = |charts: &[Vec<Line>]| charts.join(&(String::new(), 0));
    let columns = (1..=charts.len()).map(|at| (stacked(&charts[..at]), stacked(&charts[at..])));
    let (left, right) = columns.min_by_key(|(left, right)| left.len().max(right.len())).unwrap_or_default();
    let row = |index: usize| {
        let [(left, width), (right, _)] = [&left, &right].map(|side| side.get(index).cloned().unwrap_or_default());
        let gap = " ".repeat(COLUMN.saturating_sub(width) + GUTTER);
        format!("{left}{gap}{right}").trim_end().to_owned() + "\n"
    };
    (0..left.len().max(right.len())).map(row).collect()
}
