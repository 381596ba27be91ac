//! The values that fields take.

use std::{borrow::Cow, fmt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Boolean,
    Integer,
    Real,
    Text,
    /// Text in which spaces separate the items. Formats that have lists write it as one.
    List,
}

/// What is unknown is null, never 0 or `?`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Value<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    Real(f64),
    Text(Cow<'a, str>),
}

impl Value<'_> {
    #[inline]
    pub fn integer(&self) -> Option<i64> {
        if let Value::Integer(integer) = self { Some(*integer) } else { None }
    }

    #[inline]
    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    #[inline]
    pub fn borrowed(&self) -> Value<'_> {
        if let Value::Text(text) = self { Value::Text(Cow::Borrowed(text)) } else { self.clone() }
    }

    pub fn into_owned(self) -> Value<'static> {
        match self {
            Value::Null => Value::Null,
            Value::Boolean(boolean) => Value::Boolean(boolean),
            Value::Integer(integer) => Value::Integer(integer),
            Value::Real(real) => Value::Real(real),
            Value::Text(text) => text.into_owned().into(),
        }
    }

    /// In arithmetic, NaN stands for null.
    #[inline]
    pub fn of_number(number: f64) -> Value<'static> {
        if number.is_nan() { Value::Null } else { Value::Real(number) }
    }

    #[inline]
    pub fn number_or_nan(&self) -> f64 {
        self.number().unwrap_or(f64::NAN)
    }

    /// A number, or text that is one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Value::Integer(integer) => Some(*integer as f64),
            Value::Real(real) => Some(*real),
            Value::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
            Value::Null | Value::Boolean(_) => None,
        }
    }
}

/// Null is empty.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => Ok(()),
            Value::Boolean(boolean) => boolean.fmt(f),
            Value::Integer(integer) => integer.fmt(f),
            Value::Real(real) => real.fmt(f),
            Value::Text(text) => text.fmt(f),
        }
    }
}

macro_rules! from {
    ($($type:ty => $variant:ident),+) => {$(
        impl<'a> From<$type> for Value<'a> {
            #[inline]
            fn from(value: $type) -> Value<'a> {
                Value::$variant(value.into())
            }
        }
    )+};
}

from!(i64 => Integer, f64 => Real, &'a str => Text, String => Text, Cow<'a, str> => Text);

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    #[inline]
    fn from(value: Option<T>) -> Value<'a> {
        value.map_or(Value::Null, Into::into)
    }
}
