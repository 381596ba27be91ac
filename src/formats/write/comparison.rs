//! A game's verdicts under several rulesets, for programs: a JSON object, or a CSV row for each.

use serde::Serialize;

use super::push_json;
use crate::{
    formats::{Format, csv::CsvRows, table::RowSink},
    game::replay::{Comparison, ResultCount},
    query::Value,
};

pub(crate) const COMPARISON_COLUMNS: [&str; 12] = [
    "file", "game", "line", "ruleset", "replays", "valid", "plies", "outcome", "ending", "error", "reason", "parts_on",
];

#[derive(Serialize)]
pub(crate) struct Compared<'a> {
    pub file: &'a str,
    pub game: u64,
    pub line: u64,
    #[serde(flatten)]
    pub comparison: Comparison,
}

impl Compared<'_> {
    pub fn encode(&self, out: &mut Vec<u8>, format: Format) {
        if format == Format::Csv { self.rows(&mut CsvRows::new(false).to(out)) } else { push_json(out, self, format) }
    }

    fn rows(&self, sink: &mut impl RowSink) {
        let parts_on = self.comparison.parts_on.iter().map(|deciding| deciding.rule).collect::<Vec<_>>().join(", ");
        for verdict in &self.comparison.verdicts {
            let cells: [Value<'_>; COMPARISON_COLUMNS.len()] = [
                self.file.into(),
                self.game.cast_signed().into(),
                self.line.cast_signed().into(),
                verdict.ruleset.as_str().into(),
                Value::Boolean(verdict.replays),
                Value::Boolean(verdict.valid),
                i64::from(verdict.plies).into(),
                verdict.outcome.into(),
                verdict.ending.into(),
                verdict.error.into(),
                verdict.reason.as_deref().into(),
                parts_on.as_str().into(),
            ];
            sink.row(cells.into_iter());
        }
    }
}

impl ResultCount<'_> {
    /// The titles of its CSV row.
    pub fn columns(rulesets: &[String]) -> impl Iterator<Item = &str> {
        rulesets.iter().map(String::as_str).chain(["games"])
    }

    pub fn encode(&self, out: &mut Vec<u8>, format: Format) {
        if format == Format::Csv {
            let results = self.results.iter().map(|&result| result.into());
            CsvRows::new(false).to(out).row(results.chain([self.games.cast_signed().into()]));
        } else {
            push_json(out, self, format);
        }
    }
}
