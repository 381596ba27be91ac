//! A position in the terminal. White's pieces are capitals, as in FEN.

use anstyle::{Ansi256Color, Style};

use super::text::Ink;
use crate::rules::board::{Color, Diagram};

/// The board from White's side, with marked squares in brackets, and a line for each pocket.
pub(crate) fn text(diagram: &Diagram, ink: Ink) -> String {
    seen_by(Color::White, diagram, ink)
}

/// The same, with `viewer`'s side at the bottom.
pub(crate) fn seen_by(viewer: Color, diagram: &Diagram, ink: Ink) -> String {
    let geometry = diagram.geometry;
    let outwards = |count: u8| (0..count).map(move |step| viewer.pick(step, count - 1 - step));
    let mut text = String::new();
    for rank in outwards(geometry.ranks).rev() {
        text += &format!("{:>2} ", rank + diagram.first_rank);
        for (file, square) in outwards(geometry.files).filter_map(|file| Some((file, geometry.square(file, rank)?))) {
            let figure = diagram.cells[square.index()].as_ref();
            let is_marked = diagram.marked.contains(&square);
            let letter =
                figure.map_or(if ink == Ink::Plain { '.' } else { ' ' }, |figure| figure.color.case(figure.letter));
            let shade = match (is_marked, (file + rank) % 2) {
                (true, _) => 143,
                (false, 0) => 137,
                (false, _) => 180,
            };
            let side = figure.map_or(Color::Black, |figure| figure.color);
            let style = Style::new()
                .bold()
                .fg_color(Some(Ansi256Color(side.pick(231, 16)).into()))
                .bg_color(Some(Ansi256Color(shade).into()));
            text += &ink.paint(style, if is_marked { format!("[{letter}]") } else { format!(" {letter} ") });
        }
        text.truncate(text.trim_end().len());
        text.push('\n');
    }
    text += "  ";
    text.extend(outwards(geometry.files).map(|file| format!("  {}", char::from(b'a' + file))));
    for color in Color::BOTH {
        let held = diagram.pockets.iter().filter(|(figure, _)| figure.color == color);
        let letters: String =
            held.flat_map(|(figure, count)| std::iter::repeat_n(color.case(figure.letter), (*count).into())).collect();
        if !letters.is_empty() {
            text += &format!("\n{color} holds {letters}");
        }
    }
    text + "\n"
}
