//! The named, typed fields of a game, for columns, filters and grouping.

use std::borrow::Cow;

use super::{Type, Value, summary};
use crate::{
    game::{
        annotation,
        date::Date,
        record::{Known, Record, is_tag_name, trim},
        replay::Game,
    },
    rules::board::{Color, GameResult, Outcome},
    words::{list, suggestion},
};

macro_rules! fields {
    ($($variant:ident $name:literal: $type:ident,)+) => {
        /// Something that can be said of a game.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub(crate) enum Field {
            $($variant,)+
            /// `tag.NAME`: any tag, just as it is written.
            Tag(String),
        }

        impl Field {
            /// The columns of the games table, then the fields that it has only on request.
            pub const NAMED: &[Field] = &[$(Field::$variant),+];

            pub fn name(&self) -> Cow<'static, str> {
                match self {
                    $(Field::$variant => $name.into(),)+
                    Field::Tag(name) => format!("tag.{name}").into(),
                }
            }

            pub fn value_type(&self) -> Type {
                match self {
                    $(Field::$variant => Type::$type,)+
                    Field::Tag(_) => Type::Text,
                }
            }
        }
    };
}

fields! {
    File "file": Text,
    Game "game": Integer,
    Ruleset "ruleset": Text,
    Valid "valid": Boolean,
    Event "event": Text,
    Site "site": Text,
    Date "date": Text,
    Year "year": Integer,
    Round "round": Text,
    White "white": Text,
    Black "black": Text,
    Result "result": Text,
    WhiteElo "white_elo": Integer,
    BlackElo "black_elo": Integer,
    Eco "eco": Text,
    Opening "opening": Text,
    TimeControl "time_control": Text,
    Termination "termination": Text,
    Plies "plies": Integer,
    Outcome "outcome": Text,
    Ending "ending": Text,
    FinalFen "final_fen": Text,
    Error "error": Text,
    Tags "tags": Text,
    Movetext "movetext": Text,
    Line "line": Integer,
    Month "month": Text,
    Rating "rating": Integer,
    RatingBand "rating_band": Integer,
    Speed "speed": Text,
    Claims "claims": Text,
    ClaimOutcome "claim_outcome": Text,
    Warnings "warnings": Integer,
    Side "side": Text,
    Opponent "opponent": Text,
    Score "score": Real,
    WhitePoints "white_points": Real,
    BlackPoints "black_points": Real,
    Forfeit "forfeit": Boolean,
    RepertoirePly "repertoire_ply": Integer,
    LeftBy "left_by": Text,
    LeftWith "left_with": Text,
    Prepared "prepared": Text,
    Summary "adli_summary": Text,
}

/// The width of a `rating_band`.
const BAND: i64 = 200;

impl Field {
    /// The columns of the games table.
    pub fn table() -> &'static [Field] {
        Field::NAMED.split_inclusive(|field| *field == Field::Movetext).next().unwrap_or_default()
    }

    /// The field of a name, in any case; or a message that suggests one. `others` are names
    /// that the caller would also have taken.
    pub fn named(name: &str, others: &[&str]) -> Result<Field, String> {
        if let Some((prefix, tag)) = name.split_at_checked("tag.".len())
            && prefix.eq_ignore_ascii_case("tag.")
            && is_tag_name(tag)
        {
            return Ok(Field::Tag(tag.into()));
        }
        Field::NAMED.iter().find(|field| field.name().eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
            let names: Vec<_> = Field::NAMED.iter().map(Field::name).collect();
            let hint = suggestion(name, names.iter().map(AsRef::as_ref).chain(others.iter().copied()));
            let all = names.iter().map(AsRef::as_ref).chain(others.iter().copied()).chain(["tag.NAME for any tag"]);
            let hint = if hint.is_empty() { format!("; the fields are {}", list(all, "and")) } else { hint };
            format!("there is no field `{name}`{hint}")
        })
    }

    /// The tag that the field is read from, and the one that stands in where that is missing.
    pub fn tags(&self) -> &'static [Known] {
        match self {
            Field::Event => &[Known::Event],
            Field::Site => &[Known::Site],
            Field::Date | Field::Year | Field::Month => &[Known::Date, Known::UtcDate],
            Field::Round => &[Known::Round],
            Field::White => &[Known::White, Known::Red],
            Field::Black => &[Known::Black],
            Field::WhiteElo => &[Known::WhiteElo],
            Field::BlackElo => &[Known::BlackElo],
            Field::Eco => &[Known::Eco],
            Field::Opening => &[Known::Opening],
            Field::TimeControl | Field::Speed => &[Known::TimeControl],
            Field::Termination => &[Known::Termination],
            _ => &[],
        }
    }

    /// Whether it holds only what follows from a tag, so that the tag cannot be made from it.
    pub fn is_derived(&self) -> bool {
        matches!(self, Field::Year | Field::Month | Field::Speed)
    }

    /// Whether a column of this field has any bearing on its row's game.
    pub fn is_read_from_tables(&self) -> bool {
        match self {
            Field::Tag(_) | Field::Result | Field::Ruleset | Field::Valid | Field::Tags | Field::Movetext => true,
            // A year stands in for a date.
            Field::Year => true,
            _ => !self.is_derived() && !self.tags().is_empty(),
        }
    }

    /// What the field makes of the value of one of its [`Self::tags`].
    #[inline]
    pub fn of_tag<'a>(&self, text: Cow<'a, str>) -> Value<'a> {
        let text: Cow<'a, str> = match text {
            Cow::Borrowed(text) => trim(text).into(),
            Cow::Owned(text) => text.trim().to_owned().into(),
        };
        match self {
            _ if text.bytes().all(|byte| byte == b'?') => Value::Null,
            Field::WhiteElo | Field::BlackElo => {
                // Lichess marks a provisional rating with `?`.
                let rating = text.strip_suffix('?').unwrap_or(&text).parse::<u16>();
                rating.ok().filter(|&rating| rating > 0).map(i64::from).into()
            }
            Field::Year => Date::year_of(&text).map(i64::from).into(),
            Field::Month => {
                Date::parse(&text).ok().and_then(|date| Some(format!("{:04}.{:02}", date.year?, date.month?))).into()
            }
            Field::Date => match Date::parse(&text) {
                Ok(date) if date == Date::default() => Value::Null,
                Ok(date) if Date::standard(text.as_bytes()).is_none() => date.to_string().into(),
                _ => Value::Text(text),
            },
            _ => Value::Text(text),
        }
    }

    /// Whether it needs no more than a game's tags and its place.
    pub fn is_of_tags(&self) -> bool {
        match self {
            Field::File | Field::Game | Field::Line | Field::Result | Field::Tag(_) => true,
            Field::Speed => false,
            _ => self.is_of_ratings() || !self.tags().is_empty(),
        }
    }

    /// Whether it follows from the two players' ratings.
    pub fn is_of_ratings(&self) -> bool {
        matches!(self, Field::Rating | Field::RatingBand)
    }

    /// The value of such a field.
    pub fn of_ratings(&self, white: &Value<'_>, black: &Value<'_>) -> Value<'static> {
        let mean = white.integer().zip(black.integer()).map(|(white, black)| (white + black) / 2);
        mean.map(|mean| if *self == Field::RatingBand { mean / BAND * BAND } else { mean }).into()
    }

    /// The value, if it is known without a replay.
    #[inline]
    pub fn of_record<'a>(&self, record: &Record<'a>) -> Option<Value<'a>> {
        Some(match self {
            Field::File => record.file().into(),
            Field::Game => record.number.cast_signed().into(),
            Field::Line => record.place().line.cast_signed().into(),
            Field::Result => Outcome::marker(record.result()).into(),
            Field::WhitePoints => record.written_result().map(|result| result.points(Color::White)).into(),
            Field::BlackPoints => record.written_result().map(|result| result.points(Color::Black)).into(),
            Field::Speed => annotation::speed(record).into(),
            Field::Rating | Field::RatingBand => {
                self.of_ratings(&Field::WhiteElo.of_record(record)?, &Field::BlackElo.of_record(record)?)
            }
            Field::Tag(name) => record.tag(name).into(),
            Field::Tags => record.text[..record.movetext_start()].into(),
            Field::Movetext => record.movetext().into(),
            _ if self.tags().is_empty() => return None,
            _ => self
                .tags()
                .iter()
                .filter_map(|&tag| record.value(tag))
                .map(|text| self.of_tag(text))
                .find(|value| *value != Value::Null)
                .unwrap_or(Value::Null),
        })
    }

    #[inline]
    pub fn of<'a>(&self, game: &Game<'a>) -> Value<'a> {
        match self {
            Field::Ruleset => game.ruleset().map(|ruleset| ruleset.name()).into(),
            Field::Valid => Value::Boolean(game.is_valid()),
            Field::Plies => i64::from(game.plies()).into(),
            Field::Outcome => game.outcome().map(Outcome::as_str).into(),
            Field::Ending => game.ending().map(|ending| ending.as_str()).into(),
            Field::FinalFen => game.final_fen().into(),
            Field::Error => game.first_error().map(|error| error.code.as_str()).into(),
            Field::Claims => {
                let claims: Vec<_> = game.claims().iter().map(|claim| claim.as_str()).collect();
                if claims.is_empty() { Value::Null } else { claims.join(" ").into() }
            }
            Field::ClaimOutcome => game.claim_outcome().map(Outcome::as_str).into(),
            Field::Warnings => {
                (game.diagnostics().iter().filter(|diagnostic| !diagnostic.is_error()).count() as i64).into()
            }
            Field::Side => game.side.map(|side| side.pick("white", "black")).into(),
            Field::Opponent => game.side.map_or(Value::Null, |side| side.pick(Field::Black, Field::White).of(game)),
            Field::Score => game.side.zip(game.scored()).map(|(side, result)| result.points(side)).into(),
            Field::Forfeit => Value::Boolean(game.scored().is_some_and(GameResult::is_forfeit)),
            Field::RepertoirePly => game.departure.as_ref().map(|departure| i64::from(departure.ply)).into(),
            Field::LeftBy => {
                game.cursor_at_departure().map(|cursor| cursor.board().turn().pick("white", "black")).into()
            }
            Field::LeftWith => game.cursor_at_departure().and_then(|cursor| cursor.next_san()).into(),
            Field::Prepared => {
                game.departure.as_ref().and_then(|departure| departure.prepared.as_deref()).map(String::from).into()
            }
            Field::Summary => {
                let mut text = String::new();
                summary::write(&mut text, game).map(|()| text).into()
            }
            Field::Eco if let Some(opening) = game.opening => opening.eco.as_str().into(),
            Field::Opening if let Some(opening) = game.opening => opening.name.as_str().into(),
            _ => self.of_record(&game.record).unwrap_or(Value::Null),
        }
    }
}
