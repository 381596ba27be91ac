//! A FEN in a ruleset's letters, read as a position.

use super::PieceNames;
use crate::{
    rules::{
        board::{Color, Square, SquareSet, Wing},
        engine::{Impossible, Piece, Position, Setup, Tables},
        notation,
        notation::fen::{Checks, Fen},
    },
    words::{count, excerpt, list},
};

/// A position read from FEN.
pub(crate) struct Read<'t, B: SquareSet> {
    pub position: Position<'t, B>,
    /// A sentence for each field that could not be used.
    pub dropped: Vec<String>,
    /// Whether a castling right was among them.
    pub lost_castling: bool,
    /// Whether pieces in hand were.
    pub lost_pieces: bool,
}

/// Why a FEN gives no position. The message follows "the FEN".
#[derive(Debug, thiserror::Error)]
pub(crate) enum FenError {
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("is impossible: {0}")]
    Impossible(String),
}

pub(crate) fn read<'t, B: SquareSet>(
    tables: &'t Tables<B>,
    names: &PieceNames,
    text: &str,
    free_castling: bool,
) -> Result<Read<'t, B>, FenError> {
    let fen = notation::fen::parse(text).map_err(FenError::Unreadable)?;
    let mut dropped = Vec::new();
    let mut setup = Setup { free_castling, ..setup(tables, names, &fen, &mut dropped).map_err(FenError::Unreadable)? };
    let laws = &tables.laws;
    let geometry = tables.laws.geometry;
    let lost_pieces = setup.in_hand.extract_if(.., |piece| !laws.drops || Some(piece.kind) == laws.king).count() > 0;
    if lost_pieces {
        dropped.push("pieces in hand that cannot be dropped are left out".into());
    }
    let mut position = tables.position(&setup).map_err(|why| {
        FenError::Impossible(match why {
            Impossible::Kings { color, found } => format!("{color} has {}", count(found.into(), "king")),
            Impossible::Misplaced(square, piece) => {
                format!("no {} of {}'s can stand on {}", names.piece(piece.kind), piece.color, geometry.name(square))
            }
            Impossible::Check(from) => {
                format!("it is {}'s move, but {} is in check from {}", setup.turn, !setup.turn, geometry.name(from))
            }
        })
    })?;

    let mut lost = String::new();
    for right in fen.castling.unwrap_or_default().chars() {
        if right != '-' && !grant_castling(&mut position, right) {
            lost.push(right);
        }
    }
    if !lost.is_empty() {
        dropped.push(format!("the castling rights `{}` cannot be used in this position", excerpt(&lost)));
    }
    if let Some(field) = fen.en_passant.filter(|field| !(names.counting_field && field.parse::<u16>().is_ok())) {
        let square = notation::whole(notation::fen::square, field)
            .and_then(|(file, rank)| geometry.square(file, rank.checked_sub(1)?));
        if !square.is_some_and(|square| position.grant_en_passant(square)) {
            dropped.push(format!("no pawn can be taken in passing on `{}`", excerpt(field)));
        }
    }
    Ok(Read { position, dropped, lost_castling: !lost.is_empty(), lost_pieces })
}

/// The pieces and the counters of a FEN. `dropped` gets a sentence for each field that cannot be used.
fn setup<B: SquareSet>(
    tables: &Tables<B>,
    names: &PieceNames,
    fen: &Fen<'_>,
    dropped: &mut Vec<String>,
) -> Result<Setup, String> {
    let laws = &tables.laws;
    let geometry = tables.laws.geometry;
    let piece = |letter: u8| {
        let kind = Some(letter)
            .filter(u8::is_ascii_alphabetic)
            .and_then(|letter| names.letters.kind(letter.to_ascii_uppercase()).some());
        kind.map(|kind| Piece { color: Color::of_letter(letter), kind }).ok_or_else(|| {
            let letters = laws.kinds().map(|kind| char::from(names.own_alphabet().letter(kind)).to_string());
            format!("no piece has the letter `{}`; the letters are {}", letter.escape_ascii(), list(letters, "and"))
        })
    };
    let (rows, pocket_row) = match fen.rows.split_at_checked(geometry.ranks.into()) {
        Some((rows, [])) => (rows, &[][..]),
        Some((rows, [pocket])) if pocket.is_empty() || (laws.drops && pocket.iter().all(Option::is_some)) => {
            (rows, &pocket[..])
        }
        _ => {
            return Err(format!(
                "it has {}, and the board has {}",
                count(fen.rows.len() as u64, "rank"),
                geometry.ranks
            ));
        }
    };
    let pocket = pocket_row.iter().flatten().map(|cell| cell.letter).chain(fen.pocket.bytes());
    let mut setup = Setup {
        pieces: Vec::with_capacity(geometry.area()),
        promoted: Vec::new(),
        in_hand: pocket.map(piece).collect::<Result<_, _>>()?,
        turn: fen.turn.unwrap_or(Color::White),
        halfmoves: 0,
        move_number: 1,
        checks_given: [0; 2],
        free_castling: false,
    };
    for (rank, row) in (0..geometry.ranks).rev().zip(rows) {
        if row.len() != usize::from(geometry.files) {
            return Err(format!(
                "rank {} has {}, and the board has {} files",
                rank + 1,
                count(row.len() as u64, "square"),
                geometry.files
            ));
        }
        for (square, cell) in (rank * geometry.files..).map(Square).zip(row) {
            let Some(cell) = cell else { continue };
            setup.pieces.push((square, piece(cell.letter)?));
            if cell.promoted {
                setup.promoted.push(square);
            }
        }
    }
    if fen.turn.is_none() {
        dropped.push("no side is given the move, so White has it".into());
    }
    const MOST: u32 = 1_000_000;
    for (index, field) in fen.counters.iter().enumerate() {
        match (index, field.parse()) {
            (0, Ok(halfmoves @ 0..MOST)) => setup.halfmoves = halfmoves,
            (1, Ok(number @ 1..MOST)) => setup.move_number = number,
            _ => dropped.push(format!("`{}` is no use as a counter", excerpt(field))),
        }
    }
    match (fen.checks, laws.check_limit) {
        (Some(Checks::Given(given)), Some(_)) => setup.checks_given = given,
        (Some(Checks::Remaining(left)), Some(limit)) if left.iter().all(|&left| left <= limit) => {
            setup.checks_given = left.map(|left| limit - left);
        }
        (Some(_), _) => dropped.push("the count of checks does not fit these rules".into()),
        (None, _) => {}
    }
    Ok(setup)
}

/// `K` and `Q` mean the outermost partner on a wing; another letter is a partner's file.
fn grant_castling<B: SquareSet>(position: &mut Position<'_, B>, right: char) -> bool {
    let Ok(right) = u8::try_from(right) else { return false };
    let color = Color::of_letter(right);
    let geometry = position.laws().geometry;
    let on = |wing| position.would_be_partners(color, wing).into_iter();
    let partner = match right.to_ascii_lowercase() {
        b'k' => on(Wing::Short).next(),
        b'q' => on(Wing::Long).next(),
        file => {
            on(Wing::Short).chain(on(Wing::Long)).find(|&partner| geometry.file_letter(partner) == char::from(file))
        }
    };
    partner.is_some_and(|partner| position.grant_castling(color, partner))
}
