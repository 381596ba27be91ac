//! What all forms say alike: lines of play, and why there is no answer.

use crate::{
    rules::{board::Color, engine::Move, play::Board},
    solve::{Answer, Limit, Problem},
    words::count,
};

/// Each move as SAN.
pub(super) fn san(board: &Board<'_>, line: &[Move]) -> Vec<String> {
    let (mut board, spelling) = (board.clone(), board.own_spelling());
    let spell = |&mv| {
        let mut text = String::new();
        board.write_and_play(&mut text, mv, &spelling);
        text
    };
    line.iter().map(spell).collect()
}

/// The same with move numbers, each bound to its move so that no line breaks between them.
pub(super) fn numbered(board: &Board<'_>, line: &[Move]) -> Vec<String> {
    let mut at = board.clone();
    let number = |(index, (text, &mv)): (usize, (String, _))| {
        let text = if index == 0 || at.turn() == Color::White { format!("{}{text}", at.numeral()) } else { text };
        at.play(mv);
        text
    };
    san(board, line).into_iter().zip(line).enumerate().map(number).collect()
}

/// Why an answer is not what a search would have found.
pub(super) fn reason(problem: &Problem, answer: Answer) -> Option<String> {
    if let Some(finish) = problem.board().finish() {
        return Some(format!("the game is already over: {}, {}", finish.ending, finish.outcome));
    }
    let Answer::Unknown { limit, ruled_out } = answer else { return None };
    let bound = match limit {
        Limit::Nodes if problem.stipulation.moves.is_none() => {
            "the bound on time was reached; give --in, or raise --max-nodes"
        }
        Limit::Nodes => "the bound on time was reached; raise --max-nodes",
        Limit::Memory => "the bound on memory was reached; raise --max-memory",
        Limit::Depth => "the play is longer than the solver can follow",
    };
    let known = format!("there is no {} in {}, and then ", problem.stipulation.aim, count(ruled_out.into(), "move"));
    Some(if ruled_out == 0 { bound.into() } else { known + bound })
}
