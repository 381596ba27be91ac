//! A solution as a book prints it: the board, the stipulation, the key and the main defences.

use indexmap::IndexMap;

use super::prose::{defences, finding, main_line, names, task};
use crate::{
    render::{
        board,
        text::{BOLD, Coloring, ERROR, GOOD, indented, safe, table},
    },
    solve::{Entry, Problem, Solution, Verdict},
    words::{count, excerpt, thousands},
};

pub(crate) fn text(entry: &Entry, solution: Option<&Solution>, coloring: Coloring) -> String {
    let names: String = names(entry).map(|name| format!(", {name}")).collect();
    let rules = entry.ruleset.as_deref().map_or_else(String::new, |name| format!(", under {}", excerpt(name)));
    let heading = format!("{}:{}: game {}{names}{rules}", entry.file, entry.line, entry.game);
    let body = match (&entry.problem, solution) {
        (Ok(problem), Some(solution)) => solved(problem, solution, coloring),
        (problem, _) => {
            format!("{}: {}", coloring.paint(ERROR, "not solved"), safe(problem.as_ref().err().map_or("", |why| why)))
        }
    };
    format!("{}\n{}\n", coloring.paint(BOLD, safe(&heading)), indented(&body))
}

/// How many problems came to each verdict or result.
pub(crate) fn summary(counts: &IndexMap<&'static str, u64>) -> String {
    let parts: Vec<_> = counts.iter().map(|(name, &problems)| format!("{} {name}", thousands(problems))).collect();
    let problems = count(counts.values().sum(), "problem");
    if parts.is_empty() { problems + "\n" } else { format!("{problems}: {}\n", parts.join(", ")) }
}

fn solved(problem: &Problem, solution: &Solution, coloring: Coloring) -> String {
    let board = problem.board();
    let mut text = board::text(&board.diagram(&board.own_spelling()), coloring) + &task(problem);
    if let Some(verdict) = solution.verdict {
        let style = if verdict == Verdict::Sound { GOOD } else { ERROR };
        text += &format!(": {}", coloring.paint(style, <&str>::from(verdict)));
    }
    text += &format!("\n{}.\n", finding(problem, solution));
    if let Some(line) = main_line(&board, solution) {
        text += &wrapped(vec![line]);
    }
    let defences = defences(&board, solution);
    if defences.is_empty() { text } else { text + "Other defences:\n" + &wrapped(defences) }
}

fn wrapped(lines: Vec<String>) -> String {
    indented(&table(&[], lines.into_iter().map(|line| [line])))
}
