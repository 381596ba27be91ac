//! A FEN in a ruleset's letters, read as a position.

use super::Names;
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
    names: &Names,
    text: &str,
    free_castling: bool,
) -> Result<Read<'t, B>, FenError> {
    let translated = names.reads_sfen.then(|| notation::fen::of_sfen(text)).flatten();
    let fen = notation::fen::parse(translated.as_deref().unwrap_or(text)).map_err(FenError::Unreadable)?;
    let mut dropped = Vec::new();
    let mut setup = Setup { free_castling, ..setup(tables, names, &fen, &mut dropped).map_err(FenError::Unreadable)? };
    let laws = &tables.laws;
    let geometry = tables.laws.geometry;
    let stands = |piece| setup.pieces.iter().any(|&(_, other)| other == piece);
    // One that was taken from the other side shows how the game ended.
    let is_second_king = |piece: Piece| {
        Some(piece.kind) == laws.king
            && stands(piece)
            && (laws.king_safety || stands(Piece { color: !piece.color, ..piece }))
    };
    let is_useless =
        |&mut piece: &mut Piece| !laws.has_hands() || laws.is_promoted_form(piece.kind) || is_second_king(piece);
    let lost_pieces = setup.in_hand.extract_if(.., is_useless).count() > 0;
    let count_limit = fen.en_passant.filter(|_| names.counting_field).and_then(|field| field.parse().ok());
    setup.count_limit = count_limit.unwrap_or(0);
    if lost_pieces {
        dropped.push("pieces in hand that cannot be dropped are left out".into());
    }
    let mut position = tables.position(&setup).map_err(|why| {
        FenError::Impossible(match why {
            Impossible::Kings { color, found } => format!("{} has {}", names.side(color), count(found.into(), "king")),
            Impossible::Misplaced(square, piece) => {
                format!(
                    "no {} of {}'s can stand on {}",
                    names.piece(piece.kind),
                    names.side(piece.color),
                    geometry.name(square)
                )
            }
            Impossible::Check(from) => {
                let [mover, waiter] = [setup.turn, !setup.turn].map(|color| names.side(color));
                format!("it is {mover}'s move, but {waiter} is in check from {}", geometry.name(from))
            }
        })
    })?;

    let lost = grant_rights(&mut position, fen.castling.unwrap_or_default());
    if !lost.is_empty() {
        dropped.push(format!("the castling rights `{}` cannot be used in this position", excerpt(&lost)));
    }
    if let Some(field) = fen.en_passant.filter(|_| count_limit.is_none()) {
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
    names: &Names,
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
            let unpromoted = laws.kinds().filter(|&kind| !laws.is_promoted_form(kind));
            let letters = unpromoted.map(|kind| char::from(names.own_alphabet().letter(kind)));
            format!("no piece has the letter `{}`; the letters are {}", letter.escape_ascii(), list(letters, "and"))
        })
    };
    let (rows, pocket_row) = match fen.rows.split_at_checked(geometry.ranks.into()) {
        Some((rows, [])) => (rows, &[][..]),
        Some((rows, [pocket])) if pocket.is_empty() || (laws.has_hands() && pocket.iter().all(Option::is_some)) => {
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
        in_hand: pocket.map(piece).collect::<Result<_, _>>()?,
        turn: fen.turn.unwrap_or(Color::White),
        ..Setup::of(Vec::with_capacity(geometry.area()))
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
            let mut piece = piece(cell.letter)?;
            if cell.is_form {
                let form = laws.promoted_form(piece.kind);
                piece.kind = form.ok_or_else(|| format!("the {} has no promoted form", names.piece(piece.kind)))?;
            }
            setup.pieces.push((square, piece));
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

/// Grants the rights of a castling field, and gives those that cannot be used.
fn grant_rights<B: SquareSet>(position: &mut Position<'_, B>, field: &str) -> String {
    let mut lost = String::new();
    for right in field.chars().filter(|&right| right != '-') {
        if !grant_first_move(position, right) && !grant_castling(position, right) {
            lost.push(right);
        }
    }
    // The files of a king and its partner may together make a right.
    let is_misplaced = Color::BOTH.into_iter().any(|color| position.has_misplaced_castlers(color));
    if lost.is_empty() && is_misplaced { field.into() } else { lost }
}

/// Where a FEN lists the pieces that have not moved, a letter other than `K` and `Q` is the file of one.
fn grant_first_move<B: SquareSet>(position: &mut Position<'_, B>, right: char) -> bool {
    let laws = position.laws();
    let Ok(letter @ (b'A'..=b'Z' | b'a'..=b'z')) = u8::try_from(right) else { return false };
    let color = Color::of_letter(letter);
    let is_wing = laws.castling.is_some() && "KQkq".contains(right);
    // A side that can gate no more names only its partners, and not its king.
    let only_castles = laws.gating && !position.may_gate(color);
    let file = letter.to_ascii_lowercase() - b'a';
    (laws.lists_unmoved() && !is_wing)
        && ((only_castles && grant_castling(position, right)) || position.grant_first_move(color, file))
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
