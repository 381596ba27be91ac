//! A position as FEN, in its ruleset's own alphabet.

use std::{hint::select_unpredictable, iter};

use super::{Names, fen_rank::Rank, names::PLUS};
use crate::{
    rules::{
        board::{Color, MAX_SIDE, MAX_SQUARES, Square, SquareSet, Wing},
        engine::{Action, Kind, Kinds, Move, Position},
    },
    short::{Short, Window, append_decimal, append_prefix},
};

const SIDE: usize = MAX_SIDE as usize;
/// Added to the letter of a piece that returns to a pocket as a pawn.
const PROMOTED: u8 = 0x80;

/// The board and the castling rights of one position, spelled. Every row of the moves table has a FEN, so the writer
/// can follow a move, and spell again only what that changes.
pub(crate) struct FenWriter {
    /// Eight squares to a word, with 0 for an empty square.
    letters: [u64; MAX_SQUARES / 8],
    ranks: [Rank; SIDE],
    castling: CastlingField,
    is_eight_by_eight: bool,
    /// Whether a step or a drop changes only its two squares, and rights only by ending them.
    follows_steps: bool,
    /// Whether the board is eight by eight, and a FEN under these laws has only the six usual fields.
    is_usual: bool,
}

struct CastlingField {
    /// What the field was spelled from.
    pieces: [u128; 2],
    /// It has no letter if there is no right.
    text: [u8; 2 * SIDE],
    length: usize,
}

impl FenWriter {
    pub fn new<B: SquareSet>(position: &Position<'_, B>, names: &Names) -> FenWriter {
        let laws = position.laws();
        let is_eight_by_eight = (laws.geometry.files, laws.geometry.ranks) == (8, 8);
        let has_usual_fields = !laws.has_hands() && laws.check_limit.is_none();
        let mut writer = FenWriter {
            letters: [0; _],
            ranks: [Rank::default(); _],
            castling: CastlingField::new(position),
            is_eight_by_eight,
            follows_steps: !(laws.explosions || laws.castles_dropped() || (laws.drops && laws.gating)),
            is_usual: is_eight_by_eight && has_usual_fields && names.promoted_forms == Kinds::NONE,
        };
        for square in position.occupied().squares() {
            writer.take_letter(position, square, names);
        }
        for rank in 0..position.laws().geometry.ranks {
            writer.spell_rank(position, rank);
        }
        writer
    }

    /// Goes on to the position that a move has made of its own.
    #[inline(always)]
    pub fn follow<B: SquareSet>(&mut self, mv: Move, position: &Position<'_, B>, names: &Names) {
        match mv.action {
            Action::Step | Action::Drop if self.follows_steps && mv.gated == Kind::NONE => {
                self.set_letter(mv.from, 0);
                self.take_letter(position, mv.to, names);
                self.spell_rank(position, position.tables().coordinates(mv.from).1);
                self.spell_rank(position, position.tables().coordinates(mv.to).1);
            }
            _ => self.follow_rare(mv, position, names),
        }
        if self.castling.length > 0 && !self.castling.is_of(position) {
            self.castling = CastlingField::new(position);
        }
    }

    #[inline(never)]
    fn follow_rare<B: SquareSet>(&mut self, mv: Move, position: &Position<'_, B>, names: &Names) {
        if mv.action != Action::Castle || mv.gated != Kind::NONE {
            *self = FenWriter::new(position, names);
            return;
        }
        let (king_to, partner_to) = position.castled_squares(mv);
        for square in [mv.from, mv.to, king_to, partner_to] {
            self.take_letter(position, square, names);
        }
        self.spell_rank(position, position.tables().coordinates(mv.from).1);
    }

    #[inline(always)]
    fn take_letter<B: SquareSet>(&mut self, position: &Position<'_, B>, square: Square, names: &Names) {
        let color = select_unpredictable(position.side(Color::White).has(square), Color::White, Color::Black);
        let mark = PROMOTED * u8::from(position.is_promoted(square));
        self.set_letter(square, names.fen_byte(color, position.kind_at(square)) | mark);
    }

    #[inline(always)]
    fn set_letter(&mut self, square: Square, letter: u8) {
        let index = usize::from(square.0) % MAX_SQUARES;
        let (word, shift) = (&mut self.letters[index / 8], 8 * (index % 8));
        *word = *word & !(0xFF << shift) | u64::from(letter) << shift;
    }

    #[inline(always)]
    fn spell_rank<B: SquareSet>(&mut self, position: &Position<'_, B>, rank: u8) {
        let rank = usize::from(rank) % SIDE;
        if self.is_eight_by_eight {
            let occupied = position.occupied().bits() as u64 >> (8 * (rank % 8));
            self.ranks[rank].set_eight(self.letters[rank], occupied as u8);
        } else {
            self.spell_any_rank(rank, position.laws().geometry.files.into());
        }
    }

    #[inline(never)]
    fn spell_any_rank(&mut self, rank: usize, files: usize) {
        let letters = self.letters.map(u64::to_le_bytes);
        self.ranks[rank] = Rank::of(&letters.as_flattened()[rank * files..][..files]);
    }

    /// Appends the FEN of the writer's position, which must be this one.
    #[inline(always)]
    pub fn write<B: SquareSet>(&self, out: &mut Vec<u8>, position: &Position<'_, B>, names: &Names) {
        if self.is_usual
            && let Some(halfmoves) = Short::decimal(position.halfmoves().into())
            && let Some(move_number) = Short::decimal(position.move_number().into())
        {
            self.write_usual(out, position, [halfmoves, move_number]);
        } else {
            self.write_any(out, position, names);
        }
    }

    /// What [`Self::write_any`] would write, for a FEN that has eight short ranks and only the usual fields.
    #[inline(always)]
    fn write_usual<B: SquareSet>(&self, out: &mut Vec<u8>, position: &Position<'_, B>, counters: [Short; 2]) {
        let en_passant = en_passant_field(position);
        Window::<{ 128 + 16 }>::append(
            out,
            b'/',
            #[inline(always)]
            |fen| {
                // A rank is padded with slashes, and so is the room. So a slash follows each, unwritten.
                for (index, rank) in self.ranks[..8].iter().enumerate().rev() {
                    // The remainder changes nothing, but shows the compiler that the length is small.
                    fen.prefix(&rank.text[..8], usize::from(rank.length) % 16 + usize::from(index > 0));
                }
                fen.prefix(&[b' ', turn_letter(position), b' '], 3);
                fen.prefix(&self.castling.text[..16], self.castling.length.max(1));
                for field in [en_passant, counters[0], counters[1]] {
                    fen.byte(b' ');
                    fen.short(field);
                }
            },
        );
    }

    #[inline(never)]
    fn write_any<B: SquareSet>(&self, out: &mut Vec<u8>, position: &Position<'_, B>, names: &Names) {
        self.write_epd(out, position, names);
        for counter in [position.halfmoves(), position.move_number()] {
            out.push(b' ');
            append_decimal(out, counter.into());
        }
    }

    /// Appends the FEN without its two counters, as EPD has it.
    fn write_epd<B: SquareSet>(&self, out: &mut Vec<u8>, position: &Position<'_, B>, names: &Names) {
        let laws = position.laws();
        let has_wide_bytes =
            laws.geometry.files >= 10 || position.promoted().any() || names.promoted_forms != Kinds::NONE;
        for rank in self.ranks[..laws.geometry.ranks.into()].iter().rev() {
            if has_wide_bytes {
                write_wide_bytes(out, &rank.text[..rank.length.into()]);
            } else {
                append_prefix(out, &rank.text, rank.length.into());
            }
            out.push(b'/');
        }
        out.pop();
        if laws.has_hands() {
            write_pockets(out, position, names);
        }
        out.extend([b' ', turn_letter(position), b' ']);
        append_prefix(out, &self.castling.text, self.castling.length.max(1));
        out.push(b' ');
        en_passant_field(position).append_to(out);
        if let Some(limit) = laws.check_limit {
            let [white, black] = Color::BOTH.map(|color| limit.saturating_sub(position.checks_given(color)));
            out.extend(format!(" {white}+{black}").bytes());
        }
    }
}

impl CastlingField {
    /// As X-FEN has it: by file only where another partner stands further out. Any other piece that the laws list for
    /// not having moved follows, by its file.
    #[inline(never)]
    fn new<B: SquareSet>(position: &Position<'_, B>) -> CastlingField {
        let mut field = CastlingField { pieces: position.castling_pieces().map(B::bits), text: [b'-'; _], length: 0 };
        for color in Color::BOTH {
            let implied = field.push_castling(position, color);
            for square in (position.listed_unmoved(color) & !implied).squares() {
                field.push(color, b'a' + position.tables().coordinates(square).0);
            }
        }
        field
    }

    /// Adds a side's rights to castle, and gives the pieces that their letters say have not moved.
    fn push_castling<B: SquareSet>(&mut self, position: &Position<'_, B>, color: Color) -> B {
        let Some(king) = position.castling_king(color) else { return B::EMPTY };
        let tables = position.tables();
        let below = |square: Square| B::of_bits((1 << square.0) - 1);
        let rank = tables.ranks[usize::from(tables.coordinates(king).1)];
        let mut implied = position.castling_partners(color);
        for (wing, usual) in [(Wing::Short, b'K'), (Wing::Long, b'Q')] {
            let beyond = |square| if wing == Wing::Short { !(below(square) | B::of(square)) } else { below(square) };
            for partner in (position.castling_partners(color) & beyond(king)).squares() {
                let further = position.pieces(color, position.kind_at(partner)) & rank & beyond(partner);
                self.push(color, if further.none() { usual } else { b'a' + tables.coordinates(partner).0 });
                implied |= B::of(king).when(further.none());
            }
        }
        implied
    }

    fn push(&mut self, color: Color, letter: u8) {
        self.text[self.length] = color.case(letter) as u8;
        self.length += 1;
    }

    /// Whether it is still the field of a position one move later.
    #[inline(always)]
    fn is_of<B: SquareSet>(&self, position: &Position<'_, B>) -> bool {
        let [unmoved, partners] = position.castling_pieces();
        B::of_bits(self.pieces[0]) == unmoved && B::of_bits(self.pieces[1]) == partners
    }
}

/// One position's FEN.
pub(crate) fn fen_of<B: SquareSet>(position: &Position<'_, B>, names: &Names) -> String {
    ascii(|text| FenWriter::new(position, names).write_any(text, position, names))
}

/// The same without its two counters.
pub(crate) fn epd_of<B: SquareSet>(position: &Position<'_, B>, names: &Names) -> String {
    ascii(|text| FenWriter::new(position, names).write_epd(text, position, names))
}

fn ascii(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut text = Vec::with_capacity(128);
    write(&mut text);
    String::from_utf8(text).expect("a FEN is ASCII")
}

#[inline(always)]
fn turn_letter<B: SquareSet>(position: &Position<'_, B>) -> u8 {
    select_unpredictable(position.turn() == Color::White, b'w', b'b')
}

#[inline(always)]
fn en_passant_field<B: SquareSet>(position: &Position<'_, B>) -> Short {
    position.en_passant().map_or(Short::of_byte(b'-'), |square| position.tables().square_name(square))
}

/// Appends a rank in which a byte may stand for two: a promoted piece, or a gap of ten or more.
fn write_wide_bytes(out: &mut Vec<u8>, rank: &[u8]) {
    const FORM: u8 = b'A' + PLUS;
    const RETURNING: u8 = b'A' + PROMOTED;
    for &byte in rank {
        match byte {
            RETURNING.. => out.extend([byte - PROMOTED, b'~']),
            FORM.. => out.extend([b'+', byte - PLUS]),
            b':'..b'A' => out.extend([b'1', byte - 10]),
            _ => out.push(byte),
        }
    }
}

fn write_pockets<B: SquareSet>(out: &mut Vec<u8>, position: &Position<'_, B>, names: &Names) {
    out.push(b'[');
    for color in Color::BOTH {
        for kind in position.laws().kinds() {
            out.extend(iter::repeat_n(names.fen_byte(color, kind), position.in_hand(color, kind).into()));
        }
    }
    out.push(b']');
}
