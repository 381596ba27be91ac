//! Parses a filter, and checks its fields and types before any game is read.

use std::{cmp::Ordering, ops::Range};

use regex::{Regex, RegexBuilder};

use super::{ArgumentError, Field, Type, Value, syntax, syntax::Word};
use crate::{
    game::{date::Date, diagnostic::Code},
    rules::{engine::Ending, notation::fen},
    words::{list, suggestion},
};

/// Deep enough for any filter that a person writes, and shallow enough for the stack.
const DEEPEST: usize = 64;

#[derive(Debug)]
pub(super) enum Expression {
    Any(Vec<Expression>),
    All(Vec<Expression>),
    Not(Box<Expression>),
    /// The field is known, and not false.
    Holds(Field),
    Known(Field),
    Compare(Field, Relation, Operand),
    Dated(Relation, Date),
    Matches(Field, Regex),
    /// The ruleset is the one that a Variant tag with this value names.
    Under(String),
    Reaches(String),
    /// White's letters and Black's.
    Material([String; 2]),
}

#[derive(Clone, Debug)]
pub(super) enum Operand {
    Field(Field),
    Literal(Value<'static>),
}

/// An order, and whether being equal will do too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Relation(pub Ordering, pub bool);

const EQUAL: Relation = Relation(Ordering::Equal, true);

pub(super) fn parse(text: &str) -> Result<Expression, ArgumentError> {
    let mut parser = Parser { text, words: syntax::words(text)?, at: 0 };
    let expression = parser.any(0)?;
    match parser.words[parser.at] {
        (Word::End, _) => Ok(expression),
        _ => Err(parser.expected("`and`, `or` or the end")),
    }
}

struct Parser<'a> {
    text: &'a str,
    words: Vec<(Word<'a>, Range<usize>)>,
    at: usize,
}

type Placed = (Operand, Range<usize>);

impl Parser<'_> {
    fn mistake(&self, at: &Range<usize>, message: impl Into<String>) -> ArgumentError {
        ArgumentError { text: self.text.into(), at: at.clone(), message: message.into() }
    }

    fn expected(&self, what: &str) -> ArgumentError {
        self.mistake(&self.words[self.at].1, format!("expected {what}"))
    }

    /// Takes the next word if it is one of these.
    fn take(&mut self, spellings: &[&str]) -> bool {
        let found = matches!(self.words[self.at].0, Word::Name(word) | Word::Symbol(word) if spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(word)));
        self.at += usize::from(found);
        found
    }

    fn need(&mut self, spellings: &[&str]) -> Result<(), ArgumentError> {
        if self.take(spellings) { Ok(()) } else { Err(self.expected(&format!("`{}`", spellings[0]))) }
    }

    /// One or more of something, with a separator between.
    fn series<T>(
        &mut self,
        separators: &[&str],
        mut item: impl FnMut(&mut Self) -> Result<T, ArgumentError>,
    ) -> Result<Vec<T>, ArgumentError> {
        let mut items = vec![item(self)?];
        while self.take(separators) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn any(&mut self, depth: usize) -> Result<Expression, ArgumentError> {
        let all = |parser: &mut Self| parser.series(&["and", "&&"], |parser| parser.term(depth)).map(Expression::All);
        self.series(&["or", "||"], all).map(Expression::Any)
    }

    fn term(&mut self, depth: usize) -> Result<Expression, ArgumentError> {
        if depth == DEEPEST {
            return Err(self.mistake(&self.words[self.at].1, "the filter is nested too deeply"));
        }
        if self.take(&["not", "!"]) {
            return self.term(depth + 1).map(|term| negated(term, true));
        }
        if self.take(&["("]) {
            let inner = self.any(depth + 1)?;
            return self.need(&[")"]).map(|()| inner);
        }
        if self.take(&["reaches"]) {
            let (text, at) = self.argument()?;
            return fen::parse(&text)
                .and_then(|fen| check_ranks(&fen))
                .map(|()| Expression::Reaches(text.clone()))
                .map_err(|why| self.mistake(&at, format!("this FEN cannot be read: {why}")));
        }
        if self.take(&["material"]) {
            let (text, at) = self.argument()?;
            let sides = text
                .split_once('v')
                .map(<[&str; 2]>::from)
                .filter(|sides| sides.concat().bytes().all(|letter| letter.is_ascii_alphabetic()));
            let sides = sides
                .ok_or_else(|| self.mistake(&at, "material is White's letters, `v`, and Black's, as in \"KRvKF\""))?;
            return Ok(Expression::Material(sides.map(str::to_ascii_uppercase)));
        }
        self.comparison()
    }

    fn argument(&mut self) -> Result<(String, Range<usize>), ArgumentError> {
        self.need(&["("])?;
        let argument = self.quoted()?;
        self.need(&[")"]).map(|()| argument)
    }

    fn quoted(&mut self) -> Result<(String, Range<usize>), ArgumentError> {
        let (Word::Quoted(text), at) = self.words[self.at].clone() else { return Err(self.expected("text in quotes")) };
        self.at += 1;
        Ok((text, at))
    }

    fn comparison(&mut self) -> Result<Expression, ArgumentError> {
        let left = self.operand()?;
        let relations = [
            (&["==", "="][..], EQUAL),
            (&["<"], Relation(Ordering::Less, false)),
            (&["<="], Relation(Ordering::Less, true)),
            (&[">"], Relation(Ordering::Greater, false)),
            (&[">="], Relation(Ordering::Greater, true)),
        ];
        if let Some(&(_, relation)) = relations.iter().find(|(spellings, _)| self.take(spellings)) {
            let right = self.operand()?;
            return self.compare(left, relation, right);
        }
        let is_negated = self.take(&["!=", "<>"]);
        if is_negated || self.take(&["is"]) {
            let is_negated = is_negated || self.take(&["not"]);
            let right = self.operand()?;
            return self.compare(left, EQUAL, right).map(|equal| negated(equal, is_negated));
        }
        let (Operand::Field(field), _) = &left else { return Err(self.expected("a comparison, such as `==`")) };
        if self.take(&["!~"]) {
            return self.pattern(field, &left.1, false).map(|matches| negated(matches, true));
        }
        let is_negated = self.take(&["not"]);
        let test = if self.take(&["in"]) {
            self.need(&["(", "["])?;
            let equals = self
                .series(&[","], |parser| parser.operand().and_then(|item| parser.compare(left.clone(), EQUAL, item)))?;
            self.need(&[")", "]"])?;
            Expression::Any(equals)
        } else if self.take(&["~", "=~", "matches"]) {
            self.pattern(field, &left.1, false)?
        } else if self.take(&["contains"]) {
            self.pattern(field, &left.1, true)?
        } else if is_negated {
            return Err(self.expected("`in`, `matches` or `contains`"));
        } else {
            Expression::Holds(field.clone())
        };
        Ok(negated(test, is_negated))
    }

    fn pattern(&mut self, field: &Field, field_at: &Range<usize>, is_plain: bool) -> Result<Expression, ArgumentError> {
        if field.value_type() != Type::Text {
            return Err(self.mistake(field_at, format!("`{}` is not text, so no pattern can match it", field.name())));
        }
        let (text, at) = self.quoted()?;
        let built =
            RegexBuilder::new(&if is_plain { regex::escape(&text) } else { text }).case_insensitive(is_plain).build();
        let why = |error: regex::Error| {
            error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
        };
        built
            .map(|pattern| Expression::Matches(field.clone(), pattern))
            .map_err(|error| self.mistake(&at, format!("this is no regular expression: {}", why(error))))
    }

    fn operand(&mut self) -> Result<Placed, ArgumentError> {
        let (word, at) = self.words[self.at].clone();
        let literal = match word {
            Word::Name(name) => match name.to_ascii_lowercase().as_str() {
                "true" => Value::Boolean(true),
                "false" => Value::Boolean(false),
                "null" => Value::Null,
                _ => {
                    let after_operator = self.at > 0
                        && matches!(self.words[self.at - 1].0, Word::Symbol(symbol) if symbol != "(" && symbol != "!");
                    let quotes = if after_operator {
                        format!("text needs quotes, as in \"{name}\", and ")
                    } else {
                        String::new()
                    };
                    let field = Field::named(name, &["reaches", "material"])
                        .map_err(|message| self.mistake(&at, quotes + &message))?;
                    self.at += 1;
                    return Ok((Operand::Field(field), at));
                }
            },
            Word::Figures(text) => text.parse().map_or_else(|_| text.to_owned().into(), Value::Real),
            Word::Quoted(text) => text.into(),
            Word::Symbol(_) | Word::End => return Err(self.expected("a field or a value")),
        };
        self.at += 1;
        Ok((Operand::Literal(literal), at))
    }

    fn compare(&self, left: Placed, relation: Relation, right: Placed) -> Result<Expression, ArgumentError> {
        let (field, (other, at)) = match (left, right) {
            ((Operand::Field(field), _), right) => (field, right),
            (left, right @ (Operand::Field(_), _)) => {
                return self.compare(right, Relation(relation.0.reverse(), relation.1), left);
            }
            ((_, at), _) => {
                return Err(self.mistake(&at, "one side of a comparison must be a field, written without quotes"));
            }
        };
        let other_type = match &other {
            Operand::Literal(Value::Null) if relation == EQUAL => return Ok(negated(Expression::Known(field), true)),
            Operand::Literal(value) if field == Field::Date => {
                let text = if let Value::Text(text) = value { text } else { &self.text[at.clone()] };
                let date = Date::parse(text)
                    .map_err(|why| self.mistake(&at, format!("`{text}` {why}; write YYYY.MM.DD, YYYY.MM or YYYY")))?;
                return Ok(Expression::Dated(relation, date));
            }
            Operand::Literal(Value::Text(name)) if field == Field::Ruleset && relation == EQUAL => {
                return Ok(Expression::Under(name.to_string()));
            }
            Operand::Literal(Value::Boolean(_)) => Type::Boolean,
            Operand::Literal(Value::Text(_) | Value::Null) => Type::Text,
            Operand::Literal(_) => Type::Integer,
            Operand::Field(other) => other.value_type(),
        };
        // Any tag may hold a number, and a round usually does.
        let may_be_number = |field: &Field| matches!(field, Field::Tag(_) | Field::Round | Field::TimeControl);
        let fits = match (field.value_type(), other_type) {
            (Type::Real, Type::Integer) => true,
            (Type::Text, Type::Integer) => may_be_number(&field),
            (Type::Integer, Type::Text) => matches!(&other, Operand::Field(other) if may_be_number(other)),
            (one, other) => one == other,
        };
        if !fits {
            let wanted = match field.value_type() {
                Type::Boolean => "true or false",
                Type::Integer | Type::Real => "a number, written without quotes",
                Type::Text => "text, written in quotes",
            };
            return Err(self.mistake(&at, format!("`{}` is {wanted}", field.name())));
        }
        let choices = choices(&field);
        if let Operand::Literal(Value::Text(text)) = &other
            && !choices.is_empty()
            && !choices.contains(&&**text)
        {
            let hint = Some(suggestion(text, choices.iter().copied())).filter(|hint| !hint.is_empty());
            let hint = hint.unwrap_or_else(|| format!("; it is {}", list(&choices, "or")));
            return Err(self.mistake(&at, format!("`{}` is never `{text}`{hint}", field.name())));
        }
        Ok(Expression::Compare(field, relation, other))
    }
}

/// A board that is no rectangle would match no game of any ruleset.
fn check_ranks(fen: &fen::Fen<'_>) -> Result<(), String> {
    let [first, .., last] = &fen.rows[..] else { return Err("it has no `/` between ranks".into()) };
    // A pocket is a row of pieces beyond the ranks, of which there are 8 unless the board is narrower.
    let has_pocket = fen.rows.len() > first.len().min(8) && last.iter().all(Option::is_some);
    match fen.rows[..fen.rows.len() - usize::from(has_pocket)].iter().find(|row| row.len() != first.len()) {
        Some(row) => Err(format!("its first rank has {} squares, and another has {}", first.len(), row.len())),
        None => Ok(()),
    }
}

fn negated(expression: Expression, is_negated: bool) -> Expression {
    if is_negated { Expression::Not(Box::new(expression)) } else { expression }
}

/// All that a field can be, if it is one of a few things.
fn choices(field: &Field) -> Vec<&'static str> {
    match field {
        Field::Result => vec!["1-0", "0-1", "1/2-1/2", "*"],
        Field::Outcome => vec!["1-0", "0-1", "1/2-1/2"],
        Field::Ending => Ending::ALL.map(Ending::as_str).into(),
        Field::Error => Code::ALL
            .iter()
            .filter(|code| code.severity() == crate::game::diagnostic::Severity::Error)
            .map(|code| code.as_str())
            .collect(),
        Field::Speed => super::SPEEDS.map(|(_, class)| class).into(),
        _ => Vec::new(),
    }
}
