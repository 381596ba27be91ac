//! The fields to sort by, and their values as keys that compare byte by byte.

use std::str::FromStr;

use super::normalize;
use crate::{
    game::replay::Game,
    query::{ArgumentError, Field, Value},
};

/// Fields, the most significant first.
#[derive(Debug)]
pub(crate) struct Order(Vec<(Field, Direction)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Direction {
    Ascending,
    Descending,
}

/// The first byte of a value's key. It is not inverted for a descending order, so nulls always come last.
enum Class {
    Number,
    Text,
    Null,
}

/// Reads `date,-white_elo`.
impl FromStr for Order {
    type Err = ArgumentError;

    fn from_str(text: &str) -> Result<Order, ArgumentError> {
        let term = |term: &str| {
            let (name, direction) = match term.strip_prefix('-') {
                Some(name) => (name, Direction::Descending),
                None => (term, Direction::Ascending),
            };
            let start = nom::Offset::offset(text, name);
            let error = |message| ArgumentError { text: text.into(), at: start..start + name.len(), message };
            Field::named(name, &[]).map(|field| (field, direction)).map_err(error)
        };
        text.split(',').map(str::trim).map(term).collect::<Result<_, _>>().map(Order)
    }
}

impl Order {
    pub(super) fn push_key(&self, key: &mut Vec<u8>, game: &Game<'_>) {
        for (field, direction) in &self.0 {
            let value = field.of(game);
            // A tag has no type, so it is a number wherever it reads as one.
            let number = if matches!(field, Field::Tag(_)) { value.number() } else { None };
            push_value(key, &number.map_or(value, Value::Real), *direction);
        }
    }
}

fn push_value(key: &mut Vec<u8>, value: &Value<'_>, direction: Direction) {
    let after_class = key.len() + 1;
    match value {
        Value::Null => key.push(Class::Null as u8),
        Value::Boolean(boolean) => push_number(key, f64::from(*boolean)),
        Value::Integer(integer) => push_number(key, *integer as f64),
        Value::Real(real) => push_number(key, *real),
        Value::Text(text) => push_text(key, text),
    }
    if direction == Direction::Descending {
        for byte in &mut key[after_class..] {
            *byte = !*byte;
        }
    }
}

fn push_number(key: &mut Vec<u8>, number: f64) {
    key.push(Class::Number as u8);
    // With a negative number's bits inverted and a positive number's sign bit set, the bits rise with the value.
    let bits = if number < 0.0 { !number.to_bits() } else { number.to_bits() | 1 << 63 };
    key.extend(bits.to_be_bytes());
}

/// Case and accents do not count, and digits count by their value: round 9 comes before round 10.
fn push_text(key: &mut Vec<u8>, text: &str) {
    key.push(Class::Text as u8);
    for run in normalize::plain(text).as_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.extend([b'0', u8::try_from(digits.len()).unwrap_or(u8::MAX)]);
            key.extend(digits);
        } else {
            key.extend(run.iter().map(|&byte| byte.max(1)));
        }
    }
    key.push(0);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_rise_and_fall_with_their_values() {
        let key = |value: &Value<'_>, direction| {
            let mut key = Vec::new();
            push_value(&mut key, value, direction);
            key
        };
        let numbers = [-12.0, -0.5, 0.0, 3.0, 1e9].map(Value::Real);
        let texts = ["", "0", "1", "1.9", "1.10", "02", "10", "a", "Á b", "ab", "B", "я"].map(Value::from);
        for pair in numbers.windows(2).chain(texts.windows(2)) {
            assert!(key(&pair[0], Direction::Ascending) < key(&pair[1], Direction::Ascending), "{pair:?}");
            assert!(key(&pair[0], Direction::Descending) > key(&pair[1], Direction::Descending), "{pair:?}");
            assert!(key(&pair[0], Direction::Descending) < key(&Value::Null, Direction::Descending), "{pair:?}");
        }
    }
}
