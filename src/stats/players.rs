//! Each player's score, opponents and performance.

use super::{
    events::Presumption,
    facts,
    merge::{Named, mergeable},
    report::{Cell, Report},
    score::{Mean, Performances, Score, rating_cell},
    view::{Scoring, View},
};
use crate::{game::replay::Game, rules::board::Color};

const COLUMNS: [(&str, &str); 15] = [
    ("player", "Player"),
    ("games", "Games"),
    ("wins", "Won"),
    ("draws", "Drawn"),
    ("losses", "Lost"),
    ("unfinished", ""),
    ("points", ""),
    ("score", "Score"),
    ("white_games", ""),
    ("white_score", "White"),
    ("black_games", ""),
    ("black_score", "Black"),
    ("rating", "Rating"),
    ("opponent_rating", "Opponents"),
    ("performance", "Perf."),
];

mergeable! {
    pub(super) struct Players {
        pub players: Named<PlayerResults> => Players,
    }
}

mergeable! {
    pub(super) struct PlayerResults {
        pub white: Score,
        pub black: Score,
        pub rating: Mean,
        pub performance: Performances,
    }
}

impl Players {
    pub fn add(&mut self, game: &Game<'_>) {
        let result = game.scored();
        for side in Color::BOTH {
            let Some(name) = facts::player(game, side) else { continue };
            let player = self.players.at(&name);
            side.pick(&mut player.white, &mut player.black).record_scored(result, side);
            player.rating.extend(facts::rating(game, side));
            if facts::bye(game).is_none() {
                player.performance.record(game, result, side);
            }
        }
    }

    pub fn report(&self, presumption: Presumption<'_>, view: &View<'_>, report: &mut Report) {
        let ranked = self.players.ranked(|player| (player.white + player.black).games());
        let rows = ranked.into_iter().map(|(name, player)| player.row(name, presumption, view.scoring()));
        let shown =
            |(key, title)| if key == "points" && view.points.is_some() { (key, "Points") } else { (key, title) };
        let title = if view.sort.is_some() { "Players" } else { "By number of games" };
        report.table("players", title, view.table(COLUMNS.map(shown), rows));
    }
}

impl PlayerResults {
    fn row(&self, name: &str, presumption: Presumption<'_>, scoring: Scoring) -> Vec<Cell> {
        let performance = self.performance.settled(presumption);
        let all = self.white + self.black;
        vec![
            name.into(),
            all.games().into(),
            all.wins.into(),
            all.draws.into(),
            all.losses.into(),
            all.unfinished.into(),
            Cell::Decimal(scoring.of(all)),
            all.share_cell(),
            self.white.games().into(),
            self.white.share_cell(),
            self.black.games().into(),
            self.black.share_cell(),
            rating_cell(self.rating.get()),
            rating_cell(performance.opponents.get()),
            rating_cell(performance.get()),
        ]
    }
}
