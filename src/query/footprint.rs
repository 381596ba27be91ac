//! Where the pieces of a game ever stand. That rules out most games for a search that wants pieces on certain
//! squares, and needs no move to be played.

use super::program::{Op, Program, Quantifier, Squares};
use crate::rules::{
    board::{Color, SquareSet},
    engine::{Action, KIND_SLOTS, Move, Piece},
    play::Board,
};

/// By colour and kind: every square that such a piece stands on at some ply, and perhaps some more.
pub(super) struct Footprint([[u128; KIND_SLOTS]; 2]);

impl Footprint {
    /// Of the line that has these moves.
    pub fn of(start: &Board<'_>, moves: impl Iterator<Item = Move>) -> Footprint {
        let laws = start.ruleset().laws();
        let mut squares = [[0; _]; 2];
        for color in Color::BOTH {
            for kind in laws.kinds() {
                squares[color.index()][kind.slot()] = start.squares_of(Piece { color, kind });
            }
        }
        let mut mover = start.turn();
        for mv in moves {
            let own = &mut squares[mover.index()];
            if mv.action == Action::Castle
                && let Some(castling) = laws.castling
            {
                let rank = ((1 << laws.geometry.files) - 1) << (mv.from.0 - laws.geometry.file(mv.from));
                own[castling.king.slot()] |= rank;
                own[castling.partner.slot()] |= rank;
            } else {
                own[mv.promotion.some().unwrap_or(mv.kind).slot()] |= u128::of(mv.to);
            }
            own[mv.gated.slot()] |= u128::of(mv.gate);
            mover = !mover;
        }
        Footprint(squares)
    }

    /// False only if the program holds at no ply of the line.
    pub fn allows(&self, program: &Program) -> bool {
        // Many operations may share one track, and each track refers only to earlier ones.
        let mut tracks = Vec::new();
        for track in &program.tracks {
            tracks.push(matches!(track.quantifier, Quantifier::Lasts(0)) || self.allows_op(&track.op, &tracks));
        }
        self.allows_op(&program.root, &tracks)
    }

    /// `tracks` says the same of each track.
    fn allows_op(&self, op: &Op, tracks: &[bool]) -> bool {
        match op {
            Op::Any(parts) => parts.iter().any(|part| self.allows_op(part, tracks)),
            Op::All(parts) => parts.iter().all(|part| self.allows_op(part, tracks)),
            Op::NotEmpty(squares) => self.bound(squares) != 0,
            Op::Size(squares, sizes) => self.bound(squares).count_ones() >= *sizes.start(),
            Op::Track { index, .. } => tracks.get(*index) != Some(&false),
            _ => true,
        }
    }

    /// A set that holds these squares at every ply.
    fn bound(&self, squares: &Squares) -> u128 {
        match squares {
            Squares::Fixed(fixed) => *fixed,
            Squares::Piece(piece, among) => self.0[piece.color.index()][piece.kind.slot()] & among,
            Squares::Intersection(parts) => parts.iter().fold(u128::MAX, |bound, part| bound & self.bound(part)),
            Squares::Union(parts) => {
                parts.iter().filter(|(adds, _)| *adds).fold(0, |bound, (_, part)| bound | self.bound(part))
            }
            _ => u128::MAX,
        }
    }
}
