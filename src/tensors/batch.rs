//! Some rows of every array, and how a game fills them.

use std::ops::Range;

use super::{Numbers, Tensor};
use crate::{
    game::{
        annotation::{Annotation, Annotations},
        record::TokenKind,
        replay::Game,
    },
    query::Field,
    rules::{
        board::Color,
        play::{Board, Codes, Position},
        ruleset::Ruleset,
    },
};

/// The lengths that depend on the ruleset.
#[derive(Clone, Copy, Debug, Default)]
struct Sizes {
    ranks: usize,
    files: usize,
    codes: usize,
}

/// Each array's name, type, and shape for one row.
macro_rules! arrays {
    ($sizes:ident; $($field:ident $name:literal: $variant:ident($type:ty) [$($axis:expr),*],)+) => {
        #[derive(Clone, Debug, Default)]
        struct Arrays {
            $($field: Vec<$type>,)+
        }

        impl Arrays {
            fn clear(&mut self) {
                $(self.$field.clear();)+
            }

            fn reserve(&mut self, rows: usize, $sizes: Sizes) {
                $(self.$field.reserve_exact(rows $(* $axis)*);)+
            }

            /// An array that `other` has not filled stays empty.
            fn append(&mut self, other: &Arrays, rows: Range<usize>, $sizes: Sizes) {
                $(self.$field.extend_from_slice(
                    other.$field.get(rows.start $(* $axis)*..rows.end $(* $axis)*).unwrap_or_default()
                );)+
            }

            fn size(&self) -> usize {
                0 $(+ size_of_val(&self.$field[..]))+
            }

            /// Those that are filled.
            fn into_tensors(self, rows: usize, $sizes: Sizes) -> impl Iterator<Item = Tensor> {
                [$((!self.$field.is_empty()).then(|| Tensor {
                    name: $name,
                    shape: vec![rows, $($axis),*],
                    numbers: Numbers::$variant(self.$field),
                })),+]
                .into_iter()
                .flatten()
            }
        }
    };
}

arrays! {
    sizes;
    board "board": U8(u8) [sizes.ranks, sizes.files],
    white_to_move "white_to_move": Bool(bool) [],
    castling "castling": Bool(bool) [4],
    en_passant "en_passant": I16(i16) [],
    halfmoves "halfmoves": I16(i16) [],
    pockets "pockets": U8(u8) [sizes.codes],
    played "move": I16(i16) [3],
    game "game": I64(i64) [],
    ply "ply": I64(i64) [],
    result "result": F32(f32) [],
    white_elo "white_elo": F32(f32) [],
    black_elo "black_elo": F32(f32) [],
    clock "clock_seconds": F32(f32) [],
    centipawns "eval_cp": F32(f32) [],
    mate "eval_mate": F32(f32) [],
    centipawns_before "eval_cp_before": F32(f32) [],
    mate_before "eval_mate_before": F32(f32) [],
    legal_counts "legal_counts": I64(i64) [],
}

/// Positions, each with the move that was played in it, as [`Tensor`]s.
///
/// ```
/// let batch = adli::TensorBatch::of(&adli::Position::default().after("e4")?);
/// let turn = batch.into_tensors().find(|tensor| tensor.name == "white_to_move").unwrap();
/// assert_eq!(turn.numbers, adli::Numbers::Bool(vec![false]));
/// # Ok::<(), adli::PositionError>(())
/// ```
#[derive(Clone, Debug)]
pub struct TensorBatch {
    sizes: Sizes,
    arrays: Arrays,
    /// Of one row after another; `legal_counts` says how many each has.
    legal_moves: Vec<[i16; 3]>,
}

impl TensorBatch {
    /// One row, for a model to judge a position by. It has the legal moves, and nothing that only a game can tell.
    pub fn of(position: &Position) -> TensorBatch {
        let mut batch = TensorBatch::new();
        let codes = Codes::of(position.ruleset());
        batch.restart(position.ruleset());
        batch.push_position(&position.board(), codes, true);
        batch
    }

    /// How many positions it has.
    pub fn rows(&self) -> usize {
        self.arrays.white_to_move.len()
    }

    /// Its arrays. `legal_moves` alone has a row for each move, and not for each position.
    pub fn into_tensors(self) -> impl Iterator<Item = Tensor> {
        let rows = self.rows();
        let legal_moves = (!self.arrays.legal_counts.is_empty()).then(|| Tensor {
            name: "legal_moves",
            shape: vec![self.legal_moves.len(), 3],
            numbers: Numbers::I16(self.legal_moves.into_flattened()),
        });
        self.arrays.into_tensors(rows, self.sizes).chain(legal_moves)
    }

    pub(super) fn new() -> TensorBatch {
        TensorBatch { sizes: Sizes::default(), arrays: Arrays::default(), legal_moves: Vec::new() }
    }

    /// Empties it, to be filled under a ruleset.
    pub(super) fn restart(&mut self, ruleset: &Ruleset) {
        let codes = 2 * usize::from(Codes::of(ruleset).kinds);
        self.sizes = Sizes { ranks: ruleset.ranks().into(), files: ruleset.files().into(), codes };
        self.arrays.clear();
        self.legal_moves.clear();
    }

    /// An empty batch of the same shape, with room for so many rows.
    pub(super) fn like(&self, rows: usize) -> TensorBatch {
        let mut batch = TensorBatch { sizes: self.sizes, ..TensorBatch::new() };
        batch.arrays.reserve(rows, self.sizes);
        batch
    }

    pub(super) fn size(&self) -> usize {
        self.arrays.size() + size_of_val(&self.legal_moves[..])
    }

    /// Copies rows whose legal moves start at `first_move`, and says where those end.
    pub(super) fn append(&mut self, other: &TensorBatch, rows: Range<usize>, first_move: usize) -> usize {
        let counts = other.arrays.legal_counts.get(rows.clone()).unwrap_or_default();
        let end = first_move + counts.iter().sum::<i64>() as usize;
        self.legal_moves.extend_from_slice(&other.legal_moves[first_move..end]);
        self.arrays.append(&other.arrays, rows, self.sizes);
        end
    }

    /// Adds a row for each ply of the main line that was played.
    pub(super) fn push_game(&mut self, game: &Game<'_>, has_legal_moves: bool) {
        let Some(mut cursor) = game.cursor() else { return };
        let codes = Codes::of(cursor.board().ruleset());
        while let Some(mv) = cursor.peek() {
            self.push_position(cursor.board(), codes, has_legal_moves);
            self.arrays.played.extend_from_slice(&codes.of_move(cursor.board(), mv));
            cursor.step();
        }

        let rows = self.rows();
        let arrays = &mut self.arrays;
        let rating = |field: Field| or_nan(field.of(game).integer().map(|rating| rating as f32));
        let result = game.result().map(|result| result.winner().map_or(0.5, |winner| winner.pick(1.0, 0.0)));
        arrays.game.resize(rows, game.number().cast_signed());
        arrays.ply.extend(1..i64::from(cursor.ply()) + 1);
        arrays.result.resize(rows, or_nan(result));
        arrays.white_elo.resize(rows, rating(Field::WhiteElo));
        arrays.black_elo.resize(rows, rating(Field::BlackElo));

        let has_comments = game.record.tokens.iter().any(|token| matches!(token.kind, TokenKind::Comment));
        let annotations = if has_comments { Annotations::of(game) } else { Annotations::default() };
        let moves = annotations.main_line();
        let before_last = (cursor.ply() as usize).saturating_sub(1);
        let fill = |array: &mut Vec<f32>, value: fn(Annotation) -> Option<f32>| {
            array.extend(moves.iter().map(|mv| or_nan(value(mv.annotation))));
            array.resize(rows, f32::NAN);
        };
        fill(&mut arrays.clock, |annotation| annotation.clock.map(|seconds| seconds as f32));
        fill(&mut arrays.centipawns, |annotation| annotation.centipawns().map(|score| score as f32));
        fill(&mut arrays.mate, |annotation| annotation.mate().map(|moves| moves as f32));
        // The evaluation before a move is the one after the move before it. The first move has none.
        for (before, after) in
            [(&mut arrays.centipawns_before, &arrays.centipawns), (&mut arrays.mate_before, &arrays.mate)]
        {
            let first = before.len();
            before.resize(rows - before_last, f32::NAN);
            before.extend_from_slice(&after[first..first + before_last]);
        }
    }

    #[inline]
    fn push_position(&mut self, board: &Board<'_>, codes: Codes, has_legal_moves: bool) {
        let arrays = &mut self.arrays;
        codes.push_board(&mut arrays.board, board);
        codes.push_pockets(&mut arrays.pockets, board);
        arrays.white_to_move.push(board.turn() == Color::White);
        arrays.castling.extend_from_slice(&board.castling_rights());
        arrays.en_passant.push(board.en_passant().map_or(-1, |square| square.0.into()));
        arrays.halfmoves.push(board.halfmoves().try_into().unwrap_or(i16::MAX));
        if has_legal_moves {
            let first = self.legal_moves.len();
            self.legal_moves.extend(board.legal_moves().into_iter().map(|mv| codes.of_move(board, mv)));
            // The engine's own order may change between releases.
            self.legal_moves[first..].sort_unstable();
            arrays.legal_counts.push((self.legal_moves.len() - first) as i64);
        }
    }
}

fn or_nan(value: Option<f32>) -> f32 {
    value.unwrap_or(f32::NAN)
}
