//! What all forms say alike: lines of play, and why there is no answer.

use crate::{
    rules::{board::Color, engine::Move, play::Board},
    solve::{Answer, Limit, Problem},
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

/// Why there is no answer: the game is over already, or the solver reached a limit.
pub(super) fn reason(problem: &Problem, answer: Answer) -> Option<String> {
    if let Some(finish) = problem.board().finish() {
        return Some(format!("the game is already over: {}, {}", finish.ending, finish.outcome));
    }
    let Answer::Unknown { limit, ruled_out } = answer else { return None };
    let bound = match limit {
        Limit::Nodes if problem.stipulation.moves.is_none() => {
            format!("the bound on time was reached; give {}, or raise {}", option("moves"), option("max_nodes"))
        }
        Limit::Nodes => format!("the bound on time was reached; raise {}", option("max_nodes")),
        Limit::Memory => format!("the bound on memory was reached; raise {}", option("max_memory")),
        Limit::Depth => "the play is longer than the solver can follow".into(),
    };
    let known = format!("there is no {} in {}, and then ", problem.stipulation.aim, count(ruled_out.into(), "move"));
    Some(if ruled_out == 0 { bound } else { known + &bound })
}
