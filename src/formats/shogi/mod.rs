//! The formats of shogi: KIF and KI2, CSA, and lines of USI. Sente is White.
//!
//! Each move becomes its USI, and the replay judges it.

pub(crate) mod csa;
mod draft;
mod ending;
mod grid;
mod headers;
pub(crate) mod kif;
mod moves;
mod output;
mod printed;
mod records;
mod transcript;
pub(crate) mod usi;

pub(crate) use output::{framed, loses_notes, refusal, warning_of_losses};
pub(crate) use printed::printed;
pub(crate) use records::format_of_line;

/// What a parser of decoded text returns.
type Parsed<'t, T> = nom::IResult<&'t str, T, ()>;

/// What a parser makes of a text, if it takes all of it.
fn whole<'t, T>(mut parser: impl nom::Parser<&'t str, Output = T, Error = ()>, text: &'t str) -> Option<T> {
    parser.parse(text).ok().filter(|(rest, _)| rest.is_empty()).map(|(_, value)| value)
}

/// Any spaces, of any width.
fn gap(input: &str) -> Parsed<'_, &str> {
    nom::bytes::complete::take_while(char::is_whitespace)(input)
}
