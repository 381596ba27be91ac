//! Users' text made safe for a terminal, colours, and tables.

use std::{borrow::Cow, fmt::Display};

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, ContentArrangement, Table, presets};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();

/// Whether text gets colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coloring {
    Plain,
    Colored,
}

impl Coloring {
    pub fn paint(self, style: Style, text: impl Display) -> String {
        if self == Coloring::Colored { format!("{style}{text}{style:#}") } else { text.to_string() }
    }
}

/// Controls, and the marks that turn the direction of writing round.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// The text on one line, with a visible stand-in for each character that a terminal would obey.
pub(crate) fn safe(text: &str) -> Cow<'_, str> {
    let stand_in = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        // Unicode has a picture for each of these.
        ..' ' => char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    if text.contains(is_unsafe) { text.chars().map(stand_in).collect::<String>().into() } else { text.into() }
}

/// Like [`safe`], but line breaks stay.
pub(crate) fn safe_lines(text: &str) -> String {
    text.split('\n').map(safe).collect::<Vec<_>>().join("\n")
}

/// Columns without rules. Text wraps to fit 100 characters, and numbers stand to the right.
/// With no titles there is no header.
pub(crate) fn table<Row: IntoIterator<Item: AsRef<str>>>(
    titles: &[&str],
    rows: impl IntoIterator<Item = Row>,
) -> String {
    const WIDTH: u16 = 100;
    let rows: Vec<Vec<String>> =
        rows.into_iter().map(|row| row.into_iter().map(|cell| safe(cell.as_ref()).into()).collect()).collect();
    let is_number = |cell: &String| {
        cell.chars().all(|c| c.is_ascii_digit() || "+-−,.%½".contains(c)) && !matches!(&**cell, "1-0" | "0-1")
    };
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH);
    if !titles.is_empty() {
        table.set_header(titles.iter().map(|title| safe(title)));
    }
    table.add_rows(&rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if rows.iter().filter_map(|row| row.get(index)).all(is_number) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// Each line of a text, two spaces further in.
pub(crate) fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect()
}
