//! A position as a picture.

use crate::{
    game::replay::Game,
    render::{
        board,
        caption::CaptionedDiagram,
        svg,
        text::{Coloring, safe},
    },
    rules::{board::Color, play::Position},
};

/// A position, to be drawn as SVG or as text, with a caption that says whose move it is and gives the FEN.
///
/// ```
/// let position = adli::Position::default().after("e4")?;
/// let drawing = adli::Drawing::of(&position).flipped(true);
/// assert!(drawing.svg().starts_with("<svg"));
/// assert!(drawing.text().contains("Black to move"));
/// # Ok::<(), adli::PositionError>(())
/// ```
#[must_use]
pub struct Drawing {
    pub(crate) picture: CaptionedDiagram,
    /// The side at the bottom.
    viewer: Color,
}

impl Drawing {
    /// Of a position, from White's side.
    pub fn of(position: &Position) -> Drawing {
        Drawing { picture: CaptionedDiagram::of_board(&position.board()), viewer: Color::White }
    }

    /// Of a game after so many plies of its main line, with the last move marked. None if the replay never got there.
    pub fn of_game(game: &Game<'_>, plies: u32) -> Option<Drawing> {
        Some(Drawing { picture: CaptionedDiagram::of(game, plies)?, viewer: Color::White })
    }

    /// Whether Black is at the bottom.
    pub fn flipped(self, is_flipped: bool) -> Drawing {
        Drawing { viewer: if is_flipped { Color::Black } else { Color::White }, ..self }
    }

    /// Leaves the board alone.
    pub fn without_caption(mut self) -> Drawing {
        self.picture.caption.clear();
        self
    }

    /// A whole document. It has no id, class or style sheet, so a page may hold any number.
    pub fn svg(&self) -> String {
        svg::seen_by(self.viewer, &self.picture.diagram, &self.picture.caption)
    }

    /// Lines for a terminal, without colours.
    pub fn text(&self) -> String {
        self.text_in(Coloring::Plain)
    }

    pub(crate) fn text_in(&self, coloring: Coloring) -> String {
        let mut text = board::seen_by(self.viewer, &self.picture.diagram, coloring);
        for line in &self.picture.caption {
            text.extend([&safe(line), "\n"]);
        }
        text
    }
}
