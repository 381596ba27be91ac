//! The event and the round of a game as publishers write them, and which events are lists of bare results.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    facts,
    merge::{Named, mergeable},
};
use crate::{game::replay::Game, query::Field, rules::board::PlayStatus};

/// `Round 3`, in the languages of the usual pairing programs.
const ROUND: &str = r"(?i:round|rd\.?|runde|ronde|ronda|rodada|turno) ?([0-9]{1,3})";

static LEADING_ROUND: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(&format!("^{ROUND}(?::|$)")).ok());
static TRAILING_ROUND: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(&format!(r"[ ,:|(-]+{ROUND}\)?$")).ok());

/// The name of a game's event, without the round. Empty if the record gives none: Lichess's broadcasts put the round and
/// the players in its place.
pub(super) fn name<'a>(game: &Game<'a>) -> Cow<'a, str> {
    let written = facts::text(game, &Field::Event).unwrap_or_default();
    // Most events have no round in their name, and every game is asked.
    if !written.contains(':') && !written.ends_with(|last: char| last.is_ascii_digit() || last == ')') {
        return written;
    }
    let is_chapter = game
        .tag("ChapterName")
        .is_some_and(|chapter| written.strip_suffix(&*chapter).is_some_and(|study| study.ends_with(": ")));
    if is_chapter || LEADING_ROUND.as_ref().is_some_and(|round| round.is_match(&written)) {
        return game.tag("BroadcastName").unwrap_or_default();
    }
    match TRAILING_ROUND.as_ref().and_then(|round| round.find(&written)) {
        Some(round) => written[..round.start()].to_owned().into(),
        None => written,
    }
}

/// The number of a game's round: by its Round tag, in which a board may follow, or else by its Event.
pub(super) fn round(game: &Game<'_>) -> Option<u8> {
    let tagged = facts::text(game, &Field::Round).and_then(|round| round.split(['.', '/']).next()?.parse().ok());
    tagged.or_else(|| {
        let event = facts::text(game, &Field::Event)?;
        let in_event = |pattern: &Option<Regex>| pattern.as_ref()?.captures(&event)?[1].parse().ok();
        in_event(&LEADING_ROUND).or_else(|| in_event(&TRAILING_ROUND))
    })
}

/// Stands for an event's name in a log of games. XXH3 is specified, so saved parts agree on it.
pub(super) fn key(name: &str) -> u32 {
    if name.is_empty() { 0 } else { xxh3_64(name.as_bytes()) as u32 }
}

mergeable! {
    pub(super) struct Events {
        pub by_name: Named<EventGames> => Events,
        /// All the games that were looked at. A saved part of an earlier release has none.
        pub games: u64,
    }
}

mergeable! {
    /// An event's finished games, byes aside.
    pub(super) struct EventGames {
        pub with_moves: u64,
        pub bare: u64,
    }
}

impl Events {
    pub fn add(&mut self, game: &Game<'_>) {
        self.games += 1;
        if game.record.written_result().is_some() && facts::bye(game).is_none() {
            let event = self.by_name.at(&name(game));
            *if facts::has_no_move(game) { &mut event.bare } else { &mut event.with_moves } += 1;
        }
    }
}

/// Decides whether a game that was won before Black had moved is a forfeit. It is not where most of its event's games
/// have no moves, since those are bare results.
#[derive(Clone, Copy)]
pub(super) struct Presumption<'a> {
    pub events: &'a Events,
    /// Whether any game has moves. That decides for an event that was not counted.
    pub has_moves: bool,
}

impl<'a> Presumption<'a> {
    pub fn holds_in(self, event: &str) -> bool {
        self.events.by_name.get(event).map_or(self.has_moves, |games| games.bare <= games.with_moves)
    }

    /// The same for all events taken as one.
    pub fn holds_overall(self) -> bool {
        let all = || self.events.by_name.iter().map(|(_, games)| games);
        let surplus: i128 = all().map(|games| i128::from(games.with_moves) - i128::from(games.bare)).sum();
        if all().next().is_some() { surplus >= 0 } else { self.has_moves }
    }

    /// Says whether a game of a log was played, given the [`key`] of its event.
    pub fn is_played(self) -> impl Fn(PlayStatus, u32) -> bool + use<'a> {
        let known: foldhash::HashMap<_, _> =
            self.events.by_name.iter().map(|(name, _)| (key(name), self.holds_in(name))).collect();
        move |play, event| match play {
            PlayStatus::Played => true,
            PlayStatus::Forfeited => false,
            PlayStatus::PresumedForfeit => !known.get(&event).copied().unwrap_or(self.has_moves),
        }
    }
}
