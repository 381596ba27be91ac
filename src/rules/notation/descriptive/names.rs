//! The names of pieces, files and squares in descriptive notation.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::tag,
    character::complete::satisfy,
    combinator::{map_opt, not, opt, value, verify},
    sequence::{delimited, preceded, terminated},
};

use super::{
    phrases::{PIECES, RANKS},
    written::{BoardSide, CENTRE, DescribedPiece, DescribedSquare, Files},
};
use crate::rules::notation::{Parsed, gap, one_of_table, san, word_end};

/// Each piece that the input could start with, the longest name first: `QBP`, `QB`, `Q`.
pub(super) fn pieces(input: &[u8]) -> impl Iterator<Item = (&[u8], DescribedPiece)> {
    let next = |&(rest, _): &(_, u8)| preceded(opt(gap), name).parse(rest).ok();
    let names: Vec<_> = std::iter::successors(name(input).ok(), next).take(3).collect();
    (0..names.len()).rev().filter_map(move |last| {
        let (rest, letter) = names[last];
        let home = match (&names[..last], letter) {
            ([], _) => Files::default(),
            (&[(_, file)], b'P') => file_of(file)?,
            (&[(_, side), (_, wing)], b'P') => Files { side: Some(side_of(side)?), depth: Some(depth_of(wing)?) },
            (&[(_, side)], _) if side_of(letter).is_none() => Files { side: Some(side_of(side)?), depth: None },
            _ => return None,
        };
        Some((rest, DescribedPiece { letter, home, ..DescribedPiece::default() }))
    })
}

/// A piece's letter or its name, perhaps abbreviated or possessive.
pub(super) fn name(input: &[u8]) -> Parsed<'_, u8> {
    let letter = alt((
        |input| one_of_table(PIECES, input),
        satisfy(|letter| letter.is_ascii_uppercase()).map(|letter| letter as u8),
    ));
    terminated(letter, (opt(full_stop), opt(alt((tag("'s"), tag("’s"), terminated(tag("s"), word_end)))))).parse(input)
}

/// One that ends an abbreviation, and is not the first of the dots that stand for White's move.
pub(super) fn full_stop(input: &[u8]) -> Parsed<'_, ()> {
    preceded(tag("."), not(tag("."))).parse(input)
}

/// The old game's firzan and elephant name the same files as the queen and the bishop.
pub(super) fn side_of(letter: u8) -> Option<BoardSide> {
    match letter {
        b'K' => Some(BoardSide::King),
        b'Q' | b'F' => Some(BoardSide::Queen),
        _ => None,
    }
}

fn depth_of(letter: u8) -> Option<u8> {
    match letter {
        b'R' => Some(0),
        b'N' => Some(1),
        b'B' | b'E' => Some(2),
        _ => None,
    }
}

/// The file, or the pair of files, that one letter names.
fn file_of(letter: u8) -> Option<Files> {
    let side = side_of(letter);
    let depth = if side.is_some() { CENTRE } else { depth_of(letter)? };
    Some(Files { side, depth: Some(depth) })
}

/// The file that `his` means, in `K Kt to his 3rd`.
fn own_files(piece: DescribedPiece) -> Files {
    file_of(piece.letter).map_or(piece.home, |files| Files { side: files.side.or(piece.home.side), ..files })
}

/// `his`, `her` or `its`, perhaps with `own`.
pub(super) fn own(input: &[u8]) -> Parsed<'_, ()> {
    value((), (alt((tag("his"), tag("her"), tag("its"))), gap, opt((tag("own"), gap)))).parse(input)
}

fn files(input: &[u8]) -> Parsed<'_, Files> {
    let pair = (map_opt(name, side_of), opt(gap), map_opt(name, depth_of));
    alt((pair.map(|(side, _, depth)| Files { side: Some(side), depth: Some(depth) }), map_opt(name, file_of)))
        .parse(input)
}

/// `4`, `4th`, `4th sq.`, and `sq` alone for the first.
pub(super) fn rank(input: &[u8]) -> Parsed<'_, u8> {
    let square = || (alt((tag("square"), tag("sq"))), opt(full_stop));
    let ending = (alt((tag("st"), tag("nd"), tag("rd"), tag("th"), tag("d"))), word_end, opt(full_stop));
    let number =
        alt((terminated(san::rank, opt(ending)), terminated(|input| one_of_table(RANKS, input), opt(full_stop))));
    alt((terminated(number, opt((gap, square()))), value(1, square()))).parse(input)
}

/// Each file that the input could start with, as `piece` is sent to it. The longest name comes first: `QB`, `Q`.
pub(super) fn target_files(input: &[u8], piece: DescribedPiece) -> Vec<(&[u8], Files)> {
    let after_own = own(input).ok().map(|(rest, ())| rest);
    let named = after_own.unwrap_or(input);
    // `Q to her Kt's 3d` is on the queen's side.
    let own_side = after_own.and(side_of(piece.letter));
    let mut found = Vec::new();
    for (rest, files) in [files(named), map_opt(name, file_of).parse(named)].into_iter().flatten() {
        found.push((rest, Files { side: files.side.or(own_side), ..files }));
    }
    found.dedup();
    found.extend(after_own.map(|rest| (rest, own_files(piece))));
    found
}

/// `(Q1)`, `(1)`, `(Q)`, `/1` or `at Q1`.
pub(super) fn whereabouts(input: &[u8]) -> Parsed<'_, DescribedSquare> {
    let place = || {
        let ranked =
            (opt(terminated(files, opt(gap))), rank).map(|(files, rank)| (files.unwrap_or_default(), Some(rank)));
        alt((ranked, files.map(|files| (files, None)))).map(|(files, rank)| DescribedSquare { files, rank })
    };
    let preposition = || (alt((tag("at"), tag("on"), tag("from"))), gap);
    alt((
        delimited((opt(gap), tag("("), opt(preposition())), place(), tag(")")),
        preceded(tag("/"), place()),
        preceded((gap, preposition()), verify(place(), |place| place.rank.is_some())),
    ))
    .parse(input)
}
