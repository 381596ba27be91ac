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

#[derive(Default, Serialize)]
pub(crate) struct SolutionRow<'a> {
    file: &'a str,
    game: u64,
    id: Option<&'a str>,
    ruleset: Option<&'a str>,
    fen: Option<String>,
    stipulation: Option<String>,
    result: Option<&'static str>,
    moves: Option<u32>,
    /// In UCI.
    keys: Vec<String>,
    /// In SAN.
    line: Vec<String>,
    verdict: Option<&'static str>,
    reason: Option<String>,
}

pub(crate) fn encode(out: &mut Vec<u8>, entry: &Entry, solution: Option<&Solution>, format: Format) {
    RowWriter::new(format).push(out, &SolutionRow::new(entry, solution));
}

impl<'a> SolutionRow<'a> {
    fn new(entry: &'a Entry, solution: Option<&Solution>) -> SolutionRow<'a> {
        let mut row = SolutionRow {
            file: &entry.file,
            game: entry.game,
            id: entry.id.as_deref(),
            ruleset: entry.ruleset.as_deref(),
            result: solution.map(|solution| solution.answer.into()),
            moves: solution.and_then(|solution| solution.answer.moves()),
            verdict: solution.and_then(|solution| solution.verdict).map(Into::into),
            ..SolutionRow::default()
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
        self.reason = reason(problem, solution.answer);
    }
}

impl Row for SolutionRow<'_> {
    fn columns<'c>() -> &'c [RowColumn<Self>] {
        &[
            ("file", |row| row.file.into()),
            ("game", |row| row.game.cast_signed().into()),
            ("id", |row| row.id.into()),
            ("ruleset", |row| row.ruleset.into()),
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
