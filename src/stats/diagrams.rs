//! The positions that games commonly reach after a few moves, for the summary's diagrams.

use super::{
    merge::{First, Named, mergeable},
    position::{PICTURES, key, numbered, picture},
    report::Section,
    score::Score,
    view::View,
};
use crate::{game::replay::Game, rules::board::Color};

mergeable! {
    pub(super) struct Diagrams {
        pub positions: Named<Reached> => Diagrams,
    }
}

mergeable! {
    pub(super) struct Reached {
        pub results: Score,
        /// The first game's moves. They are shown if no move order was counted.
        pub first_order: First,
        pub move_orders: Named<u64> => MoveOrders,
    }
}

impl Diagrams {
    const PLIES: usize = 6;

    pub fn add(&mut self, game: &Game<'_>) {
        if (game.plies() as usize) < Diagrams::PLIES {
            return;
        }
        let Some(mut cursor) = game.cursor() else { return };
        let spelling = cursor.board().own_spelling();
        let first = cursor.board().turn().index();
        let spell = |ply| {
            let mut san = String::new();
            cursor.write_step(&mut san, &spelling);
            numbered(first + ply, &san, ply == 0)
        };
        let line = (0..Diagrams::PLIES).map(spell).collect::<Vec<_>>().join(" ");
        let reached = self.positions.at(&key(cursor.board()));
        reached.results.record(game.result(), Color::White);
        *reached.move_orders.at(&line) += 1;
        reached.first_order.0.get_or_insert_with(|| line.into());
    }

    pub fn section(&self, view: &View<'_>) -> Section {
        let ranked = self.positions.ranked(|reached| reached.results.games()).into_iter();
        let pictures = ranked.filter_map(|(key, reached)| {
            let commonest = reached.move_orders.ranked(|&games| games).first().map(|&(line, _)| line);
            picture(key, commonest.or(reached.first_order.0.as_deref())?, reached.results, view.rulesets)
        });
        Section::Pictures(pictures.take(PICTURES).collect())
    }
}
