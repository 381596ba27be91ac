//! The summary of a collection.

use super::{
    commonest::Commonest,
    diagrams::Diagrams,
    facts::{self, GameEnd},
    merge::{Histogram, Named, mergeable, total},
    question::{Question, Request},
    report::{Cell, Label, Listing, Report, Section},
    score::{Mean, Score, rating_cell},
    view::{Medium, View},
};
use crate::{
    game::replay::Game,
    query::{Field, name_of_code},
    rules::{
        board::{Color, Outcome},
        ruleset::Rulesets,
    },
    words::{count, option},
};

mergeable! {
    /// What every report knows of its games, and of each group of them.
    pub(super) struct Totals {
        /// The results of all games, as White sees them.
        pub results: Score,
        pub invalid: u64,
        /// The plies of the valid games.
        pub plies: u64,
        pub invalid_plies: u64,
        pub ratings: Mean,
        /// The results as one player sees them, if that player's games were asked for.
        pub own: Score,
    }
}

impl Totals {
    const COLUMNS: [(&str, &str); 11] = [
        ("games", "Games"),
        ("valid", ""),
        ("invalid", "Invalid"),
        ("white_wins", "1-0"),
        ("draws", "1/2-1/2"),
        ("black_wins", "0-1"),
        ("unfinished", "*"),
        ("white_score", "White's score"),
        ("plies", ""),
        ("mean_plies", "Mean plies"),
        ("mean_rating", "Mean rating"),
    ];

    pub fn add(&mut self, game: &Game<'_>) {
        self.results.record(game.result(), Color::White);
        if game.is_valid() {
            self.plies += u64::from(game.plies());
        } else {
            self.invalid += 1;
            self.invalid_plies += u64::from(game.plies());
        }
        for side in Color::BOTH {
            self.ratings.extend(facts::rating(game, side));
        }
        if let Some(side) = game.side {
            self.own.record_scored(game.scored(), side);
        }
    }

    pub fn has_moves(&self) -> bool {
        self.plies > 0 || self.invalid_plies > 0
    }

    pub fn games(&self) -> u64 {
        self.results.games()
    }

    pub fn valid(&self) -> u64 {
        self.games().saturating_sub(self.invalid)
    }

    fn mean_plies(&self) -> Cell {
        (self.valid() > 0).then(|| Cell::Decimal(self.plies as f64 / self.valid() as f64)).into()
    }

    /// For one player, people are shown that player's results in place of White's.
    pub fn columns(one_player: bool) -> Vec<Label> {
        let is_hidden = |key| one_player && ["white_wins", "draws", "black_wins", "white_score"].contains(&key);
        let usual = Self::COLUMNS.map(|(key, title)| (key, if is_hidden(key) { "" } else { title }));
        let own = Score::COLUMNS.map(|(key, title)| (if key == "draws" { "" } else { key }, title));
        usual.into_iter().chain(own.into_iter().filter(|_| one_player)).map(Label::from).collect()
    }

    /// A cell for each of the [`Self::columns`].
    pub fn cells(&self, one_player: bool) -> impl Iterator<Item = Cell> {
        let Score { wins, draws, losses, unfinished } = self.results;
        let counts = [self.games(), self.valid(), self.invalid, wins, draws, losses, unfinished].map(Cell::Count);
        let rest = [self.results.share_cell(), self.plies.into(), self.mean_plies(), rating_cell(self.ratings.get())];
        counts.into_iter().chain(rest).chain(self.own.cells().into_iter().filter(move |_| one_player))
    }
}

mergeable! {
    pub(super) struct Summary {
        pub faults: Named<u64> => Codes,
        pub endings: Named<u64> => Codes,
        pub claims: Named<u64> => Codes,
        pub terminations: Named<u64> => Terminations,
        pub lengths: Histogram<10>,
        pub years: Histogram<1>,
        pub ratings: Histogram<50>,
        pub rulesets: Named<u64> => Rulesets,
        pub openings: Named<u64> => Openings,
        pub players: Commonest,
        pub diagrams: Diagrams,
    }
}

impl Summary {
    pub fn add(&mut self, game: &Game<'_>, request: &Request) {
        for fault in game.diagnostics() {
            *self.faults.at(fault.code.as_str()) += 1;
        }
        let end = GameEnd::of(game);
        match end {
            GameEnd::Invalid => {}
            GameEnd::Board(_) => *self.endings.at(end.name()) += 1,
            GameEnd::Claim(_) => *self.claims.at(end.name()) += 1,
            GameEnd::Tag(_) | GameEnd::Unstated => *self.terminations.at(end.name()) += 1,
        }
        if game.is_valid() {
            self.lengths.add(game.plies());
            if request.keeps_pictures && game.side.is_none() {
                self.diagrams.add(game);
            }
        }
        if let Some(year) = facts::number(game, &Field::Year) {
            self.years.add(year);
        }
        if let Some(ruleset) = game.ruleset() {
            *self.rulesets.at(ruleset.name()) += 1;
        }
        if let Some(opening) = request.opening(game) {
            *self.openings.at(&opening) += 1;
        }
        for side in Color::BOTH {
            if let Some(rating) = facts::rating(game, side) {
                self.ratings.add(rating);
            }
            if let Some(player) = facts::player(game, side) {
                *self.players.counts.at(&player) += 1;
            }
        }
    }

    /// Whether a code such as `C20` is the Encyclopaedia's. Games on other boards use the same codes for other openings.
    pub fn has_eco_codes(&self) -> bool {
        let area = Rulesets::usual().geometry().area();
        let has_usual_board = |name| Rulesets::default().get(name).is_ok_and(|rules| rules.geometry().area() == area);
        self.rulesets.iter().all(|(name, _)| has_usual_board(name))
    }

    pub fn figures(totals: &Totals, question: &Question, report: &mut Report) {
        let title = |title| if question.one_player { "" } else { title };
        if question.one_player {
            let own = Score::COLUMNS.into_iter().zip(totals.own.cells()).filter(|((key, _), _)| !key.is_empty());
            for ((key, title), cell) in own {
                report.figure(key, title, cell);
            }
        }
        report.figure("plies", title("Plies"), totals.plies);
        report.figure("invalid_plies", "", totals.invalid_plies);
        report.figure("mean_plies", "Mean plies", totals.mean_plies());
        report.figure("white_score", title("White's score"), totals.results.share_cell());
        report.figure("mean_rating", title("Mean rating"), rating_cell(totals.ratings.get()));
    }

    pub fn sections(&self, totals: &Totals, question: &Question, view: &View<'_>, report: &mut Report) {
        let games = totals.games();
        let valid = totals.valid();
        let Score { wins, draws, losses, unfinished } = totals.results;
        let results = [Some(Outcome::WhiteWins), Some(Outcome::Draw), Some(Outcome::BlackWins), None];
        let results = results.map(|result| Outcome::marker(result).to_owned());
        let counts = Listing::first(usize::MAX, results.into_iter().zip([wins, draws, losses, unfinished]));
        let faults = total(self.faults.iter().map(|(_, &times)| times));
        // Programs get the whole of every list but the two that can run to thousands.
        let short = view.rows(5, 10, usize::MAX);
        let long = view.rows(5, 10, 100);
        // One player's tables say these things from that player's side.
        let title = |title| if question.one_player { "" } else { title };
        let mut families = Named::<u64>::default();
        let has_eco_codes = self.has_eco_codes();
        for (name, &games) in self.openings.iter() {
            *families.at(facts::family(name_of_code(name).filter(|_| has_eco_codes).unwrap_or(name))) += games;
        }

        let shortfall = self.players.shortfall;
        if shortfall > 0 {
            report.notes.push(format!(
                "the rarest players were forgotten to save memory, so counts may be short by up to {}, and only those with more are listed; {} makes room",
                count(shortfall, "game"),
                option("max_rows")
            ));
        }
        if view.medium == Medium::Page {
            report.section("", "Commonest positions after three moves", self.diagrams.section(view));
        }
        report.figure("distinct_openings", "", self.openings.iter().len() as u64);
        report.figure("distinct_players", "", (shortfall == 0).then(|| self.players.counts.iter().len() as u64));
        report.section("results", title("Results"), Section::Counts { counts, whole: games });
        report.section("endings", "Ended on the board", self.endings.section(usize::MAX, valid));
        report.section("claims", "Ended with a claim", self.claims.section(usize::MAX, valid));
        report.section("terminations", "Ended otherwise, by the tag", self.terminations.section(short, valid));
        report.section("lengths", "Length in plies", self.lengths.section());
        report.section("years", title("Years"), self.years.section());
        report.section("ratings", title("Ratings"), self.ratings.section());
        report.section("rulesets", "Rulesets", self.rulesets.section(short, games));
        report.section("openings", "", self.openings.section(long, games));
        report.section("opening_families", title("Openings"), families.section(long, games));
        report.section("players", title("Players"), self.players.section(long, games));
        report.section("faults", "Faults", self.faults.section(short, faults));
    }
}
