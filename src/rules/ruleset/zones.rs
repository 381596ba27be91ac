//! Zones as ruleset files write them: squares and rectangles, such as `d1-f3 a4`.

use crate::rules::{
    board::{Color, Geometry, Square, SquareSet, Zone},
    notation,
};

/// Reads a zone. After a slash come Black's own squares; without one, `for_black` makes them of White's.
pub(super) fn read(geometry: Geometry, text: &str, for_black: impl Fn(u128) -> u128) -> Result<Zone, String> {
    Ok(match text.split_once('/') {
        Some((white, black)) => Zone::new(squares(geometry, white)?, squares(geometry, black)?),
        None => squares(geometry, text).map(|white| Zone::new(white, for_black(white)))?,
    })
}

fn squares(geometry: Geometry, text: &str) -> Result<u128, String> {
    let corner = |name: &str| {
        let (file, rank) = notation::whole(notation::fen::square, name)?;
        geometry.square(file, rank.checked_sub(1)?)
    };
    let mut squares = 0;
    for part in text.split([' ', ',']).filter(|part| !part.is_empty()) {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let Some((first, last)) = corner(first).zip(corner(last)) else {
            return Err(format!("`{part}` is neither a square of this board nor a rectangle such as d1-f3"));
        };
        squares |= rectangle(geometry, first, last);
    }
    Ok(squares)
}

/// The rectangle that has these opposite corners.
fn rectangle(geometry: Geometry, one: Square, other: Square) -> u128 {
    let is_between = |line: fn(Geometry, Square) -> u8, square| {
        let [one, other] = [one, other].map(|corner| line(geometry, corner));
        (one.min(other)..=one.max(other)).contains(&line(geometry, square))
    };
    geometry.select(|square| is_between(Geometry::file, square) && is_between(Geometry::rank, square))
}

/// Some squares, as few rectangles and single squares.
pub(super) fn parts(geometry: Geometry, mut squares: u128) -> Vec<String> {
    let mut parts = Vec::new();
    while squares.any() {
        let first = squares.lowest();
        let fitting = squares.squares().filter(|&last| (rectangle(geometry, first, last) & !squares).none());
        let last = fitting.max_by_key(|&last| rectangle(geometry, first, last).count()).unwrap_or(first);
        squares &= !rectangle(geometry, first, last);
        let [first, last] = [first, last].map(|corner| geometry.name(corner));
        parts.push(if first == last { first } else { format!("{first}-{last}") });
    }
    parts
}

/// The text that [`read`] reads as a zone.
pub(super) fn write(geometry: Geometry, zone: Zone, for_black: impl Fn(u128) -> u128) -> String {
    let [white, black] = Color::BOTH.map(|color| parts(geometry, zone.of(color)).join(" "));
    let is_usual = for_black(zone.of(Color::White)) == zone.of(Color::Black);
    if is_usual { white } else { format!("{white} / {black}").trim().into() }
}
