//! Holds games to a `--where` expression.

use std::{cmp::Ordering, str::FromStr};

use super::{
    ArgumentError, Field, Value, expression,
    expression::{Expression, Operand, Relation},
};
use crate::{
    game::{date::Date, record::Record, replay::Game},
    rules::{board::Color, engine::Piece, play::Board},
};

/// A test of games, in the language of `--where`.
///
/// ```
/// let filter: adli::Filter = r#"plies < 10 and ending == "checkmate""#.parse()?;
/// let mut reader = adli::Reader::new("1. f3 e5 2. g4 Qh4# 0-1".as_bytes());
/// assert!(reader.next_game()?.is_some_and(|game| filter.matches(&game)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Filter(Expression);

/// Why a text is no [`Filter`]. It shows the text with a caret under the fault.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct FilterError(ArgumentError);

impl FromStr for Filter {
    type Err = FilterError;

    fn from_str(text: &str) -> Result<Filter, FilterError> {
        expression::parse(text).map(Filter).map_err(FilterError)
    }
}

impl Filter {
    /// Whether a game passes.
    pub fn matches(&self, game: &Game<'_>) -> bool {
        Subject { record: &game.record, game: Some(game) }.test(&self.0) == Some(true)
    }

    /// Whether a game passes, if its record alone decides that.
    pub(crate) fn decides(&self, record: &Record<'_>) -> Option<bool> {
        Subject { record, game: None }.test(&self.0)
    }

    /// The names that it holds `ruleset` against.
    pub(crate) fn rulesets(&self) -> Vec<&str> {
        fn names(expression: &Expression) -> Vec<&str> {
            match expression {
                Expression::Any(parts) | Expression::All(parts) => parts.iter().flat_map(names).collect(),
                Expression::Not(inner) => names(inner),
                Expression::Under(name) => vec![name],
                _ => Vec::new(),
            }
        }
        names(&self.0)
    }
}

struct Subject<'s, 'a> {
    record: &'s Record<'a>,
    /// None before the replay.
    game: Option<&'s Game<'a>>,
}

impl<'a> Subject<'_, 'a> {
    fn value(&self, field: &Field) -> Option<Value<'a>> {
        self.game.map_or_else(|| field.of_record(self.record), |game| Some(field.of(game)))
    }

    /// None if only a replay can tell.
    fn test(&self, expression: &Expression) -> Option<bool> {
        Some(match expression {
            Expression::Any(parts) => self.until(true, parts)?,
            Expression::All(parts) => self.until(false, parts)?,
            Expression::Not(inner) => !self.test(inner)?,
            Expression::Holds(field) => !matches!(self.value(field)?, Value::Null | Value::Boolean(false)),
            Expression::Known(field) => self.value(field)? != Value::Null,
            Expression::Compare(field, relation, Operand::Field(other)) => {
                let (one, other) = (self.value(field)?, self.value(other)?);
                // Two tags may both hold numbers.
                let as_numbers = || one.number()?.partial_cmp(&other.number()?);
                relation.holds(as_numbers().or_else(|| order(&one, &other)))
            }
            Expression::Compare(field, relation, Operand::Literal(value)) => {
                relation.holds(order(&self.value(field)?, value))
            }
            Expression::Dated(relation, date) => {
                self.value(&Field::Date)?.text().is_some_and(|text| is_dated(text, *relation, *date))
            }
            Expression::Matches(field, pattern) => self.value(field)?.text().is_some_and(|text| pattern.is_match(text)),
            Expression::Under(name) => self.game?.ruleset().is_some_and(|ruleset| ruleset.answers_to(name)),
            Expression::Reaches(fen) => reaches(self.game?, fen),
            Expression::Material(sides) => has_material(self.game?, sides),
        })
    }

    /// `decisive` if any part is; otherwise its opposite, if every part is known.
    fn until(&self, decisive: bool, parts: &[Expression]) -> Option<bool> {
        let mut answer = Some(!decisive);
        for part in parts {
            match self.test(part) {
                Some(found) if found == decisive => return Some(decisive),
                Some(_) => {}
                None => answer = None,
            }
        }
        answer
    }
}

impl Relation {
    fn holds(self, order: Option<Ordering>) -> bool {
        order.is_some_and(|order| order == self.0 || (self.1 && order == Ordering::Equal))
    }
}

fn order(one: &Value<'_>, other: &Value<'_>) -> Option<Ordering> {
    match (one, other) {
        (Value::Text(one), Value::Text(other)) => Some(one.cmp(other)),
        (Value::Boolean(one), Value::Boolean(other)) => Some(one.cmp(other)),
        _ => one.number()?.partial_cmp(&other.number()?),
    }
}

/// A partial date is a span of days. A game passes only if every day of its span would.
fn is_dated(text: &str, Relation(order, or_equal): Relation, wanted: Date) -> bool {
    let span = |date: Date| {
        let day = date.month.and(date.day);
        Some((
            (date.year?, date.month.unwrap_or(1), day.unwrap_or(1)),
            (date.year?, date.month.unwrap_or(12), day.unwrap_or(31)),
        ))
    };
    let played = Date::parse(text).unwrap_or(Date { year: Date::year_of(text), ..Date::default() });
    span(played).zip(span(wanted)).is_some_and(|((first, last), (from, until))| match (order, or_equal) {
        (Ordering::Equal, _) => first >= from && last <= until,
        (Ordering::Less, false) => last < from,
        (Ordering::Less, true) => last <= until,
        (Ordering::Greater, false) => first > until,
        (Ordering::Greater, true) => first >= from,
    })
}

/// Whether any position of the main line, its start included, meets a test.
fn ever(game: &Game<'_>, test: impl Fn(&Board<'_>) -> bool) -> bool {
    let Some(mut cursor) = game.cursor() else { return false };
    while !test(cursor.board()) {
        if !cursor.forward() {
            return false;
        }
    }
    true
}

/// The pieces must stand as in the FEN, and the side to move must be the FEN's if it names one.
fn reaches(game: &Game<'_>, fen: &str) -> bool {
    let Some(ruleset) = game.ruleset() else { return false };
    let names_turn = fen.split_whitespace().nth(1).is_some();
    let wanted = Board::from_fen(ruleset, fen).or_else(|_| Board::from_fen(ruleset, &format!("{fen} b")));
    wanted.is_ok_and(|wanted| {
        ever(game, |board| board.same_pieces(&wanted) && (!names_turn || board.turn() == wanted.turn()))
    })
}

fn has_material(game: &Game<'_>, sides: &[String; 2]) -> bool {
    let Some(ruleset) = game.ruleset() else { return false };
    let kinds = |color: Color| sides[color.index()].bytes().map(|letter| ruleset.names.letters.kind(letter));
    let pieces =
        Color::BOTH.into_iter().flat_map(|color| ruleset.laws().kinds().map(move |kind| Piece { color, kind }));
    let wanted: Vec<_> =
        pieces.map(|piece| (piece, kinds(piece.color).filter(|&kind| kind == piece.kind).count() as u32)).collect();
    let all_known = Color::BOTH.into_iter().flat_map(kinds).all(|kind| kind.some().is_some());
    all_known && ever(game, |board| wanted.iter().all(|&(piece, count)| board.count(piece) == count))
}
