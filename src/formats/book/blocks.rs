//! Puts in order the moves of a game that is set in blocks side by side.

use super::words::BookMove;
use crate::sort::ColdSort;

/// Reorders moves that were read across the lines, if they are meant to be read down the blocks.
pub(super) fn read_down(plies: &mut Vec<BookMove>) {
    let mut numbers: Vec<_> = plies.iter().filter_map(|ply| Some(ply.number?.value)).collect();
    numbers.dedup();
    if numbers.is_sorted() {
        return;
    }
    numbers.cold_sort();
    let is_complete = numbers.array_windows().all(|[one, next]| one + 1 == *next);
    let Some(keys) = (if is_complete { Some(rows(plies)) } else { blocks(plies) }) else { return };
    let mut keyed = Vec::from_iter(keys.into_iter().zip(plies.drain(..)));
    keyed.cold_sort_by_key(|&(key, _)| key);
    plies.extend(keyed.into_iter().map(|(_, ply)| ply));
}

/// The number that each move stands under.
fn rows(plies: &[BookMove]) -> Vec<usize> {
    let mut row = 0;
    let mut rows = Vec::new();
    for ply in plies {
        if let Some(number) = ply.number {
            row = usize::from(number.value);
        }
        rows.push(row);
    }
    rows
}

/// The block that each move stands in, from the left. This needs no sound numbers, only that they jump within most
/// lines. None if they do not.
fn blocks(plies: &[BookMove]) -> Option<Vec<usize>> {
    let mut blocks = Vec::new();
    let mut block = 0;
    let mut last_row = 0;
    let mut lines = 0;
    let mut split_lines = 0;
    for (ply, row) in plies.iter().zip(rows(plies)) {
        if ply.starts_line || blocks.is_empty() {
            block = 0;
            lines += 1;
        } else if row != last_row && row != last_row + 1 {
            block += 1;
            split_lines += usize::from(block == 1);
        }
        last_row = row;
        blocks.push(block);
    }
    (split_lines > 1 && 2 * split_lines > lines).then_some(blocks)
}
