//! Rulesets for people: one in full, or two side by side.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{
    board,
    text::{BOLD, Coloring, indented, safe, table},
};
use crate::{
    rules::{
        play::Board,
        ruleset::{
            Ruleset, describe,
            describe::{DescribedRule, Section, Topic},
            diff,
        },
    },
    words::list,
};

/// Every ruleset, under the heading of its family.
pub(crate) fn families(rulesets: &[Arc<Ruleset>], coloring: Coloring) -> String {
    let mut families = IndexMap::<_, Vec<_>>::new();
    for ruleset in rulesets {
        let board = format!("{}x{}", ruleset.files(), ruleset.ranks());
        let family = ruleset.spec.family.as_deref().unwrap_or("Others");
        families.entry(family).or_default().push([ruleset.spec.name.clone(), board, ruleset.spec.description.clone()]);
    }
    let listed = |rows| table(&["name", "board", "description"], rows);
    let text: String = families.iter().map(|(family, rows)| titled(&safe(family), &listed(rows), coloring)).collect();
    text.trim_start().into()
}

pub(crate) fn show(ruleset: &Ruleset, coloring: Coloring) -> String {
    let spec = &ruleset.spec;
    let mut text = coloring.paint(BOLD, safe(&spec.name));
    text += &if spec.description.is_empty() { "\n".into() } else { format!(": {}\n", safe(&spec.description)) };
    if !spec.aliases.is_empty() {
        text += &format!("Also called {}.\n", safe(&list(&spec.aliases, "or")));
    }
    if !spec.aliases_with_fen.is_empty() {
        text += &table(&[], [[format!("With a FEN, also {}.", list(&spec.aliases_with_fen, "or"))]]);
    }
    if let Some(source) = &spec.source {
        text += &format!("Source: {}.\n", safe(source));
    }
    for start in 0..ruleset.start_count() {
        let start = Board::start(ruleset, start);
        text += &format!("\n{}", board::text(&start.diagram(&start.own_spelling()), coloring));
    }
    let rows = describe::rows(ruleset);
    for (section, title) in [
        (Section::Board, "Board"),
        (Section::Pieces, "Pieces"),
        (Section::Moves, "Moves"),
        (Section::Endings, "Endings"),
    ] {
        let cells = |row: &DescribedRule| {
            [ruleset.provenance(row).map(String::from), Some(label(ruleset, row)), Some(row.text.clone())]
                .into_iter()
                .flatten()
        };
        let rows = rows.iter().filter(|row| row.topic.section() == section);
        text += &titled(title, &table(&[], rows.map(cells)), coloring);
    }
    if !spec.notes.is_empty() {
        text += &titled("Notes", &table(&[], spec.notes.iter().map(|note| [note])), coloring);
    }
    text
}

/// A blank line, a title, and a body indented under it.
fn titled(title: &str, body: &str, coloring: Coloring) -> String {
    format!("\n{}\n{}", coloring.paint(BOLD, title), indented(body))
}

/// A row's topic; for a piece, with its letters.
fn label(ruleset: &Ruleset, row: &DescribedRule) -> String {
    let Topic::Piece(kind) = row.topic else { return row.topic.name(ruleset).into() };
    let mut letters: Vec<_> =
        ruleset.names.alphabets.iter().map(|alphabet| char::from(alphabet.letter(kind)).to_string()).collect();
    let own = ruleset.spec.pieces[kind.ordinal()].letter.clone();
    letters.dedup();
    letters.retain(|letter| *letter != own);
    format!("{} ({})", row.topic.name(ruleset), [own].into_iter().chain(letters).collect::<Vec<_>>().join(", "))
}

pub(crate) fn diff(one: &Ruleset, other: &Ruleset, coloring: Coloring) -> String {
    let names = [one, other].map(|ruleset| safe(ruleset.name()));
    let differences = diff::differences(one, other);
    if differences.is_empty() {
        return format!("{} and {} have the same rules.\n", names[0], names[1]);
    }
    let shown = differences.iter().map(|difference| {
        let rows = names.iter().zip(&difference.texts).map(|(name, text)| [&**name, text]);
        format!("{}\n{}", coloring.paint(BOLD, safe(&difference.topic)), indented(&table(&[], rows)))
    });
    shown.collect::<Vec<_>>().join("\n")
}
