//! What files of KIF and CSA can hold.

use std::io;

use memchr::memmem;

use super::{csa::write::SEPARATOR, grid::SHOGI, kif::write::FIRST_LINE};
use crate::{
    formats::Format,
    game::{
        record::{Strip, TokenKind},
        replay::Game,
    },
    rules::engine::Move,
    words::{count, setting},
};

/// Why a game cannot be written in such a format, if it cannot.
pub(crate) fn refusal(game: &Game<'_>, format: Format) -> Option<String> {
    let (why, filter) = match game.ruleset() {
        Some(ruleset) if ruleset.laws() != SHOGI.laws() => {
            (format!("is a game of {}", ruleset.name()), "'ruleset == \"shogi\"'")
        }
        _ if game.start().is_none() => ("has no position to start from".into(), "valid"),
        _ if format == Format::Csa && game.main_line().any(|mv| mv == Move::NULL) => {
            return Some(format!(
                "{}:{}: this game has a pass, which KIF can hold but CSA cannot",
                game.file(),
                game.line()
            ));
        }
        _ => return None,
    };
    let name = format.name().to_uppercase();
    Some(format!(
        "{}:{}: this {why}, so {name} cannot hold it; `{}` leaves it out",
        game.file(),
        game.line(),
        setting("where", filter)
    ))
}

/// Whether a game has notes for which the format has no place, and that were not to be stripped.
pub(crate) fn loses_notes(game: &Game<'_>, format: Format, strip: &[Strip]) -> bool {
    format.is_for_shogi()
        && game.record.tokens.iter().any(|token| match token.kind {
            TokenKind::Nag(_) => !strip.contains(&Strip::Nags),
            TokenKind::Variation(_) => format == Format::Csa && !strip.contains(&Strip::Variations),
            _ => false,
        })
}

pub(crate) fn warning_of_losses(games: u64, format: Format) -> String {
    let notes = if format == Format::Csa { "CSA has no variations or NAGs" } else { "KIF has no NAGs" };
    format!("{notes}, so those of {} were left out", count(games, "game"))
}

/// Some encoded games as they stand in a file. `is_first` says that none stand before them.
pub(crate) fn framed(games: &[u8], format: Format, is_first: bool) -> io::Result<&[u8]> {
    if format == Format::Csa {
        return Ok(&games[if is_first { SEPARATOR.len() } else { 0 }..]);
    }
    if is_first && memmem::find(games, format!("\n{FIRST_LINE}").as_bytes()).is_none() {
        return Ok(games);
    }
    let (size, folder) = (setting("split_size", 1), setting("output", "games/"));
    Err(io::Error::new(
        io::ErrorKind::InvalidInput,
        format!("a KIF file holds one game; add `{size} {folder}` for a file of each"),
    ))
}
