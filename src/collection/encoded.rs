//! Games as a worker hands them over: encoded, with all that is needed to give each its place.

use std::{num::NonZeroU64, path::Path};

use super::{dedupe::Fingerprint, order::Order, parts};
use crate::{formats::write::Encoder, game::replay::Game, query::Field};

/// What is to be done with a collection.
#[derive(Debug)]
pub(crate) struct Operations {
    pub dedupe: bool,
    pub order: Option<Order>,
    pub split_by: Option<Field>,
    pub split_size: Option<NonZeroU64>,
}

impl Operations {
    pub fn splits(&self) -> bool {
        self.split_by.is_some() || self.split_size.is_some()
    }

    /// Whether games can be written as they come.
    pub(super) fn is_streaming(&self) -> bool {
        !self.dedupe && self.order.is_none() && !self.splits()
    }

    /// Whether an output's path names a folder for parts, and so says nothing of their format.
    pub fn fills_folder(&self, output: &Path) -> bool {
        self.splits() && (output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator))
    }
}

/// The games of one chunk.
#[derive(Default)]
pub(crate) struct EncodedGames {
    pub(super) bytes: Vec<u8>,
    /// One for each game, unless games are written as they come.
    pub(super) keys: Vec<GameKey>,
}

pub(super) struct GameKey {
    /// Compares as bytes: by part, then in the order asked for.
    pub sort_key: Vec<u8>,
    /// The value that the game is split by.
    pub part: String,
    pub fingerprint: Option<Fingerprint>,
    /// How many bytes its encoding has.
    pub length: usize,
}

impl EncodedGames {
    pub fn push(&mut self, game: &Game<'_>, encoder: &mut Encoder, operations: &Operations) {
        let start = self.bytes.len();
        encoder.encode(game, &mut self.bytes);
        if operations.is_streaming() {
            return;
        }
        let mut sort_key = Vec::new();
        let part = operations.split_by.as_ref().map(|field| field.of(game).to_string());
        part.iter().for_each(|part| parts::push_key(&mut sort_key, part));
        operations.order.iter().for_each(|order| order.push_key(&mut sort_key, game));
        let fingerprint = operations.dedupe.then(|| Fingerprint::of(game));
        self.keys.push(GameKey {
            sort_key,
            part: part.unwrap_or_default(),
            fingerprint,
            length: self.bytes.len() - start,
        });
    }

    /// Roughly how many bytes it holds.
    pub fn size(&self) -> usize {
        let size = |key: &GameKey| {
            size_of::<GameKey>()
                + key.sort_key.len()
                + key.part.len()
                + key.fingerprint.as_ref().map_or(0, Fingerprint::size)
        };
        self.bytes.len() + self.keys.iter().map(size).sum::<usize>()
    }
}
