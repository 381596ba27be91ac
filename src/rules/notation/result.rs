//! Results, in the Result tag and as termination markers.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_while_m_n},
    combinator::{not, recognize, value, verify},
    sequence::{delimited, terminated},
};

use super::{Parsed, dash, one_of_table, whole, word_end};
use crate::rules::board::Outcome;

/// A result as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marker {
    /// None for `*`, and for an arbiter's ruling that gives less than one point in all.
    pub outcome: Option<Outcome>,
    /// Whether it is one of the standard's four spellings.
    pub standard: bool,
}

const STANDARD: &[(&str, Option<Outcome>)] = &[
    ("1-0", Some(Outcome::WhiteWins)),
    ("0-1", Some(Outcome::BlackWins)),
    ("1/2-1/2", Some(Outcome::Draw)),
    ("*", None),
];

/// A termination marker. `0-0` is not among them: only its context tells it from castling.
pub(crate) fn marker(input: &[u8]) -> Parsed<'_, Marker> {
    // Every word that is not remembered is tried as a result first.
    if input.first().is_some_and(|first| first.is_ascii_alphabetic() && *first != b'O') {
        return Err(nom::Err::Error(()));
    }
    let standard = (|input| one_of_table(STANDARD, input)).map(|outcome| Marker { outcome, standard: true });
    let typed = typed.map(|outcome| Marker { outcome, standard: false });
    terminated(alt((terminated(standard, not(tag("/2"))), typed)), word_end).parse(input)
}

/// A marker that is glued to a move. It has no space, so that no word's meaning hangs on the next.
pub(super) fn glued(input: &[u8]) -> Parsed<'_, ()> {
    value((), verify(recognize(marker), |text: &[u8]| !text.contains(&b' '))).parse(input)
}

/// A result as people type it, such as `1 : 0` or `½-½`.
fn typed(input: &[u8]) -> Parsed<'_, Option<Outcome>> {
    // Games are separated before they are decoded, so Windows-1252's ½ and – must end one too.
    let half = || alt((tag("1/2"), tag("½"), tag("0.5"), tag("0,5"), tag(&b"\xBD"[..])));
    let to = || {
        let space = || take_while_m_n(0, 1, |byte| byte == b' ');
        delimited(space(), alt((dash, value(true, alt((tag(":"), tag(&b"\x96"[..])))))), space())
    };
    let decided = alt((
        // `1 - 0-0` would be a move number and castling.
        value(Outcome::WhiteWins, (tag("1"), to(), alt((tag("0"), tag("O"))), not(dash))),
        value(Outcome::BlackWins, (alt((tag("0"), tag("O"))), to(), tag("1"))),
        value(Outcome::Draw, (half(), to(), half())),
        value(Outcome::Draw, alt((tag("1/2"), tag("½"), tag(&b"\xBD"[..])))),
    ));
    let ruling = alt((value((), (half(), to(), not(half()), tag("0"))), value((), (tag("0"), to(), half()))));
    alt((value(None, ruling), decided.map(Some))).parse(input)
}

/// The value of a Result tag, which may also be a forfeit or say that it is unknown.
pub(crate) fn tag_value(text: &str) -> Option<Marker> {
    const OTHERS: &[(&str, Option<Outcome>)] = &[
        ("0-0", None),
        ("-/-", None),
        ("?", None),
        ("+/-", Some(Outcome::WhiteWins)),
        ("+:-", Some(Outcome::WhiteWins)),
        ("+--", Some(Outcome::WhiteWins)),
        ("-/+", Some(Outcome::BlackWins)),
        ("-:+", Some(Outcome::BlackWins)),
        ("--+", Some(Outcome::BlackWins)),
        ("=-=", Some(Outcome::Draw)),
        ("=", Some(Outcome::Draw)),
        ("draw", Some(Outcome::Draw)),
        ("Draw", Some(Outcome::Draw)),
        ("", None),
    ];
    if let Some(&(_, outcome)) = STANDARD.iter().find(|(spelling, _)| *spelling == text) {
        return Some(Marker { outcome, standard: true });
    }
    let text = text.trim();
    let outcome = whole(marker, text).map(|marker| marker.outcome);
    let outcome = outcome.or_else(|| whole(|input| one_of_table(OTHERS, input), text))?;
    Some(Marker { outcome, standard: false })
}
