//! The positions that games commonly reach after a few moves, for the summary's diagrams.

use super::{
    View,
    merge::{First, Named, mergeable},
    position::{PICTURES, key, numbered, picture},
    report::Section,
    score::Score,
};
use crate::{game::replay::Game, rules::board::Color};

mergeable! {
    pub(super) struct Tabiyas {
        positions: Named<Tabiya> => Tabiyas,
    }
}

mergeable! {
    struct Tabiya {
        results: Score,
        line: First,
    }
}

impl Tabiyas {
    const PLIES: usize = 6;

    pub fn add(&mut self, game: &Game<'_>) {
        let Some(mut cursor) = game.cursor().filter(|_| game.plies() as usize >= Tabiyas::PLIES) else { return };
        let (spelling, first) = (cursor.board().own_spelling(), cursor.board().turn().index());
        let spell = |ply| {
            let mut san = String::new();
            cursor.write_step(&mut san, &spelling);
            numbered(first + ply, &san, ply == 0)
        };
        let line: Vec<_> = (0..Tabiyas::PLIES).map(spell).collect();
        let tabiya = self.positions.at(&key(cursor.board()));
        tabiya.results.record(game.result(), Color::White);
        tabiya.line.0.get_or_insert_with(|| line.join(" ").into());
    }

    pub fn section(&self, view: &View<'_>) -> Section {
        let ranked = self.positions.ranked(|tabiya| tabiya.results.games()).into_iter();
        let pictures = ranked.filter_map(|(key, tabiya)| picture(key, tabiya.line.0.as_deref()?, tabiya.results, view));
        Section::Pictures(pictures.take(PICTURES).collect())
    }
}
