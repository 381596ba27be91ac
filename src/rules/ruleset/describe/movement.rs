//! A piece's moves, and zones of the board, in words.

use crate::{
    rules::{
        board::{Color, Geometry, MovePattern, Passage, Purpose, Zone},
        engine::{Kind, Stride},
        ruleset::{Ruleset, zones},
    },
    words::list,
};

/// How a piece moves, as a predicate: "leaps two squares diagonally".
pub(crate) fn movement(ruleset: &Ruleset, kind: Kind) -> String {
    let piece = ruleset.laws().piece(kind);
    let geometry = ruleset.geometry();
    let everywhere = Zone::everywhere(geometry);
    // Patterns that differ only in direction make one phrase.
    let mut groups: Vec<(Stride, Vec<_>)> = Vec::new();
    for &stride in &piece.strides {
        let pattern = stride.pattern;
        let short = pattern.files.abs().min(pattern.ranks.abs());
        let long = pattern.files.abs().max(pattern.ranks.abs());
        let shape = MovePattern { files: if short == long { 0 } else { short }, ranks: long, ..pattern };
        let shape = Stride { pattern: shape, ..stride };
        match groups.iter_mut().find(|(other, _)| *other == shape) {
            Some((_, steps)) => steps.push((pattern.files, pattern.ranks)),
            None => groups.push((shape, vec![(pattern.files, pattern.ranks)])),
        }
    }
    let phrases = groups.iter().map(|&(Stride { pattern: shape, from, to }, ref steps)| {
        let place = match from {
            _ if shape.first_move && (from == everywhere || from == Zone::rank(geometry, 1)) => {
                " on its first move".into()
            }
            _ if from == everywhere => String::new(),
            _ if from == to => format!(" within {}", zone(geometry, from)),
            _ => format!(" from {}", zone(geometry, from)),
        };
        let end = if to == everywhere || to == from { String::new() } else { format!(" to {}", zone(geometry, to)) };
        phrase(shape, steps) + &place + &end
    });
    let mut text = phrases.collect::<Vec<_>>().join(", or ");
    if text.is_empty() {
        text.push_str("never moves");
    }
    if piece.confined_to != everywhere {
        text.push_str(&format!(", and stays within {}", zone(geometry, piece.confined_to)));
    }
    if piece.spares_own_kind {
        text.push_str(", and neither takes nor hops over another of its kind");
    }
    text
}

/// Words the patterns that share one shape, and go in the directions of `steps`.
fn phrase(shape: MovePattern, steps: &[(i8, i8)]) -> String {
    let oblique = shape.files != 0;
    let length = match (oblique, shape.files, shape.ranks) {
        (true, 1, 2) => "two squares one way and one the other".into(),
        (true, short, long) => format!("{} squares one way and {} the other", number(long), number(short)),
        (false, _, 1) => "one square".into(),
        (false, _, long) => format!("{} squares", number(long)),
    };
    let unit = shape.ranks == 1;
    let verb = match shape.purpose {
        Purpose::CaptureOnly => "captures",
        _ if shape.range == 1 && unit => "steps",
        _ if shape.range == 1 && shape.passage == Passage::Open => "leaps",
        _ => "moves",
    };
    let distance = match shape.range {
        1 => length,
        MovePattern::UNLIMITED if unit => "any distance".into(),
        range if unit => format!("up to {range} squares"),
        MovePattern::UNLIMITED => format!("by any number of leaps of {length}"),
        range => format!("by up to {range} leaps of {length}"),
    };
    let passage = match shape.passage {
        Passage::Lame if !unit => " if no piece is in the way",
        Passage::Screened => " over exactly one piece",
        Passage::Hop => " over one piece, to the square just behind it",
        Passage::Open | Passage::Lame => "",
    };
    let quiet = if shape.purpose == Purpose::MoveOnly { " without capturing" } else { "" };
    let direction = if oblique { oblique_direction(steps) } else { format!(" {}", straight_direction(steps)) };
    format!("{verb} {distance}{direction}{quiet}{passage}")
}

fn number(count: i8) -> &'static str {
    ["no", "one", "two", "three"].get(usize::from(count.unsigned_abs())).unwrap_or(&"several")
}

fn straight_direction(steps: &[(i8, i8)]) -> String {
    /// Wider names first; each is used if it covers directions that no earlier one has.
    const NAMES: &[(&str, &[(i8, i8)])] = &[
        ("in any direction", &[(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]),
        ("along rank or file", &[(0, 1), (0, -1), (1, 0), (-1, 0)]),
        ("diagonally", &[(1, 1), (-1, 1), (1, -1), (-1, -1)]),
        ("forward", &[(0, 1)]),
        ("backward", &[(0, -1)]),
        ("sideways", &[(1, 0), (-1, 0)]),
        ("diagonally forward", &[(1, 1), (-1, 1)]),
        ("diagonally backward", &[(1, -1), (-1, -1)]),
        ("to the left", &[(-1, 0)]),
        ("to the right", &[(1, 0)]),
        ("forward and left", &[(-1, 1)]),
        ("forward and right", &[(1, 1)]),
        ("backward and left", &[(-1, -1)]),
        ("backward and right", &[(1, -1)]),
    ];
    let mut left: Vec<_> = steps.iter().map(|(files, ranks)| (files.signum(), ranks.signum())).collect();
    let mut names = Vec::new();
    for (name, directions) in NAMES {
        if directions.iter().all(|direction| left.contains(direction)) {
            left.retain(|direction| !directions.contains(direction));
            names.push(name);
        }
    }
    list(names, "or")
}

fn oblique_direction(steps: &[(i8, i8)]) -> String {
    if steps.len() == 8 {
        return String::new();
    }
    let side = |distance: i8, plus, minus| format!("{} {}", distance.abs(), if distance > 0 { plus } else { minus });
    let steps = steps
        .iter()
        .map(|&(files, ranks)| format!("{} and {}", side(ranks, "forward", "back"), side(files, "right", "left")));
    format!(" (only {})", list(steps, "or"))
}

/// Some squares, with rectangles by their corners.
pub(super) fn squares(geometry: Geometry, squares: u128) -> String {
    if squares == 0 { "no square".into() } else { list(zones::parts(geometry, squares), "or") }
}

/// A zone as White sees it, with Black's squares too if they are not the mirror image.
pub(super) fn zone(geometry: Geometry, zone: Zone) -> String {
    let [white, black] = Color::BOTH.map(|color| squares(geometry, zone.of(color)));
    if zone == Zone::mirrored(geometry, zone.of(Color::White)) { white } else { format!("{white} (Black: {black})") }
}
