//! A hit of a search as a puzzle on a sheet: its task, and its answer.

use super::{
    hits::{diagram, moment, occasion},
    sheet::{Card, Sheet},
    svg,
    text::safe,
};
use crate::{
    game::{
        annotation::{Annotations, Judgement},
        cursor::Cursor,
    },
    query::Ply,
    rules::{
        board::Color,
        engine::{Ending, Move},
        play::Spelling,
    },
    words::list,
};

/// How many plies of a line an answer gives.
const CONTINUATION: usize = 10;

/// With the side to move at the bottom.
pub(crate) fn card(ply: &Ply<'_>, is_variation: bool) -> Card {
    let diagram = diagram(ply);
    let turn = ply.board().turn();
    let [players, event] = occasion(ply);
    let moment = moment(ply) + if is_variation { " (variation)" } else { "" };
    let (task, answer) = puzzle(ply, diagram.side(turn), is_variation);
    Card {
        task,
        svg: svg::seen_by(turn, &diagram, &[]),
        name: safe(&players).into(),
        details: if event.is_empty() { moment } else { format!("{}, {moment}", safe(&event)) },
        answer: Vec::from_iter(answer),
    }
}

/// `hits` counts those that did not fit too.
pub(crate) fn sheet(cards: &[Card], hits: u64) -> Sheet<'_> {
    Sheet { nouns: ["position", "Answer"], cards, total: hits }
}

/// The task and its answer. Only a mate is proved, so any other task says what its answer rests on.
fn puzzle(ply: &Ply<'_>, side: &str, is_variation: bool) -> (String, Option<String>) {
    let (cursor, board, spelling) = (ply.cursor(), ply.board(), ply.spelling());
    let numbered = |mv: Move| format!("{}\u{A0}{}", board.numeral(), board.spelled(mv, spelling));
    let result = cursor.game().result().filter(|_| !is_variation).map(|result| result.as_str());
    if let Some(finish) = board.finish() {
        return (format!("Game over: {}, {}", finish.ending, finish.outcome), result.map(String::from));
    }
    let is_mate = |&mv: &Move| {
        let mut after = board.clone();
        after.play(mv);
        after.finish().is_some_and(|end| end.ending == Ending::Checkmate && end.outcome.winner() == Some(board.turn()))
    };
    let mates: Vec<_> = board.legal_moves().into_iter().filter(is_mate).map(numbered).collect();
    if !mates.is_empty() {
        return (format!("{side} to move and mate in one"), Some(list(mates, "or")));
    }
    let Some(played) = cursor.peek() else { return (format!("{side} to move"), result.map(String::from)) };
    match better_line(cursor) {
        Some(line) => (
            format!("{side} to move: find a better move than {}", numbered(played)),
            Some(continuation(line, spelling, None)),
        ),
        None => (format!("{side} to move: what was played?"), Some(continuation(cursor.clone(), spelling, result))),
    }
}

/// The record's first line in place of the next move, if its glyph or the scores call that move bad.
fn better_line<'g>(cursor: &Cursor<'g>) -> Option<Cursor<'g>> {
    let is_marked_bad = |line: &Cursor<'_>| {
        let mut after = line.clone();
        after.forward() && after.nags().any(Judgement::is_nag)
    };
    let line = cursor
        .variations()
        .find(|line| line.peek().is_some() && line.peek() != cursor.peek() && !is_marked_bad(line))?;
    let token = cursor.next_index()?;
    (is_marked_bad(cursor) || Annotations::of(cursor.game()).get(token).judgement.is_some()).then_some(line)
}

/// The next moves of a line, and then a result.
fn continuation(mut cursor: Cursor<'_>, spelling: &Spelling, result: Option<&str>) -> String {
    let mut words = Vec::new();
    for played in 0..CONTINUATION {
        let is_numbered = played == 0 || cursor.board().turn() == Color::White;
        let mut word = if is_numbered { cursor.board().numeral() + "\u{A0}" } else { String::new() };
        if cursor.write_step(&mut word, spelling).is_none() {
            break;
        }
        words.push(word);
    }
    words.extend(cursor.peek().map(|_| "…").into_iter().chain(result).map(String::from));
    words.join(" ")
}
