//! Finds the header among the first rows of a table, below any title.

use super::{
    layout::Layout,
    titles::{ColumnMap, bare, field_titled, synonym},
};
use crate::game::record::starts_moves;

/// How far down the header may stand, in rows that are not blank.
pub(crate) const ROWS_SEARCHED: usize = 20;

/// The row that names most columns, down to the first that is surely a header or holds moves; and its layout.
/// If no row names any, it is the first of the fullest, whose titles a refusal can quote.
pub(crate) fn find(rows: &[Vec<String>], map: &ColumnMap) -> Option<(usize, Layout)> {
    let mut best: Option<(usize, Layout)> = None;
    let mut fullest = 0;
    for (index, row) in rows.iter().enumerate() {
        let holds_moves = row.iter().any(|cell| cell.starts_with("1.") && starts_moves(cell.as_bytes()));
        if holds_moves && best.as_ref().is_some_and(|(_, best)| best.known() > 0) {
            break;
        }
        let layout = Layout::new(row, map);
        let filled = row.iter().filter(|cell| !bare(cell).is_empty()).count();
        // A title has fewer cells than its table. So below a row as full as itself, `White` is only a value,
        // unless the row has nothing but the titles of a table of games.
        let has_number = row.iter().any(|cell| cell.trim().parse::<u64>().is_ok());
        let may_be_header = filled > fullest || (layout.holds_games() && !has_number && layout.known() * 2 > filled);
        let is_better =
            |(_, best): &(usize, Layout)| layout.known() > best.known() || (best.known() == 0 && filled > fullest);
        if may_be_header && best.as_ref().is_none_or(is_better) {
            let is_sure = filled > 1 && layout.holds_games();
            best = Some((index, layout));
            if is_sure {
                break;
            }
        }
        fullest = fullest.max(filled);
    }
    best
}

/// Whether a row is the header again, as in tables that were joined. Other titles cannot be followed.
pub(crate) fn is_repeated<'c>(
    layout: &Layout,
    map: &ColumnMap,
    cells: impl ExactSizeIterator<Item = &'c str> + Clone,
) -> Result<bool, &'static str> {
    let is_title = |(cell, title): (&str, &String)| {
        bare(cell).eq_ignore_ascii_case(title) || field_titled(cell).or_else(|| synonym(cell)).is_some()
    };
    // Nearly every row of games has a digit where its title has none, which is quickly seen.
    let has_digit = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit());
    let mut pairs = cells.clone().zip(&layout.titles);
    if pairs.clone().any(|(cell, title)| has_digit(cell) && !has_digit(title)) {
        return Ok(false);
    }
    if cells.len() != layout.titles.len() || !pairs.all(is_title) {
        return Ok(false);
    }
    let other = Layout::new(&cells.collect::<Vec<_>>(), map);
    if other.columns != layout.columns && other.named > 1 {
        return Err("another table starts here, with other columns; give it a file of its own");
    }
    Ok(other.columns == layout.columns)
}
