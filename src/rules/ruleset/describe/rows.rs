//! The rows of `rules show`.

use super::{claims::CLAIMS, endings, movement, moves::MOVES, words::Words};
use crate::{
    rules::{
        engine::{EndingRule, Kind},
        ruleset::Ruleset,
    },
    words::list,
};

/// One fact about a ruleset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DescribedRule {
    pub topic: Topic,
    pub text: String,
}

/// What a row tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Board,
    Start,
    OtherStarts,
    Piece(Kind),
    /// A mechanism, by its section and its name.
    Rule(Section, &'static str),
}

impl Topic {
    /// What `rules diff` and the key `assumed` call it. These names never change.
    pub fn name(self, ruleset: &Ruleset) -> &str {
        match self {
            Topic::Board => "board",
            Topic::Start => "array",
            Topic::OtherStarts => "other arrays",
            Topic::Piece(kind) => ruleset.names.piece(kind),
            Topic::Rule(_, name) => name,
        }
    }

    pub fn section(self) -> Section {
        match self {
            Topic::Board | Topic::Start | Topic::OtherStarts => Section::Board,
            Topic::Piece(_) => Section::Pieces,
            Topic::Rule(section, _) => section,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Section {
    Board,
    Pieces,
    Moves,
    Endings,
}

impl Ruleset {
    /// "sourced" or "assumed", if the ruleset names a source.
    pub(crate) fn provenance(&self, row: &DescribedRule) -> Option<&'static str> {
        let is_assumed = |topic: Topic| self.spec.assumed.iter().any(|assumed| assumed == topic.name(self));
        let assumed = is_assumed(row.topic) || (row.topic == Topic::OtherStarts && is_assumed(Topic::Start));
        if assumed { Some("assumed") } else { self.spec.source.is_some().then_some("sourced") }
    }
}

/// Every rule. One that most games lack has a row only where it applies.
pub(crate) fn rows(ruleset: &Ruleset) -> Vec<DescribedRule> {
    rows_in(ruleset, &Words::own(ruleset))
}

/// The same, with the mechanisms told in some words.
pub(in crate::rules::ruleset) fn rows_in(ruleset: &Ruleset, words: &Words<'_>) -> Vec<DescribedRule> {
    let laws = ruleset.laws();
    let geometry = ruleset.geometry();
    let mut rows = Vec::new();
    let mut row = |topic, text: Option<String>| rows.extend(text.map(|text| DescribedRule { topic, text }));

    row(Topic::Board, Some(format!("{} files by {} ranks", geometry.files, geometry.ranks)));
    row(Topic::Start, Some(start(ruleset, 0)));
    let others = 1..ruleset.start_count();
    row(Topic::OtherStarts, (!others.is_empty()).then(|| list(others.map(|index| start(ruleset, index)), "or")));
    for kind in laws.kinds() {
        row(Topic::Piece(kind), Some(piece(ruleset, kind)));
    }
    for (name, tell) in MOVES {
        row(Topic::Rule(Section::Moves, name), tell(words));
    }

    let usual = [EndingRule::Checkmate, EndingRule::Baring, EndingRule::Stalemate];
    for &rule in laws.ending_order.iter().filter(|&rule| laws.has(*rule) || usual.contains(rule)) {
        row(Topic::Rule(Section::Endings, endings::topic(rule)), Some(endings::ending_in(words, rule)));
    }
    let order: Vec<_> =
        laws.ending_order.iter().filter(|&&rule| laws.has(rule)).map(|&rule| endings::topic(rule)).collect();
    row(Topic::Rule(Section::Endings, "order"), Some(order.join(", then ")));
    for (name, tell) in CLAIMS {
        row(Topic::Rule(Section::Endings, name), tell(words));
    }
    rows
}

/// A starting position as FEN: only its board, if the rest is what one would expect.
fn start(ruleset: &Ruleset, index: usize) -> String {
    let text = &ruleset.start_fens[index];
    let usual = if ruleset.laws().castling.is_some() { " w KQkq - 0 1" } else { " w - - 0 1" };
    text.strip_suffix(usual).unwrap_or(text).into()
}

/// A piece's moves, and what the rules make of it where its name does not say so.
pub(in crate::rules::ruleset) fn piece(ruleset: &Ruleset, kind: Kind) -> String {
    let laws = ruleset.laws();
    let name = ruleset.names.piece(kind);
    let is_king = laws.king == Some(kind);
    let is_pawn = laws.pawn == Some(kind);
    let remarks = [
        (is_king != (name == "king"), if is_king { "; royal" } else { "; not royal" }),
        (is_pawn != (name == "pawn"), if is_pawn { "; counts as a pawn" } else { "; does not count as a pawn" }),
        (laws.piece(kind).minor, "; a minor piece"),
    ];
    let mut text = movement::movement(ruleset, kind);
    for (applies, remark) in remarks {
        if applies {
            text += remark;
        }
    }
    text
}
