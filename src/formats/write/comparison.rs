//! A game's verdicts under several rulesets, for programs: a JSON object, or a CSV row for each.

use serde::Serialize;

use super::{Row, RowColumn, RowWriter};
use crate::{
    formats::Format,
    game::replay::{Comparison, ResultCount, RulesetVerdict},
    query::Value,
};

#[derive(Serialize)]
pub(crate) struct Compared<'a> {
    pub file: &'a str,
    pub game: u64,
    pub line: u64,
    #[serde(flatten)]
    pub comparison: Comparison,
}

/// The game's verdict under one of the rulesets.
pub(crate) struct ComparedRow<'a> {
    compared: &'a Compared<'a>,
    verdict: &'a RulesetVerdict,
}

impl Compared<'_> {
    pub fn encode(&self, out: &mut Vec<u8>, format: Format) {
        let verdicts = self.comparison.verdicts.iter();
        let rows: Vec<_> = verdicts.map(|verdict| ComparedRow { compared: self, verdict }).collect();
        RowWriter::new(format).push_rows(out, self, rows.iter().map(Row::cells));
    }

    /// The rules that decide the game differently, separated by commas.
    fn deciding_rules(&self) -> String {
        self.comparison.parts_on.iter().map(|deciding| deciding.rule).collect::<Vec<_>>().join(", ")
    }
}

impl Row for ComparedRow<'_> {
    fn columns<'c>() -> &'c [RowColumn<Self>] {
        &[
            ("file", |row| row.compared.file.into()),
            ("game", |row| row.compared.game.cast_signed().into()),
            ("line", |row| row.compared.line.cast_signed().into()),
            ("ruleset", |row| row.verdict.ruleset.as_str().into()),
            ("replays", |row| Value::Boolean(row.verdict.replays)),
            ("valid", |row| Value::Boolean(row.verdict.valid)),
            ("plies", |row| i64::from(row.verdict.plies).into()),
            ("outcome", |row| row.verdict.outcome.into()),
            ("ending", |row| row.verdict.ending.into()),
            ("error", |row| row.verdict.error.into()),
            ("reason", |row| row.verdict.reason.as_deref().into()),
            ("parts_on", |row| row.compared.deciding_rules().into()),
        ]
    }
}

impl ResultCount<'_> {
    /// The titles of its CSV row.
    pub fn columns(rulesets: &[String]) -> impl Iterator<Item = &str> {
        rulesets.iter().map(String::as_str).chain(["games"])
    }

    pub fn encode(&self, out: &mut Vec<u8>, format: Format) {
        let results = self.results.iter().map(|&result| result.into());
        let cells = results.chain([self.games.cast_signed().into()]);
        RowWriter::new(format).push_rows(out, self, [cells]);
    }
}
