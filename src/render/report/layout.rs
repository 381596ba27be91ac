//! Fits tables and sentences to a terminal's width. No figure is ever cut.

use std::{collections::HashSet, iter};

use unicode_width::UnicodeWidthStr;

use crate::{
    render::text::safe,
    stats::report::{Cell, ReportTable},
    words::{excerpt, setting, thousands},
};

/// Text is cut to this before a table is split.
const SHORTEST_TEXT: usize = 24;
const LONGEST_BAR: usize = 16;

/// A column's title and then its cells.
struct TextColumn {
    cells: Vec<String>,
    width: usize,
    is_right_aligned: bool,
}

impl TextColumn {
    fn new(title: &str, cells: impl Iterator<Item = String>, is_right_aligned: bool) -> TextColumn {
        let cells: Vec<_> = iter::once(safe(title).into()).chain(cells).collect();
        TextColumn { width: cells.iter().map(|cell| cell.width()).max().unwrap_or(0), cells, is_right_aligned }
    }
}

/// A table that is too wide loses its gaps, then the ends of long names. After that its later
/// columns go below, with the names again.
pub(super) fn table(table: &ReportTable, width: usize) -> String {
    let TextColumns { mut columns, names, grid } = TextColumns::of(table);
    add_bars(table, &mut columns, width);
    let gap = if needed(&columns, 2) <= width { 2 } else { 1 };
    let mut text = if cut_to_fit(&mut columns, gap, width) {
        block(columns.iter().collect(), gap)
    } else {
        let repeated = repeated_columns(&columns, names);
        blocks(&mut columns, repeated, grid, width)
    };
    if table.rows.hidden > 0 {
        let more = format!("and {} more; {} shows them", thousands(table.rows.hidden as u64), setting("top", "N"));
        text += &wrapped(more.split(' '), " ", width);
    }
    for legend in &table.legend {
        text += &wrapped(legend.split(' '), " ", width);
    }
    text
}

/// The columns of a table that a terminal shows.
struct TextColumns {
    columns: Vec<TextColumn>,
    /// The first column of text, which names the rows.
    names: Option<usize>,
    /// The first column of a grid of results.
    grid: Option<usize>,
}

impl TextColumns {
    fn of(table: &ReportTable) -> TextColumns {
        let rows = &table.rows.shown;
        let mut columns = Vec::new();
        let mut names = None;
        let mut grid = None;
        for (index, title, holds_numbers) in table.visible_columns() {
            if rows.iter().any(|row| matches!(row[index], Cell::Results(_))) {
                continue;
            }
            let spell = |row: &Vec<Cell>| match &row[index] {
                Cell::Branch(depth, text) => "  ".repeat(*depth) + &safe(&excerpt(text)),
                cell => safe(&excerpt(&cell.to_string())).into(),
            };
            // Text with no key, after the names, is a grid of results.
            let is_grid = table.columns[index].key.is_empty() && names.is_some() && !holds_numbers;
            if is_grid {
                grid.get_or_insert(columns.len());
            }
            if !holds_numbers {
                names.get_or_insert(columns.len());
            }
            columns.push(TextColumn::new(title, rows.iter().map(spell), holds_numbers || is_grid));
        }
        TextColumns { columns, names, grid }
    }
}

/// Adds a column of bars after the numbers that they show, if the table has any and there is room.
fn add_bars(table: &ReportTable, columns: &mut Vec<TextColumn>, width: usize) {
    let room = width.saturating_sub(needed(&*columns, 2) + 2).min(LONGEST_BAR);
    if room >= LONGEST_BAR / 2
        && let Some(lengths) = table.bar_lengths()
        && let Some(at) = table.visible_columns().iter().position(|&(index, ..)| Some(index) == table.bars)
    {
        columns.insert(at + 1, TextColumn::new("", lengths.iter().map(|length| bar(length * room as f64)), false));
    }
}

/// Narrows the columns of text, the last first, until the table fits. If that cannot be enough, it cuts nothing and
/// gives false.
fn cut_to_fit(columns: &mut [TextColumn], gap: usize, width: usize) -> bool {
    let spare =
        |column: &TextColumn| if column.is_right_aligned { 0 } else { column.width.saturating_sub(SHORTEST_TEXT) };
    let mut excess = needed(&*columns, gap).saturating_sub(width);
    if excess > columns.iter().map(spare).sum() {
        return false;
    }
    for column in columns.iter_mut().rev() {
        let cut = spare(column).min(excess);
        column.width -= cut;
        excess -= cut;
    }
    true
}

/// How many of the first columns each block of a split table repeats: enough to tell the rows apart.
fn repeated_columns(columns: &[TextColumn], names: Option<usize>) -> usize {
    let repeated = (names.unwrap_or(0) + 1).min(columns.len());
    // A player's matches are told apart only by the opponent.
    let needs_next =
        columns.get(repeated).is_some_and(|next| !next.is_right_aligned) && has_repeats(&columns[repeated - 1].cells);
    repeated + usize::from(needs_next)
}

/// As many columns as fit in each block, after the first `repeated`. A grid starts a block of its own.
fn blocks(columns: &mut [TextColumn], repeated: usize, grid: Option<usize>, width: usize) -> String {
    for column in columns.iter_mut().filter(|column| !column.is_right_aligned) {
        column.width = column.width.min(width * 2 / 5);
    }
    let (names, rest) = columns.split_at(repeated);
    let (figures, grid) = rest.split_at(grid.map_or(rest.len(), |at| at - repeated));
    let mut blocks = Vec::new();
    for mut rest in [figures, grid] {
        while !rest.is_empty() {
            let first = |count: usize| names.iter().chain(&rest[..count]);
            let count = (2..=rest.len()).take_while(|&count| needed(first(count), 1) <= width).last().unwrap_or(1);
            blocks.push(block(first(count).collect(), if needed(first(count), 2) <= width { 2 } else { 1 }));
            rest = &rest[count..];
        }
    }
    blocks.join("\n")
}

fn has_repeats(cells: &[String]) -> bool {
    cells.iter().collect::<HashSet<_>>().len() < cells.len()
}

/// The width of some columns with a gap between each two.
fn needed<'a>(columns: impl IntoIterator<Item = &'a TextColumn>, gap: usize) -> usize {
    columns.into_iter().map(|column| column.width + gap).sum::<usize>().saturating_sub(gap)
}

fn block(columns: Vec<&TextColumn>, gap: usize) -> String {
    let line = |row: usize| {
        let cells = columns.iter().map(|column| match &column.cells[row] {
            cell if column.is_right_aligned => " ".repeat(column.width - cell.width()) + cell,
            cell => fitted(cell, column.width),
        });
        cells.collect::<Vec<_>>().join(&" ".repeat(gap)).trim_end().to_owned() + "\n"
    };
    (0..columns.first().map_or(0, |column| column.cells.len())).map(line).collect()
}

/// Pieces of text, as many to a line as fit.
pub(super) fn wrapped(pieces: impl Iterator<Item: AsRef<str>>, gap: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        let piece = piece.as_ref();
        match lines.last_mut().filter(|line| line.width() + gap.len() + piece.width() <= width) {
            Some(line) => line.extend([gap, piece]),
            None => lines.push(fitted(piece, piece.width().min(width))),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// The text, cut or padded to a width.
pub(super) fn fitted(text: &str, width: usize) -> String {
    let mut text: String = safe(text).chars().take(4 * width + 1).collect();
    if text.width() > width {
        while text.width() >= width && text.pop().is_some() {}
        text.push('…');
    }
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

/// A bar of so many characters, to the nearest eighth.
pub(super) fn bar(cells: f64) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (cells * 8.0).round() as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
