//! What all forms say alike: lines of play, and why there is no answer.

use crate::{
    rules::{board::Color, engine::Move, play::Board},
    solve::{Answer, Limit, Problem, Solution, Unfinished},
    words::{count, option},
};

/// Each move as SAN.
pub(super) fn san(board: &Board<'_>, line: &[Move]) -> Vec<String> {
    let spelling = board.own_spelling();
    let mut board = board.clone();
    let mut moves = Vec::new();
    for &mv in line {
        let mut text = String::new();
        board.write_and_play(&mut text, mv, &spelling);
        moves.push(text);
    }
    moves
}

/// The same with move numbers, each bound to its move so that no line breaks between them.
pub(super) fn numbered(board: &Board<'_>, line: &[Move]) -> Vec<String> {
    let mut words = san(board, line);
    let mut board = board.clone();
    for (index, (word, &mv)) in words.iter_mut().zip(line).enumerate() {
        if index == 0 || board.turn() == Color::White {
            word.insert_str(0, &board.numeral());
        }
        board.play(mv);
    }
    words
}

/// Why there is no answer, or no whole one: the game is over already, or the solver reached a limit. Or why a
/// tsume problem may only seem to have no solution.
pub(super) fn reason(problem: &Problem, solution: &Solution) -> Option<String> {
    if let Some(finish) = problem.board().finish() {
        return Some(format!("the game is already over: {}, {}", finish.ending, finish.outcome));
    }
    if solution.answer == Answer::None && problem.is_tsume() {
        return Some("every interposition was counted as a defence, though composers ignore a futile one".into());
    }
    let Unfinished { limit, ruled_out } = solution.unfinished?;
    let bound = match limit {
        Limit::Nodes if problem.stipulation.moves.is_none() => {
            format!("the bound on time was reached; give {}, or raise {}", option("moves"), option("max_nodes"))
        }
        Limit::Nodes if solution.answer != Answer::Unknown => {
            format!("the search does not fit the bound on time; raise {}", option("max_nodes"))
        }
        Limit::Nodes => format!("the bound on time was reached; raise {}", option("max_nodes")),
        Limit::Memory => format!("the bound on memory was reached; raise {}", option("max_memory")),
        Limit::Depth => "the play is longer than the solver can follow".into(),
    };
    let aim = problem.stipulation.aim;
    Some(match solution.answer {
        Answer::Win(moves) if solution.may_be_shorter() => {
            format!("other keys, and a {aim} in {}, are not ruled out: {bound}", range(ruled_out + 1, moves - 1))
        }
        Answer::Win(_) => format!("other keys are not ruled out: {bound}"),
        _ if ruled_out == 0 => bound,
        _ => format!("there is no {aim} in {}, and then {bound}", count(ruled_out.into(), "move")),
    })
}

/// "6", or "4 to 6".
fn range(least: u32, most: u32) -> String {
    if least == most { least.to_string() } else { format!("{least} to {most}") }
}
