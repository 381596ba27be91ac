//! Positions and moves as small numbers, for tensors.
//!
//! A piece's code is its place among its ruleset's kinds, from 1, with Black's after White's.

use std::array;

use super::{
    board::{AnyPosition, Board},
    spell::uci_squares,
};
use crate::rules::{
    board::{Color, MAX_SQUARES, Square, SquareSet, Wing},
    engine::{Action, Kind, Move, Piece, Position},
    ruleset::{Ruleset, at_any_width},
};

/// Each bit of a byte, as a byte of its own.
const SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        table[bits] = table[bits >> 1] << 8 | (bits & 1) as u64;
        bits += 1;
    }
    table
};

impl Ruleset {
    /// The FEN letter that each code in a [tensor](crate::Tensors) stands for. The first, for an empty square, is `.`.
    /// A promoted form, which FEN writes as `+P`, is the letter in a circle: `Ⓟ`.
    ///
    /// ```
    /// assert_eq!(adli::Rulesets::new().get("chess")?.symbols(), ".KQRBNPkqrbnp");
    /// # Ok::<(), adli::RulesError>(())
    /// ```
    pub fn symbols(&self) -> String {
        let symbol = |piece: Piece| {
            let letter = self.names.fen_letter(piece);
            let mut circled = piece.color.pick('Ⓐ'..='Ⓩ', 'ⓐ'..='ⓩ');
            let place = usize::from(letter.to_ascii_uppercase() as u8 - b'A');
            circled.nth(place).filter(|_| self.laws().is_promoted_form(piece.kind)).unwrap_or(letter)
        };
        let of_side = |color: Color| self.laws().kinds().map(move |kind| symbol(Piece { color, kind }));
        std::iter::once('.').chain(Color::BOTH.into_iter().flat_map(of_side)).collect()
    }
}

/// The codes of one ruleset.
#[derive(Clone, Copy)]
pub(crate) struct Codes {
    /// How many kinds of piece there are.
    pub kinds: u8,
    squares: usize,
    has_hands: bool,
}

#[inline(always)]
fn whites_code(kind: Kind) -> u8 {
    kind.some().map_or(0, |kind| kind.ordinal() as u8 + 1)
}

impl Codes {
    pub fn of(ruleset: &Ruleset) -> Codes {
        let laws = ruleset.laws();
        Codes { kinds: laws.kinds().count() as u8, squares: laws.geometry.area(), has_hands: laws.has_hands() }
    }

    /// Appends a code for each square, along the ranks from a1.
    #[inline]
    pub fn push_board(self, out: &mut Vec<u8>, board: &Board<'_>) {
        at_any_width!(AnyPosition, &board.position, position => self.push_squares(out, position));
    }

    /// Eight squares at a time, with no branch.
    #[inline(always)]
    fn push_squares<B: SquareSet + Into<u128>>(self, out: &mut Vec<u8>, position: &Position<'_, B>) {
        let black = position.side(Color::Black).into().to_le_bytes();
        let mut codes = [[0; 8]; MAX_SQUARES / 8];
        for (group, codes) in codes[..size_of::<B>()].iter_mut().enumerate() {
            let kinds = array::from_fn(|index| whites_code(position.kind_at(Square((group * 8 + index) as u8))));
            let for_black = SPREAD[usize::from(black[group])] * u64::from(self.kinds);
            *codes = (u64::from_le_bytes(kinds) + for_black).to_le_bytes();
        }
        out.extend_from_slice(&codes.as_flattened()[..self.squares]);
    }

    /// Appends how many pieces are in hand, for each code from 1.
    #[inline]
    pub fn push_pockets(self, out: &mut Vec<u8>, board: &Board<'_>) {
        if !self.has_hands {
            return out.resize(out.len() + 2 * usize::from(self.kinds), 0);
        }
        at_any_width!(AnyPosition, &board.position, position => for color in Color::BOTH {
            out.extend(position.laws().kinds().map(|kind| position.in_hand(color, kind)));
        });
    }

    /// What UCI says of a move: two squares, and the code of the piece that is promoted to, dropped or gated.
    #[inline]
    pub fn of_move(self, board: &Board<'_>, mv: Move) -> [i16; 3] {
        let [from, to] = at_any_width!(AnyPosition, &board.position, position => uci_squares(position, mv));
        let made = if mv.action == Action::Drop { mv.kind } else { mv.promotion.some().unwrap_or(mv.gated) };
        let code = made.some().map_or(0, |kind| whites_code(kind) + board.turn().pick(0, self.kinds));
        [from.0, to.0, code].map(i16::from)
    }
}

impl Board<'_> {
    /// For White and then Black, whether the right remains to castle towards the last file, and towards the a-file.
    #[inline]
    pub fn castling_rights(&self) -> [bool; 4] {
        let mut rights = [false; 4];
        at_any_width!(AnyPosition, &self.position, position => for color in Color::BOTH {
            let partners = position.castling_partners(color);
            if partners.any() && let Some(king) = position.castling_king(color) {
                for partner in partners.squares() {
                    rights[2 * color.index() + usize::from(Wing::of(king, partner) == Wing::Long)] = true;
                }
            }
        });
        rights
    }

    /// The square on which a legal move takes in passing.
    #[inline]
    pub fn en_passant(&self) -> Option<Square> {
        at_any_width!(AnyPosition, &self.position, position => position.en_passant())
    }
}
