//! A solution as a book prints it: the board, the stipulation, the key and the main defences.

use indexmap::IndexMap;

use super::line::{numbered, reason, san};
use crate::{
    render::{
        board,
        text::{BOLD, ERROR, GOOD, Ink, indented, safe, table},
    },
    rules::{engine::Move, play::Board},
    solve::{Answer, Entry, Problem, Solution, Verdict},
    words::{count, excerpt, list, thousands},
};

/// How many defences are shown, where those with the same answer count as one.
const DEFENCES_SHOWN: usize = 6;

pub(crate) fn text(entry: &Entry, solution: Option<&Solution>, ink: Ink) -> String {
    let id = entry.id.as_deref().map_or_else(String::new, |id| format!(", {}", excerpt(id)));
    let rules = entry.ruleset.as_deref().map_or_else(String::new, |name| format!(", under {}", excerpt(name)));
    let heading = format!("{}:{}: {}{id}{rules}", entry.file, entry.line, entry.title);
    let body = match (&entry.problem, solution) {
        (Ok(problem), Some(solution)) => solved(problem, solution, ink),
        (problem, _) => {
            format!("{}: {}", ink.paint(ERROR, "not solved"), safe(problem.as_ref().err().map_or("", |why| why)))
        }
    };
    format!("{}\n{}\n", ink.paint(BOLD, safe(&heading)), indented(&body))
}

/// How many problems came to each verdict or result.
pub(crate) fn summary(counts: &IndexMap<&'static str, u64>) -> String {
    let parts: Vec<_> = counts.iter().map(|(name, &problems)| format!("{} {name}", thousands(problems))).collect();
    format!(
        "{}{}{}\n",
        count(counts.values().sum(), "problem"),
        if parts.is_empty() { "" } else { ": " },
        parts.join(", ")
    )
}

fn solved(problem: &Problem, solution: &Solution, ink: Ink) -> String {
    let (board, asked) = (problem.board(), problem.stipulation);
    let (us, aim) = (board.turn(), asked.aim);
    let mut text = board::text(&board.diagram(&board.own_spelling()), ink);
    text += &asked.moves.map_or_else(|| format!("{us} to move"), |moves| format!("{us} to {aim} in {moves}"));
    if let Some(verdict) = solution.verdict {
        text +=
            &format!(": {}", ink.paint(if verdict == Verdict::Sound { GOOD } else { ERROR }, <&str>::from(verdict)));
    }
    let keys = || list(solution.keys.iter().flat_map(|&key| san(&board, &[key])), "and");
    let is_one = solution.keys.len() == 1;
    let finding = match (reason(problem, solution.answer), solution.answer) {
        (Some(reason), Answer::Unknown { .. }) => format!("Unknown: {reason}"),
        (Some(reason), _) => format!("Nothing to solve: {reason}"),
        (_, Answer::Win(moves)) if is_one => format!("{} {aim}s in {moves}", keys()),
        (_, Answer::Win(moves)) => match asked.moves.filter(|&most| most > moves) {
            Some(most) => format!("{} {aim} in {most} or fewer; the shortest {aim} is in {moves}", keys()),
            None => format!("{} {aim} in {moves}", keys()),
        },
        (_, Answer::Loss(moves)) => format!("{us} loses: {} {aim}s in {moves}", !us),
        (_, Answer::Draw) => format!("A draw: neither side can force a {aim}"),
        (_, Answer::None | Answer::Unknown { .. }) => format!("{us} cannot force it"),
    };
    text += &format!("\n{finding}.\n");
    if !solution.line.is_empty() {
        text += &indented(&table(
            &[],
            [[format!("{} {}", numbered(&board, &solution.line).join(" "), ending(&board, &solution.line))]],
        ));
    }
    text + &defences(&board, solution)
}

/// "(1-0 bare-king)".
fn ending(board: &Board<'_>, line: &[Move]) -> String {
    let mut board = board.clone();
    line.iter().for_each(|&mv| board.play(mv));
    board.finish().map_or_else(String::new, |finish| format!("({} {})", finish.outcome, finish.ending))
}

/// The replies to the key other than the line's own. Those that meet the same answer share a row.
fn defences(board: &Board<'_>, solution: &Solution) -> String {
    let [key, main, ..] = solution.line[..] else { return String::new() };
    let mut board = board.clone();
    board.play(key);
    let mut groups = IndexMap::<_, Vec<&[Move]>>::new();
    for line in solution.defences.iter().filter(|line| line[0] != main) {
        groups.entry((line.get(1), line.len())).or_default().push(line);
    }
    let row = |lines: &Vec<&[Move]>| {
        let others: Vec<_> = lines[1..].iter().flat_map(|line| san(&board, &line[..1])).collect();
        let others = if others.is_empty() { String::new() } else { format!(" (likewise {})", others.join(", ")) };
        [numbered(&board, lines[0]).join(" ") + &others]
    };
    let more: usize = groups.values().skip(DEFENCES_SHOWN).map(Vec::len).sum();
    let more = (more > 0).then(|| [format!("and {more} more, none longer")]);
    if groups.is_empty() {
        return String::new();
    }
    format!("Other defences:\n{}", indented(&table(&[], groups.values().take(DEFENCES_SHOWN).map(row).chain(more))))
}
