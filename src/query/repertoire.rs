//! The positions of a repertoire, and where a game leaves them.

use std::{collections::VecDeque, iter, sync::Arc};

use foldhash::HashMap;

use crate::{
    game::{
        cursor::Cursor,
        replay::{Departure, Game},
    },
    rules::{board::Color, play::Board},
    sort::ColdSort,
};

#[derive(Debug, Default)]
pub(crate) struct Repertoire {
    /// By [`Board::key_with_rules`].
    positions: HashMap<u64, Known>,
}

#[derive(Debug)]
struct Known {
    /// The first way here: the position before, and the move with its number. None where a line starts.
    way: Option<(u64, Step)>,
    /// The moves that go on from here, as sorted SAN with spaces.
    prepared: Option<Arc<str>>,
}

#[derive(Debug)]
struct Step {
    numeral: String,
    mover: Color,
    san: String,
}

impl Repertoire {
    /// Adds a game's main line and all its variations.
    pub fn add(&mut self, game: &Game<'_>) {
        let mut lines = VecDeque::from_iter(game.cursor());
        while let Some(mut cursor) = lines.pop_front() {
            let mut here = cursor.board().key_with_rules();
            self.positions.entry(here).or_insert(Known { way: None, prepared: None });
            while let Some(san) = cursor.next_san() {
                lines.extend(cursor.variations());
                self.positions.entry(here).and_modify(|known| known.prepare(&san));
                let step = Step { numeral: cursor.board().numeral(), mover: cursor.board().turn(), san };
                cursor.forward();
                let before = std::mem::replace(&mut here, cursor.board().key_with_rules());
                self.positions.entry(here).or_insert(Known { way: Some((before, step)), prepared: None });
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.positions.values().all(|known| known.prepared.is_none())
    }

    /// None if the game has no position of the repertoire.
    pub fn departure(&self, game: &Game<'_>) -> Option<Departure> {
        let known = |cursor: &Cursor<'_>| Some((cursor.ply(), self.positions.get(&cursor.board().key_with_rules())?));
        let mut cursor = game.cursor()?;
        let mut last = known(&cursor);
        while cursor.forward() {
            last = known(&cursor).or(last);
        }
        last.map(|(ply, known)| Departure { ply, prepared: known.prepared.clone().filter(|_| ply < cursor.ply()) })
    }

    /// The first of the repertoire's lines that reaches a position.
    pub fn line_to(&self, board: &Board<'_>) -> String {
        let way_to = |key: u64| self.positions.get(&key)?.way.as_ref();
        let ways: Vec<_> = iter::successors(way_to(board.key_with_rules()), |&&(before, _)| way_to(before)).collect();
        let mut words = Vec::new();
        for (_, Step { numeral, mover, san }) in ways.into_iter().rev() {
            if words.is_empty() || *mover == Color::White {
                words.push(numeral.as_str());
            }
            words.push(san);
        }
        words.join(" ")
    }
}

impl Known {
    fn prepare(&mut self, san: &str) {
        let mut moves: Vec<_> = self.prepared.iter().flat_map(|moves| moves.split(' ')).chain([san]).collect();
        moves.cold_sort();
        moves.dedup();
        self.prepared = Some(moves.join(" ").into());
    }
}
