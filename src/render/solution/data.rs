//! A solution as a JSON object or a CSV row.

use serde::Serialize;

use super::line::{reason, san};
use crate::{
    formats::{
        Format,
        write::{Row, RowColumn, RowWriter},
    },
    solve::{Entry, Problem, Solution},
    sort::ColdSort,
};

/// What a problem comes to: a row of `adli solve --format jsonl`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solved {
    /// The name of its file. Empty for a position that was given.
    pub file: String,
    /// Its place in that file, from 1.
    pub game: u64,
    /// EPD's name for the position.
    pub id: Option<String>,
    /// The name of the rules that it was solved under.
    pub ruleset: Option<String>,
    /// The position.
    pub fen: Option<String>,
    /// As in `mate in 3`. None if no number of moves is asked.
    pub stipulation: Option<String>,
    /// How the side to move fares: `win`, `draw`, `loss`, `none` (no win in time) or `unknown`.
    pub result: Option<&'static str>,
    /// How many moves the winner needs. If there is a `reason`, fewer may do.
    pub moves: Option<u32>,
    /// Every first move that wins in time, in UCI. If there is a `reason`, those that were found.
    pub keys: Vec<String>,
    /// Best play for both sides, in SAN.
    pub line: Vec<String>,
    /// On the stipulation: `sound`, `cooked`, `short`, `wrong-key` or `no-solution`.
    pub verdict: Option<&'static str>,
    /// Why there is no result, or none that a search found; or what a bound has left open about a win.
    pub reason: Option<String>,
}

pub(crate) fn encode(out: &mut Vec<u8>, entry: &Entry, solution: Option<&Solution>, format: Format) {
    RowWriter::new(format).push(out, &Solved::new(entry, solution));
}

impl Solved {
    pub(crate) fn new(entry: &Entry, solution: Option<&Solution>) -> Solved {
        let mut row = Solved {
            file: entry.file.clone(),
            game: entry.game,
            id: entry.id.clone(),
            ruleset: entry.ruleset.clone(),
            result: solution.map(|solution| solution.answer.into()),
            moves: solution.and_then(|solution| solution.answer.moves()),
            verdict: solution.and_then(|solution| solution.verdict).map(Into::into),
            ..Solved::default()
        };
        match &entry.problem {
            Ok(problem) => row.describe(problem, solution),
            Err(why) => row.reason = Some(why.clone()),
        }
        row
    }

    /// Fills the cells that need a position.
    fn describe(&mut self, problem: &Problem, solution: Option<&Solution>) {
        let board = problem.board();
        self.fen = Some(board.fen());
        self.stipulation = problem.stipulation.moves.map(|moves| format!("{} in {moves}", problem.stipulation.aim));
        let Some(solution) = solution else { return };
        self.keys = solution.keys.iter().map(|&key| board.uci(key, &board.own_spelling()).chars().collect()).collect();
        self.keys.cold_sort();
        self.line = san(&board, &solution.line);
        self.reason = reason(problem, solution);
    }
}

impl Row for Solved {
    fn columns<'c>() -> &'c [RowColumn<Self>] {
        &[
            ("file", |row| row.file.as_str().into()),
            ("game", |row| row.game.cast_signed().into()),
            ("id", |row| row.id.as_deref().into()),
            ("ruleset", |row| row.ruleset.as_deref().into()),
            ("fen", |row| row.fen.as_deref().into()),
            ("stipulation", |row| row.stipulation.as_deref().into()),
            ("result", |row| row.result.into()),
            ("moves", |row| row.moves.map(i64::from).into()),
            ("keys", |row| row.keys.join(" ").into()),
            ("line", |row| row.line.join(" ").into()),
            ("verdict", |row| row.verdict.into()),
            ("reason", |row| row.reason.as_deref().into()),
        ]
    }
}
