//! A tournament's standings, with tie-breaks and who scored what against whom.

use std::cmp::Reverse;

use super::{
    View, facts,
    merge::{Named, mergeable, total},
    report::{Cell, Label, Listing, Report, Section, Table},
    score::Score,
};
use crate::{game::replay::Game, rules::board::Color, words::count};

/// With more players than this, a column for each is too wide to read.
const WIDEST_GRID: usize = 24;

mergeable! {
    pub(super) struct Crosstable {
        entrants: Named<Entrant> => Players,
        /// Games that were not between two named players.
        nameless: u64,
    }
}

mergeable! {
    struct Entrant {
        score: Score,
        against: Named<Score> => Pairings,
    }
}

/// What ranks a player, in order of weight. Points are doubled, and Sonneborn-Berger's doubled again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    halves: u64,
    /// Against those with the same points, if all of them have met.
    direct: Option<u64>,
    buchholz: u64,
    sonneborn_berger: u64,
    wins: u64,
}

struct Standing<'a> {
    name: &'a str,
    entrant: &'a Entrant,
    merit: Merit,
}

impl Crosstable {
    pub fn add(&mut self, game: &Game<'_>) {
        let Some(names) = facts::opponents(game) else { return self.nameless += 1 };
        for side in Color::BOTH {
            let entrant = self.entrants.at(&names[side.index()]);
            entrant.score.record(game.result(), side);
            entrant.against.at(&names[(!side).index()]).record(game.result(), side);
        }
    }

    fn standings(&self) -> Vec<Standing<'_>> {
        let ranked = self.entrants.ranked(|entrant| entrant.score.halves());
        let mut standings: Vec<_> =
            ranked.into_iter().map(|(name, entrant)| Standing { name, entrant, merit: entrant.merit(self) }).collect();
        for tied in standings.chunk_by_mut(|one, next| one.merit.halves == next.merit.halves) {
            let direct: Option<Vec<_>> = tied.iter().map(|standing| standing.against_all(tied)).collect();
            if let Some(direct) = direct.filter(|_| tied.len() > 1) {
                tied.iter_mut().zip(direct).for_each(|(standing, halves)| standing.merit.direct = Some(halves));
            }
            tied.sort_by_key(|standing| Reverse(standing.merit));
        }
        standings
    }

    pub fn report(&self, view: &View<'_>, report: &mut Report) {
        let standings = self.standings();
        let grid = if standings.len() <= WIDEST_GRID { &standings[..] } else { &[] };
        let row = |(place, standing): (usize, &Standing<'_>)| {
            let rank = standings.partition_point(|other| other.merit > standing.merit) + 1;
            standing.row(rank, place, grid)
        };
        let rows = Listing::first(view.table_rows(), standings.iter().enumerate().map(row));
        let mut table = Table::new(&Standing::COLUMNS, rows);
        table.columns.extend((1..=grid.len()).map(|place| Label::new("", place.to_string())));
        report.section("standings", "Standings", Section::Table(table));

        let encounters = standings.iter().take(view.table_rows()).flat_map(|standing| {
            standing.entrant.against.ranked(|score| score.games()).into_iter().map(|(opponent, score)| {
                vec![standing.name.into(), opponent.into(), score.games().into(), Cell::Decimal(score.points())]
            })
        });
        let columns = [("player", ""), ("opponent", ""), ("games", ""), ("points", "")];
        let encounters = Listing { shown: encounters.collect(), hidden: 0 };
        report.section("encounters", "", Section::Table(Table::new(&columns, encounters)));
        report.notes.extend(nameless_note(self.nameless));
    }
}

pub(super) fn nameless_note(games: u64) -> Option<String> {
    (games > 0).then(|| format!("left out, for want of two different players' names: {}", count(games, "game")))
}

impl Entrant {
    /// All but the direct encounter, which depends on who is tied.
    fn merit(&self, table: &Crosstable) -> Merit {
        let halves_of = |name| table.entrants.get(name).map_or(0, |entrant| entrant.score.halves());
        let weighed = |weight: fn(Score) -> u64| {
            total(self.against.iter().map(|(name, &score)| weight(score).saturating_mul(halves_of(name))))
        };
        Merit {
            halves: self.score.halves(),
            direct: None,
            buchholz: weighed(Score::finished),
            sonneborn_berger: weighed(Score::halves),
            wins: self.score.wins,
        }
    }
}

impl Standing<'_> {
    const COLUMNS: [(&'static str, &'static str); 10] = [
        ("rank", "Rank"),
        ("player", "Player"),
        ("points", "Points"),
        ("games", "Games"),
        ("direct", "Direct"),
        ("buchholz", "Buchholz"),
        ("sonneborn_berger", "S-B"),
        ("wins", "Won"),
        ("draws", ""),
        ("losses", ""),
    ];

    fn against(&self, other: &Standing<'_>) -> Option<Score> {
        self.entrant.against.get(other.name).copied().filter(|score| score.finished() > 0)
    }

    /// Twice the points against the others, if each has been met.
    fn against_all(&self, players: &[Standing<'_>]) -> Option<u64> {
        let mut others = players.iter().filter(|other| other.name != self.name);
        others.try_fold(0, |sum, other| Some(self.against(other)?.halves().saturating_add(sum)))
    }

    fn row(&self, rank: usize, place: usize, grid: &[Standing<'_>]) -> Vec<Cell> {
        let (score, merit) = (self.entrant.score, self.merit);
        let points = |halves: u64| Cell::Decimal(halves as f64 / 2.0);
        let mut cells = vec![
            Cell::Count(rank as u64),
            self.name.into(),
            points(merit.halves),
            score.games().into(),
            merit.direct.map(points).into(),
            points(merit.buchholz),
            Cell::Quarters(merit.sonneborn_berger as f64 / 4.0),
            score.wins.into(),
            score.draws.into(),
            score.losses.into(),
        ];
        cells.extend(grid.iter().enumerate().map(|(column, other)| match self.against(other) {
            _ if column == place => "×".into(),
            None => Cell::Null,
            Some(score) => Cell::Text(with_halves(score.halves())),
        }));
        cells
    }
}

/// "0", "½", "1", "1½".
fn with_halves(halves: u64) -> String {
    match (halves / 2, halves % 2) {
        (0, 1) => "½".into(),
        (whole, 1) => format!("{whole}½"),
        (whole, _) => whole.to_string(),
    }
}
