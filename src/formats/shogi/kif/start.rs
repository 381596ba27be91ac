//! The starting position, from a handicap's name or from a diagram.

use super::grammar::Hand;
use crate::{
    formats::shogi::grid::{Grid, USUAL},
    rules::{board::Color, notation::fen::FenPiece},
    words::{count, excerpt},
};

/// What the lines before the moves have said of it. Each part has its line.
#[derive(Default)]
pub(super) struct Start<'t> {
    pub handicap: Option<&'t str>,
    pub rows: Vec<(Vec<Option<FenPiece>>, &'t str)>,
    pub hands: Vec<(Color, Hand, &'t str)>,
    pub turn: Option<(Color, &'t str)>,
}

impl<'t> Start<'t> {
    /// The position and a line that gives it, or the line at fault and why. None if nothing is said.
    pub fn grid(&self) -> Result<Option<(Grid, &'t str)>, (&'t str, String)> {
        let (mut grid, line) = match (&self.rows[..], self.handicap) {
            ([], None) if self.hands.is_empty() && self.turn.is_none() => return Ok(None),
            ([], None) => (USUAL.clone(), self.turn.map_or_else(|| self.hands[0].2, |(_, line)| line)),
            ([], Some(name)) => {
                let unknown =
                    || (name, format!("it has no diagram, and `{}` is no handicap that adli knows", excerpt(name)));
                (Grid::of_handicap(name).ok_or_else(unknown)?, name)
            }
            (rows @ [(_, line), ..], _) if rows.len() != 9 => {
                return Err((line, format!("its diagram has {}, and not 9", count(rows.len() as u64, "rank"))));
            }
            (rows @ [(_, line), ..], handicap) => {
                // The giver of a handicap moves first.
                let turn = handicap.and_then(Grid::of_handicap).map_or(Color::White, |grid| grid.turn);
                let rows = std::array::from_fn(|rank| std::array::from_fn(|column| rows[rank].0[column]));
                (Grid { rows, turn, ..Grid::EMPTY }, *line)
            }
        };
        for (color, pieces, line) in &self.hands {
            for &(piece, amount) in pieces {
                grid.give(*color, piece, amount).map_err(|why| (*line, why.into()))?;
            }
        }
        grid.turn = self.turn.map_or(grid.turn, |(turn, _)| turn);
        Ok(Some((grid, line)))
    }
}
