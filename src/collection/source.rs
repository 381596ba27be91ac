//! A game's own text, kept on disk in case it has to be merged with its copies.

use std::{io, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    game::{
        record::{Batch, Origin, Place},
        replay::{Detail, Game, Replayer},
    },
    scan::Selection,
};

#[derive(Serialize, Deserialize)]
struct RecordHeader {
    file: String,
    game: u64,
    line: u64,
    ruleset: Option<String>,
    has_own_letters: bool,
}

/// A line of JSON, and then the text.
pub(super) fn save(game: &Game<'_>) -> Vec<u8> {
    let ruleset = game.record.stored_ruleset().map(String::from);
    let has_own_letters = game.record.has_own_letters();
    let header =
        RecordHeader { file: game.file().into(), game: game.number(), line: game.line(), ruleset, has_own_letters };
    [&serde_json::to_vec(&header).unwrap_or_default(), &b"\n"[..], game.record.text.as_bytes()].concat()
}

/// Reads what was [saved](save), under the run's rules.
pub(super) struct SourceReader<'a> {
    selection: &'a Selection,
    batch: Batch,
    replayer: Replayer,
}

impl<'a> SourceReader<'a> {
    pub fn new(selection: &'a Selection) -> SourceReader<'a> {
        SourceReader { selection, batch: Batch::default(), replayer: Replayer::new(Arc::clone(&selection.resolver)) }
    }

    pub fn game(&mut self, saved: &[u8]) -> io::Result<Game<'_>> {
        let (header, text) = str::from_utf8(saved).ok().and_then(|saved| saved.split_once('\n')).unwrap_or_default();
        let RecordHeader { file, game, line, ruleset, has_own_letters } = serde_json::from_str(header)?;
        self.batch.recycle();
        self.batch.push_pgn(text, ruleset.as_deref());
        self.batch.locate(file.into(), Origin { games: game - 1, place: Place { line, column: 1 } });
        let record = self.batch.records().next().ok_or(io::ErrorKind::InvalidData)?;
        let mut game = self.replayer.replay_spelled(record, has_own_letters, Detail::Codes);
        game.side = self.selection.player.as_ref().and_then(|player| player.side(&record));
        Ok(game)
    }
}
