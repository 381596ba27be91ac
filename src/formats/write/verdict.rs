//! A verdict for programs: a JSON object, or a CSV row.

use serde::Serialize;

use super::{Row, RowColumn};
use crate::{
    game::{
        diagnostic::{Code, Diagnostic},
        replay::Game,
    },
    query::Value,
    rules::{board::Outcome, engine::Claim},
};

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
    claim_outcome: Option<&'static str>,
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
        let claims = game.judged_claims();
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
            claims: claims.iter().map(Claim::as_str).collect(),
            claim_outcome: claims.outcome().map(Outcome::as_str),
            final_fen: game.final_fen(),
            diagnostics: game.diagnostics().iter().filter(|diagnostic| listed(diagnostic.code)).map(fault).collect(),
            error: game.first_error().map(|error| error.code),
        }
    }

    /// The diagnostics as a JSON array, if there are any.
    fn diagnostics_json(&self) -> Option<String> {
        if self.diagnostics.is_empty() { None } else { serde_json::to_string(&self.diagnostics).ok() }
    }
}

impl Row for Verdict<'_> {
    fn columns<'c>() -> &'c [RowColumn<Self>] {
        &[
            ("file", |row| row.file.into()),
            ("game", |row| row.game.cast_signed().into()),
            ("line", |row| row.line.cast_signed().into()),
            ("column", |row| row.column.cast_signed().into()),
            ("ruleset", |row| row.ruleset.into()),
            ("valid", |row| Value::Boolean(row.valid)),
            ("plies", |row| i64::from(row.plies).into()),
            ("result", |row| row.result.into()),
            ("outcome", |row| row.outcome.into()),
            ("ending", |row| row.ending.into()),
            ("claims", |row| row.claims.join(" ").into()),
            ("final_fen", |row| row.final_fen.as_deref().into()),
            ("error", |row| row.error.map(Code::as_str).into()),
            ("diagnostics", |row| row.diagnostics_json().into()),
            ("claim_outcome", |row| row.claim_outcome.into()),
        ]
    }
}
