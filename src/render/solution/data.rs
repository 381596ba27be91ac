//! A solution as a JSON object or a CSV row.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::line::{reason, san};
use crate::{
    formats::{Format, csv::CsvRows, table::RowSink, write::push_json},
    query::Value,
    solve::{Entry, Solution},
    sort::ColdSort,
};

pub(crate) const COLUMNS: [&str; 12] =
    ["file", "game", "id", "ruleset", "fen", "stipulation", "result", "moves", "keys", "line", "verdict", "reason"];

pub(crate) fn encode(out: &mut Vec<u8>, entry: &Entry, solution: Option<&Solution>, format: Format) {
    let problem = entry.problem.as_ref().ok();
    let solved = problem.zip(solution);
    let keys = solved.map(|(problem, solution)| {
        let (board, mut keys) = (problem.board(), vec![String::new(); solution.keys.len()]);
        keys.iter_mut().zip(&solution.keys).for_each(|(text, &key)| board.write_uci(text, key, &board.own_spelling()));
        keys.cold_sort();
        keys
    });
    let cells: [Json; COLUMNS.len()] = [
        json!(entry.file),
        json!(entry.game),
        json!(entry.id),
        json!(entry.ruleset),
        json!(problem.map(|problem| problem.board().fen())),
        json!(
            problem.and_then(|problem| Some(format!("{} in {}", problem.stipulation.aim, problem.stipulation.moves?)))
        ),
        json!(solution.map(|solution| <&str>::from(solution.answer))),
        json!(solution.and_then(|solution| solution.answer.moves())),
        json!(keys.unwrap_or_default()),
        json!(solved.map(|(problem, solution)| san(&problem.board(), &solution.line)).unwrap_or_default()),
        json!(solution.and_then(|solution| solution.verdict.map(<&str>::from))),
        json!(
            solved
                .and_then(|(problem, solution)| reason(problem, solution.answer))
                .as_ref()
                .or(entry.problem.as_ref().err())
        ),
    ];
    if format == Format::Csv {
        CsvRows::new(false).to(out).row(cells.iter().map(cell));
    } else {
        push_json(out, &COLUMNS.into_iter().zip(cells).collect::<IndexMap<_, _>>(), format);
    }
}

/// A list is separated by spaces.
fn cell(json: &Json) -> Value<'_> {
    match json {
        Json::Array(items) => items.iter().filter_map(Json::as_str).collect::<Vec<_>>().join(" ").into(),
        Json::Number(number) => number.as_i64().into(),
        _ => json.as_str().into(),
    }
}
