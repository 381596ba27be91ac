//! What a position holds, apart from its rules.

use super::{Kind, Piece, piece::KIND_SLOTS};
use crate::rules::board::{Color, Square, SquareSet};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct State<B: SquareSet> {
    pub(super) by_color: [B; 2],
    pub(super) by_kind: [B; KIND_SLOTS],
    pub(super) kinds: B::BySquare<Kind>,
    pub(super) turn: Color,
    /// Kings and partners who may still castle, and pieces that still have their first move or may gate.
    pub(super) unmoved: B,
    pub(super) free_castling: bool,
    /// The squares that the last move passed, if it may be taken in passing.
    pub(super) passed: B,
    pub(super) passer: Square,
    pub(super) halfmoves: u32,
    /// Plies since White's first move.
    pub(super) ply: u32,
    pub(super) promoted: B,
    pub(super) pockets: [[u8; KIND_SLOTS]; 2],
    pub(super) checks_given: [u8; 2],
    /// How many of the last moves were passes.
    pub(super) passes: u8,
    /// The plies to which the game's FEN said that it was being counted, or 0. No move changes it.
    pub(super) count_limit: u16,
    /// Whether each side started with a king, on the board or in hand.
    pub(super) crowned: [bool; 2],

    // The rest follows from the above, and is kept up move by move.
    pub(super) kings: [Square; 2],
    /// All squares if the side has a king to keep safe, else none.
    pub(super) guarded: [B; 2],
    /// Each side's pieces that would check the other king on an empty board.
    pub(super) aiming: [B; 2],
    pub(super) in_check: bool,
}

impl<B: SquareSet> State<B> {
    pub fn empty() -> State<B> {
        State {
            by_color: [B::EMPTY; 2],
            by_kind: [B::EMPTY; KIND_SLOTS],
            kinds: B::by_square(|_| Kind::NONE),
            turn: Color::White,
            unmoved: B::EMPTY,
            free_castling: false,
            passed: B::EMPTY,
            passer: Square(0),
            halfmoves: 0,
            ply: 0,
            promoted: B::EMPTY,
            pockets: [[0; KIND_SLOTS]; 2],
            checks_given: [0; 2],
            passes: 0,
            count_limit: 0,
            crowned: [false; 2],
            kings: [Square(0); 2],
            guarded: [B::EMPTY; 2],
            aiming: [B::EMPTY; 2],
            in_check: false,
        }
    }

    pub fn put(&mut self, square: Square, piece: Piece) {
        self.by_color[piece.color.index()] |= B::of(square);
        self.by_kind[piece.kind.slot()] |= B::of(square);
        self.kinds[square] = piece.kind;
    }

    pub fn clear(&mut self, square: Square) {
        let others = !B::of(square);
        self.by_kind[std::mem::take(&mut self.kinds[square]).slot()] &= others;
        let [white, black] = &mut self.by_color;
        for set in [white, black, &mut self.unmoved, &mut self.promoted] {
            *set &= others;
        }
    }
}
