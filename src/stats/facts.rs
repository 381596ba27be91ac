//! What several reports ask of a game.

use std::borrow::Cow;

use crate::{
    game::replay::Game,
    query::{Field, Value},
    rules::{
        board::{Color, Outcome},
        engine::{Claim, Ending},
    },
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
            .or_else(|| termination(game).map(End::Tag))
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
fn termination(game: &Game<'_>) -> Option<String> {
    let text = text(game, &Field::Termination)?;
    let how = text.rfind(" won ").map_or(&*text, |at| &text[at + 1..]);
    Some(how.to_ascii_lowercase())
}
