//! A set-up position, as FEN.

use nom::{Parser, bits::complete::take, combinator::cond};

use super::piece_lists::square;
use crate::rules::board::{Color, Wing};

/// A version, the turn and the en passant file, the castling rights, the move number and the pieces.
pub(super) const LENGTH: usize = 28;
/// What Chess960 adds: the squares of the kings and of the castling rooks, and the position's number.
pub(super) const CHESS960_LENGTH: usize = 8;

/// The bit that stands for a castling right.
pub(super) fn right(color: Color, wing: Wing) -> u8 {
    1 << (color.pick(0, 2) + u8::from(wing == Wing::Short))
}

/// With `granted` added to its castling rights. None if the pieces make no sense.
pub(super) fn fen(setup: &[u8], granted: u8) -> Option<String> {
    let (&[_, flags, rights, number], rest) = setup.split_first_chunk()?;
    let (pieces, chess960) = rest.split_at_checked(LENGTH - 4)?;
    let turn = if flags & 0x10 == 0 { Color::White } else { Color::Black };
    let mut castling = String::new();
    let wings = Color::BOTH.into_iter().flat_map(|color| [(color, Wing::Short, b'K'), (color, Wing::Long, b'Q')]);
    for (index, (color, wing, letter)) in wings.enumerate() {
        let rook = chess960.get(2 + index).filter(|&&rook| rook < 64 && rook % 8 == color.pick(0, 7));
        if (rights | granted) & right(color, wing) != 0 {
            castling.push(color.case(rook.map_or(letter, |rook| b'A' + rook / 8)));
        }
    }
    let en_passant = match flags & 15 {
        file @ 1..=8 => format!("{}{}", char::from(b'a' + file - 1), turn.pick(6, 3)),
        _ => "-".into(),
    };
    let castling = if castling.is_empty() { "-" } else { &castling };
    Some(format!("{} {} {castling} {en_passant} 0 {}", placement(pieces)?, turn.pick('w', 'b'), number.max(1)))
}

/// A square is a bit that says whether it is occupied, and then one for the colour and three for the kind.
fn placement(bytes: &[u8]) -> Option<String> {
    let mut bits = (bytes, 0);
    let mut cells = ['1'; 64];
    for number in 0..64 {
        let piece: Option<u8>;
        (bits, piece) = take::<_, u8, _, ()>(1u8).flat_map(|bit| cond(bit == 1, take(4u8))).parse(bits).ok()?;
        if let Some(piece) = piece {
            let letter = *b"KQNBRP".get(usize::from(piece & 7).checked_sub(1)?)?;
            cells[square(number).index()] = Color::BOTH[usize::from(piece >> 3)].case(letter);
        }
    }
    let ranks: Vec<String> = cells.chunks(8).rev().map(String::from_iter).collect();
    Some((2..=8).rev().fold(ranks.join("/"), |fen, run| fen.replace(&"1".repeat(run), &run.to_string())))
}
