//! Tests of values, wherever the values come from.

use std::cmp::Ordering;

use regex::Regex;

use super::Value;
use crate::game::date::Date;

/// An order, and whether being equal will do too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Relation(pub Ordering, pub bool);

impl Relation {
    pub const EQUAL: Relation = Relation(Ordering::Equal, true);

    /// A null has no order, and stands in no relation.
    #[inline]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        order.is_some_and(|order| order == self.0 || (self.1 && order == Ordering::Equal))
    }

    /// The same relation, with its sides swapped.
    pub fn reversed(self) -> Relation {
        Relation(self.0.reverse(), self.1)
    }
}

/// A test of one or two values, each of which a `T` stands for.
#[derive(Clone, Debug)]
pub(crate) enum Condition<T> {
    /// It is known, and not false.
    Holds(T),
    Known(T),
    Compare(T, Relation, T),
    /// The same, but as numbers if both texts hold one, as two tags may.
    CompareFields(T, Relation, T),
    Dated(T, Relation, Date),
    Matches(T, Regex),
}

impl<T> Condition<T> {
    /// None if a value cannot be had yet.
    #[inline]
    pub fn holds<'s, 'v>(&'s self, mut value: impl FnMut(&'s T) -> Option<Value<'v>>) -> Option<bool> {
        Some(match self {
            Condition::Holds(term) => !matches!(value(term)?, Value::Null | Value::Boolean(false)),
            Condition::Known(term) => value(term)? != Value::Null,
            Condition::Compare(one, relation, other) => relation.holds(order(&value(one)?, &value(other)?)),
            Condition::CompareFields(one, relation, other) => {
                let one = value(one)?;
                let other = value(other)?;
                let as_numbers = || one.number()?.partial_cmp(&other.number()?);
                relation.holds(as_numbers().or_else(|| order(&one, &other)))
            }
            Condition::Dated(term, relation, date) => {
                value(term)?.text().is_some_and(|text| is_dated(text, *relation, *date))
            }
            Condition::Matches(term, pattern) => value(term)?.text().is_some_and(|text| pattern.is_match(text)),
        })
    }

    pub fn terms(&self) -> impl Iterator<Item = &T> {
        let (one, other) = match self {
            Condition::Compare(one, _, other) | Condition::CompareFields(one, _, other) => (one, Some(other)),
            Condition::Holds(term)
            | Condition::Known(term)
            | Condition::Dated(term, ..)
            | Condition::Matches(term, _) => (term, None),
        };
        [one].into_iter().chain(other)
    }

    pub fn map<U>(&self, mut change: impl FnMut(&T) -> U) -> Condition<U> {
        match self {
            Condition::Holds(term) => Condition::Holds(change(term)),
            Condition::Known(term) => Condition::Known(change(term)),
            Condition::Compare(one, relation, other) => Condition::Compare(change(one), *relation, change(other)),
            Condition::CompareFields(one, relation, other) => {
                Condition::CompareFields(change(one), *relation, change(other))
            }
            Condition::Dated(term, relation, date) => Condition::Dated(change(term), *relation, *date),
            Condition::Matches(term, pattern) => Condition::Matches(change(term), pattern.clone()),
        }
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
    let played = Date::parse(text).unwrap_or(Date { year: Date::year_of(text), ..Date::default() });
    let (Some([first, last]), Some([from, until])) = (first_and_last_day(played), first_and_last_day(wanted)) else {
        return false;
    };
    match (order, or_equal) {
        (Ordering::Equal, _) => first >= from && last <= until,
        (Ordering::Less, false) => last < from,
        (Ordering::Less, true) => last <= until,
        (Ordering::Greater, false) => first > until,
        (Ordering::Greater, true) => first >= from,
    }
}

/// The ends of a date's span, each as year, month and day. None if its year is unknown.
fn first_and_last_day(date: Date) -> Option<[(u16, u8, u8); 2]> {
    let year = date.year?;
    let day = date.month.and(date.day);
    Some([(year, date.month.unwrap_or(1), day.unwrap_or(1)), (year, date.month.unwrap_or(12), day.unwrap_or(31))])
}
