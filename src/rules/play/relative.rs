//! The moves that a text in WXF or Chinese notation could mean.

use crate::rules::{
    board::{Square, SquareSet},
    engine::{Kind, Move, Position},
    notation::relative::{Heading, PlaceOnFile, Relative},
};

/// Each of them, legal or not, for pieces of a kind. The notation has no way to promote.
pub(super) fn relative_moves<B: SquareSet>(
    position: &Position<'_, B>,
    kind: Kind,
    relative: Relative,
) -> impl Iterator<Item = Move> {
    let us = position.turn();
    let geometry = position.laws().geometry;
    let leads_to = move |from: Square, to: Square| {
        let (files, ranks) = geometry.distance(from, to);
        let heading = match us.pick(ranks, -ranks) {
            0 => Heading::Sideways,
            1.. => Heading::Forward,
            ..0 => Heading::Backward,
        };
        let number = if files == 0 { ranks.unsigned_abs() } else { file_number(position, to) };
        (heading, number) == (relative.heading, relative.number)
    };
    let pieces = position.pieces(us, kind);
    pieces.those(|from| is_named(position, pieces, from, relative)).squares().flat_map(move |from| {
        let targets = (position.range_of(from, false) | position.range_of(from, true)).those(|to| leads_to(from, to));
        targets.squares().flat_map(move |to| position.candidates(kind, to, B::of(from)))
    })
}

/// Each side counts the files from its own right.
fn file_number<B: SquareSet>(position: &Position<'_, B>, square: Square) -> u8 {
    let geometry = position.laws().geometry;
    position.turn().pick(geometry.files - geometry.file(square), geometry.file(square) + 1)
}

/// Whether the text names the one of some `pieces` that is on `from`.
fn is_named<B: SquareSet>(position: &Position<'_, B>, pieces: B, from: Square, relative: Relative) -> bool {
    let number = |square| file_number(position, square);
    let fellows = |square| pieces & position.tables().file_of(square);
    let ahead = fellows(from).squares().filter(|&other| position.turn().pick(other > from, other < from)).count();
    let behind = fellows(from).count() as usize - 1 - ahead;
    let is_counted_first =
        |&other: &Square| relative.file == 0 && number(other) < number(from) && fellows(other).several();
    let is_in_place = match relative.place {
        PlaceOnFile::Any => true,
        _ if ahead + behind == 0 => false,
        PlaceOnFile::Front => ahead == 0,
        PlaceOnFile::Middle => ahead > 0 && behind > 0,
        PlaceOnFile::Rear => behind == 0,
        PlaceOnFile::Nth(place) => pieces.squares().filter(is_counted_first).count() + ahead + 1 == usize::from(place),
    };
    is_in_place && (relative.file == number(from) || (relative.file == 0 && relative.place != PlaceOnFile::Any))
}
