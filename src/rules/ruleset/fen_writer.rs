//! A position as FEN, in its ruleset's own alphabet.

use std::{hint::select_unpredictable, iter, mem};

use super::Names;
use crate::{
    rules::{
        board::{Color, MAX_SIDE, MAX_SQUARES, Square, SquareSet, Wing},
        engine::{MAX_KINDS, Piece, Position},
    },
    words::push_decimal,
};

const SIDE: usize = MAX_SIDE as usize;
/// Set in the letter of a promoted piece.
const PROMOTED: u8 = 0x80;

/// Writes positions of one ruleset as ASCII. It spells only the ranks that differ from the last position's, since
/// every row of the moves table has a FEN.
pub(crate) struct FenWriter {
    // The last position's pieces.
    white: u128,
    promoted: u128,
    kinds: [u128; MAX_KINDS],
    /// Its letters, with 0 for an empty square.
    letters: [u8; MAX_SQUARES],
    ranks: [Rank; SIDE],
    /// Where they are joined. Copies of a fixed size need no call, and a byte's worth of length needs no check.
    board: [u8; 256 + 2 * SIDE],
}

/// A rank and the slash after it. A gap is one byte, however wide, and so is a promoted piece.
#[derive(Clone, Copy, Default)]
struct Rank {
    text: [u8; 2 * SIDE],
    length: u8,
}

/// How a rank of eight files is spelled, for one set of occupied squares.
#[derive(Clone, Copy)]
struct Pattern {
    /// The gaps, and the slash.
    text: [u8; 16],
    /// Where each file's letter goes. That of an empty square goes past the end.
    places: [u8; 8],
    length: u8,
}

static PATTERNS: [Pattern; 256] = {
    let (mut patterns, mut occupied) = ([Pattern { text: [b'/'; _], places: [15; _], length: 0 }; _], 0);
    while occupied < 256 {
        let (pattern, mut file, mut gap) = (&mut patterns[occupied], 0, 0);
        while file < 8 {
            gap = if occupied >> file & 1 == 0 { gap + 1 } else { 0 };
            pattern.length += (gap < 2) as u8;
            match gap {
                0 => pattern.places[file] = pattern.length - 1,
                _ => pattern.text[pattern.length as usize - 1] = b'0' + gap,
            }
            file += 1;
        }
        (pattern.length, occupied) = (pattern.length + 1, occupied + 1);
    }
    patterns
};

impl Rank {
    #[inline(always)]
    fn spell_eight(&mut self, letters: &[u8; 8], occupied: u8) {
        let Pattern { text, places, length } = &PATTERNS[usize::from(occupied)];
        self.text[..text.len()].copy_from_slice(text);
        iter::zip(places, letters).for_each(|(&place, &letter)| self.text[usize::from(place) % SIDE] = letter);
        self.length = *length;
    }

    /// Gaps cannot be predicted, so no branch depends on a square. Each further square of one overwrites its byte.
    #[inline(always)]
    fn spell(&mut self, letters: &[u8]) {
        let (mut gap, mut length) = (0, 0);
        for &letter in letters {
            gap = select_unpredictable(letter == 0, gap + 1, 0);
            length += u8::from(gap < 2);
            self.text[usize::from(length - 1) % SIDE] = select_unpredictable(letter == 0, b'0' + gap, letter);
        }
        (self.text[usize::from(length)], self.length) = (b'/', length + 1);
    }
}

impl FenWriter {
    pub fn new() -> FenWriter {
        FenWriter { white: 0, promoted: 0, kinds: [0; _], letters: [0; _], ranks: [Rank::default(); _], board: [0; _] }
    }

    #[inline]
    pub fn write<B: SquareSet>(&mut self, out: &mut Vec<u8>, position: &Position<'_, B>, names: &Names) {
        self.write_epd(out, position, names);
        for counter in [position.halfmoves(), position.move_number()] {
            out.push(b' ');
            push_decimal(out, counter.into());
        }
    }

    /// Appends the FEN without its two counters, as EPD has it.
    #[inline(always)]
    fn write_epd<B: SquareSet>(&mut self, out: &mut Vec<u8>, position: &Position<'_, B>, names: &Names) {
        let laws = position.laws();
        self.update(position, names);
        self.write_board(out, position);
        if laws.drops {
            write_pockets(out, position, names);
        }
        out.extend([b' ', select_unpredictable(position.turn() == Color::White, b'w', b'b'), b' ']);
        if position.may_castle_or_take_in_passing() {
            write_rights(out, position);
        } else {
            out.extend(b"- -");
        }
        if let Some(limit) = laws.check_limit {
            let [white, black] = Color::BOTH.map(|color| limit.saturating_sub(position.checks_given(color)));
            out.extend(format!(" {white}+{black}").bytes());
        }
    }

    #[inline(always)]
    fn update<B: SquareSet>(&mut self, position: &Position<'_, B>, names: &Names) {
        let (white, promoted) = (position.side(Color::White), position.promoted());
        let change = |old: &mut u128, new: B| new ^ B::of_bits(mem::replace(old, new.bits()));
        let kinds = iter::zip(&mut self.kinds, position.by_kind());
        let changed = kinds.fold(B::EMPTY, |changed, (old, &new)| changed | change(old, new));
        let changed = changed | change(&mut self.white, white) | change(&mut self.promoted, promoted);

        let (geometry, alphabet) = (position.laws().geometry, names.own_alphabet());
        let mut stale_ranks: u64 = if self.ranks[0].length == 0 { (1 << geometry.ranks) - 1 } else { 0 };
        for square in changed.squares() {
            let kind = position.kind_at(square);
            let letter = kind.some().map_or(0, |kind| alphabet.letter(kind));
            let letter = select_unpredictable(white.has(square), letter, letter.to_ascii_lowercase());
            self.letters[square] = letter | (PROMOTED * u8::from(promoted.has(square)));
            stale_ranks |= 1 << position.tables().coordinates(square).1;
        }
        // Two at a time, as a move changes one or two, and nobody can tell which.
        while stale_ranks != 0 {
            for rank in [stale_ranks.trailing_zeros(), stale_ranks.ilog2()] {
                let (rank, files) = (rank as usize, usize::from(geometry.files));
                match self.letters.as_chunks().0.get(rank).filter(|_| files == 8) {
                    Some(letters) => {
                        self.ranks[rank].spell_eight(letters, (position.occupied().bits() >> (8 * rank)) as u8)
                    }
                    None => self.ranks[rank].spell(&self.letters[rank * files..][..files]),
                }
                stale_ranks &= !(1 << rank);
            }
        }
    }

    #[inline(always)]
    fn write_board<B: SquareSet>(&mut self, out: &mut Vec<u8>, position: &Position<'_, B>) {
        let (geometry, start) = (position.laws().geometry, out.len());
        let (text, mut length) = (&mut self.board, 0u8);
        for rank in self.ranks[..geometry.ranks.into()].iter().rev() {
            text[length.into()..][..2 * SIDE].copy_from_slice(&rank.text);
            length += rank.length;
        }
        out.extend_from_slice(&text[..usize::from(length - 1)]);
        if geometry.files >= 10 || position.promoted().any() {
            for byte in out.split_off(start) {
                match byte {
                    PROMOTED.. => out.extend([byte - PROMOTED, b'~']),
                    b':'..b'A' => out.extend([b'1', byte - 10]),
                    _ => out.push(byte),
                }
            }
        }
    }
}

/// One position's FEN.
pub(crate) fn fen_of<B: SquareSet>(position: &Position<'_, B>, names: &Names) -> String {
    ascii(|text| FenWriter::new().write(text, position, names))
}

/// The same without its two counters.
pub(crate) fn epd_of<B: SquareSet>(position: &Position<'_, B>, names: &Names) -> String {
    ascii(|text| FenWriter::new().write_epd(text, position, names))
}

fn ascii(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut text = Vec::with_capacity(128);
    write(&mut text);
    String::from_utf8(text).expect("a FEN is ASCII")
}

#[inline(never)]
fn write_pockets<B: SquareSet>(out: &mut Vec<u8>, position: &Position<'_, B>, names: &Names) {
    out.push(b'[');
    let kinds = |color| position.laws().kinds().map(move |kind| Piece { color, kind });
    for Piece { color, kind } in Color::BOTH.into_iter().flat_map(kinds) {
        let letter = color.case(names.own_alphabet().letter(kind)) as u8;
        out.extend(iter::repeat_n(letter, position.in_hand(color, kind).into()));
    }
    out.push(b']');
}

#[inline(never)]
fn write_rights<B: SquareSet>(out: &mut Vec<u8>, position: &Position<'_, B>) {
    write_castling(out, position);
    match position.en_passant() {
        Some(square) => out.extend(format!(" {}", position.laws().geometry.name(square)).bytes()),
        None => out.extend(b" -"),
    }
}

/// As X-FEN has it: by file only where another partner stands further out.
#[inline(always)]
fn write_castling<B: SquareSet>(out: &mut Vec<u8>, position: &Position<'_, B>) {
    let (start, geometry) = (out.len(), position.laws().geometry);
    for color in Color::BOTH {
        let partners = position.castling_partners(color);
        let Some(king) = partners.any().then(|| position.castling_king(color)).flatten() else { continue };
        let rank = position.tables().ranks[usize::from(position.tables().coordinates(king).1)];
        let below = |square: Square| B::of_bits((1 << square.0) - 1);
        for (wing, usual) in [(Wing::Short, b'K'), (Wing::Long, b'Q')] {
            let beyond = |square| if wing == Wing::Short { !(below(square) | B::of(square)) } else { below(square) };
            for partner in (partners & beyond(king)).squares() {
                let further = position.pieces(color, position.kind_at(partner)) & rank & beyond(partner);
                out.push(color.case(if further.none() { usual } else { b'a' + geometry.file(partner) }) as u8);
            }
        }
    }
    if out.len() == start {
        out.push(b'-');
    }
}
