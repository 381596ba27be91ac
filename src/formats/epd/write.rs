//! EPD: each position of the main line, with the move that was played from it. A record that is only a position
//! keeps its operations.

use std::fmt::Write;

use crate::{
    formats::write::style::StyledGame,
    game::{cursor::Cursor, record::Known},
    rules::{play::Spelling, ruleset::Rulesets},
};

pub(crate) fn write_game(out: &mut String, styled: &StyledGame<'_, '_>) {
    let (Some(mut cursor), Some(spelling)) = (styled.game.cursor(), &styled.spelling) else { return };
    while write_and_step(out, styled, &mut cursor, spelling) {}
}

/// Appends the line of a cursor's position, and goes past the next move. False if there is none.
pub(crate) fn write_and_step(
    out: &mut String,
    styled: &StyledGame<'_, '_>,
    cursor: &mut Cursor<'_>,
    spelling: &Spelling,
) -> bool {
    let board = cursor.board();
    let game = cursor.game();
    let is_position = game.record.known(Known::Fen).is_some() && game.record.main_line().moves().next().is_none();
    out.push_str(&board.epd());
    write!(out, " fmvn {}; hmvc {};", board.move_number(), board.halfmoves()).expect("a string takes any text");
    if !is_position || game.tag("id").is_none() {
        push_operation(out, "id", &format!("game {} ply {}", game.number(), cursor.ply()));
    }
    push_rules(out, styled);
    if is_position {
        push_notes(out, styled);
    }
    let has_move = cursor.peek().is_some();
    if has_move {
        out.push_str(" sm ");
        cursor.write_step(out, spelling);
        out.push(';');
    }
    out.push('\n');
    has_move
}

/// The tags that define a game's own rules.
const RULES: [Known; 3] = [Known::VariantFamily, Known::VariantMen, Known::VariantRules];

fn push_rules(out: &mut String, styled: &StyledGame<'_, '_>) {
    let Some(ruleset) = styled.game.ruleset() else { return };
    let name =
        if ruleset.from_headers { styled.game.record.value(Known::Variant) } else { Some(ruleset.name().into()) };
    if let Some(name) = name.filter(|name| name != Rulesets::USUAL) {
        push_operation(out, "variant", &name);
    }
    for (known, name, value) in styled.tags() {
        if known.is_some_and(|known| RULES.contains(&known)) {
            push_operation(out, name, &value);
        }
    }
}

/// Appends a position's tags as operations, and then its comments.
fn push_notes(out: &mut String, styled: &StyledGame<'_, '_>) {
    for (known, name, value) in styled.tags() {
        let is_written = matches!(known, Some(Known::SetUp | Known::Fen | Known::Variant))
            || known.is_some_and(|known| RULES.contains(&known) || value == known.unknown());
        if !is_written {
            push_operation(out, name, &value);
        }
    }
    // The standard has ten opcodes for comments, and the first that is free takes them all.
    let comments: Vec<_> = styled.comments(styled.game.record.main_line().introduction()).collect();
    let free = (0..10).map(|digit| format!("c{digit}")).find(|opcode| styled.game.tag(opcode).is_none());
    if !comments.is_empty() {
        push_operation(out, free.as_deref().unwrap_or("comment"), &comments.join(" "));
    }
}

fn push_operation(out: &mut String, name: &str, value: &str) {
    /// The standard's opcodes whose operands are moves or numbers, and so stand bare.
    const BARE: [&str; 15] =
        ["acd", "acn", "acs", "am", "bm", "ce", "dm", "noop", "pm", "pv", "rc", "sm", "sv", "tcgs", "variant"];
    let opcode = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let prefix = if opcode.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "tag_" };
    out.extend([" ", prefix, &opcode]);
    let is_number = value.parse::<i64>().is_ok() && !matches!(name.as_bytes(), b"id" | [b'c' | b'v', b'0'..=b'9']);
    let is_plain = !value.contains(|c: char| matches!(c, '"' | ';' | '“') || c.is_control());
    if is_plain && (is_number || BARE.contains(&name)) {
        out.extend([" ", value]);
    } else if !value.is_empty() {
        out.extend([" \"", &value.replace('\\', "\\\\").replace('"', "\\\"").replace(['\r', '\n'], " "), "\""]);
    }
    out.push(';');
}
