//! Counts that merge, and the reports that are made of them. Knows no thread and no file.
//!
//! Games are counted into a [`Part`], and parts are added in order to the [`Statistics`]. Counts
//! are whole numbers, and all that divides, pairs or ranks waits for the report. So it makes no
//! difference where a collection was cut.

mod crosstable;
mod elo;
mod facts;
pub(crate) mod histogram;
mod merge;
mod pairs;
mod pieces;
mod players;
mod position;
mod question;
pub(crate) mod report;
mod saved;
mod score;
mod summary;
mod tabiyas;
mod tree;

pub(crate) use question::{DEEPEST, Lens, Medium, Question, Subject, View};
pub(crate) use saved::Saved;

use self::{
    merge::{Merge, Named, Room, mergeable},
    report::{Cell, Label, Listing, Report, Section, Table},
    summary::{Summary, Totals},
};
use crate::{
    game::replay::Game,
    query::{Field, Type},
    words::count,
};

mergeable! {
    /// The counts of a run of games.
    pub(crate) struct Part {
        whole: Counts,
        /// By the text of the field's value, which is empty where that is unknown.
        groups: Named<Counts> => Groups,
    }
}

mergeable! {
    /// The totals, and the detail of at most one report.
    struct Counts {
        totals: Totals,
        #[serde(skip_serializing_if = "Option::is_none")]
        summary: Option<Box<Summary>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        players: Option<Box<players::Players>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        crosstable: Option<Box<crosstable::Crosstable>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tree: Option<Box<tree::Tree>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pieces: Option<Box<pieces::Pieces>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        matches: Option<Box<pairs::Matches>>,
    }
}

impl Part {
    pub fn add(&mut self, game: &Game<'_>, lens: &Lens) {
        self.whole.totals.add(game);
        let group = lens.by.as_ref().map(|field| self.groups.at(&field.of(game).to_string()));
        let counts = match group {
            Some(group) => {
                group.totals.add(game);
                // The summary gives each group a row. The other reports are repeated for each.
                if lens.question.report == Subject::Summary { &mut self.whole } else { group }
            }
            None => &mut self.whole,
        };
        match lens.question.report {
            Subject::Summary => counts.summary.get_or_insert_default().add(game, lens),
            Subject::Players => counts.players.get_or_insert_default().add(game),
            Subject::Crosstable => counts.crosstable.get_or_insert_default().add(game),
            Subject::Openings => counts.tree.get_or_insert_default().add(game, lens),
            Subject::Pieces => counts.pieces.get_or_insert_default().add(game),
            Subject::Match => counts.matches.get_or_insert_default().add(game, lens),
        }
    }

    pub fn games(&self) -> u64 {
        self.whole.totals.games()
    }

    pub fn invalid(&self) -> u64 {
        self.whole.totals.invalid
    }
}

impl Counts {
    /// A report with only the figures that all have.
    fn heading(&self, title: String) -> Report {
        let mut report = Report { title, ..Report::default() };
        report.figure("games", "Games", self.totals.games());
        report.figure("valid", "Valid", self.totals.valid());
        report.figure("invalid", "Invalid", self.totals.invalid);
        report
    }

    fn detail(&self, subject: Subject, view: &View<'_>, report: &mut Report) {
        /// No games give the same keys and columns as many.
        fn or_empty<T: Default>(counts: Option<&T>, report: impl FnOnce(&T)) {
            report(counts.unwrap_or(&T::default()));
        }
        match subject {
            Subject::Summary => or_empty(self.summary.as_deref(), |it| it.sections(&self.totals, view, report)),
            Subject::Players => or_empty(self.players.as_deref(), |it| it.report(view, report)),
            Subject::Crosstable => or_empty(self.crosstable.as_deref(), |it| it.report(view, report)),
            Subject::Openings => or_empty(self.tree.as_deref(), |it| it.report(view, report)),
            Subject::Pieces => or_empty(self.pieces.as_deref(), |it| it.report(view, report)),
            Subject::Match => or_empty(self.matches.as_deref(), |it| it.report(view, report)),
        }
    }
}

/// The sum of some parts, kept within bounds.
pub(crate) struct Statistics {
    question: Question,
    counts: Part,
    room: Room,
}

impl Statistics {
    /// `most_rows` bounds each kind of table.
    pub fn new(question: Question, most_rows: u64) -> Statistics {
        Statistics { question, counts: Part::default(), room: Room::new(most_rows) }
    }

    /// Adds the games that come next.
    pub fn add(&mut self, part: Part) {
        self.counts.merge(part, &mut self.room);
    }

    pub fn counts(&self) -> &Part {
        &self.counts
    }

    pub fn report(&self, view: &View<'_>) -> Report {
        let (whole, subject) = (&self.counts.whole, self.question.report);
        let mut report = whole.heading(subject.title());
        if subject == Subject::Summary {
            Summary::figures(&whole.totals, &mut report);
        }
        match (&self.question.by, subject) {
            (None, _) => whole.detail(subject, view, &mut report),
            (Some(by), Subject::Summary) => {
                report.section("groups", format!("By {by}"), Section::Table(self.group_table(by, view)));
                // On a screen, the rest would push what was asked for out of sight.
                if view.medium != Medium::Terminal {
                    whole.detail(subject, view, &mut report);
                }
            }
            (Some(by), _) => {
                report.groups = Some(Vec::from_iter(self.groups(by).0.into_iter().map(|(value, counts)| {
                    let mut group = counts.heading(format!("{by}: {}", shown(&value)));
                    counts.detail(subject, view, &mut group);
                    (value, group)
                })));
            }
        }
        if whole.totals.invalid > 0 {
            report.notes.push(format!("{} {}", count(whole.totals.invalid, "invalid game"), subject.of_invalid()));
        }
        report.notes.extend(self.room.notes());
        report
    }

    /// The groups, and whether they form a scale. Numbers and dates do, and come in their own order;
    /// anything else comes by its games. The unknown is last.
    fn groups(&self, by: &str) -> (Vec<(Cell, &Counts)>, bool) {
        let field = Field::named(by, &[]).unwrap_or_else(|_| Field::Tag(by.into()));
        let is_scale = field.value_type() == Type::Integer || matches!(field, Field::Date | Field::Month);
        let mut groups = self.counts.groups.ranked(|counts| if is_scale { 0 } else { counts.totals.games() });
        groups.sort_by_key(|(value, _)| (value.is_empty(), value.parse::<i64>().ok().filter(|_| is_scale)));
        let cell = |value: &str| match field.value_type() {
            _ if value.is_empty() => Cell::Null,
            Type::Integer => value.parse().ok().map(Cell::Integer).into(),
            Type::Boolean => Cell::Boolean(value == "true"),
            Type::Real | Type::Text => value.into(),
        };
        (groups.into_iter().map(|(value, counts)| (cell(value), counts)).collect(), is_scale)
    }

    fn group_table(&self, by: &str, view: &View<'_>) -> Table {
        let (groups, is_scale) = self.groups(by);
        // The start of a scale is no sample of it.
        let most = if is_scale { view.top.unwrap_or(usize::MAX) } else { view.table_rows() };
        let row = |(value, counts): (Cell, &Counts)| {
            let value = if view.medium == Medium::Program { value } else { shown(&value) };
            [value].into_iter().chain(counts.totals.cells()).collect()
        };
        let mut table = Table::new(&Totals::COLUMNS, Listing::first(most, groups.into_iter().map(row)));
        let key = if table.columns.iter().any(|column| column.key == by) { "group" } else { by };
        table.columns.insert(0, Label::new(key.to_owned(), by.to_owned()));
        table
    }
}

/// A group's value, for people.
fn shown(value: &Cell) -> Cell {
    if let Cell::Null = value { "unknown".into() } else { value.clone() }
}
