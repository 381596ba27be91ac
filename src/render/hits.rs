//! The hits of a search, in words and diagrams.

use std::fmt::Write;

use super::{
    board,
    text::{BOLD, Coloring, indented, safe},
};
use crate::{
    query::{Field, Needs, Ply, PlyField},
    rules::board::Diagram,
    words::excerpt,
};

/// What is shown of a hit's game: the players, and the occasion.
pub(crate) const FIELDS: [[Field; 2]; 2] = [[Field::White, Field::Black], [Field::Event, Field::Year]];

/// What a ply must have kept to be shown.
pub(crate) fn needs() -> Needs {
    Needs::default().with(PlyField::San)
}

/// "White – Black, Event, 2024", or whatever of that is known.
pub(super) fn occasion(ply: &Ply<'_>) -> [String; 2] {
    let known = |field: Field| {
        Some(excerpt(&field.of(ply.cursor().game()).to_string()).into_owned()).filter(|text| !text.is_empty())
    };
    let [players, occasion] = FIELDS;
    let players = match players.map(known) {
        [None, None] => String::new(),
        names => names.map(|name| name.unwrap_or_else(|| "?".into())).join(" – "),
    };
    [players, occasion.into_iter().filter_map(known).collect::<Vec<_>>().join(", ")]
}

/// "after 23... Rxe4".
pub(super) fn moment(ply: &Ply<'_>) -> String {
    let Some(mover) = ply.mover() else { return "at the start".into() };
    let number = ply.board().move_number() - mover.pick(0, 1);
    format!("after {number}{} {}", mover.pick(".", "..."), ply.value(PlyField::San))
}

pub(super) fn diagram(ply: &Ply<'_>) -> Diagram {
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
