//! What several reports ask of a game.

use std::{borrow::Cow, sync::LazyLock};

use regex::bytes::Regex;

use crate::{
    game::{
        diagnostic::Code,
        record::{Known, TokenKind},
        replay::Game,
    },
    query::{Field, Value},
    rules::{
        board::{Color, Outcome},
        engine::{Claim, Ending},
    },
    words::{count, excerpt, file_name},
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

/// None for a name that is unknown, or that only stands for a bye.
pub(super) fn player<'a>(game: &Game<'a>, side: Color) -> Option<Cow<'a, str>> {
    text(game, &side.pick(Field::White, Field::Black)).filter(|name| !(has_no_move(game) && is_nobody(name)))
}

/// Whether a name is what pairing programs put in the place of an opponent.
fn is_nobody(name: &str) -> bool {
    const WORDS: [&str; 7] = ["bye", "no player", "not paired", "unpaired", "spielfrei", "exempt", "descansa"];
    let name = name.trim_matches(|c: char| !c.is_alphanumeric());
    WORDS.iter().any(|word| name.eq_ignore_ascii_case(word))
}

pub(super) fn rating(game: &Game<'_>, side: Color) -> Option<u32> {
    number(game, &side.pick(Field::WhiteElo, Field::BlackElo))
}

/// White and Black, if both are known and their names differ.
pub(super) fn opponents<'a>(game: &Game<'a>) -> Option<[Cow<'a, str>; 2]> {
    let white = player(game, Color::White)?;
    let black = player(game, Color::Black)?;
    (white != black).then_some([white, black])
}

pub(super) fn nameless_note(games: u64) -> Option<String> {
    (games > 0).then(|| format!("left out, for want of two different players' names: {}", count(games, "game")))
}

/// Whether a side's moves count: all do, unless one player's games were asked for.
pub(super) fn is_wanted(game: &Game<'_>, side: Color) -> bool {
    game.side.is_none_or(|wanted| wanted == side)
}

pub(super) fn has_no_move(game: &Game<'_>) -> bool {
    game.record.main_line().moves().next().is_none()
}

/// The side that had a bye, which is written as a game without moves against nobody.
pub(super) fn bye(game: &Game<'_>) -> Option<Color> {
    let meets_nobody =
        |side: Color| text(game, &side.pick(Field::Black, Field::White)).is_some_and(|name| is_nobody(&name));
    Color::BOTH.into_iter().find(|&side| has_no_move(game) && meets_nobody(side))
}

/// A game as a report names it: its round, its players, and its place if its result is not understood.
pub(super) fn describe(game: &Game<'_>) -> String {
    let [white, black] = Color::BOTH.map(|side| player(game, side).unwrap_or("?".into()));
    let round = text(game, &Field::Round).map(|round| format!(" in round {}", excerpt(&round))).unwrap_or_default();
    let mut words = format!("{} - {}{round}", excerpt(&white), excerpt(&black));
    if game.has(Code::BadResultTag) {
        let result = game.record.value(Known::Result).unwrap_or_default();
        words += &format!(" ({}:{}: `{}` is no result)", file_name(game.file()), game.line(), excerpt(&result));
    }
    words
}

/// An opening's name up to its first colon or comma.
pub(super) fn family(opening: &str) -> &str {
    opening.split([':', ',']).next().unwrap_or(opening).trim()
}

/// How a game ended: the first of these that can be said.
pub(super) enum GameEnd {
    /// An invalid game's last legal position is not its end.
    Invalid,
    Board(Ending),
    /// A declared result, in a position where it could be claimed.
    Claim(Claim),
    /// What the Termination tag says, in lower case.
    Tag(String),
    Unstated,
}

impl GameEnd {
    pub fn of(game: &Game<'_>) -> GameEnd {
        if !game.is_valid() {
            return GameEnd::Invalid;
        }
        if let Some(ending) = game.ending() {
            return GameEnd::Board(ending);
        }
        // Finding a repetition takes a second replay, which under most rules only draws need.
        if let Some(result) = game.result()
            && (result == Outcome::Draw || game.ruleset().is_some_and(|ruleset| ruleset.laws().claims_can_win()))
            && let Some(claim) = game.judged_claims().behind(result)
        {
            return GameEnd::Claim(claim);
        }
        match termination(game) {
            Some(how) => GameEnd::Tag(how.to_ascii_lowercase()),
            None => GameEnd::Unstated,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            GameEnd::Invalid => "invalid game",
            GameEnd::Board(ending) => ending.as_str(),
            GameEnd::Claim(claim) => claim.as_str(),
            GameEnd::Tag(text) => text,
            GameEnd::Unstated => "not stated",
        }
    }
}

/// Chess.com writes "NAME won on time". Without the name, such games can be counted together.
pub(super) fn termination<'a>(game: &Game<'a>) -> Option<Cow<'a, str>> {
    let text = text(game, &Field::Termination)?;
    match text.rfind(" won ") {
        Some(at) => Some(text[at + 1..].to_owned().into()),
        None => Some(text),
    }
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
    let record = &game.record;
    let winner = game.result()?.winner()?;
    let on_time = ON_TIME.as_ref()?;
    if game.ending().is_some() {
        return None;
    }
    let mut closing = record.tokens.iter().rev().take_while(|token| token.kind == TokenKind::Comment);
    let tag_says_so = text(game, &Field::Termination).is_some_and(|how| on_time.is_match(how.as_bytes()));
    let says_so = |comment: &str| {
        let is_unreal = || UNREAL.as_ref().is_some_and(|words| words.is_match(comment.as_bytes()));
        on_time.is_match(comment.as_bytes()) && !is_unreal()
    };
    (tag_says_so || closing.any(|token| says_so(record.comment(token)))).then_some(!winner)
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
