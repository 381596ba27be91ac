//! A record as a problem, with nothing borrowed, so that any thread can solve it.

use super::{Aim, Stipulation};
use crate::{
    game::replay::Game,
    rules::{
        board::SquareSet,
        engine::{self, Ending, Move},
        notation::{san::san, whole},
        play::{Board, Position, board::AnyPosition},
        ruleset::at_any_width,
    },
};

#[derive(Debug)]
pub(crate) struct Problem {
    start: Position,
    pub stipulation: Stipulation,
    /// The legal moves among those that the record gives as the key. None if it gives none.
    pub(super) claimed: Option<Vec<Move>>,
}

impl Problem {
    /// The problem of a game's starting position, or why it has none. `asked` overrides its own stipulation.
    fn new(game: &Game<'_>, asked: Stipulation) -> Result<Problem, String> {
        let Some(mut cursor) = game.cursor() else {
            return Err(game.first_error().map_or("it has no position".into(), |error| error.message.clone()));
        };
        // A puzzle may start with the opponent's move.
        for _ in 1..game.tag("SolutionPly").and_then(|ply| ply.parse::<u16>().ok()).unwrap_or(1) {
            if !cursor.forward() {
                return Err("its moves end before the ply of its SolutionPly tag".into());
            }
        }
        let board = cursor.board();
        let best_moves = || {
            let text = game.tag("bm")?;
            let written: Vec<_> = text.split([' ', ',', '!']).filter_map(|word| whole(san, word)).collect();
            (!written.is_empty()).then(|| written.into_iter().filter_map(|san| game.resolve(board, san)).collect())
        };
        let mut problem = Problem {
            start: cursor.position(),
            stipulation: asked.of(game, board.turn())?,
            claimed: cursor.next_index().map(|_| cursor.peek().into_iter().collect()).or_else(best_moves),
        };
        // A tsume problem's length is that of its solution.
        let length = game.plies() - cursor.ply();
        if problem.stipulation.moves.is_none()
            && problem.is_tsume()
            && game.ending() == Some(Ending::Checkmate)
            && length > 0
        {
            problem.stipulation = Stipulation { aim: Aim::Mate, moves: Some(length.div_ceil(2)) };
        }
        Ok(problem)
    }

    pub fn is_tsume(&self) -> bool {
        at_any_width!(AnyPosition, &self.board().position, position => is_tsume(position))
    }

    pub fn board(&self) -> Board<'_> {
        self.start.board()
    }
}

/// Whether the attacker's king has been left out, which asks for a check on every move.
pub(super) fn is_tsume<B: SquareSet>(position: &engine::Position<'_, B>) -> bool {
    position.laws().optional_kings && position.king(position.turn()).is_none()
}

/// A record under one ruleset, whether or not it makes a problem.
#[derive(Debug)]
pub(crate) struct Entry {
    pub file: String,
    pub game: u64,
    pub line: u64,
    /// EPD's name for the position.
    pub id: Option<String>,
    /// The players, or else the event.
    pub name: Option<String>,
    pub ruleset: Option<String>,
    pub problem: Result<Problem, String>,
    /// The position of a record that makes no problem, and what it stipulates.
    pub unsolved: Option<(Position, Option<String>)>,
}

impl Entry {
    /// For a position that stands in no file.
    pub fn of_position(start: Position, stipulation: Stipulation) -> Entry {
        let ruleset = Some(start.ruleset().name().into());
        let problem = Ok(Problem { start, stipulation, claimed: None });
        Entry { file: String::new(), game: 1, line: 1, id: None, name: None, ruleset, problem, unsolved: None }
    }

    pub fn new(game: &Game<'_>, name: Option<String>, asked: Stipulation) -> Entry {
        let problem = Problem::new(game, asked);
        let start = game.cursor().filter(|_| problem.is_err());
        Entry {
            file: game.file().into(),
            game: game.number(),
            line: game.line(),
            id: game.tag("id").map(Into::into),
            name,
            ruleset: game.ruleset().map(|ruleset| ruleset.name().into()),
            problem,
            unsolved: start.map(|start| (start.position(), game.tag("Stipulation").map(Into::into))),
        }
    }
}
