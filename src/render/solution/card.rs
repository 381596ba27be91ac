//! A problem on a printable sheet.

use super::prose::{defences, finding, main_line, names, task};
use crate::{
    render::{
        sheet::{Card, Sheet},
        svg,
        text::safe,
    },
    solve::{Entry, Solution},
    words::excerpt,
};

/// White is at the bottom, as in any book of problems.
pub(crate) fn card(entry: &Entry, solution: Option<&Solution>) -> Card {
    let name = safe(&names(entry).collect::<Vec<_>>().join(", ")).into_owned();
    let rules = safe(&excerpt(entry.ruleset.as_deref().unwrap_or_default())).into_owned();
    let (Ok(problem), Some(solution)) = (&entry.problem, solution) else {
        let why = entry.problem.as_ref().err().map(|why| safe(why).into_owned());
        let board = entry.unsolved.as_ref().map(|(start, _)| start.board());
        let stipulation = entry.unsolved.as_ref().and_then(|(_, stipulation)| stipulation.as_deref());
        return Card {
            task: stipulation.map_or("Not solved".into(), |task| format!("{}, not solved", safe(&excerpt(task)))),
            svg: board.map(|board| svg::diagram(&board.diagram(&board.own_spelling()))).unwrap_or_default(),
            name,
            details: rules,
            answer: Vec::from_iter(why),
        };
    };
    let board = problem.board();
    let answer = [finding(problem, solution) + "."].into_iter().chain(main_line(&board, solution));
    Card {
        task: task(problem),
        svg: svg::diagram(&board.diagram(&board.own_spelling())),
        name,
        details: solution.verdict.map_or(rules.clone(), |verdict| format!("{rules}, {}", <&str>::from(verdict))),
        answer: answer.chain(defences(&board, solution)).collect(),
    }
}

/// The printable sheet of these cards. `problems` is the total, with those that a sheet has no room for.
pub(crate) fn sheet(cards: &[Card], problems: u64) -> Sheet<'_> {
    Sheet { nouns: ["problem", "Solution"], cards, total: problems }
}
