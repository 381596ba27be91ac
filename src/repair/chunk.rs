//! One chunk of input, repaired.

use std::sync::Arc;

use super::{repairer::Repairer, revision::Revision};
use crate::{
    formats::input::Storage,
    game::{
        record::{Item, Origin},
        replay::{Detail, Game},
    },
    scan::{Games, Product},
};

pub(crate) struct RepairedChunk {
    pub revision: Revision,
    pub file: Arc<str>,
    pub starts_file: bool,
    pub(super) is_pgn: bool,
    /// Whether its text ends within a game or a comment, which the next file could seem to continue.
    pub(super) ends_open: bool,
    pub(super) storage: Storage,
}

impl Product for RepairedChunk {
    fn size(&self) -> usize {
        const REMARK: usize = 100;
        self.revision.text.len() + self.revision.rejects.size() + self.revision.remarks.len() * REMARK
    }
}

impl RepairedChunk {
    pub fn of(mut games: Games<'_>, repairer: &mut Repairer) -> RepairedChunk {
        let chunk = games.chunk;
        let mut lacks_marker = false;
        let revision = Revision::of(chunk.batch, |revision, record| {
            let game = games.take(record, Detail::Codes);
            // A valid game is given its marker.
            lacks_marker = record.marker().is_none() && !game.as_ref().is_some_and(Game::is_valid);
            match game {
                Some(game) => revision.repair(&game, &record, repairer),
                None => revision.keep(&record, repairer),
            }
        });
        let ends_in_comment =
            || matches!(chunk.batch.items().last(), Some(Item::Stray { raw, .. }) if raw.contains(&b'{'));
        let ends_open = chunk.is_pgn && (lacks_marker || (chunk.batch.has_strays() && ends_in_comment()));
        let starts_file = chunk.batch.origin() == Origin::default();
        RepairedChunk {
            revision,
            file: chunk.batch.file().clone(),
            starts_file,
            is_pgn: chunk.is_pgn,
            ends_open,
            storage: chunk.storage,
        }
    }

    /// The encoding that the whole file had, if decoding has changed these bytes.
    pub fn recoded_from(&self) -> Option<&'static str> {
        let encoding = self.storage.encoding.filter(|&encoding| encoding != encoding_rs::UTF_8)?;
        (!encoding.is_ascii_compatible() || !self.revision.text.is_ascii()).then(|| encoding.name())
    }
}
