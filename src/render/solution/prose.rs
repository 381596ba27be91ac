//! A solution in the words of a book, for the terminal and the sheet alike.

use indexmap::IndexMap;

use super::line::{numbered, reason, san};
use crate::{
    rules::{board::Color, engine::Move, play::Board},
    solve::{Answer, Entry, Problem, Solution},
    words::{excerpt, list},
};

/// How many defences are shown, where those with the same answer count as one.
const DEFENCES_SHOWN: usize = 6;

/// What the record calls a problem.
pub(super) fn names(entry: &Entry) -> impl Iterator<Item = String> {
    entry.name.clone().into_iter().chain(entry.id.as_deref().map(|id| excerpt(id).into_owned()))
}

fn side<'r>(board: &Board<'r>, color: Color) -> &'r str {
    board.ruleset().names.side(color)
}

/// "White to mate in 6".
pub(super) fn task(problem: &Problem) -> String {
    let board = problem.board();
    let asked = problem.stipulation;
    let us = side(&board, board.turn());
    asked.moves.map_or_else(|| format!("{us} to move"), |moves| format!("{us} to {} in {moves}", asked.aim))
}

/// "Rh8+ mates in 6".
pub(super) fn finding(problem: &Problem, solution: &Solution) -> String {
    let board = problem.board();
    let asked = problem.stipulation;
    let us = side(&board, board.turn());
    let aim = asked.aim;
    let keys = || list(solution.keys.iter().flat_map(|&key| san(&board, &[key])), "and");
    let is_one = solution.keys.len() == 1;
    match (reason(problem, solution), solution.answer) {
        (Some(reason), Answer::Unknown) => format!("Unknown: {reason}"),
        (Some(reason), Answer::Win(moves)) if solution.unfinished.is_some() => {
            let key = san(&board, &solution.line).into_iter().next().unwrap_or_default();
            let at_most = if solution.may_be_shorter() { "at most " } else { "" };
            let others = if is_one { String::new() } else { format!(" (the keys so far are {})", keys()) };
            format!("{key} {aim}s in {at_most}{moves}{others}, but {reason}")
        }
        (Some(reason), Answer::None) if board.finish().is_none() => {
            format!("{us} cannot force it with checks; {reason}")
        }
        (Some(reason), _) => format!("Nothing to solve: {reason}"),
        (_, Answer::Win(moves)) if is_one => format!("{} {aim}s in {moves}", keys()),
        (_, Answer::Win(moves)) => match asked.moves.filter(|&most| most > moves) {
            Some(most) => format!("{} {aim} in {most} or fewer; the shortest {aim} is in {moves}", keys()),
            None => format!("{} {aim} in {moves}", keys()),
        },
        (_, Answer::Loss(moves)) => format!("{us} loses: {} {aim}s in {moves}", side(&board, !board.turn())),
        (_, Answer::Draw) => format!("A draw: neither side can force a {aim}"),
        (_, Answer::None | Answer::Unknown) => format!("{us} cannot force it"),
    }
}

/// Best play for both sides, and how it ends.
pub(super) fn main_line(board: &Board<'_>, solution: &Solution) -> Option<String> {
    let line = &solution.line;
    (!line.is_empty()).then(|| numbered(board, line).join(" ") + &ending(board, line))
}

/// " (1-0 bare-king)", if the line ends the game.
fn ending(board: &Board<'_>, line: &[Move]) -> String {
    let mut board = board.clone();
    for &mv in line {
        board.play(mv);
    }
    board.finish().map_or_else(String::new, |finish| format!(" ({} {})", finish.outcome, finish.ending))
}

/// The replies to the key other than the line's own. Those that meet the same answer share a row.
pub(super) fn defences(board: &Board<'_>, solution: &Solution) -> Vec<String> {
    let [key, main, ..] = solution.line[..] else { return Vec::new() };
    let mut board = board.clone();
    board.play(key);
    let mut groups = IndexMap::<_, Vec<&[Move]>>::new();
    for line in solution.defences.iter().filter(|line| line[0] != main) {
        groups.entry((line.get(1), line.len())).or_default().push(line);
    }
    let row = |lines: &Vec<&[Move]>| {
        let others: Vec<_> = lines[1..].iter().flat_map(|line| san(&board, &line[..1])).collect();
        let others = if others.is_empty() { String::new() } else { format!(" (likewise {})", others.join(", ")) };
        numbered(&board, lines[0]).join(" ") + &others
    };
    let more: usize = groups.values().skip(DEFENCES_SHOWN).map(Vec::len).sum();
    let more = (more > 0).then(|| format!("and {more} more, none longer"));
    groups.values().take(DEFENCES_SHOWN).map(row).chain(more).collect()
}
