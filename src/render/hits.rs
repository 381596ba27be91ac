//! The hits of a search, as lines for the terminal and as a printable sheet of diagrams.

use std::fmt::Write;

use super::{
    board,
    sheet::{Card, Sheet},
    svg,
    text::{BOLD, Coloring, indented, safe},
};
use crate::{
    query::{Field, Needs, Ply, PlyField},
    rules::board::{Color, Diagram},
    words::excerpt,
};

/// How many plies a sheet gives after each diagram.
const CONTINUATION: usize = 10;

/// What a ply must have kept to be shown.
pub(crate) fn needs() -> Needs {
    Needs::default().with(PlyField::San)
}

/// "White – Black, Event, 2024", or whatever of that is known.
fn occasion(ply: &Ply<'_>) -> [String; 2] {
    let known = |field: Field| {
        Some(excerpt(&field.of(ply.cursor().game()).to_string()).into_owned()).filter(|text| !text.is_empty())
    };
    let players = match [Field::White, Field::Black].map(known) {
        [None, None] => String::new(),
        names => names.map(|name| name.unwrap_or_else(|| "?".into())).join(" – "),
    };
    [players, [Field::Event, Field::Year].into_iter().filter_map(known).collect::<Vec<_>>().join(", ")]
}

/// "after 23... Rxe4".
fn moment(ply: &Ply<'_>) -> String {
    let Some(mover) = ply.mover() else { return "at the start".into() };
    let number = ply.board().move_number() - mover.pick(0, 1);
    format!("after {number}{} {}", mover.pick(".", "..."), ply.value(PlyField::San))
}

fn diagram(ply: &Ply<'_>) -> Diagram {
    Diagram { marked: ply.from().into_iter().chain(ply.to()).collect(), ..ply.board().diagram(ply.spelling()) }
}

/// A hit, and under it the command that draws it; or with no command, the board itself.
pub(crate) fn text(ply: &Ply<'_>, is_variation: bool, command: Option<&str>, coloring: Coloring) -> String {
    let game = ply.cursor().game();
    let mut text = format!("{}:{}: {}", safe(game.file()), game.line(), coloring.paint(BOLD, moment(ply)));
    text += if is_variation { " in a variation of" } else { " in" };
    write!(text, " game {}", game.number()).expect("a string takes any text");
    let about: Vec<_> = occasion(ply).into_iter().filter(|part| !part.is_empty()).collect();
    if !about.is_empty() {
        text.extend([": ", &safe(&about.join("; "))]);
    }
    let below = match command {
        Some(command) => safe(command).into_owned(),
        None => board::text(&diagram(ply), coloring) + "\n",
    };
    text + "\n" + &indented(&below)
}

/// A hit on a sheet, with the side to move at the bottom.
pub(crate) fn card(ply: &Ply<'_>, is_variation: bool) -> Card {
    let diagram = diagram(ply);
    let turn = ply.board().turn();
    let [players, event] = occasion(ply);
    let side = diagram.side(turn);
    let moment = moment(ply) + if is_variation { " (variation)" } else { "" };
    let task = match ply.board().finish() {
        Some(finish) => format!("Game over: {}, {}", finish.ending, finish.outcome),
        None => format!("{side} to move"),
    };
    let moves = continuation(ply, is_variation);
    Card {
        task,
        svg: svg::seen_by(turn, &diagram, &[]),
        name: safe(&players).into(),
        details: if event.is_empty() { moment } else { format!("{}, {moment}", safe(&event)) },
        answer: if moves.is_empty() { Vec::new() } else { vec![moves] },
    }
}

/// The next moves after a hit, and the result of the game.
fn continuation(ply: &Ply<'_>, is_variation: bool) -> String {
    let mut cursor = ply.cursor().clone();
    let mut words = Vec::new();
    for played in 0..CONTINUATION {
        let is_numbered = played == 0 || cursor.board().turn() == Color::White;
        let mut word = if is_numbered { cursor.board().numeral() + "\u{A0}" } else { String::new() };
        if cursor.write_step(&mut word, ply.spelling()).is_none() {
            break;
        }
        words.push(word);
    }
    if cursor.peek().is_some() {
        words.push("…".into());
    }
    if let Some(result) = cursor.game().result()
        && !is_variation
    {
        words.push(result.as_str().into());
    }
    words.join(" ")
}

/// `hits` counts those that did not fit too.
pub(crate) fn sheet<'a>(expression: &'a str, cards: &'a [Card], hits: u64) -> Sheet<'a> {
    Sheet { nouns: ["position", "Continuation"], expression, cards, total: hits }
}
