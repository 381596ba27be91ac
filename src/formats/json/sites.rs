//! Games as the APIs of Lichess and chess.com give them. Each gets the tags of its site's own PGN.

use std::fmt::Write;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::values::{self, PendingTag, RecordError, Str, offset, parse};
use crate::{formats::table::row::add_game, game::record::Builder, rules::board::Outcome, words::clock};

/// 2001, in milliseconds. Lichess has no earlier game, so a smaller number is in another unit.
const EARLIEST: i64 = 1_000_000_000_000;

/// <https://lichess.org/api#tag/Games>
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Lichess<'a> {
    id: Option<String>,
    rated: Option<bool>,
    variant: Option<String>,
    speed: Option<String>,
    /// In milliseconds since 1970.
    created_at: Option<i64>,
    status: Option<String>,
    arena_tour: Option<Tournament>,
    swiss_tour: Option<Tournament>,
    /// The older forms of those two: an id alone.
    tournament: Option<String>,
    swiss: Option<String>,
    import: Option<Import>,
    players: Sides<LichessPlayer>,
    winner: Option<Side>,
    initial_fen: Option<String>,
    opening: Option<LichessOpening>,
    clock: Option<Clock>,
    days_per_turn: Option<u32>,
    moves: Option<Str<'a>>,
    pgn: Option<&'a RawValue>,
    /// The time left after each ply, in hundredths of a second.
    clocks: Option<Vec<Option<u64>>>,
    analysis: Option<Vec<Option<LichessEval>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    White,
    Black,
}

#[derive(Deserialize)]
struct Tournament {
    id: Option<String>,
    name: Option<String>,
}

/// Of a game that was played elsewhere, and uploaded.
#[derive(Deserialize)]
struct Import {
    date: Option<String>,
}

#[derive(Deserialize)]
struct Sides<T> {
    white: T,
    black: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LichessPlayer {
    user: Option<User>,
    /// The older form of `user`.
    user_id: Option<String>,
    team: Option<String>,
    name: Option<String>,
    ai_level: Option<u8>,
    rating: Option<u32>,
    rating_diff: Option<i32>,
    berserk: Option<bool>,
}

#[derive(Deserialize)]
struct User {
    name: Option<String>,
    id: Option<String>,
    title: Option<String>,
}

#[derive(Deserialize)]
struct LichessOpening {
    eco: Option<String>,
    name: Option<String>,
}

/// In seconds.
#[derive(Deserialize)]
struct Clock {
    initial: u32,
    increment: u32,
}

/// From White's side, in centipawns or in moves to mate.
#[derive(Deserialize)]
struct LichessEval {
    eval: Option<i32>,
    mate: Option<i32>,
}

impl Lichess<'_> {
    pub fn build(self, json: &str, record: &mut Builder<'_>) -> Result<(), RecordError> {
        let (outcome, termination) = self.ending();
        let Sides { white, black } = &self.players;
        let event = self.event();
        // The time of an imported game is that of its upload.
        let started = self.created_at.filter(|&time| time >= EARLIEST && self.import.is_none());
        let (date, time) = started.and_then(|milliseconds| date_and_time(milliseconds / 1000)).unzip();
        let control = self.clock.map(|clock| format!("{}+{}", clock.initial, clock.increment));
        let is_untimed =
            self.days_per_turn.is_some() || (self.speed.as_deref() == Some("correspondence") && self.import.is_none());
        let (eco, opening) = self.opening.map_or((None, None), |opening| (opening.eco, opening.name));
        let tags = tags([
            ("Event", event),
            ("Site", self.id.map(|id| format!("https://lichess.org/{id}"))),
            ("Date", self.import.map_or(date.clone(), |import| import.date)),
            ("White", Some(white.name())),
            ("Black", Some(black.name())),
            ("Result", Some(Outcome::marker(outcome).into())),
            ("UTCDate", date),
            ("UTCTime", time),
            ("WhiteElo", white.rating.map(|rating| rating.to_string())),
            ("BlackElo", black.rating.map(|rating| rating.to_string())),
            ("WhiteRatingDiff", white.rating_diff.map(|change| format!("{change:+}"))),
            ("BlackRatingDiff", black.rating_diff.map(|change| format!("{change:+}"))),
            ("WhiteTitle", white.user.as_ref().and_then(|user| user.title.clone())),
            ("BlackTitle", black.user.as_ref().and_then(|user| user.title.clone())),
            ("WhiteTeam", white.team.clone()),
            ("BlackTeam", black.team.clone()),
            ("WhiteBerserk", (white.berserk == Some(true)).then(|| "true".into())),
            ("BlackBerserk", (black.berserk == Some(true)).then(|| "true".into())),
            ("Variant", self.variant.map(variant)),
            ("TimeControl", control.or(is_untimed.then(|| "-".into()))),
            ("ECO", eco),
            ("Opening", opening),
            ("Termination", termination.map(String::from)),
            ("SetUp", self.initial_fen.is_some().then(|| "1".into())),
            ("FEN", self.initial_fen),
        ]);
        if let Some(pgn) = self.pgn {
            return add_pgn(pgn, &tags, json, record);
        }
        values::add_tags(&tags, record);
        add_moves(
            &self.moves.unwrap_or_default(),
            &self.analysis.unwrap_or_default(),
            &self.clocks.unwrap_or_default(),
            record,
        );
        record.result(outcome);
        Ok(())
    }

    /// The tournament's name or address, or else the kind of game.
    fn event(&self) -> Option<String> {
        let tournament = |path: &str, tournament: &Option<Tournament>, id: &Option<String>| {
            let name = tournament.as_ref().and_then(|tournament| tournament.name.clone());
            let id = tournament.as_ref().and_then(|tournament| tournament.id.as_ref()).or(id.as_ref());
            name.or(id.map(|id| format!("https://lichess.org/{path}/{id}")))
        };
        let kind = match self.rated {
            Some(rated) if self.import.is_none() => {
                let speed = self.speed.as_deref().unwrap_or("chess");
                Some(format!("{} {speed} game", if rated { "Rated" } else { "Casual" }))
            }
            _ => None,
        };
        tournament("tournament", &self.arena_tour, &self.tournament)
            .or(tournament("swiss", &self.swiss_tour, &self.swiss))
            .or(kind)
    }

    /// The result, and the Termination tag.
    fn ending(&self) -> (Option<Outcome>, Option<&'static str>) {
        let (is_drawn_without_winner, termination) = match self.status.as_deref() {
            Some("created" | "started") => (false, Some("Unterminated")),
            Some("aborted" | "noStart") => (false, Some("Abandoned")),
            Some("cheat") => (false, Some("Rules infraction")),
            Some("timeout" | "outoftime") => (true, Some("Time forfeit")),
            Some("mate" | "resign") => (false, Some("Normal")),
            Some("draw" | "stalemate" | "variantEnd" | "insufficientMaterialClaim") => (true, Some("Normal")),
            _ => (false, None),
        };
        let outcome = match self.winner {
            Some(Side::White) => Some(Outcome::WhiteWins),
            Some(Side::Black) => Some(Outcome::BlackWins),
            None => is_drawn_without_winner.then_some(Outcome::Draw),
        };
        (outcome, termination)
    }
}

/// Adds each move, with its evaluation and its clock as a comment.
fn add_moves(moves: &str, scores: &[Option<LichessEval>], clocks: &[Option<u64>], record: &mut Builder<'_>) {
    let mut note = String::new();
    for (ply, word) in moves.split_whitespace().enumerate() {
        record.mv(word);
        note.clear();
        if let Some(Some(score)) = scores.get(ply) {
            if let Some(moves) = score.mate {
                _ = write!(note, "[%eval #{moves}] ");
            } else if let Some(centipawns) = score.eval {
                _ = write!(note, "[%eval {}] ", f64::from(centipawns) / 100.0);
            }
        }
        if let Some(Some(left)) = clocks.get(ply) {
            _ = write!(note, "[%clk {}.{:02}]", clock(left / 100), left % 100);
        }
        if !note.is_empty() {
            record.comment(note.trim_end());
        }
    }
}

impl LichessPlayer {
    fn name(&self) -> String {
        let user = self.user.as_ref().and_then(|user| user.name.as_ref().or(user.id.as_ref()));
        let engine = || self.ai_level.map(|level| format!("lichess AI level {level}"));
        user.or(self.name.as_ref())
            .or(self.user_id.as_ref())
            .cloned()
            .or_else(engine)
            .unwrap_or_else(|| "Anonymous".into())
    }
}

/// <https://www.chess.com/news/view/published-data-api>
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct ChessCom<'a> {
    url: Option<String>,
    pgn: Option<&'a RawValue>,
    rules: Option<String>,
    time_control: Option<String>,
    /// In seconds since 1970.
    end_time: Option<i64>,
    white: ChessComPlayer,
    black: ChessComPlayer,
}

#[derive(Deserialize)]
struct ChessComPlayer {
    username: Option<String>,
    rating: Option<u32>,
}

impl ChessCom<'_> {
    pub fn build(self, json: &str, record: &mut Builder<'_>) -> Result<(), RecordError> {
        let Some(pgn) = self.pgn else {
            let rules = crate::words::excerpt(self.rules.as_deref().unwrap_or("chess"));
            return Err(RecordError { message: format!("this game of {rules} has no `pgn`"), at: 0 });
        };
        let tags = tags([
            ("Date", self.end_time.and_then(date_and_time).map(|(date, _)| date)),
            ("White", self.white.username),
            ("Black", self.black.username),
            ("WhiteElo", self.white.rating.map(|rating| rating.to_string())),
            ("BlackElo", self.black.rating.map(|rating| rating.to_string())),
            ("Variant", self.rules.filter(|rules| rules != "chess").map(variant)),
            ("TimeControl", self.time_control),
            ("Link", self.url),
        ]);
        add_pgn(pgn, &tags, json, record)
    }
}

/// Adds the site's own PGN of a game, and any of `tags` that it lacks.
fn add_pgn(pgn: &RawValue, tags: &[PendingTag<'_>], json: &str, record: &mut Builder<'_>) -> Result<(), RecordError> {
    add_game(&parse::<Str<'_>>(pgn.get(), json)?, offset(json, pgn.get()) + 1, tags, record);
    Ok(())
}

/// The tags that have values.
fn tags<const N: usize>(pairs: [(&'static str, Option<String>); N]) -> Vec<PendingTag<'static>> {
    pairs
        .into_iter()
        .filter_map(|(name, value)| Some(PendingTag { name: name.into(), value: Some(value?.into()), at: 0 }))
        .collect()
}

/// A date and a time of day, as PGN spells them.
fn date_and_time(unix_seconds: i64) -> Option<(String, String)> {
    let time = crate::game::date::utc(unix_seconds)?;
    Some((time.format("%Y.%m.%d").to_string(), time.format("%H:%M:%S").to_string()))
}

/// The Variant tag for a site's key, such as `kingOfTheHill`.
fn variant(key: String) -> String {
    const TAGS: [&str; 11] = [
        "Standard",
        "Chess960",
        "Crazyhouse",
        "Antichess",
        "Atomic",
        "Horde",
        "King of the Hill",
        "Racing Kings",
        "Three-check",
        "From Position",
        "Odds Chess",
    ];
    TAGS.into_iter().find(|tag| tag.replace([' ', '-'], "").eq_ignore_ascii_case(&key)).map_or(key, String::from)
}
