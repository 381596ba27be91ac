//! The sum of some parts, and its report.

use super::{
    counts::{Counts, Part},
    groups::Grouping,
    merge::{Budget, Merge},
    question::{Question, ReportKind},
    readers,
    report::{Cell, Label, Report, ReportTable, Section},
    source::Provenance,
    summary::{Summary, Totals},
    view::{Medium, View},
};
use crate::words::{count, list, option, setting, suggestion, thousands};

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

    /// Adds the games that come next. Fails if they pass a bound that the report cannot do without.
    pub fn add(&mut self, part: Part) -> Result<(), String> {
        self.counts.merge(part, &mut self.budget);
        let groups_are_players = self.question.by.as_deref().is_some_and(|by| Grouping::saved(by).has_player());
        self.budget.refusal(groups_are_players).map_or(Ok(()), Err)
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
        report.arguments = self.source.arguments();
        if question.report == ReportKind::Summary {
            Summary::figures(&whole.totals, question, &mut report);
        }
        match (&question.by, question.report) {
            (None, _) => whole.detail(&self.counts, question, view, &mut report),
            (Some(by), ReportKind::Summary) => {
                report.table("groups", format!("By {}", in_words(by)), self.group_table(by, view));
                // On a screen, the rest would push what was asked for out of sight.
                if view.medium != Medium::Terminal {
                    whole.detail(&self.counts, question, view, &mut report);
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
        let older = whole.totals.games().saturating_sub(self.counts.events.games);
        if older > 0 && question.report.sees_forfeits(question.one_player) {
            report.notes.push(format!(
                "an earlier release counted {}, and kept no marks of forfeits, half-point byes, dates or times; count them again for those",
                count(older, "game")
            ));
        }
        report.notes.extend(self.budget.notes().chain(self.filter_note()));
        check_sort(&report, view)?;
        if view.medium == Medium::Page {
            readers::adapt(&mut report);
        }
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
        let grouping = Grouping::saved(by);
        let has_eco_codes = self.has_eco_codes();
        let mut groups = self.groups(&grouping, view);
        if view.medium == Medium::Page && groups.len() > MOST_GROUPS_ON_A_PAGE {
            let [most, all] = [MOST_GROUPS_ON_A_PAGE, groups.len()].map(|groups| thousands(groups as u64));
            report.notes.push(format!("a page holds the first {most} of the {all} groups; text and CSV hold all"));
            groups.truncate(MOST_GROUPS_ON_A_PAGE);
        }
        let report_of = |(values, counts): (Vec<Cell>, &Counts)| {
            let titles: Vec<_> = by
                .split(',')
                .zip(grouping.shown(&values, has_eco_codes))
                .map(|(name, value)| format!("{name}: {value}"))
                .collect();
            let mut group = counts.heading(titles.join(", "));
            counts.detail(&self.counts, &self.question, view, &mut group);
            let conditions = grouping.conditions(&values);
            for (_, section) in &mut group.sections {
                if let Section::Table(table) = section {
                    for line in table.lines.iter_mut().flatten() {
                        line.search += &conditions;
                    }
                }
            }
            (values, group)
        };
        let groups: Vec<_> = groups.into_iter().map(report_of).collect();
        let first = groups.first().map(|(_, first)| first);
        let compares = matches!(self.question.report, ReportKind::Accuracy | ReportKind::Clocks);
        if let Some(first) = first.filter(|_| compares) {
            let labels = first.figures.iter().map(|(label, _)| label.clone());
            let row = |(values, group): &(Vec<Cell>, Report)| {
                grouping
                    .shown(values, has_eco_codes)
                    .into_iter()
                    .chain(group.figures.iter().map(|(_, cell)| cell.clone()))
                    .collect()
            };
            let columns = by.split(',').map(|name| Label::new("", name.to_owned())).chain(labels);
            report.table("", format!("By {}", in_words(by)), view.table(columns, groups.iter().map(row)));
        }
        // In data, the value of a single field is always called `group`.
        report.group_columns =
            grouping.columns(|name| grouping.is_single() || first.is_some_and(|first| first.has_key(name)));
        report.groups = Some(groups);
    }

    fn groups(&self, grouping: &Grouping, view: &View<'_>) -> Vec<(Vec<Cell>, &Counts)> {
        let mut groups = grouping.ordered(&self.counts.groups, |counts| counts.totals.games());
        if view.medium == Medium::Page {
            for (values, _) in &mut groups {
                grouping.drop_folders(values);
            }
        }
        groups
    }

    /// Only a summary counts the rulesets, and so can tell.
    fn has_eco_codes(&self) -> bool {
        self.counts.whole.summary.as_ref().is_some_and(|summary| summary.has_eco_codes())
    }

    fn group_table(&self, by: &str, view: &View<'_>) -> ReportTable {
        let grouping = Grouping::saved(by);
        let one_player = self.question.one_player;
        let has_eco_codes = self.has_eco_codes();
        // A scale is shown whole, since its first rows say nothing of the rest.
        let most = if grouping.is_scale() { view.top.unwrap_or(usize::MAX) } else { view.table_rows() };
        let row = |(values, counts): (Vec<Cell>, &Counts)| {
            let values = if view.medium == Medium::Program { values } else { grouping.shown(&values, has_eco_codes) };
            values.into_iter().chain(counts.totals.cells(one_player)).collect()
        };
        let totals = Totals::columns(one_player);
        let columns = grouping.columns(|name| totals.iter().any(|column| column.key == name));
        view.table_of(most, columns.into_iter().chain(totals), self.groups(&grouping, view).into_iter().map(row))
    }
}

/// "year and speed" for `year,speed`.
fn in_words(fields: &str) -> String {
    list(fields.split(','), "and")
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
