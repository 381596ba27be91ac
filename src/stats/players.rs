//! Each player's score, opponents and performance.

use super::{
    facts,
    merge::{Named, mergeable},
    report::{Cell, Report},
    score::{Mean, Performance, Score, rating_cell},
    view::View,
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
        pub played: Performance,
        /// Of the games that were decided without a move.
        pub forfeited: Option<Box<Performance>>,
    }
}

impl Players {
    pub fn add(&mut self, game: &Game<'_>) {
        let bye = facts::bye(game);
        let is_forfeit = facts::is_forfeit(game);
        for side in Color::BOTH {
            if bye == Some(!side) {
                continue;
            }
            let Some(name) = facts::player(game, side) else { continue };
            let player = self.players.at(&name);
            side.pick(&mut player.white, &mut player.black).record(game.result(), side);
            player.rating.extend(facts::rating(game, side));
            let performance = if is_forfeit { player.forfeited.get_or_insert_default() } else { &mut player.played };
            performance.record(game, side);
        }
    }

    pub fn report(&self, has_moves: bool, view: &View<'_>, report: &mut Report) {
        let ranked = self.players.ranked(|player| (player.white + player.black).games());
        let rows = ranked.into_iter().map(|(name, player)| player.row(name, has_moves));
        let title = if view.sort.is_some() { "Players" } else { "By number of games" };
        report.table("players", title, view.table(COLUMNS, rows));
    }
}

impl PlayerResults {
    fn row(&self, name: &str, has_moves: bool) -> Vec<Cell> {
        // Where only results were recorded, a game without moves is no forfeit.
        let performance = match &self.forfeited {
            Some(forfeited) if !has_moves => forfeited.with(self.played),
            _ => self.played,
        };
        let all = self.white + self.black;
        vec![
            name.into(),
            all.games().into(),
            all.wins.into(),
            all.draws.into(),
            all.losses.into(),
            all.unfinished.into(),
            Cell::Decimal(all.points()),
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
