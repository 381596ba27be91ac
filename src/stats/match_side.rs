//! Whose side a match is seen from.

use chrono::NaiveDateTime;

use super::game_log::{Entry, NAMED_ROUND, pair_up};
use crate::game::replay::Game;

/// When a game started, in seconds, as the managers of engine matches write it.
pub(super) fn start_time(game: &Game<'_>) -> Option<u32> {
    let text = game.tag("GameStartTime")?;
    let (time, _) = NaiveDateTime::parse_and_remainder(&text, "%Y-%m-%dT%H:%M:%S").ok()?;
    time.and_utc().timestamp().try_into().ok()
}

/// Why a match is seen from one player's side.
#[derive(Clone, Copy, Default)]
pub(super) enum Reason {
    #[default]
    Asked,
    StartedFirst,
    FirstRound,
    FirstWritten,
}

/// The player who had White first, since that is the one whom a match's manager was given first. It writes games as they
/// end, so their order is the weakest sign.
pub(super) fn side(games: &[&Entry]) -> (u32, Reason) {
    let [white, black] = games[0].players;
    // Above 0, the pairs say that it was the first game's White.
    let mut votes = 0;
    pair_up(&mut games.to_vec(), |game, partner| {
        if let Some(partner) =
            partner.filter(|partner| game.start.min(partner.start) > 0 && game.start != partner.start)
        {
            let earlier = if game.start < partner.start { game } else { partner };
            votes += if earlier.players[0] == white { 1 } else { -1 };
        }
    });
    let first_by = |key: fn(&Entry) -> u32| {
        let least = games.iter().map(|game| key(game)).min().filter(|&least| least > 0)?;
        let mut whites = games.iter().filter(|game| key(game) == least).map(|game| game.players[0]);
        whites.next().filter(|&first| whites.all(|other| other == first))
    };
    if votes != 0 {
        (if votes > 0 { white } else { black }, Reason::StartedFirst)
    } else if let Some(player) = first_by(|game| game.start) {
        (player, Reason::StartedFirst)
    } else if let Some(player) = first_by(|game| if game.round < NAMED_ROUND { game.round } else { 0 }) {
        (player, Reason::FirstRound)
    } else {
        (white, Reason::FirstWritten)
    }
}
