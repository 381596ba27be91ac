//! One moment of a game: its diagram, and the words that go under it.

use crate::{
    game::replay::Game,
    rules::{
        board::{Diagram, Square},
        engine::{Action, Move},
        play::{Board, Spelling},
    },
    words::excerpt,
};

pub(crate) struct CaptionedDiagram {
    /// With the squares of the last move marked.
    pub diagram: Diagram,
    /// The last move and what follows from it; then the FEN.
    pub caption: Vec<String>,
}

impl CaptionedDiagram {
    /// The position after so many plies of the main line. None if the replay never got there.
    pub fn of(game: &Game<'_>, plies: u32) -> Option<CaptionedDiagram> {
        if plies > game.plies() {
            return None;
        }
        let mut cursor = game.cursor()?;
        let spelling = game.own_spelling()?;
        let mut marked = Vec::new();
        let mut moment = String::new();
        cursor.seek(plies.saturating_sub(1));
        if let Some(mv) = cursor.peek()
            && plies > 0
        {
            moment = format!("After {}, ", numbered(cursor.board(), mv, &spelling));
            marked = squares_of(cursor.board(), mv);
            cursor.step();
        }
        Some(CaptionedDiagram::new(cursor.board(), &spelling, &moment, marked))
    }

    /// A position that no move is known to have led to.
    pub fn of_board(board: &Board<'_>) -> CaptionedDiagram {
        CaptionedDiagram::new(board, &board.own_spelling(), "", Vec::new())
    }

    /// `moment` starts the caption.
    fn new(board: &Board<'_>, spelling: &Spelling, moment: &str, marked: Vec<Square>) -> CaptionedDiagram {
        let rules = excerpt(board.ruleset().name());
        let state = match board.finish() {
            Some(finish) => format!(": {}, {}", finish.ending.as_str(), finish.outcome),
            None if board.in_check() => ", in check".into(),
            None => String::new(),
        };
        let diagram = Diagram { marked, ..board.diagram(spelling) };
        let heading = format!("{moment}{} to move{state} ({rules})", diagram.side(board.turn()));
        CaptionedDiagram { diagram, caption: vec![heading, board.fen()] }
    }
}

/// "6. Nh6#" or "6... Kg8".
fn numbered(board: &Board<'_>, mv: Move, spelling: &Spelling) -> String {
    format!("{} {}", board.numeral(), board.spelled(mv, spelling))
}

/// Where a move starts and ends: one square for a drop, and none for a pass.
pub(super) fn squares_of(board: &Board<'_>, mv: Move) -> Vec<Square> {
    let mut squares = if mv.action == Action::Null { Vec::new() } else { vec![mv.from, board.destination(mv)] };
    squares.dedup();
    squares
}
