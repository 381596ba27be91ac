//! Holds the lexer to `grammar/pgn.ebnf`.

use std::collections::BTreeSet;

use crate::{
    game::record::{Batch, TokenKind},
    rules::notation::{ebnf::Grammar, san::San},
};

const TEXT: &str = include_str!("../../../../grammar/pgn.ebnf");

/// The rules that make one tag, token or result.
const PARTS: &[&str] = &[
    "usi",
    "tag",
    "comment",
    "variation",
    "glyph",
    "result",
    "step",
    "castling",
    "drop",
    "null",
    "relative",
    "descriptive",
];

fn grammar() -> Grammar<'static> {
    let characters = ["a", "b", "c", "e", "Z", "1", "0", " ", "é", "%", ";", "(", ")", "[", "]", "{", "}", "\"", "\\"];
    Grammar::new(
        TEXT,
        &[
            ("a byte up to 0x20", &[" ", " ", "\t", "\u{1A}"]),
            ("a space of another width", &["\u{A0}", "\u{3000}"]),
            ("a direction or byte order mark", &["\u{200E}", "\u{FEFF}"]),
            ("a line break", &["\n", "\r\n", "\r"]),
            ("any character but a line break", &characters),
            ("a letter of any script", &["E", "v", "e", "n", "t", "ü", "黑"]),
            ("another sign of the Informant", &["⩲", "⩱", "□", "⇆", "→", "=/∞", "+/-", "-/+"]),
        ],
    )
}

/// What the lexer finds in each game of a text, by the grammar's names.
fn lexed(text: &str) -> Vec<&'static str> {
    let mut batch = Batch::default();
    batch.load(text.into());
    let mut found = Vec::from_iter(batch.has_strays().then_some("stray text"));
    for record in batch.records() {
        found.push("game");
        found.extend(record.tags.iter().map(|_| "tag"));
        found.extend(record.tokens.iter().map(|token| match token.kind {
            TokenKind::Comment => "comment",
            TokenKind::Variation(_) => "variation",
            TokenKind::Nag(_) => "glyph",
            TokenKind::Move(San::Step(_)) => "step",
            TokenKind::Move(San::Castle { .. }) => "castling",
            TokenKind::Move(San::Drop { .. }) => "drop",
            TokenKind::Move(San::Null) => "null",
            TokenKind::Move(San::Relative(_)) => "relative",
            TokenKind::Move(San::Usi(_)) => "usi",
            TokenKind::Move(San::Descriptive(_)) => "descriptive",
            TokenKind::Unreadable => "unreadable",
        }));
        found.extend(record.marker().map(|_| "result"));
        found.extend(record.syntax_errors.iter().map(|syntax_error| syntax_error.code.as_str()));
    }
    found
}

#[test]
fn every_sentence_is_lexed_as_it_was_made() {
    let grammar = grammar();
    let mut random = fastrand::Rng::with_seed(1);
    let mut used = BTreeSet::new();
    let mut misread = Vec::new();
    for _ in 0..1000 {
        let sentence = grammar.generate("games", &mut random);
        let rules = sentence.rules.iter().map(|&rule| if rule == "dashes" { "null" } else { rule });
        let made = Vec::from_iter(rules.filter(|rule| *rule == "game" || PARTS.contains(rule)));
        let found = lexed(&sentence.text);
        let same = made.iter().zip(&found).take_while(|(made, found)| made == found).count();
        // In `QxQ N`, the N may as well be the piece's own side as the sign of a novelty.
        let is_ambiguous = made[..made.len().min(same + 1)].ends_with(&["descriptive", "glyph"]);
        let [made, found] = [&made, &found].map(|parts| &parts[same.saturating_sub(2)..parts.len().min(same + 3)]);
        misread.extend(
            (found != made && !is_ambiguous).then(|| format!("made {made:?}, read {found:?}, in {:?}", sentence.text)),
        );
        used.extend(sentence.rules);
    }
    misread.sort_by_key(String::len);
    assert!(misread.is_empty(), "{} misread:\n{}", misread.len(), misread[..misread.len().min(10)].join("\n"));
    assert_eq!(used, grammar.rules());
}

#[test]
fn the_examples_follow_from_their_rules() {
    let grammar = grammar();
    let mut rule = "";
    let mut examples = 0;
    for line in TEXT.lines() {
        let Some(listed) = line.strip_prefix("  (* e.g. ").and_then(|line| line.strip_suffix(" *)")) else {
            rule = line.split(" =").next().map(str::trim_end).filter(|name| !name.starts_with(' ')).unwrap_or(rule);
            continue;
        };
        for example in listed.split(" | ") {
            assert!(grammar.derives(rule, example), "`{example}` is no {rule}");
            assert_eq!(lexed(&format!("1. e4 {example} *")), ["game", "step", rule, "result"], "{example}");
            examples += 1;
        }
    }
    assert!(examples > 50, "only {examples} examples were found");
}
