//! Positions as the statistics store, spell and draw them.

use super::{
    report::{Cell, Picture},
    score::Score,
};
use crate::{
    game::replay::Game,
    rules::{play::Board, ruleset::Rulesets},
    words::count,
};

/// How many diagrams a page shows.
pub(super) const PICTURES: usize = 6;

/// A position's ruleset and EPD, which mean the same in every release.
pub(super) fn key(board: &Board<'_>) -> String {
    [board.ruleset().name(), "\t", &board.epd()].concat()
}

/// The [`key`] after so many plies, or at the end of a shorter game.
pub(super) fn key_after(game: &Game<'_>, plies: u32) -> Option<String> {
    let mut cursor = game.cursor()?;
    cursor.seek(plies);
    Some(key(cursor.board()))
}

pub(super) fn parts(key: &str) -> (&str, &str) {
    key.rsplit_once('\t').unwrap_or(("", key))
}

/// A move as a line of play writes it, `plies` after White's first. Black's has a number only if it `leads`.
pub(super) fn numbered(plies: usize, san: &str, leads: bool) -> String {
    match (plies / 2 + 1, plies % 2) {
        (number, 0) => format!("{number}. {san}"),
        (number, _) if leads => format!("{number}... {san}"),
        _ => san.into(),
    }
}

/// None if the rules are not at hand, as when a game's own tags defined them.
pub(super) fn picture(key: &str, title: &str, results: Score, rulesets: &Rulesets) -> Option<Picture> {
    let (ruleset, epd) = parts(key);
    let ruleset = rulesets.find(ruleset)?.ok()?;
    let board = Board::from_fen(&ruleset, epd).ok()?;
    let score = results.share().map_or_else(String::new, |share| format!(", score {}", Cell::Share(share)));
    let caption = count(results.games(), "game") + &score;
    Some(Picture { diagram: board.diagram(&board.own_spelling()), title: title.into(), caption })
}
