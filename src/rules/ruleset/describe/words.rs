//! The terms in which a ruleset's laws are told.

use super::movement;
use crate::{
    rules::{
        board::Zone,
        engine::{Kind, Laws, PieceLaws},
        ruleset::Ruleset,
    },
    sort::ColdSort,
    words::list,
};

pub(in crate::rules::ruleset) struct Words<'r> {
    pub(super) laws: &'r Laws,
    /// By [`Kind::ordinal`].
    names: Vec<String>,
    /// Whether lists are sorted, so that the same laws give the same text however their file orders them.
    sorts: bool,
}

impl<'r> Words<'r> {
    /// For a reader.
    pub fn own(ruleset: &'r Ruleset) -> Words<'r> {
        Words { laws: ruleset.laws(), names: ruleset.piece_names().map(String::from).collect(), sorts: false }
    }

    /// For comparing, with names that another ruleset's words share.
    pub fn comparable(ruleset: &'r Ruleset, names: Vec<String>) -> Words<'r> {
        Words { laws: ruleset.laws(), names, sorts: true }
    }

    pub(super) fn name(&self, kind: Kind) -> &str {
        &self.names[kind.ordinal()]
    }

    /// Some items, in their own order unless they are to be compared.
    pub(super) fn ordered<T: ToString>(&self, items: impl IntoIterator<Item = T>) -> Vec<String> {
        let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
        if self.sorts {
            items.cold_sort();
        }
        items
    }

    pub(super) fn list<T: ToString>(&self, items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
        list(self.ordered(items), conjunction)
    }

    /// A phrase for each kind that has one.
    pub(super) fn each_piece(&self, phrase: impl Fn(&str, &PieceLaws) -> Option<String>) -> Vec<String> {
        self.ordered(self.laws.kinds().filter_map(|kind| phrase(self.name(kind), self.laws.piece(kind))))
    }

    pub(super) fn zone(&self, zone: Zone) -> String {
        movement::zone(self.laws.geometry, zone)
    }
}

/// A topic, and what a ruleset says of it if it has such a rule. `rules diff` compares what this tells.
pub(super) type Mechanism = (&'static str, fn(&Words<'_>) -> Option<String>);

/// Clauses as one text. None if there are none.
pub(super) fn clauses<T: AsRef<str>>(clauses: impl IntoIterator<Item = T>) -> Option<String> {
    let clauses: Vec<_> = clauses.into_iter().map(|clause| clause.as_ref().to_owned()).collect();
    (!clauses.is_empty()).then(|| clauses.join("; "))
}

/// A row's text, if it applies.
pub(super) fn when(applies: bool, text: &str) -> Option<String> {
    applies.then(|| text.into())
}
