//! The numbers by which a one-byte move names its piece, as in "the second rook, three squares up".

use crate::rules::{
    board::{Color, Square},
    engine::{Action, Kind, Move, Piece, Position},
};

const NONE: Square = Square(u8::MAX);

/// The squares of each side's pieces of each kind. A pawn keeps its number; another piece moves up when
/// one before it is taken.
#[derive(Clone, Copy)]
pub(super) struct PieceLists([[[Square; 10]; 6]; 2]);

/// What a byte says: a piece's letter and number, and how many files right and ranks up it goes.
/// A step goes round the board's edge, and Black's pawns see the board from their side.
#[derive(Clone, Copy)]
pub(super) struct ShortMove {
    pub letter: u8,
    pub number: u8,
    pub step: (i8, i8),
}

/// The moves of the codes from 0 up. Those of no letter are passing and castling.
pub(super) fn short_moves() -> Vec<ShortMove> {
    let rays = |directions: &[(i8, i8)]| {
        directions.iter().flat_map(|&(x, y)| (1..8).map(move |far| (x * far, y * far))).collect()
    };
    let steps = |letter| match letter {
        b'K' => vec![(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)],
        b'Q' => rays(&[(0, 1), (1, 0), (1, 1), (1, -1)]),
        b'R' => rays(&[(0, 1), (1, 0)]),
        b'B' => rays(&[(1, 1), (1, -1)]),
        b'N' => vec![(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)],
        b'P' => vec![(0, 1), (0, 2), (1, 1), (-1, 1)],
        _ => vec![(0, 0)],
    };
    let order = b"-0K0-0-0Q0R0R1B0B1N0N1P0P1P2P3P4P5P6P7Q1Q2R2B2N2".as_chunks().0;
    let of_piece = |&[letter, digit]: &[u8; 2]| {
        steps(letter).into_iter().map(move |step| ShortMove { letter, number: digit - b'0', step })
    };
    order.iter().flat_map(of_piece).collect()
}

/// ChessBase counts squares along the files: a1, a2, and so on.
pub(super) fn square(number: u8) -> Square {
    Square(number % 8 * 8 + number / 8 % 8)
}

impl PieceLists {
    pub fn of(position: &Position<'_, u64>) -> PieceLists {
        let mut lists = PieceLists([[[NONE; 10]; 6]; 2]);
        for square in (0..64).map(square) {
            if let Some(piece) = position.piece_at(square) {
                lists.replace(piece.color, piece.kind, NONE, square);
            }
        }
        lists
    }

    #[inline]
    pub fn get(&self, color: Color, kind: Kind, number: u8) -> Option<Square> {
        Some(self.0[color.index()][kind.ordinal()][usize::from(number)]).filter(|&square| square != NONE)
    }

    /// Follows a move that has yet to be played on the position.
    pub fn follow(&mut self, position: &Position<'_, u64>, mv: Move) {
        let us = position.turn();
        match mv.action {
            Action::Null | Action::Pass => {}
            Action::Castle => {
                let (king, rook) = position.castled_squares(mv);
                self.replace(us, mv.kind, mv.from, king);
                self.replace(us, position.kind_at(mv.to), mv.to, rook);
            }
            Action::EnPassant => {
                self.replace(!us, mv.kind, Square(mv.from.0 / 8 * 8 + mv.to.0 % 8), NONE);
                self.replace(us, mv.kind, mv.from, mv.to);
            }
            Action::Step | Action::Drop | Action::Promote => {
                if let Some(taken) = position.piece_at(mv.to) {
                    self.take(position, taken, mv.to);
                }
                self.replace(us, mv.kind, mv.from, if mv.promotion == Kind::NONE { mv.to } else { NONE });
                if let Some(kind) = mv.promotion.some() {
                    self.replace(us, kind, NONE, mv.to);
                }
            }
        }
    }

    #[inline]
    pub fn set(&mut self, color: Color, kind: Kind, number: u8, square: Square) {
        self.0[color.index()][kind.ordinal()][usize::from(number)] = square;
    }

    /// Removes the piece that is taken on a square.
    pub fn take(&mut self, position: &Position<'_, u64>, Piece { color, kind }: Piece, square: Square) {
        let list = &mut self.0[color.index()][kind.ordinal()];
        let Some(number) = list.iter().position(|&own| own == square) else { return };
        list[number] = NONE;
        if position.laws().pawn != Some(kind) {
            list[number..].rotate_left(1);
        }
    }

    fn replace(&mut self, color: Color, kind: Kind, old: Square, new: Square) {
        if let Some(square) = self.0[color.index()][kind.ordinal()].iter_mut().find(|square| **square == old) {
            *square = new;
        }
    }
}
