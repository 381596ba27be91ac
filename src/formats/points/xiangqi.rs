//! A starting position of xiangqi, as XQF and DhtmlXQ give it: a point for each of the 32 pieces.

use super::{Grid, Ply, Point};
use crate::{
    formats::assembly::{LineId, MoveTree},
    game::record::Builder,
    rules::board::Color,
};

pub(crate) const PIECES: usize = 32;

/// The order in which the pieces are listed.
const LETTERS: &[u8; PIECES] = b"RNBAKABNRCCPPPPPrnbakabnrccppppp";

/// The files of one side's pieces at the start of a game.
const HOME_FILES: [u8; PIECES / 2] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 1, 7, 0, 2, 4, 6, 8];
/// Their ranks, counted from that side.
const HOME_RANKS: [u8; PIECES / 2] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 3, 3, 3, 3, 3];

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Start(Grid);

impl Start {
    /// A piece that is off the board has no point.
    pub fn new(points: [Option<Point>; PIECES]) -> Result<Start, String> {
        let mut grid = Grid::default();
        for (point, &letter) in points.into_iter().zip(LETTERS) {
            if let Some(point) = point
                && grid[point].replace(letter).is_some()
            {
                return Err(format!("its starting position has two pieces on {point}"));
            }
        }
        Ok(Start(grid))
    }

    pub fn usual() -> Start {
        let mut grid = Grid::default();
        for ((file, rank), letter) in HOME_FILES.into_iter().zip(HOME_RANKS).zip(LETTERS) {
            let (file, rank) = (usize::from(file), usize::from(rank));
            grid.0[rank][file] = Some(*letter);
            grid.0[9 - rank][file] = Some(letter.to_ascii_lowercase());
        }
        Start(grid)
    }

    /// Adds the tags for the rules and the position. The side to move is the one that makes the first move, since
    /// records do not reliably say; `turn` is for a position with no moves.
    pub fn add_tags(&self, moves: &MoveTree<Ply>, turn: Color, record: &mut Builder<'_>) {
        let first_piece = moves.moves(LineId::MAIN).next().and_then(|ply| self.0[ply.from]);
        let turn = first_piece.map_or(turn, Color::of_letter);
        record.tag("Variant", "xiangqi");
        if turn == Color::Black || *self != Start::usual() {
            record.tag("SetUp", "1").tag("FEN", &self.0.fen(turn));
        }
    }
}
