//! FEN in a ruleset's letters: text to position and back.

use std::hint::select_unpredictable;

use super::Names;
use crate::{
    rules::{
        board::{Color, MAX_SQUARES, Square, SquareSet, Wing},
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
    let fen = notation::fen::parse(text).map_err(FenError::Unreadable)?;
    let mut dropped = Vec::new();
    let mut setup = Setup { free_castling, ..setup(tables, names, &fen, &mut dropped).map_err(FenError::Unreadable)? };
    let (laws, geometry) = (&tables.laws, tables.laws.geometry);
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

    let lost: String = fen
        .castling
        .unwrap_or_default()
        .chars()
        .filter(|&right| right != '-' && !grant_castling(&mut position, right))
        .collect();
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

fn setup<B: SquareSet>(
    tables: &Tables<B>,
    names: &Names,
    fen: &Fen<'_>,
    dropped: &mut Vec<String>,
) -> Result<Setup, String> {
    let (laws, geometry) = (&tables.laws, tables.laws.geometry);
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
    let mut setup = Setup {
        pieces: Vec::with_capacity(geometry.area()),
        promoted: Vec::new(),
        in_hand: pocket_row
            .iter()
            .flatten()
            .map(|cell| cell.letter)
            .chain(fen.pocket.bytes())
            .map(piece)
            .collect::<Result<_, _>>()?,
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
        for (square, cell) in
            (rank * geometry.files..).map(Square).zip(row).filter_map(|(square, cell)| Some((square, (*cell)?)))
        {
            setup.pieces.push((square, piece(cell.letter)?));
            setup.promoted.extend(cell.promoted.then_some(square));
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
            setup.checks_given = left.map(|left| limit - left)
        }
        (Some(_), _) => dropped.push("the count of checks does not fit these rules".into()),
        (None, _) => {}
    }
    Ok(setup)
}

/// `K` and `Q` mean the outermost partner on a wing; another letter is a partner's file.
fn grant_castling<B: SquareSet>(position: &mut Position<'_, B>, right: char) -> bool {
    let Ok(right) = u8::try_from(right) else { return false };
    let (color, geometry) = (Color::of_letter(right), position.laws().geometry);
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

/// Appends the FEN without its two counters, as EPD has it.
pub(crate) fn write_epd<B: SquareSet>(out: &mut String, position: &Position<'_, B>, names: &Names) {
    let (laws, geometry) = (position.laws(), position.laws().geometry);
    let letter = |piece: Piece| piece.color.case(names.own_alphabet().letter(piece.kind));
    write_board(out, position, names);
    if laws.drops {
        out.push('[');
        for piece in Color::BOTH.into_iter().flat_map(|color| laws.kinds().map(move |kind| Piece { color, kind })) {
            out.extend(std::iter::repeat_n(letter(piece), position.in_hand(piece.color, piece.kind).into()));
        }
        out.push(']');
    }
    out.push_str(position.turn().pick(" w ", " b "));
    write_castling(out, position);
    out.push(' ');
    match position.en_passant() {
        Some(square) => out.push_str(&geometry.name(square)),
        None => out.push('-'),
    }
    if let Some(limit) = laws.check_limit {
        let [white, black] = Color::BOTH.map(|color| limit.saturating_sub(position.checks_given(color)));
        out.push_str(&format!(" {white}+{black}"));
    }
}

/// Every row of the moves table has one, and its gaps cannot be predicted, so no branch depends on a square.
#[inline]
fn write_board<B: SquareSet>(out: &mut String, position: &Position<'_, B>, names: &Names) {
    /// Set in the letter of a promoted piece.
    const PROMOTED: u8 = 0x80;
    let (geometry, alphabet) = (position.laws().geometry, names.own_alphabet());
    let mut letters = [0; MAX_SQUARES];
    for color in Color::BOTH {
        for square in position.side(color).squares() {
            letters[usize::from(square.0) % MAX_SQUARES] = color.case(alphabet.letter(position.kind_at(square))) as u8;
        }
    }
    position.promoted().squares().for_each(|square| letters[usize::from(square.0)] |= PROMOTED);

    // A gap is one byte, however wide. Each further square of it overwrites that byte.
    let (mut text, mut length) = ([b'/'; 256], 0u8);
    for rank in letters[..geometry.area()].rchunks_exact(geometry.files.into()) {
        let mut gap = 0;
        for &letter in rank {
            gap = select_unpredictable(letter == 0, gap + 1, 0);
            length += u8::from(gap < 2);
            text[usize::from(length - 1)] = select_unpredictable(letter == 0, b'0' + gap, letter);
        }
        length += 1;
    }
    let text = &text[..usize::from(length - 1)];
    match str::from_utf8(text) {
        Ok(text) if geometry.files < 10 && position.promoted() == B::EMPTY => out.push_str(text),
        _ => text.iter().for_each(|&byte| match byte {
            PROMOTED.. => out.extend([char::from(byte - PROMOTED), '~']),
            b':'..b'A' => out.extend(['1', char::from(byte - 10)]),
            _ => out.push(byte.into()),
        }),
    }
}

/// Appends the FEN, in the ruleset's own alphabet.
pub(crate) fn write<B: SquareSet>(out: &mut String, position: &Position<'_, B>, names: &Names) {
    write_epd(out, position, names);
    for counter in [position.halfmoves(), position.move_number()] {
        out.push(' ');
        out.push_str(itoa::Buffer::new().format(counter));
    }
}

/// The FEN of each starting position.
pub(super) fn starts<B: SquareSet>(tables: &Tables<B>, names: &Names) -> Vec<String> {
    let mut fens = vec![String::new(); tables.start_count()];
    fens.iter_mut().enumerate().for_each(|(start, fen)| write(fen, &tables.start(start), names));
    fens
}

/// As X-FEN has it: by file only where another partner stands further out.
fn write_castling<B: SquareSet>(out: &mut String, position: &Position<'_, B>) {
    let (start, geometry) = (out.len(), position.laws().geometry);
    for (color, (wing, usual)) in
        Color::BOTH.into_iter().flat_map(|color| [(Wing::Short, b'K'), (Wing::Long, b'Q')].map(|wing| (color, wing)))
    {
        let Some(king) = position.castling_king(color) else { continue };
        for partner in position.castling_partners(color).squares().filter(|&partner| Wing::of(king, partner) == wing) {
            let rank = position.tables().ranks[usize::from(geometry.rank(king))];
            let further = |other: Square| other != partner && Wing::of(partner, other) == wing;
            let outermost = !(position.pieces(color, position.kind_at(partner)) & rank).squares().any(further);
            out.push(color.case(if outermost { usual } else { b'a' + geometry.file(partner) }));
        }
    }
    if out.len() == start {
        out.push('-');
    }
}
