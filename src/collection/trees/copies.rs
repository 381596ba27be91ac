//! A game that gains the notes and tags of its copies.

use foldhash::HashMap;

use super::{
    draft::{Draft, is_setup},
    tree::{MoveTree, Sources},
};
use crate::{
    collection::person::is_fuller,
    game::{diagnostic::Code, record::Known, replay::Game},
};

pub(in crate::collection) struct MergedCopies {
    draft: Draft,
    tree: MoveTree,
    /// Where each tag is in the draft, by its name in lower case.
    tags: HashMap<String, usize>,
    has_gained: bool,
}

impl MergedCopies {
    /// None if the game is invalid, since such a game is never rewritten.
    pub fn new(kept: &Game<'_>) -> Option<MergedCopies> {
        let draft = Draft::of(kept)?;
        let mut spelling = kept.own_spelling()?;
        spelling.first_rank = 1;
        let mut tree = MoveTree::new(Sources::Copies, spelling);
        tree.add(kept.cursor()?);
        let tags = draft.tags.iter().enumerate().rev().map(|(index, (name, _))| (name.to_lowercase(), index)).collect();
        Some(MergedCopies { draft, tree, tags, has_gained: false })
    }

    pub fn add(&mut self, copy: &Game<'_>) {
        // A comment that is never closed has swallowed the moves after it.
        if let Some(cursor) = copy.cursor()
            && !copy.has(Code::UnclosedComment)
        {
            let size = self.tree.size();
            self.tree.add(cursor);
            self.has_gained |= self.tree.size() > size;
        }
        let is_gained = |name: &str| {
            !is_setup(name) && !matches!(Known::of(name.as_bytes()), Some(Known::PlyCount | Known::Result))
        };
        for (name, value) in
            copy.tags().filter(|(name, value)| is_gained(name) && value.contains(char::is_alphanumeric))
        {
            let index = *self.tags.entry(name.to_lowercase()).or_insert_with(|| {
                self.draft.tags.push((name.into(), String::new()));
                self.draft.tags.len() - 1
            });
            let own = &mut self.draft.tags[index].1;
            let is_name = matches!(Known::of(name.as_bytes()), Some(Known::White | Known::Black | Known::Red));
            if says_more(&value, own) || (is_name && is_fuller(&value, own)) {
                *own = value.into();
                self.has_gained = true;
            }
        }
    }

    /// The game and its movetext. None if it has gained nothing.
    pub fn finish(self) -> Option<(Draft, String)> {
        self.has_gained.then(|| (self.draft, self.tree.movetext()))
    }
}

/// Whether a value fills in what another leaves unknown, as `1999.05.01` does for `1999.??.??`.
fn says_more(new: &str, old: &str) -> bool {
    let fills_in = || {
        new != old && new.len() == old.len() && new.bytes().zip(old.bytes()).all(|(new, old)| new == old || old == b'?')
    };
    old.chars().all(|c| "?. ".contains(c)) || fills_in()
}
