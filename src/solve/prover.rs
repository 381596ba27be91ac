//! From proofs of who wins how soon to keys, a line and defences. Knows not how the proofs are found.

use std::cmp::Reverse;

use super::{Answer, Limit, Solution, solution::sort_by_squares};
use crate::{
    rules::{
        board::{Color, SquareSet},
        engine::{Move, Position},
    },
    sort::ColdSort,
};

/// A limit that ended the work, and any win that had been proved by then.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Cutoff {
    pub limit: Limit,
    pub win: Option<Solution>,
}

impl From<Limit> for Cutoff {
    fn from(limit: Limit) -> Cutoff {
        Cutoff { limit, win: None }
    }
}

pub(super) trait Prover<'t, B: SquareSet> {
    /// Whether `winner` can force a win in at most so many more moves of its own.
    /// A win that the reply to the last of them brings counts.
    fn wins(&mut self, position: &Position<'t, B>, winner: Color, moves: u32) -> Result<bool, Limit>;

    /// How the side to move fares, looking no further than the moves stipulated.
    fn answer(&mut self, position: &Position<'t, B>, stipulated: Option<u32>) -> Result<Answer, Limit>;

    /// Whether the side that is to win may move to this position.
    fn allows(&self, _after: &Position<'t, B>) -> bool {
        true
    }

    /// A move with which the side to move wins in so many, as it is known to.
    fn key(&mut self, position: &Position<'t, B>, moves: u32) -> Result<Option<Move>, Limit> {
        Ok(self.line(position.clone(), position.turn(), moves)?.first().copied())
    }

    fn solve(&mut self, root: &Position<'t, B>, stipulated: Option<u32>, defences: bool) -> Result<Solution, Cutoff> {
        let mut solution = Solution::from(self.answer(root, stipulated)?);
        match solution.answer {
            Answer::Win(moves) => {
                solution.keys.extend(self.key(root, moves)?);
                solution.line.clone_from(&solution.keys);
                if let Err(limit) = self.complete(&mut solution, root, moves, stipulated.unwrap_or(moves)) {
                    return Err(Cutoff { limit, win: Some(solution) });
                }
                if let Some(&key) = solution.line.first()
                    && defences
                {
                    // They only illustrate a result that is already proved.
                    solution.defences = self.defences(&root.after(key), moves - 1).unwrap_or_default();
                }
            }
            Answer::Loss(moves) => solution.line = self.line(root.clone(), !root.turn(), moves)?,
            Answer::None | Answer::Draw | Answer::Unknown => {}
        }
        Ok(solution)
    }

    /// Gives a win in `moves` its line, and every key that wins in `most`.
    fn complete(&mut self, win: &mut Solution, root: &Position<'t, B>, moves: u32, most: u32) -> Result<(), Limit> {
        let us = root.turn();
        win.line = self.line(root.clone(), us, moves)?;
        win.add_keys(&Vec::from_iter(win.line.first().copied()));
        for mv in sorted_moves(root) {
            let after = root.after(mv);
            if self.allows(&after) && self.wins(&after, us, most - 1)? {
                win.add_keys(&[mv]);
            }
        }
        Ok(())
    }

    /// Best play from a position in which `winner` needs just so many moves.
    fn line(&mut self, mut position: Position<'t, B>, winner: Color, mut moves: u32) -> Result<Vec<Move>, Limit> {
        let mut line = Vec::new();
        'game: while position.finish().is_none() {
            let is_winners = position.turn() == winner;
            let mut choices = sorted_moves(&position);
            choices.retain(|&mv| !is_winners || self.allows(&position.after(mv)));
            // Of equals, the winner takes one that ends the game, and the loser one that takes a piece.
            choices.cold_sort_by_key(|&mv| {
                if is_winners { position.after(mv).finish().is_none() } else { position.captured(mv).is_none() }
            });
            for mv in choices {
                if moves == 0 || self.wins(&position.after(mv), winner, moves - 1)? == is_winners {
                    line.push(mv);
                    position.play(mv);
                    moves -= u32::from(is_winners);
                    continue 'game;
                }
            }
            break;
        }
        Ok(line)
    }

    /// Best play after each move of a side that is lost in so many moves.
    fn defences(&mut self, position: &Position<'t, B>, most: u32) -> Result<Vec<Vec<Move>>, Limit> {
        if position.finish().is_some() {
            return Ok(Vec::new());
        }
        let winner = !position.turn();
        let mut lines = Vec::new();
        for reply in sorted_moves(position) {
            let after = position.after(reply);
            let mut moves = 0;
            while moves < most && !self.wins(&after, winner, moves)? {
                moves += 1;
            }
            lines.push([vec![reply], self.line(after, winner, moves)?].concat());
        }
        lines.cold_sort_by_key(|line| Reverse(line.len()));
        Ok(lines)
    }
}

fn sorted_moves<B: SquareSet>(position: &Position<'_, B>) -> Vec<Move> {
    let mut moves = position.legal_moves();
    sort_by_squares(&mut moves);
    moves
}
