//! What several reports ask of a game.

use std::{borrow::Cow, sync::LazyLock};

use regex::bytes::Regex;

use crate::{
    game::{record::TokenKind, replay::Game},
    query::{Field, Value},
    rules::{
        board::{Color, Outcome},
        engine::{Claim, Ending},
    },
    words::count,
};

/// The value of a field that is read from tags.
fn tagged<'a>(game: &Game<'a>, field: &Field) -> Value<'a> {
    field.of_record(&game.record).unwrap_or(Value::Null)
}

pub(super) fn text<'a>(game: &Game<'a>, field: &Field) -> Option<Cow<'a, str>> {
    if let Value::Text(text) = tagged(game, field) { Some(text) } else { None }
}

pub(super) fn number(game: &Game<'_>, field: &Field) -> Option<u32> {
    tagged(game, field).integer()?.try_into().ok()
}

pub(super) fn player<'a>(game: &Game<'a>, side: Color) -> Option<Cow<'a, str>> {
    text(game, &side.pick(Field::White, Field::Black))
}

pub(super) fn rating(game: &Game<'_>, side: Color) -> Option<u32> {
    number(game, &side.pick(Field::WhiteElo, Field::BlackElo))
}

/// White and Black, if both are known and they are two.
pub(super) fn opponents<'a>(game: &Game<'a>) -> Option<[Cow<'a, str>; 2]> {
    Some([player(game, Color::White)?, player(game, Color::Black)?]).filter(|[white, black]| white != black)
}

pub(super) fn nameless_note(games: u64) -> Option<String> {
    (games > 0).then(|| format!("left out, for want of two different players' names: {}", count(games, "game")))
}

/// Whether a side's moves count: all do, unless one player's games were asked for.
pub(super) fn is_wanted(game: &Game<'_>, side: Color) -> bool {
    game.side.is_none_or(|wanted| wanted == side)
}

fn has_no_move(game: &Game<'_>) -> bool {
    game.record.main_line().moves().next().is_none()
}

/// Whether the game was won without a move.
pub(super) fn is_forfeit(game: &Game<'_>) -> bool {
    has_no_move(game) && game.result().and_then(Outcome::winner).is_some()
}

/// The side that had a bye, which is written as a game without moves against "bye".
pub(super) fn bye(game: &Game<'_>) -> Option<Color> {
    let is_nobody = |name: Cow<'_, str>| {
        ["bye", "spielfrei"].iter().any(|word| name.trim_matches(['(', ')', '-', ' ']).eq_ignore_ascii_case(word))
    };
    Color::BOTH.into_iter().find(|&side| has_no_move(game) && player(game, !side).is_some_and(is_nobody))
}

/// An opening's name up to its first colon or comma.
pub(super) fn family(opening: &str) -> &str {
    opening.split([':', ',']).next().unwrap_or(opening).trim()
}

/// What a game's group is called. Empty where the field is unknown.
pub(super) fn label(game: &Game<'_>, field: &Field) -> String {
    match field {
        Field::Termination => termination(game).unwrap_or_default().into_owned(),
        _ => field.of(game).to_string(),
    }
}

/// How a game ended: the first of these that can be said.
pub(super) enum End {
    /// An invalid game's last legal position is not its end.
    Invalid,
    Board(Ending),
    /// A declared draw, in a position where one could be claimed.
    Claim(Claim),
    /// What the Termination tag says, in lower case.
    Tag(String),
    Unstated,
}

impl End {
    pub fn of(game: &Game<'_>) -> End {
        if !game.is_valid() {
            return End::Invalid;
        }
        // Finding a repetition takes a second replay, which only draws need.
        let claim = || (game.result() == Some(Outcome::Draw)).then(|| game.claims().first().copied())?;
        (game.ending().map(End::Board))
            .or_else(|| claim().map(End::Claim))
            .or_else(|| termination(game).map(|how| End::Tag(how.to_ascii_lowercase())))
            .unwrap_or(End::Unstated)
    }

    pub fn name(&self) -> &str {
        match self {
            End::Invalid => "invalid game",
            End::Board(ending) => ending.as_str(),
            End::Claim(claim) => claim.as_str(),
            End::Tag(text) => text,
            End::Unstated => "not stated",
        }
    }
}

/// Chess.com writes "NAME won on time". Without the name, such games can be counted together.
fn termination<'a>(game: &Game<'a>) -> Option<Cow<'a, str>> {
    let text = text(game, &Field::Termination)?;
    Some(text.rfind(" won ").map_or(text.clone(), |at| text[at + 1..].to_owned().into()))
}

/// Who lost on time, by the Termination tag or the comment that closes the game.
pub(super) fn loser_on_time(game: &Game<'_>) -> Option<Color> {
    static ON_TIME: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let phrases =
            r"(wins|won|loses|lost|forfeits|forfeited|forfeit)\s+on\s+time|time\s+forfeit|ran\s+out\s+of\s+time";
        Regex::new(&format!(r"(?i-u){phrases}|^(time|time ?out|out ?of ?time|flag)$")).ok()
    });
    /// An annotator's words on what did not happen.
    static UNREAL: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?i-u)resign|\b(have|almost|nearly|not|never)\b").ok());
    let (record, winner, on_time) = (&game.record, game.result()?.winner()?, ON_TIME.as_ref()?);
    if game.ending().is_some() {
        return None;
    }
    let closing = record.tokens.iter().rev().take_while(|token| token.kind == TokenKind::Comment);
    let is_said = text(game, &Field::Termination).is_some_and(|how| on_time.is_match(how.as_bytes()))
        || closing.map(|token| record.comment(token)).any(|comment| {
            on_time.is_match(comment.as_bytes()) && !UNREAL.iter().any(|words| words.is_match(comment.as_bytes()))
        });
    is_said.then_some(!winner)
}

/// The plies up to the last of those that a match's manager marked `{book}`.
pub(super) fn book_plies(game: &Game<'_>) -> u32 {
    let is_book =
        |comment: &str| comment.split([',', ' ']).next().is_some_and(|word| word.eq_ignore_ascii_case("book"));
    let moves = game.record.main_line().moves();
    moves
        .take_while(|(_, notes)| notes.comments().next().is_some_and(|token| is_book(game.record.comment(token))))
        .count() as u32
}
