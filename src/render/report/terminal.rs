//! A report as text: tables across the screen, and charts in two columns where they fit.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::layout::{bar, fitted, table, wrapped};
use crate::{
    render::text::{BOLD, Coloring, WARNING, safe},
    stats::report::{Bar, Report, Section},
    words::thousands,
};

const NARROWEST: usize = 40;
const GUTTER: usize = 4;
/// The width of a chart that stands beside another.
const COLUMN: usize = 48;
const HISTOGRAM_BARS: u32 = 8;
const BAR: Style = AnsiColor::Cyan.on_default();

/// A line with its colours, and its width without them.
type PaintedLine = (String, usize);

pub(crate) fn text(report: &Report, coloring: Coloring, width: usize) -> String {
    let width = width.max(NARROWEST);
    let heading = |title: &str| coloring.paint(BOLD, wrapped(safe(title).split(' '), " ", width).trim_end()) + "\n";
    let figures = report.visible_figures().map(|(label, cell)| format!("{}: {}", label.title, safe(&cell.to_string())));
    let mut text = heading(&report.title) + &wrapped(figures, "   ", width);
    let sections: Vec<_> = report.visible_sections().collect();
    let is_table = |section: &Section| matches!(section, Section::Table(_));
    for run in sections.chunk_by(|(_, one), (_, next)| !is_table(one) && !is_table(next)) {
        text += "\n";
        if let [(label, Section::Table(rows))] = run {
            text += &(heading(&label.title) + &table(rows, width));
        } else {
            let is_wide = width >= 2 * COLUMN + GUTTER;
            let chart_width = if is_wide { COLUMN } else { width };
            let charts: Vec<_> =
                run.iter().map(|(label, section)| chart(&label.title, section, coloring, chart_width)).collect();
            text += &side_by_side(&charts, if is_wide { 1 } else { charts.len() });
        }
    }
    for (_, group) in report.groups() {
        text += &format!("\n{}", self::text(group, coloring, width));
    }
    if !report.notes.is_empty() {
        text += "\n";
    }
    for note in &report.notes {
        let note = wrapped(["note:"].into_iter().chain(safe(note).split(' ')), " ", width);
        text += &note.replacen("note", &coloring.paint(WARNING, "note"), 1);
    }
    text
}

fn chart(title: &str, section: &Section, coloring: Coloring, width: usize) -> Vec<PaintedLine> {
    const SHARE: usize = "100.0%".len();
    const LONGEST_BAR: usize = 20;
    let bars = section.bars(HISTOGRAM_BARS);
    let digits = bars.iter().map(|bar| thousands(bar.count).len()).max().unwrap_or(0);
    let room = width.saturating_sub(digits + SHARE + 5);
    let names = bars.iter().map(|bar| safe(&bar.name).width()).max().unwrap_or(0).min(room);
    let line = |Bar { name, count, share, length }: &Bar| {
        let figures =
            format!("{}  {:>digits$}  {:>SHARE$} ", fitted(name, names), thousands(*count), share.to_string());
        let bar = bar(length * (room - names).min(LONGEST_BAR) as f64);
        let width = figures.width() + bar.width();
        (if bar.is_empty() { figures } else { figures + &coloring.paint(BAR, bar) }, width)
    };
    let of_all = format!(" ({} of {})", bars.len(), thousands((bars.len() + section.hidden()) as u64));
    let of_all = if section.hidden() > 0 { &of_all } else { "" };
    let heading = (coloring.paint(BOLD, title) + of_all, title.width() + of_all.width());
    [heading].into_iter().chain(bars.iter().map(line)).collect()
}

/// The charts in order, down one column and then the other, split where that is shortest.
/// At least `on_the_left` are in the first.
fn side_by_side(charts: &[Vec<PaintedLine>], on_the_left: usize) -> String {
    let stacked = |charts: &[Vec<PaintedLine>]| charts.join(&(String::new(), 0));
    let columns = (on_the_left..=charts.len()).map(|at| (stacked(&charts[..at]), stacked(&charts[at..])));
    let (left, right) = columns.min_by_key(|(left, right)| left.len().max(right.len())).unwrap_or_default();
    let row = |index: usize| {
        let [(left, width), (right, _)] = [&left, &right].map(|side| side.get(index).cloned().unwrap_or_default());
        let gap = " ".repeat(COLUMN.saturating_sub(width) + GUTTER);
        format!("{left}{gap}{right}").trim_end().to_owned() + "\n"
    };
    (0..left.len().max(right.len())).map(row).collect()
}
