//! One block, made into a record.

use super::{
    grammar::{self, Field, Key},
    lines,
};
use crate::{
    formats::{
        assembly::{Fault, LineId, add_result, add_tag},
        points::xiangqi::Start,
    },
    game::record::Builder,
    rules::board::{Color, Outcome},
};

/// The tags for fields. Any other field gives a tag of its own name.
const TAGS: [(&str, &str); 16] = [
    ("place", "Site"),
    ("table", "Board"),
    ("red", "White"),
    ("redname", "White"),
    ("blackname", "Black"),
    ("redteam", "WhiteTeam"),
    ("blackteam", "BlackTeam"),
    ("redrating", "WhiteElo"),
    ("blackrating", "BlackElo"),
    ("redtime", "WhiteTime"),
    ("blacktime", "BlackTime"),
    ("timerule", "TimeRule"),
    ("open", "Opening"),
    ("endtype", "Termination"),
    ("length", "PlyCount"),
    ("remark", "Annotator"),
];

/// These only tell a page how to show the game.
const DISPLAY_FIELDS: [&str; 3] = ["ver", "init", "firstnum"];

/// Results in simplified and traditional characters, and in the English of pages that give them for Red.
const RESULTS: [(Option<Outcome>, &[&str]); 4] = [
    (Some(Outcome::WhiteWins), &["红胜", "紅勝", "红先胜", "紅先勝", "红方胜", "紅方勝", "黑负", "黑負", "W"]),
    (
        Some(Outcome::BlackWins),
        &["黑胜", "黑勝", "黑先胜", "黑先勝", "黑方胜", "黑方勝", "红负", "紅負", "红先负", "紅先負", "L"],
    ),
    (Some(Outcome::Draw), &["和", "和棋", "和局", "红先和", "紅先和", "黑先和", "D"]),
    (None, &["未知"]),
];

pub(super) fn build(block: &str, record: &mut Builder<'_>) -> Result<(), Fault> {
    let fields = grammar::fields(block)?;
    let moves = lines::tree(block, &fields)?;
    let start = match only(block, &fields, "binit")? {
        Some(digits) => start(digits).map_err(|why| Fault::within(block, digits, why))?,
        None if moves.moves(LineId::MAIN).next().is_some() => Start::usual(),
        None => return Err(Fault::new(0, "it has neither moves nor a position")),
    };
    add_tags(&fields, record);
    let result = only(block, &fields, "result")?.unwrap_or_default();
    let outcome = add_result(record.at_slice(result), result, outcome);
    start.add_tags(&moves, Color::White, record.at(0));
    moves.add_to((), record);
    record.result(outcome);
    Ok(())
}

/// The value of a field that a game cannot have twice.
fn only<'t>(block: &str, fields: &[Field<'t>], name: &str) -> Result<Option<&'t str>, Fault> {
    let mut values = fields.iter().filter(|field| field.key == Key::Word(name)).map(|field| field.value);
    let first = values.next();
    match values.next() {
        Some(second) => Err(Fault::within(block, second, format!("it has the field `{name}` twice"))),
        None => Ok(first),
    }
}

fn start(digits: &str) -> Result<Start, String> {
    Start::new(grammar::position(digits).ok_or("its position is not two digits for each of the 32 pieces")?)
}

fn outcome(words: &str) -> Option<Option<Outcome>> {
    RESULTS.into_iter().find_map(|(outcome, spellings)| spellings.contains(&words).then_some(outcome))
}

fn add_tags(fields: &[Field<'_>], record: &mut Builder<'_>) {
    let has = |name| fields.iter().any(|field| field.key == Key::Word(name));
    // Beside a field for the name alone, these have the team as well.
    let repeated = [("red", has("redname")), ("black", has("blackname"))];
    for field in fields {
        let Key::Word(name) = field.key else { continue };
        if matches!(name, "binit" | "result") || DISPLAY_FIELDS.contains(&name) || repeated.contains(&(name, true)) {
            continue;
        }
        let tag = match TAGS.iter().find(|(known, _)| *known == name) {
            Some((_, tag)) => tag.to_string(),
            None => name[..1].to_uppercase() + &name[1..],
        };
        add_tag(record.at_slice(field.value), &tag, &grammar::unescaped(field.value));
    }
}
