//! How an answer is to be shown. None of this changes what is counted, so it may all be chosen at a merge.

use std::{cmp::Ordering, str::FromStr};

use super::{
    question::ReportKind,
    report::{Cell, Label, Listing, ReportTable},
    score::Score,
    sprt::Sprt,
};
use crate::{
    rules::ruleset::Rulesets,
    sort::ColdSort,
    words::{list, option, setting},
};

/// Who reads a report, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Terminal,
    Page,
    Program,
}

/// A way to rank players who have the same points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Tiebreak {
    Direct,
    Buchholz,
    #[strum(serialize = "buchholz-cut1")]
    BuchholzCut1,
    #[strum(serialize = "buchholz-cut2")]
    BuchholzCut2,
    #[strum(serialize = "buchholz-median1")]
    BuchholzMedian1,
    SonnebornBerger,
    Koya,
    Wins,
    BlackGames,
    BlackWins,
    OpponentRating,
}

/// A rating that is given, as in `Carlsen, Magnus=2865`.
#[derive(Clone, Debug)]
pub(crate) struct Anchor {
    pub name: String,
    pub rating: f64,
}

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Anchor, Self::Err> {
        let anchor = text.rsplit_once('=').and_then(|(name, rating)| {
            let rating = rating.trim().parse().ok().filter(|rating: &f64| rating.abs() <= 1e6)?;
            Some(Anchor { name: name.trim().into(), rating })
        });
        anchor.ok_or("give a name and a rating, as in 'Carlsen, Magnus=2865'")
    }
}

/// What a win, a draw and a loss are worth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scoring {
    pub win: f64,
    pub draw: f64,
    pub loss: f64,
}

impl Scoring {
    const USUAL: Scoring = Scoring { win: 1.0, draw: 0.5, loss: 0.0 };

    pub(super) fn of(self, score: Score) -> f64 {
        self.win * score.wins as f64 + self.draw * score.draws as f64 + self.loss * score.losses as f64
    }

    /// For one game, given its half points under the usual scoring.
    pub(super) fn of_game(self, halves: u64) -> f64 {
        [self.loss, self.draw, self.win][halves.min(2) as usize]
    }
}

impl FromStr for Scoring {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Scoring, Self::Err> {
        let number = |text: &str| text.trim().parse().ok().filter(|points: &f64| points.abs() <= 1e6);
        match text.split(',').map(number).collect::<Vec<_>>()[..] {
            [Some(win), Some(draw), Some(loss)] if win >= draw && draw >= loss && win > loss => {
                Ok(Scoring { win, draw, loss })
            }
            _ => Err("give the points for a win, a draw and a loss, as in 3,1,0"),
        }
    }
}

/// How much of the statistics a report shows.
pub(crate) struct View<'a> {
    pub medium: Medium,
    /// The rows of each list. None for as many as suit the medium.
    pub top: Option<usize>,
    /// A column's key, after a minus for falling order.
    pub sort: Option<&'a str>,
    /// Rows with fewer games are left out.
    pub min_games: u64,
    /// Empty for the usual ones.
    pub tiebreaks: &'a [Tiebreak],
    /// None for the usual scoring.
    pub points: Option<Scoring>,
    pub anchors: &'a [Anchor],
    pub sprt: Option<Sprt>,
    /// For drawing positions.
    pub rulesets: &'a Rulesets,
}

impl View<'_> {
    /// Fails if something was asked that the report would ignore.
    pub fn suits(&self, report: ReportKind) -> Result<(), String> {
        let options: [(_, _, &[_]); 4] = [
            ("tiebreaks", !self.tiebreaks.is_empty(), &[ReportKind::Crosstable]),
            ("points", self.points.is_some(), &[ReportKind::Crosstable, ReportKind::Players]),
            ("anchors", !self.anchors.is_empty(), &[ReportKind::Ratings]),
            ("sprt", self.sprt.is_some(), &[ReportKind::Match]),
        ];
        for (name, is_given, kinds) in options {
            if is_given && !kinds.contains(&report) {
                let kinds = kinds.iter().map(|kind| format!("`{}`", setting("report", kind.name())));
                return Err(format!("{} is for {}", option(name), list(kinds, "and")));
            }
        }
        Ok(())
    }

    pub(super) fn scoring(&self) -> Scoring {
        self.points.unwrap_or(Scoring::USUAL)
    }

    /// How many rows a list shows: as many as were asked for, or else the number given for this medium.
    pub(super) fn rows(&self, terminal: usize, page: usize, program: usize) -> usize {
        self.top.unwrap_or(match self.medium {
            Medium::Terminal => terminal,
            Medium::Page => page,
            Medium::Program => program,
        })
    }

    pub(super) fn table_rows(&self) -> usize {
        self.rows(40, 200, usize::MAX)
    }

    /// The key of the column to sort by, and whether the greatest comes first.
    pub(super) fn sort_key(&self) -> Option<(&str, bool)> {
        let key = self.sort?;
        Some(match key.strip_prefix('-') {
            Some(key) => (key, true),
            None => (key, false),
        })
    }

    /// A table of the usual length.
    pub(super) fn table(
        &self,
        columns: impl IntoIterator<Item: Into<Label>>,
        rows: impl ExactSizeIterator<Item = Vec<Cell>>,
    ) -> ReportTable {
        self.table_of(self.table_rows(), columns, rows)
    }

    /// The first `most` rows, once they are filtered and sorted as asked.
    pub(super) fn table_of(
        &self,
        most: usize,
        columns: impl IntoIterator<Item: Into<Label>>,
        rows: impl ExactSizeIterator<Item = Vec<Cell>>,
    ) -> ReportTable {
        let columns: Vec<Label> = columns.into_iter().map(Into::into).collect();
        let column = |key: &str| columns.iter().position(|label| label.key == key);
        let order = self.sort_key().and_then(|(key, is_falling)| Some((column(key)?, is_falling)));
        let games = column("games").filter(|_| self.min_games > 0);
        if order.is_none() && games.is_none() {
            return ReportTable::new(columns, Listing::first(most, rows));
        }
        let has_enough = |row: &Vec<Cell>| games.is_none_or(|at| row[at].number() >= Some(self.min_games as f64));
        let mut rows: Vec<_> = rows.filter(has_enough).collect();
        if let Some((at, is_falling)) = order {
            rows.cold_sort_by(|one, other| compare(&one[at], &other[at], is_falling));
        }
        ReportTable::new(columns, Listing::first(most, rows))
    }
}

/// Numbers come before text, and empty cells last, in either direction.
fn compare(one: &Cell, other: &Cell, is_falling: bool) -> Ordering {
    let class = |cell: &Cell| (matches!(cell, Cell::Null), cell.number().is_none());
    let rising = match one.number().zip(other.number()) {
        Some((one, other)) => one.total_cmp(&other),
        None => one.value().text().cmp(&other.value().text()),
    };
    class(one).cmp(&class(other)).then(if is_falling { rising.reverse() } else { rising })
}
