//! The sum of some parts, and its report.

use super::{
    counts::{Counts, Part},
    merge::{Budget, Merge},
    question::{Question, ReportKind},
    report::{Cell, Label, Report, ReportTable, Section},
    source::Provenance,
    summary::{Summary, Totals},
    view::{Medium, View},
};
use crate::{
    query::{Field, Type},
    sort::ColdSort,
    words::{count, list, option, setting, suggestion, thousands},
};

/// A browser is slow to open a page of more reports than this.
const MOST_GROUPS_ON_A_PAGE: usize = 1000;

/// The sum of some parts, kept within bounds.
pub(crate) struct Statistics {
    pub(super) question: Question,
    pub(super) source: Provenance,
    pub(super) counts: Part,
    pub(super) budget: Budget,
}

impl Statistics {
    /// `most_rows` bounds each kind of table.
    pub fn new(question: Question, source: Provenance, most_rows: u64) -> Statistics {
        Statistics { question, source, counts: Part::default(), budget: Budget::new(most_rows) }
    }

    /// Adds the games that come next.
    pub fn add(&mut self, part: Part) {
        self.counts.merge(part, &mut self.budget);
    }

    pub fn counts(&self) -> &Part {
        &self.counts
    }

    /// Says so if the parts took their games by different filters.
    pub fn filter_note(&self) -> Option<String> {
        self.source.note()
    }

    /// Fails if the view names a player or a column that there is not.
    pub fn report(&self, view: &View<'_>) -> Result<Report, String> {
        view.suits(self.question.report)?;
        self.check_anchors(view)?;
        let whole = &self.counts.whole;
        let question = &self.question;
        let player = self.counts.player.0.as_deref();
        let mut report = whole.heading(question.report.title(player));
        report.source = self.source.description();
        if question.report == ReportKind::Summary {
            Summary::figures(&whole.totals, question, &mut report);
        }
        match (&question.by, question.report) {
            (None, _) => whole.detail(question, player, view, &mut report),
            (Some(by), ReportKind::Summary) => {
                report.table("groups", format!("By {by}"), self.group_table(by, view));
                // On a screen, the rest would push what was asked for out of sight.
                if view.medium != Medium::Terminal {
                    whole.detail(question, player, view, &mut report);
                }
            }
            (Some(by), _) => self.report_each_group(by, view, &mut report),
        }
        if question.one_player && whole.totals.games() == 0 {
            report
                .notes
                .push(format!("the player has no game here; `{}` lists the names", setting("report", "players")));
        }
        if whole.totals.invalid > 0 {
            let invalid = count(whole.totals.invalid, "invalid game");
            report.notes.push(format!("{invalid} {}", question.report.of_invalid()));
        }
        report.notes.extend(self.budget.notes().chain(self.filter_note()));
        check_sort(&report, view)?;
        Ok(report)
    }

    fn check_anchors(&self, view: &View<'_>) -> Result<(), String> {
        let all = || [&self.counts.whole].into_iter().chain(self.counts.groups.iter().map(|(_, counts)| counts));
        let names = || all().filter_map(|counts| counts.ratings.as_deref()).flat_map(|ratings| ratings.names());
        match view.anchors.iter().find(|anchor| !names().any(|name| name == anchor.name)) {
            Some(anchor) => Err(format!(
                "{}: `{}` has no game here{}",
                option("anchors"),
                anchor.name,
                suggestion(&anchor.name, names())
            )),
            None => Ok(()),
        }
    }

    fn report_each_group(&self, by: &str, view: &View<'_>, report: &mut Report) {
        let (mut groups, _) = self.groups(by);
        if view.medium == Medium::Page && groups.len() > MOST_GROUPS_ON_A_PAGE {
            let [most, all] = [MOST_GROUPS_ON_A_PAGE, groups.len()].map(|groups| thousands(groups as u64));
            report.notes.push(format!("a page holds the first {most} of the {all} groups; text and CSV hold all"));
            groups.truncate(MOST_GROUPS_ON_A_PAGE);
        }
        let report_of = |(value, counts): (Cell, &Counts)| {
            let mut group = counts.heading(format!("{by}: {}", shown(&value)));
            counts.detail(&self.question, self.counts.player.0.as_deref(), view, &mut group);
            (value, group)
        };
        let groups: Vec<_> = groups.into_iter().map(report_of).collect();
        let compares = matches!(self.question.report, ReportKind::Accuracy | ReportKind::Clocks);
        if let Some((_, first)) = groups.first()
            && compares
        {
            let labels = first.figures.iter().map(|(label, _)| label.clone());
            let row = |(value, group): &(Cell, Report)| {
                [shown(value)].into_iter().chain(group.figures.iter().map(|(_, cell)| cell.clone())).collect()
            };
            let columns = [Label::new("", by.to_owned())].into_iter().chain(labels);
            report.table("", format!("By {by}"), view.table(columns, groups.iter().map(row)));
        }
        report.groups = Some(groups);
    }

    /// The groups, and whether they form a scale. Numbers and dates do, and come in their own order;
    /// anything else comes by its games. The unknown is last.
    fn groups(&self, by: &str) -> (Vec<(Cell, &Counts)>, bool) {
        let field = Field::named(by, &[]).unwrap_or_else(|_| Field::Tag(by.into()));
        let is_scale = field.value_type() == Type::Integer || matches!(field, Field::Date | Field::Month);
        let mut groups = self.counts.groups.ranked(|counts| if is_scale { 0 } else { counts.totals.games() });
        groups.cold_sort_by_key(|(value, _)| (value.is_empty(), value.parse::<i64>().ok().filter(|_| is_scale)));
        let cell = |value: &str| match field.value_type() {
            _ if value.is_empty() => Cell::Null,
            Type::Integer => value.parse().ok().map(Cell::Integer).into(),
            Type::Boolean => Cell::Boolean(value == "true"),
            _ => value.into(),
        };
        (groups.into_iter().map(|(value, counts)| (cell(value), counts)).collect(), is_scale)
    }

    fn group_table(&self, by: &str, view: &View<'_>) -> ReportTable {
        let (groups, is_scale) = self.groups(by);
        let one_player = self.question.one_player;
        // A scale is shown whole, since its first rows say nothing of the rest.
        let most = if is_scale { view.top.unwrap_or(usize::MAX) } else { view.table_rows() };
        let row = |(value, counts): (Cell, &Counts)| {
            let value = if view.medium == Medium::Program { value } else { shown(&value) };
            [value].into_iter().chain(counts.totals.cells(one_player)).collect()
        };
        let mut columns = Totals::columns(one_player);
        let key = if columns.iter().any(|column| column.key == by) { "group" } else { by };
        columns.insert(0, Label::new(key.to_owned(), by.to_owned()));
        view.table_of(most, columns, groups.into_iter().map(row))
    }
}

fn check_sort(report: &Report, view: &View<'_>) -> Result<(), String> {
    let Some((key, _)) = view.sort_key() else { return Ok(()) };
    let mut keys = indexmap::IndexSet::new();
    for (_, section) in report.parts().flat_map(|part| &part.sections) {
        if let Section::Table(table) = section
            && !table.is_tree
        {
            keys.extend(table.columns.iter().map(|label| &*label.key).filter(|key| !key.is_empty()));
        }
    }
    match keys.len() {
        _ if keys.contains(key) => Ok(()),
        0 => Err(format!("{}: this report has no table to sort", option("sort"))),
        _ => Err(format!("{}: there is no column `{key}`; the columns are {}", option("sort"), list(keys, "and"))),
    }
}

/// A group's value, for people.
fn shown(value: &Cell) -> Cell {
    if let Cell::Null = value { "unknown".into() } else { value.clone() }
}
