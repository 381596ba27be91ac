//! Games merged into one tree for each starting position.

use std::io;

use foldhash::{HashSet, fast::RandomState};
use indexmap::{IndexMap, map::Entry};

use super::{
    draft::{Draft, is_setup},
    tree::{MoveTree, Sources},
};
use crate::{
    collection::hash::hash,
    game::{
        record::{Known, LONGEST_GAME},
        replay::Game,
    },
    words::{option, setting},
};

/// By a hash of the rules and the position, in the order in which those first came.
#[derive(Default)]
pub(in crate::collection) struct Forest(IndexMap<u64, (Draft, MoveTree), RandomState>);

impl Forest {
    /// Adds a game's first `depth` plies. False if it is invalid, and so was not added.
    pub fn add(&mut self, game: &Game<'_>, depth: u32, keeps_comments: bool) -> bool {
        let Some((mut draft, cursor)) = Draft::of(game).zip(game.cursor()) else { return false };
        let board = cursor.board();
        let ruleset = cursor.board().ruleset();
        let own_rules =
            [Known::VariantFamily, Known::VariantMen, Known::VariantRules].map(|tag| game.record.value(tag));
        draft.forget_ending();
        let start = hash((ruleset.name(), ruleset.from_headers.then_some(own_rules), board.key()));
        let tree = match self.0.entry(start) {
            Entry::Vacant(entry) => {
                let tree = MoveTree::new(Sources::Games { depth, keeps_comments }, board.own_spelling());
                let (_, tree) = entry.insert((draft, tree));
                tree
            }
            Entry::Occupied(entry) => {
                let (own, tree) = entry.into_mut();
                keep_common_tags(own, &draft);
                tree
            }
        };
        tree.add(cursor);
        true
    }

    /// Fails as soon as a tree has outgrown what one game may hold.
    pub fn merge(&mut self, other: Forest) -> io::Result<()> {
        for (start, (draft, tree)) in other.0 {
            let Some((own_draft, own_tree)) = self.0.get_mut(&start) else {
                self.0.insert(start, (draft, tree));
                continue;
            };
            keep_common_tags(own_draft, &draft);
            own_tree.merge(&tree);
            if own_tree.size() > LONGEST_GAME {
                let advice = format!("try {} or {}", option("depth"), setting("strip", "comments"));
                return Err(own_draft.error(&format!("the tree of this game's position is past 16 MiB; {advice}")));
            }
        }
        Ok(())
    }

    /// Roughly how many bytes it holds.
    pub fn size(&self) -> usize {
        self.0.values().map(|(draft, tree)| 100 * draft.tags.len() + 8 * tree.size()).sum()
    }

    /// Each tree, with its movetext.
    pub fn into_games(self) -> impl Iterator<Item = (Draft, String)> {
        self.0.into_values().map(|(draft, tree)| (draft, tree.movetext()))
    }
}

fn keep_common_tags(own: &mut Draft, other: &Draft) {
    let others: HashSet<_> = other.tags.iter().collect();
    own.tags.retain(|tag| is_setup(&tag.0) || others.contains(tag));
}
