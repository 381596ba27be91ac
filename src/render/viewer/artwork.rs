//! The board and pieces with which the page draws a ruleset's positions.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    render::svg,
    rules::{
        board::{Color, Diagram, Figure, Tile},
        play::{Board, Spelling, diagram::figures},
    },
};

/// All that an artwork's drawings depend on. Games that agree in it share them.
#[derive(Hash)]
pub(super) struct Artwork {
    /// With nothing on it.
    board: Diagram,
    figures: Vec<Figure>,
}

/// Pairs are White's and then Black's.
#[derive(Serialize)]
pub(super) struct Drawings {
    files: u8,
    ranks: u8,
    square: u32,
    margin: u32,
    /// From each side.
    boards: [String; 2],
    sides: [String; 2],
    paints: [&'static str; 2],
    mark: String,
    /// By their symbols in FEN, as White sees them.
    pieces: BTreeMap<String, String>,
    /// Whether the pieces turn with the board.
    point: bool,
}

impl Artwork {
    pub fn of(board: &Board<'_>, spelling: &Spelling) -> Artwork {
        let cells = Vec::new();
        let pockets = Vec::new();
        let turn = Color::White;
        Artwork {
            board: Diagram { cells, pockets, turn, ..board.diagram(spelling) },
            figures: figures(board.ruleset(), &board.own_spelling()),
        }
    }

    pub fn draw(&self) -> Drawings {
        let Diagram { geometry, style, .. } = self.board;
        let piece = |figure: &Figure| (figure.symbol(), svg::piece(figure, &self.board, Color::White));
        Drawings {
            files: geometry.files,
            ranks: geometry.ranks,
            square: svg::SQUARE,
            margin: svg::MARGIN,
            boards: Color::BOTH.map(|viewer| svg::empty_board(viewer, &self.board)),
            sides: self.board.sides.clone(),
            paints: Color::BOTH.map(|color| svg::paint(color, style)),
            mark: svg::mark(style.board),
            pieces: self.figures.iter().map(piece).collect(),
            point: style.tiles == Some(Tile::Wedge),
        }
    }
}
