//! One player's results, by colour, opening, opponent and year.

use super::{
    events::Presumption,
    facts,
    merge::{Named, mergeable},
    question::{Question, Request},
    report::{Cell, Label, Report},
    score::{Mean, Performances, Score, rating_cell},
    tree::Tree,
    view::{Medium, View},
};
use crate::{game::replay::Game, query::Field, rules::board::Color};

mergeable! {
    pub(super) struct Profile {
        pub sides: Named<Results> => Codes,
        pub white_openings: Named<Results> => Openings,
        pub black_openings: Named<Results> => Openings,
        pub opponents: Named<Results> => Pairings,
        pub years: Named<Results> => Groups,
        pub tree: Tree,
    }
}

mergeable! {
    pub(super) struct Results {
        pub score: Score,
        pub rating: Mean,
        pub performance: Performances,
    }
}

impl Profile {
    pub fn add(&mut self, game: &Game<'_>, side: Color, request: &Request) {
        let opening = request.opening(game);
        let year = facts::number(game, &Field::Year).map(|year| format!("{year:04}"));
        let opponent = facts::player(game, !side);
        let result = game.scored();
        let rows = [
            (&mut self.sides, Some(side.pick("white", "black"))),
            (side.pick(&mut self.white_openings, &mut self.black_openings), opening.as_deref().map(facts::family)),
            (&mut self.opponents, opponent.as_deref()),
            (&mut self.years, year.as_deref()),
        ];
        for (table, name) in rows {
            let Some(name) = name else { continue };
            let results = table.at(name);
            results.score.record_scored(result, side);
            results.rating.extend(facts::rating(game, side));
            results.performance.record(game, result, side);
        }
        self.tree.add(game, request);
    }

    pub fn sections(&self, presumption: Presumption<'_>, question: &Question, view: &View<'_>, report: &mut Report) {
        let by_games = |table| Named::ranked(table, |results: &Results| results.score.games());
        let by_falling_name = |table| Named::ranked(table, |_| 0).into_iter().rev().collect::<Vec<_>>();
        let tables = [
            ("sides", "By colour", ("side", "Side"), by_falling_name(&self.sides)),
            ("white_openings", "Openings as White", ("opening", "Opening"), by_games(&self.white_openings)),
            ("black_openings", "Openings as Black", ("opening", "Opening"), by_games(&self.black_openings)),
            ("opponents", "By opponent", ("opponent", "Opponent"), by_games(&self.opponents)),
            ("by_year", "By year", ("year", "Year"), by_falling_name(&self.years)),
        ];
        if view.medium == Medium::Program {
            // CSV holds only the first table, so that one has the rows of all five.
            let rows = tables.iter().flat_map(|(key, .., rows)| {
                rows.iter()
                    .map(|(name, results)| [(*key).into()].into_iter().chain(results.row(name, presumption)).collect())
            });
            let columns = [Label::new("section", "")].into_iter().chain(columns(("name", "")));
            report.table("", "", view.table_of(usize::MAX, columns, rows.collect::<Vec<_>>().into_iter()));
        }
        for (key, title, first, rows) in tables {
            let rows = rows.into_iter().map(|(name, results)| results.row(name, presumption));
            let on_a_page = if key == "by_year" { 100 } else { 15 };
            report.table(key, title, view.table_of(view.rows(8, on_a_page, usize::MAX), columns(first), rows));
        }
        self.tree.sections(view.rows(16, 60, usize::MAX), question, view, report);
    }
}

fn columns(name: (&'static str, &'static str)) -> impl Iterator<Item = Label> {
    let ratings = [("rating", "Rating"), ("opponent_rating", "Opponents"), ("performance", "Perf.")];
    [name, ("games", "Games")].into_iter().chain(Score::COLUMNS).chain(ratings).map(Label::from)
}

impl Results {
    fn row(&self, name: &str, presumption: Presumption<'_>) -> Vec<Cell> {
        let performance = self.performance.settled(presumption);
        let ratings = [self.rating.get(), performance.opponents.get(), performance.get()].map(rating_cell);
        [name.into(), self.score.games().into()].into_iter().chain(self.score.cells()).chain(ratings).collect()
    }
}
