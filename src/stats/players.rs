//! Each player's score, opponents and performance.

use super::{
    View, elo, facts,
    merge::{Named, mergeable},
    report::{Cell, Listing, Report, Section, Table},
    score::{Mean, Score, rating_cell},
};
use crate::{game::replay::Game, rules::board::Color};

/// How far a performance may lie from the opponents' rating, as in FIDE's table.
const WIDEST_MARGIN: f64 = 800.0;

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
        players: Named<Player> => Players,
    }
}

mergeable! {
    struct Player {
        white: Score,
        black: Score,
        rating: Mean,
        /// The finished games against rated opponents, and those opponents' ratings.
        rated: Score,
        opponents: Mean,
    }
}

impl Players {
    pub fn add(&mut self, game: &Game<'_>) {
        for side in Color::BOTH {
            let Some(name) = facts::player(game, side) else { continue };
            let player = self.players.at(&name);
            side.pick(&mut player.white, &mut player.black).record(game.result(), side);
            if let Some(rating) = facts::rating(game, side) {
                player.rating.add(rating);
            }
            if let Some(rating) = facts::rating(game, !side).filter(|_| game.result().is_some()) {
                player.rated.record(game.result(), side);
                player.opponents.add(rating);
            }
        }
    }

    pub fn report(&self, view: &View<'_>, report: &mut Report) {
        let ranked = self.players.ranked(|player| (player.white + player.black).games());
        let rows = Listing::first(view.table_rows(), ranked.into_iter().map(|(name, player)| player.row(name)));
        report.section("players", "By number of games", Section::Table(Table::new(&COLUMNS, rows)));
    }
}

impl Player {
    fn performance(&self) -> Option<f64> {
        let score = self.rated.share()?;
        let margin = elo::difference(score).unwrap_or(WIDEST_MARGIN.copysign(score - 0.5));
        Some(self.opponents.get()? + margin.clamp(-WIDEST_MARGIN, WIDEST_MARGIN))
    }

    fn row(&self, name: &str) -> Vec<Cell> {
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
            rating_cell(self.opponents.get()),
            rating_cell(self.performance()),
        ]
    }
}
