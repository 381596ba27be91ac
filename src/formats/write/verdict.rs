//! A verdict for programs: a JSON object, or a CSV row.

use serde::Serialize;

use super::push_json;
use crate::{
    formats::{Format, csv::CsvRows, table::RowSink},
    game::{
        diagnostic::{Code, Diagnostic},
        replay::Game,
    },
    query::Value,
    rules::{board::Outcome, engine::Claim},
};

pub(crate) const VERDICT_COLUMNS: [&str; 14] = [
    "file",
    "game",
    "line",
    "column",
    "ruleset",
    "valid",
    "plies",
    "result",
    "outcome",
    "ending",
    "claims",
    "final_fen",
    "error",
    "diagnostics",
];

#[derive(Serialize)]
pub(crate) struct Verdict<'a> {
    file: &'a str,
    game: u64,
    line: u64,
    column: u64,
    ruleset: Option<&'a str>,
    valid: bool,
    plies: u32,
    result: &'static str,
    outcome: Option<&'static str>,
    ending: Option<&'static str>,
    claims: Vec<&'static str>,
    final_fen: Option<String>,
    diagnostics: Vec<Fault<'a>>,
    #[serde(skip)]
    error: Option<Code>,
}

#[derive(Serialize)]
struct Fault<'a> {
    code: &'static str,
    severity: &'static str,
    line: u64,
    column: u64,
    ply: Option<u32>,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
}

impl<'a> Verdict<'a> {
    /// With those of the game's diagnostics that are `listed`.
    pub fn new(game: &Game<'a>, listed: impl Fn(Code) -> bool) -> Verdict<'a> {
        let fault = |diagnostic: &'a Diagnostic| Fault {
            code: diagnostic.code.as_str(),
            severity: diagnostic.code.severity().as_str(),
            line: diagnostic.line,
            column: diagnostic.column,
            ply: diagnostic.ply,
            message: &diagnostic.message,
            help: diagnostic.help.as_deref(),
        };
        let place = game.record.place();
        Verdict {
            file: game.file(),
            game: game.number(),
            line: place.line,
            column: place.column,
            ruleset: game.ruleset().map(|ruleset| ruleset.name()),
            valid: game.is_valid(),
            plies: game.plies(),
            result: Outcome::marker(game.result()),
            outcome: game.outcome().map(Outcome::as_str),
            ending: game.ending().map(|ending| ending.as_str()),
            claims: game.claims().into_iter().map(Claim::as_str).collect(),
            final_fen: game.final_fen(),
            diagnostics: game.diagnostics().iter().filter(|diagnostic| listed(diagnostic.code)).map(fault).collect(),
            error: game.first_error().map(|error| error.code),
        }
    }

    /// Appends it as JSON or JSONL; or as a CSV row of [`VERDICT_COLUMNS`].
    pub fn encode(&self, format: Format, csv: &mut CsvRows, out: &mut Vec<u8>) {
        if format != Format::Csv {
            return push_json(out, self, format);
        }
        let claims = self.claims.join(" ");
        let diagnostics = Some(&self.diagnostics)
            .filter(|faults| !faults.is_empty())
            .and_then(|faults| serde_json::to_string(faults).ok());
        let cells: [Value<'_>; VERDICT_COLUMNS.len()] = [
            self.file.into(),
            self.game.cast_signed().into(),
            self.line.cast_signed().into(),
            self.column.cast_signed().into(),
            self.ruleset.into(),
            Value::Boolean(self.valid),
            i64::from(self.plies).into(),
            self.result.into(),
            self.outcome.into(),
            self.ending.into(),
            claims.into(),
            self.final_fen.as_deref().into(),
            self.error.map(Code::as_str).into(),
            diagnostics.into(),
        ];
        csv.to(out).row(cells.into_iter());
    }
}
