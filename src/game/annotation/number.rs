//! Numbers and times, as comments spell them.

use nom::{
    Parser,
    bytes::complete::tag,
    character::complete::{digit1, multispace0, one_of, u32 as natural},
    combinator::opt,
    sequence::preceded,
};

use crate::rules::notation::Parsed;

/// A time, with its last part taken for seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Time {
    pub seconds: f64,
    /// How many numbers the colons separate. Two may also be hours and minutes.
    pub parts: u8,
}

/// The value that a parser found, whatever text follows it.
pub(super) fn first<T>(parsed: Parsed<'_, T>) -> Option<T> {
    parsed.ok().map(|(_, value)| value)
}

/// XBoard writes a decimal comma where the locale has one.
pub(super) fn decimal(input: &[u8]) -> Parsed<'_, f64> {
    let (rest, (whole, fraction)) = (natural, opt(preceded(one_of(".,"), digit1))).parse(input)?;
    let digits = fraction.unwrap_or_default().iter().take(6);
    let mut scaled = f64::from(whole);
    let mut scale = 1.0;
    for digit in digits {
        scaled = scaled * 10.0 + f64::from(digit - b'0');
        scale *= 10.0;
    }
    Ok((rest, scaled / scale))
}

/// `1:29:49`, `0:05` or `12.5`. ChessBase may break the line after a colon.
pub(super) fn time(input: &[u8]) -> Parsed<'_, Time> {
    let part = || opt(preceded((tag(":"), multispace0), decimal));
    let (rest, (first, second, third)) = (decimal, part(), part()).parse(input)?;
    if rest.starts_with(b":") {
        return Err(nom::Err::Error(()));
    }
    let mut seconds = first;
    let mut parts = 1;
    for part in [second, third].into_iter().flatten() {
        seconds = seconds * 60.0 + part;
        parts += 1;
    }
    Ok((rest, Time { seconds: rounded(seconds), parts }))
}

/// To the microsecond, so that sums of decimals print as decimals.
pub(super) fn rounded(seconds: f64) -> f64 {
    if seconds == f64::from(seconds as i32) { seconds } else { (seconds * 1e6).round() / 1e6 }
}

pub(super) fn centipawns(pawns: f64) -> i32 {
    (pawns * 100.0).round() as i32
}
