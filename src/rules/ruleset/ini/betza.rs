//! Betza notation as Fairy-Stockfish reads it, rewritten so that adli and XBoard read the same moves.
//!
//! They differ in directions: there `bK` is all three backward steps, and here only one.

use crate::rules::notation::betza::{self, BetzaTerm};

/// The directions to try for a part of an atom, the widest first.
const DIRECTIONS: [&str; 19] =
    ["", "fh", "bh", "v", "s", "f", "b", "l", "r", "fs", "bs", "fl", "fr", "bl", "br", "lf", "rf", "lb", "rb"];

/// A piece's moves in adli's Betza notation.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Moves {
    pub usual: String,
    /// The terms, without their `i`, that it has only in the region of double steps.
    pub first: Vec<String>,
}

pub(super) fn translate(text: &str) -> Result<Moves, String> {
    let is_misread = |&[one, two, three]: &[u8; 3]| three.is_ascii_digit() && (two.is_ascii_digit() || one == two);
    if text.as_bytes().array_windows().any(is_misread) {
        return Err("Fairy-Stockfish reads a range only as one digit after one atom".into());
    }
    let mut moves = Moves::default();
    for term in betza::terms(text).map_err(|why| why.to_string())? {
        let has = |modifier| term.modifiers.contains(&modifier);
        if let Some(&stray) = term.modifiers.iter().find(|modifier| !b"mceinpgfblrvsh".contains(modifier)) {
            return Err(format!("Fairy-Stockfish has no Betza modifier `{}`", char::from(stray)));
        }
        // A first move never captures.
        let purpose = match (has(b'm'), has(b'c')) {
            (false, true) if has(b'i') => continue,
            _ if has(b'i') => "m",
            (true, false) => "m",
            (false, true) => "c",
            _ => "",
        };
        for part in parts(&term)? {
            if has(b'i') {
                moves.first.push(format!("{purpose}{part}"));
            } else {
                append(&mut moves.usual, &format!("{purpose}{part}"));
            }
        }
    }
    if has_two_ranges(&moves.usual) {
        return Err("Fairy-Stockfish keeps only one range for each direction".into());
    }
    Ok(moves)
}

/// Whether two riding or hopping terms go the same way for the same purpose, but not equally far.
fn has_two_ranges(text: &str) -> bool {
    let mut rides = betza::parse(text).unwrap_or_default();
    rides.retain(|pattern| pattern.range > 1);
    rides.iter().any(|one| {
        rides.iter().any(|other| {
            (one.files, one.ranks) == (other.files, other.ranks)
                && one.range != other.range
                && [false, true].into_iter().any(|capture| one.serves(capture) && other.serves(capture))
        })
    })
}

/// Adds a term. Two like atoms in a row would be read as one rider.
pub(super) fn append(text: &mut String, term: &str) {
    if text.chars().next_back().is_some_and(|last| term.starts_with(last)) {
        text.push('1');
    }
    text.push_str(term);
}

/// A term as one or more of adli's, without `m`, `c` and `i`.
fn parts(term: &BetzaTerm<'_>) -> Result<Vec<String>, String> {
    let has = |modifier| term.modifiers.contains(&modifier);
    let atoms = match term.atom {
        'K' | 'Q' => "WF".into(),
        'R' => "W".into(),
        'B' => "F".into(),
        other => other.to_string(),
    };
    let rides = "RBQ".contains(term.atom) || term.range.is_some();
    let limit = term.range.filter(|&range| range != u8::MAX).or(has(b'g').then_some(1));
    let (passage, range, able) = match limit {
        Some(1) if has(b'p') || has(b'g') => ("g", None, "WF"),
        _ if has(b'p') || has(b'g') => ("p", limit, "WF"),
        _ if rides => ("", limit, "WFN"),
        _ if has(b'n') => ("n", Some(1), "DNAZJ"),
        _ => ("", Some(1), "WFDNAHCLZJG"),
    };
    if !atoms.chars().all(|atom| able.contains(atom)) {
        return Err(format!(
            "Fairy-Stockfish cannot play `{}{}` as it is written",
            term.modifiers.escape_ascii(),
            term.atom
        ));
    }
    let spelled = |directions: &str, atom: char| {
        let rider = match atom {
            'W' => "R".into(),
            'F' => "B".into(),
            'K' => "Q".into(),
            other => format!("{other}{other}"),
        };
        match range {
            Some(1) => format!("{directions}{passage}{atom}"),
            Some(range) if rider.len() == 1 => format!("{directions}{passage}{rider}{range}"),
            Some(range) => format!("{directions}{passage}{atom}{range}"),
            None => format!("{directions}{passage}{rider}"),
        }
    };
    let pairs = direction_pairs(term.modifiers, atoms.len() == 1 && "WDH".contains(&atoms));
    if pairs.is_empty() {
        return Ok(vec![spelled("", if atoms.len() > 1 { 'K' } else { atoms.chars().next().unwrap_or(term.atom) })]);
    }
    let of_atom = |atom| covering_directions(atom, &pairs).into_iter().map(move |directions| spelled(directions, atom));
    Ok(atoms.chars().flat_map(of_atom).collect())
}

/// The direction letters, two by two. One that stands alone is doubled, and so is each before an orthogonal atom.
fn direction_pairs(modifiers: &[u8], is_orthogonal: bool) -> Vec<[u8; 2]> {
    let is_vertical = |letter: &u8| b"fbvh".contains(letter);
    let is_horizontal = |letter: &u8| b"lrsh".contains(letter);
    let mut pairs = Vec::new();
    let mut rest = modifiers;
    while let [first, after @ ..] = rest {
        rest = after;
        let joins = |&second: &&u8| {
            second == first
                || (is_vertical(first) && is_horizontal(second))
                || (is_horizontal(first) && is_vertical(second))
        };
        if is_vertical(first) || is_horizontal(first) {
            let second = rest.first().filter(joins).inspect(|_| rest = &after[1..]).unwrap_or(first);
            pairs.extend(if is_orthogonal { [[*first; 2], [*second; 2]] } else { [[*first, *second]; 2] });
        }
    }
    pairs
}

/// Directions of adli's that together give just the leaps of an atom that some pairs take in.
fn covering_directions(atom: char, pairs: &[[u8; 2]]) -> Vec<&'static str> {
    let leaps = |directions: &str| -> Vec<(i8, i8)> {
        let patterns = betza::parse(&format!("{directions}{atom}")).unwrap_or_default();
        patterns.iter().map(|pattern| (pattern.files, pattern.ranks)).collect()
    };
    let mut wanted = leaps("");
    wanted.retain(|&leap| pairs.iter().any(|&pair| takes_in(pair, leap)));
    let covers = |directions: &&str| {
        let leaps = leaps(directions);
        let fits = !leaps.is_empty() && leaps.iter().all(|leap| wanted.contains(leap));
        wanted.retain(|leap| !fits || !leaps.contains(leap));
        fits
    };
    // A half of the straight leaps has a plainer name.
    let suits = |directions: &&str| !(directions.ends_with('h') && "WDH".contains(atom));
    DIRECTIONS.into_iter().filter(suits).filter(covers).collect()
}

/// Whether a pair of direction letters takes in a leap. A straight leap leans both ways, and a diagonal one is both
/// tall and wide.
fn takes_in(pair: [u8; 2], (files, ranks): (i8, i8)) -> bool {
    let ways = |length: i8, [more, less]: [u8; 2]| {
        [(length >= 0).then_some(more), (length <= 0).then_some(less)].into_iter().flatten()
    };
    ways(files, *b"rl").any(|across| {
        ways(ranks, *b"fb").any(|along| {
            let turns_right = (across == b'r') == (along == b'f');
            let hand = |is_right: bool| if is_right { *b"hr" } else { *b"hl" };
            let tall = [[along; 2], *b"vv", [across, along], [across, b'v'], hand(turns_right)];
            let wide = [[across; 2], *b"ss", [along, across], [along, b's'], hand(!turns_right)];
            [[along, b'h'], [across, b'h']].contains(&pair)
                || (ranks.abs() >= files.abs() && tall.contains(&pair))
                || (files.abs() >= ranks.abs() && wide.contains(&pair))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_rewritten_to_mean_the_same() {
        let cases = [
            ("bK", "bWbF"),
            ("fsK", "sWfsF"),
            ("fsW", "fsW"),
            ("fhNbKsW", "fhNbWbFsW"),
            ("ffN", "fN"),
            ("hlN", "frNblNlfNrbN"),
            ("mQ2cQ2", "mQ2cQ2"),
            ("fceF", "cfsF"),
            ("mWK", "mWK"),
            ("pW", "pR"),
            ("gQ", "gQ"),
            ("pR1", "gR"),
            ("pB2", "pB2"),
            ("NN", "NN"),
            ("icR", ""),
        ];
        let leaps = |text: &str| std::collections::HashSet::<_>::from_iter(betza::parse(text).unwrap());
        for (theirs, ours) in cases {
            assert_eq!(leaps(&translate(theirs).unwrap().usual), leaps(ours), "{theirs}");
        }
        assert_eq!(translate("fmWifnD").unwrap(), Moves { usual: "mfW".into(), first: vec!["mfnD".into()] });
    }

    #[test]
    fn what_fairy_stockfish_would_misplay_is_refused() {
        for text in ["DD", "nC", "pN", "aW", "O2", "W-", "RfR2", "R12", "RR2", "R3pR2"] {
            assert!(translate(text).is_err(), "{text}");
        }
    }
}
