//! The same edits to the tags of every game, and each game's own from a table.

use super::table::TagTable;
use crate::game::{
    record::{OwnedRecord, Record, TagEditor},
    replay::Game,
};

/// In the order in which they apply.
#[derive(Default)]
pub(crate) struct TagEdits {
    pub table: Option<TagTable>,
    pub renames: Vec<(String, String)>,
    pub drops: Vec<String>,
    pub sets: Vec<(String, String)>,
}

impl TagEdits {
    /// None if they change nothing. `original` is the record as its file has it, before any alias.
    pub fn apply(&self, game: &Game<'_>, original: &Record<'_>) -> Option<OwnedRecord> {
        let mut editor = TagEditor::new(game.record);
        if let Some(table) = &self.table {
            table.apply(original, game, &mut editor);
        }
        for (old, new) in &self.renames {
            editor.rename(old, new);
        }
        for name in &self.drops {
            editor.remove(name);
        }
        for (name, value) in &self.sets {
            editor.set(name, value);
        }
        editor.finish()
    }
}
