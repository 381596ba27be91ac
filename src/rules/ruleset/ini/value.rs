//! The values of keys.

use nom::{
    Parser,
    branch::alt,
    character::complete::{char, satisfy, u8 as number},
    combinator::value,
};

use super::{keys::Form, types::Type};
use crate::{
    rules::{
        board::{Geometry, Square},
        notation::{Parsed, whole},
    },
    words::{excerpt, list},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Value<'s> {
    Flag(bool),
    /// A file too, from 1.
    Number(u16),
    Text(&'s str),
    Region(Vec<Patch>),
    Pieces(Vec<Type>),
    AllPieces,
    /// The name of a rule that adli lacks.
    Lacking(&'static str),
    Unset,
}

/// A square, a whole file or a whole rank. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Patch {
    pub file: Option<u8>,
    pub rank: Option<u8>,
}

impl Patch {
    pub const EVERYWHERE: Patch = Patch { file: None, rank: None };

    pub fn has(self, geometry: Geometry, square: Square) -> bool {
        self.file.is_none_or(|file| file == geometry.file(square) + 1)
            && self.rank.is_none_or(|rank| rank == geometry.rank(square) + 1)
    }
}

impl<'s> Value<'s> {
    /// `type_of` gives the type of piece that has a letter.
    pub fn parse(
        form: Form,
        text: &'s str,
        type_of: impl Fn(char) -> Result<Type, String>,
    ) -> Result<Value<'s>, String> {
        let is_not = |expected: &str| format!("`{}` is not {expected}", excerpt(text));
        match form {
            Form::Flag => text.parse().map(Value::Flag).map_err(|_| is_not("true or false")),
            Form::Number => text.parse().map(Value::Number).map_err(|_| is_not("a whole number from 0 to 65535")),
            Form::File => {
                let file = whole(|input| alt((file, number)).parse(input), text).filter(|file| (1..=26).contains(file));
                file.map(|file| Value::Number(file.into())).ok_or_else(|| is_not("a file's letter or number"))
            }
            Form::Word(words) if words.contains(&text) => Ok(Value::Text(text)),
            Form::Word(words) => Err(is_not(&list(words, "or"))),
            Form::Text => Ok(Value::Text(text)),
            Form::Region if text == "-" => Ok(Value::Region(Vec::new())),
            Form::Region => {
                let patches = text.split_whitespace().map(|part| whole(patch, part)).collect::<Option<_>>();
                patches.map(Value::Region).ok_or_else(|| is_not("a region, such as d4 e4 or *8 or a*"))
            }
            Form::Piece | Form::Pieces if text == "*" => Ok(Value::AllPieces),
            Form::Piece | Form::Pieces if text == "-" => Ok(Value::Pieces(Vec::new())),
            Form::Piece if text.len() > 1 => Err(is_not("one piece's letter")),
            Form::Piece | Form::Pieces => {
                let mut types = Vec::new();
                for named in text.chars().filter(|letter| !letter.is_whitespace()).map(type_of) {
                    let named = named?;
                    types.extend((!types.contains(&named)).then_some(named));
                }
                Ok(Value::Pieces(types))
            }
            Form::Lacking(rule) if !["false", "0", "none", "-"].contains(&text) => Ok(Value::Lacking(rule)),
            Form::Lacking(_) | Form::Ignored | Form::Limits | Form::Promotions => Ok(Value::Unset),
        }
    }
}

fn file(input: &[u8]) -> Parsed<'_, u8> {
    satisfy(|file| file.is_ascii_alphabetic()).map(|file| file.to_ascii_lowercase() as u8 - b'a' + 1).parse(input)
}

fn patch(input: &[u8]) -> Parsed<'_, Patch> {
    let any = || value(None, char('*'));
    (alt((any(), file.map(Some))), alt((any(), number.map(Some)))).map(|(file, rank)| Patch { file, rank }).parse(input)
}
