//! Betza notation: how a piece moves, such as `fmWfcF` for a pawn.

use nom::{
    Parser,
    bytes::complete::take_while,
    character::complete::{satisfy, u8 as number},
    combinator::opt,
};

use super::Parsed;
use crate::rules::board::{MovePattern, Passage, Purpose};

/// Keeps the tables of a hostile ruleset quick to build.
const MOST_PATTERNS: usize = 256;

/// Why a Betza string cannot be used.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BetzaError {
    #[error("`{0}` is not Betza notation: each part is small letters, then a capital such as W, F or N")]
    Syntax(String),
    #[error("`{0}` is no Betza atom; they are W F D N A H C Z G, and K Q R B")]
    Atom(char),
    #[error("`{0}` is no Betza modifier; they are m c i n p g, and the directions f b l r v s h")]
    Modifier(char),
    #[error("`{0}` ({1}) is Betza notation that adli does not cover")]
    Uncovered(char, &'static str),
    #[error("in `{0}`, {1}")]
    Senseless(String, &'static str),
    #[error("a piece may have at most {MOST_PATTERNS} directions of movement")]
    TooMany,
}

/// Files right and ranks forward.
type Leap = (i8, i8);

/// Modifiers, an atom and a range.
pub(crate) struct BetzaTerm<'a> {
    spelling: &'a [u8],
    pub modifiers: &'a [u8],
    pub atom: char,
    pub range: Option<u8>,
}

/// The patterns in which a piece moves.
pub(crate) fn parse(text: &str) -> Result<Vec<MovePattern>, BetzaError> {
    let mut patterns = Vec::new();
    for term in terms(text)? {
        for pattern in term.patterns()? {
            if !patterns.contains(&pattern) {
                patterns.push(pattern);
            }
        }
        if patterns.len() > MOST_PATTERNS {
            return Err(BetzaError::TooMany);
        }
    }
    Ok(patterns)
}

/// The terms of a text, whatever they mean.
pub(crate) fn terms(text: &str) -> Result<Vec<BetzaTerm<'_>>, BetzaError> {
    let mut terms = Vec::new();
    let mut input = text.trim().as_bytes();
    while !input.is_empty() {
        let (rest, term) = term(input).map_err(|_| BetzaError::Syntax(String::from_utf8_lossy(input).into()))?;
        if terms.len() == MOST_PATTERNS {
            return Err(BetzaError::TooMany);
        }
        terms.push(term);
        input = rest;
    }
    Ok(terms)
}

/// The text without XBoard's castling terms, such as `isO2`. A ruleset has castling as a rule.
pub(crate) fn without_castling(text: &str) -> String {
    let mut kept = Vec::new();
    let mut input = text.as_bytes();
    while let Ok((rest, term)) = term(input) {
        if term.atom != 'O' {
            kept.extend_from_slice(term.spelling);
        }
        input = rest;
    }
    kept.extend_from_slice(input);
    String::from_utf8_lossy(&kept).into()
}

fn term(input: &[u8]) -> Parsed<'_, BetzaTerm<'_>> {
    let start = input;
    let modifiers = take_while(|byte: u8| byte.is_ascii_lowercase());
    let (input, (modifiers, atom)) =
        (modifiers, satisfy(|atom| atom.is_ascii_uppercase() || atom == '@')).parse(input)?;
    let (input, doubled) = opt(satisfy(|next| next == atom)).parse(input)?;
    let (input, range) = opt(number).parse(input)?;
    // `WW` and `W0` both mean a rider.
    let range = match range {
        Some(0) => Some(MovePattern::UNLIMITED),
        None if doubled.is_some() => Some(MovePattern::UNLIMITED),
        range => range,
    };
    Ok((input, BetzaTerm { spelling: &start[..start.len() - input.len()], modifiers, atom, range }))
}

impl BetzaTerm<'_> {
    fn patterns(&self) -> Result<Vec<MovePattern>, BetzaError> {
        let senseless = |why| BetzaError::Senseless(String::from_utf8_lossy(self.spelling).into(), why);
        let (leaps, usual_range) = atom(self.atom)?;
        let range = self.range.unwrap_or(usual_range);
        if let Some(error) = self.modifiers.iter().find_map(|&modifier| refusal(char::from(modifier))) {
            return Err(error);
        }
        let has = |modifier| self.modifiers.contains(&modifier);
        // `e` is XBoard's en passant, which is a rule here and otherwise a capture.
        let purpose = match (has(b'm'), has(b'c') || has(b'e')) {
            (true, false) => Purpose::MoveOnly,
            (false, true) => Purpose::CaptureOnly,
            _ => Purpose::Either,
        };
        let passage = match (has(b'n'), has(b'p'), has(b'g')) {
            (false, false, false) => Passage::Open,
            (true, false, false) if range == 1 => Passage::Lame,
            (true, false, false) => return Err(senseless("`n` blocks a single leap, not a rider")),
            (false, true, false) | (false, false, true) if range == 1 => {
                return Err(senseless("a hop needs a rider, such as R or B"));
            }
            (false, true, false) => Passage::Screened,
            (false, false, true) => Passage::Hop,
            _ => return Err(senseless("`n`, `p` and `g` exclude each other")),
        };
        let directions: Vec<u8> = self.modifiers.iter().copied().filter(|letter| b"fblrvsh".contains(letter)).collect();
        let patterns: Vec<MovePattern> = leaps
            .iter()
            .flat_map(|&leap| turns(leap))
            .filter(|&leap| directions.is_empty() || heads(&directions, leap, leaps.len() > 1))
            .map(|(files, ranks)| MovePattern { files, ranks, range, purpose, passage, first_move: has(b'i') })
            .collect();
        if patterns.is_empty() { Err(senseless("the directions leave no move")) } else { Ok(patterns) }
    }
}

/// An atom's leaps and its range.
fn atom(letter: char) -> Result<(&'static [Leap], u8), BetzaError> {
    Ok(match letter {
        'W' => (&[(0, 1)], 1),
        'F' => (&[(1, 1)], 1),
        'D' => (&[(0, 2)], 1),
        'N' => (&[(1, 2)], 1),
        'A' => (&[(2, 2)], 1),
        'H' => (&[(0, 3)], 1),
        'C' | 'L' => (&[(1, 3)], 1),
        'Z' | 'J' => (&[(2, 3)], 1),
        'G' => (&[(3, 3)], 1),
        'K' => (&[(0, 1), (1, 1)], 1),
        'R' => (&[(0, 1)], MovePattern::UNLIMITED),
        'B' => (&[(1, 1)], MovePattern::UNLIMITED),
        'Q' => (&[(0, 1), (1, 1)], MovePattern::UNLIMITED),
        'O' => return Err(BetzaError::Uncovered(letter, "castling; use the rule `castling`")),
        '@' => return Err(BetzaError::Uncovered(letter, "a drop; use the rule `drops`")),
        'U' => return Err(BetzaError::Uncovered(letter, "the universal leaper")),
        _ => return Err(BetzaError::Atom(letter)),
    })
}

/// Why a modifier cannot be used. None if it can.
fn refusal(modifier: char) -> Option<BetzaError> {
    let meaning = match modifier {
        'm' | 'c' | 'e' | 'i' | 'n' | 'p' | 'g' | 'f' | 'b' | 'l' | 'r' | 'v' | 's' | 'h' => return None,
        'a' | 'y' | 't' => "a move of several legs",
        'd' | 'u' => "taking or moving one's own pieces",
        'j' => "a leap that must jump",
        'k' => "capturing only the king",
        'o' => "a cylindrical board",
        'q' => "a circular rider",
        'z' => "a crooked rider",
        _ => return Some(BetzaError::Modifier(modifier)),
    };
    Some(BetzaError::Uncovered(modifier, meaning))
}

/// A leap in each of its directions. Some come twice.
fn turns((a, b): Leap) -> [Leap; 8] {
    [(a, b), (-a, b), (b, a), (-b, a), (b, -a), (-b, -a), (a, -b), (-a, -b)]
}

/// Whether the direction letters take in a step, as XBoard reads them. `is_compound` is for K and Q.
///
/// In a pair the first letter picks a half of the board. For a diagonal step the second picks
/// a side; for an oblique one, the axis along which the step is longer (`h` means either).
fn heads(mut directions: &[u8], (files, ranks): Leap, is_compound: bool) -> bool {
    let towards = |letter| match letter {
        b'f' => ranks > 0,
        b'b' => ranks < 0,
        b'l' => files < 0,
        b'r' => files > 0,
        b'v' => ranks != 0,
        b's' => files != 0,
        _ => false,
    };
    let is_straight = files == 0 || ranks == 0;
    let is_diagonal = files.abs() == ranks.abs();
    if is_straight && !is_compound {
        return directions.iter().any(|&letter| towards(letter));
    }
    let is_oblique = !is_straight && !is_diagonal;
    let vertical = |letter| b"fbv".contains(&letter);
    let longer = |letter| !is_oblique || vertical(letter) == (ranks.abs() > files.abs());
    let alone = |letter| towards(letter) && longer(letter) && (is_straight || !is_compound);
    // Only before a purely diagonal atom do `v` and `s` start a pair.
    let leads = |letter| b"fblr".contains(&letter) || (is_diagonal && !is_compound && letter != b'h');
    loop {
        let (takes, rest) = match *directions {
            [] => return false,
            // A right-handed leap goes its longer way, and then turns right.
            [b'h', hand @ (b'l' | b'r'), ref rest @ ..] if is_oblique => {
                (((files * ranks > 0) == longer(b'v')) == (hand == b'r'), rest)
            }
            [half, b'h', ref rest @ ..] => (towards(half), rest),
            [only, again, ref rest @ ..] if only == again => (alone(only), rest),
            [half, axis, ref rest @ ..] if leads(half) && vertical(half) != vertical(axis) => {
                (towards(half) && towards(axis) && longer(axis), rest)
            }
            [only, ref rest @ ..] => (alone(only), rest),
        };
        if takes {
            return true;
        }
        directions = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directions_pick_steps() {
        let cases: &[(&str, &[(i8, i8)])] = &[
            ("fsW", &[(-1, 0), (0, 1), (1, 0)]),
            ("vR", &[(0, -1), (0, 1)]),
            ("fF", &[(-1, 1), (1, 1)]),
            ("flbrF", &[(-1, 1), (1, -1)]),
            ("fN", &[(-1, 2), (1, 2)]),
            ("fsN", &[(-2, 1), (2, 1)]),
            ("fhN", &[(-2, 1), (-1, 2), (1, 2), (2, 1)]),
            ("vN", &[(-1, -2), (-1, 2), (1, -2), (1, 2)]),
            ("rfN", &[(1, 2)]),
            ("frN", &[(2, 1)]),
            ("sfN", &[(-2, -1), (-2, 1), (-1, 2), (1, 2), (2, -1), (2, 1)]),
            ("hrN", &[(-2, 1), (-1, -2), (1, 2), (2, -1)]),
            ("hlN", &[(-2, -1), (-1, 2), (1, -2), (2, 1)]),
            ("sfF", &[(-1, 1), (1, 1)]),
            ("fK", &[(0, 1)]),
            ("vQ", &[(0, -1), (0, 1)]),
            ("frK", &[(1, 1)]),
            ("fsK", &[(-1, 1), (1, 1)]),
            ("sfK", &[(-1, 0), (0, 1), (1, 0)]),
            ("ffrrK", &[(0, 1), (1, 0)]),
        ];
        for &(text, expected) in cases {
            let mut steps: Vec<_> = parse(text).unwrap().iter().map(|pattern| (pattern.files, pattern.ranks)).collect();
            steps.sort_unstable();
            assert_eq!(steps, expected, "{text}");
        }
    }

    #[test]
    fn ranges_are_read() {
        let ranges = ["N", "NN", "N0", "R4", "W3", "Q"].map(|text| parse(text).unwrap()[0].range);
        assert_eq!(ranges, [1, MovePattern::UNLIMITED, MovePattern::UNLIMITED, 4, 3, MovePattern::UNLIMITED]);
    }
}
