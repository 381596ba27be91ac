//! The board as it is printed in Japan, and in KIF.

use super::grid::Grid;
use crate::rules::{
    board::{Color, Diagram},
    notation::{
        script::{KANJI_DIGITS, PIECES, PieceName, Script},
        usi::Address,
    },
};

const BORDER: &str = "+---------------------------+\n";

/// With the squares named as in `script`. None for a board that is not shogi's.
pub(crate) fn printed(diagram: &Diagram, script: Script) -> Option<String> {
    let marked = diagram.marked.first().map(|&square| Address::of(square, diagram.geometry));
    Some(print(&Grid::of(diagram)?, script, marked))
}

/// Gote's pieces have a `v` before them. On the marked square that is `V`, and anything else has `>`.
pub(super) fn print(grid: &Grid, script: Script, marked: Option<Address>) -> String {
    let mut text = hand(grid, Color::Black) + " ";
    text.extend((1..=9).rev().flat_map(|file| [' ', Script::Kif.file(file)]));
    text.extend(["\n", BORDER]);
    for rank in 1..=9 {
        text.push('|');
        for square in (1..=9).rev().map(|file| Address { file, rank }) {
            let is_gotes = grid[square].is_some_and(|piece| Color::of_letter(piece.letter) == Color::Black);
            text.push(match (is_gotes, marked == Some(square)) {
                (true, true) => 'V',
                (true, false) => 'v',
                (false, true) => '>',
                (false, false) => ' ',
            });
            text.push(grid[square].and_then(PieceName::of).map_or('・', |name| name.character));
        }
        text.extend(['|', script.rank(rank), '\n']);
    }
    text + BORDER + &hand(grid, Color::White)
}

fn hand(grid: &Grid, color: Color) -> String {
    let held = PIECES.iter().zip(grid.hands[color.index()]).filter(|&(_, count)| count > 0);
    let pieces = Vec::from_iter(held.map(|(name, count)| format!("{}{}", name.character, numeral(count))));
    let pieces = if pieces.is_empty() { "なし".into() } else { pieces.join("\u{3000}") };
    format!("{}の持駒：{pieces}\n", color.pick("先手", "後手"))
}

/// One is left unsaid.
fn numeral(count: u8) -> String {
    let digit = |value: u8| KANJI_DIGITS.get(usize::from(value).checked_sub(1)?).copied();
    let tens = [digit(count / 10).filter(|_| count >= 20), (count >= 10).then_some('十')];
    tens.into_iter().chain([digit(count % 10).filter(|_| count > 1)]).flatten().collect()
}
