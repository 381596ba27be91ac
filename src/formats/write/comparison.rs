//! A game's verdicts under several rulesets, for programs: a JSON object, or a CSV row for each.

use serde::Serialize;

use super::push_json;
use crate::{
    formats::{Format, csv::CsvRows, table::RowSink},
    game::replay::Comparison,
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
        let parts_on = self.comparison.parts_on.iter().map(|parting| parting.rule).collect::<Vec<_>>().join(", ");
        for opinion in &self.comparison.opinions {
            let cells: [Value<'_>; COMPARISON_COLUMNS.len()] = [
                self.file.into(),
                self.game.cast_signed().into(),
                self.line.cast_signed().into(),
                opinion.ruleset.as_str().into(),
                Value::Boolean(opinion.replays),
                Value::Boolean(opinion.valid),
                i64::from(opinion.plies).into(),
                opinion.outcome.into(),
                opinion.ending.into(),
                opinion.error.into(),
                opinion.reason.as_deref().into(),
                parts_on.as_str().into(),
            ];
            sink.row(cells.into_iter());
        }
    }
}
