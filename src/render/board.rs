//! A position in the terminal. White's pieces are capitals, as in FEN.

use anstyle::{Ansi256Color, Style};
use unicode_width::UnicodeWidthChar;

use super::text::Coloring;
use crate::rules::board::{Color, Diagram, Figure, Square, Surface, Tile};

// Colours, by their numbers in the terminal's palette.
const LIGHT: u8 = 180;
const DARK: u8 = 137;
const MARKED: u8 = 143;
const WATER: u8 = 67;
const WHITE: u8 = 231;
const RED: u8 = 124;
const GREEN: u8 = 22;
const BLACK: u8 = 16;

/// The board from White's side, with marked squares in brackets, and a line for each pocket.
pub(crate) fn text(diagram: &Diagram, coloring: Coloring) -> String {
    seen_by(Color::White, diagram, coloring)
}

/// The same, with `viewer`'s side at the bottom.
pub(crate) fn seen_by(viewer: Color, diagram: &Diagram, coloring: Coloring) -> String {
    let geometry = diagram.geometry;
    let outwards = |count: u8| (0..count).map(move |step| viewer.pick(step, count - 1 - step));
    let far_bank = diagram.river_bank().filter(|_| coloring == Coloring::Colored).map(|bank| bank + viewer.pick(1, 0));
    let mut text = String::new();
    for rank in outwards(geometry.ranks).rev() {
        text += &format!("{:>2} ", rank + diagram.first_rank);
        let squares = outwards(geometry.files).filter_map(|file| geometry.square(file, rank));
        for square in squares {
            let cell = cell(diagram, square, viewer, coloring);
            // A marked symbol of two characters has its opening bracket in the gap before it.
            if cell.starts_with('+') && cell.ends_with(']') && text.ends_with(' ') {
                text.replace_range(text.len() - 1.., "[");
            }
            text += &cell;
        }
        text.truncate(text.trim_end().len());
        text.push('\n');
        if far_bank == Some(rank) {
            text += &format!("   {}\n", coloring.paint(style(WATER, LIGHT), "~~~".repeat(geometry.files.into())));
        }
    }
    text += "  ";
    text.extend(outwards(geometry.files).map(|file| format!("  {}", char::from(b'a' + file))));
    for color in Color::BOTH {
        let held = diagram.pockets.iter().filter(|(figure, _)| figure.color == color);
        let letters: String =
            held.flat_map(|(figure, count)| std::iter::repeat_n(color.case(figure.letter), (*count).into())).collect();
        if !letters.is_empty() {
            text += &format!("\n{} holds {letters}", diagram.side(color));
        }
    }
    text + "\n"
}

/// A square, three columns wide. Characters need colours, since two sides may share one.
fn cell(diagram: &Diagram, square: Square, viewer: Color, coloring: Coloring) -> String {
    let figure = diagram.cells[square.index()].as_ref();
    let is_marked = diagram.marked.contains(&square);
    let is_chequered = diagram.style.board == Surface::Chequered;
    let empty = if coloring == Coloring::Colored && is_chequered { " " } else { "." };
    let symbol = figure.map_or(empty.into(), Figure::symbol);
    let points_down = diagram.style.tiles == Some(Tile::Wedge) && figure.is_some_and(|figure| figure.color != viewer);
    let content = match figure.and_then(|figure| figure.character) {
        Some(character) if coloring == Coloring::Colored && character.width() == Some(2) => {
            format!("{}{character}", if points_down { 'v' } else { ' ' })
        }
        _ if is_marked => format!("{symbol:[>2}]"),
        _ => format!("{symbol:>2} "),
    };
    let ground = match (is_marked, diagram.is_dark(square)) {
        (true, _) => MARKED,
        (false, true) => DARK,
        (false, false) => LIGHT,
    };
    let (white, black) = match diagram.style.tiles {
        Some(Tile::Octagon) => (GREEN, RED),
        None if diagram.style.discs => (RED, BLACK),
        Some(Tile::Wedge) | None => (WHITE, BLACK),
    };
    coloring.paint(style(figure.map_or(BLACK, |figure| figure.color.pick(white, black)), ground), content)
}

fn style(color: u8, ground: u8) -> Style {
    Style::new().bold().fg_color(Some(Ansi256Color(color).into())).bg_color(Some(Ansi256Color(ground).into()))
}
