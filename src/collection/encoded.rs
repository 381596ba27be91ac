//! Games as a worker hands them over: encoded, with all that is needed to give each its place.

use std::{io, sync::Arc};

use super::{
    dedupe::Fingerprint,
    operations::{Operations, Reshape},
    parts, source,
    trees::{Draft, Forest, Rebuilder, each_line},
};
use crate::{
    formats::write::{Encoded, Encoder, Plan},
    game::{record::Strip, replay::Game},
    scan::Selection,
};

/// The games of one chunk.
#[derive(Default)]
pub(crate) struct EncodedGames {
    /// Only as bytes, unless games are written as they come.
    pub(super) encoded: Encoded,
    /// How many games those are.
    pub count: u64,
    /// One for each, unless games are written as they come.
    pub(super) keys: Vec<GameKey>,
    /// The games that were merged instead.
    pub(super) forest: Forest,
    /// Why the run cannot go on.
    pub(super) error: Option<io::Error>,
}

pub(super) struct GameKey {
    /// Compares as bytes: by part, then in the order asked for.
    pub sort_key: Vec<u8>,
    /// The value that the game is split by.
    pub part: String,
    pub fingerprint: Option<Fingerprint>,
    /// Empty unless notes are to be merged.
    pub source: Vec<u8>,
    /// How many bytes its encoding has.
    pub length: usize,
}

/// One thread's means to make [`EncodedGames`].
pub(crate) struct CollectionEncoder<'a> {
    pub(super) operations: &'a Operations,
    pub(super) selection: &'a Selection,
    encoder: Encoder,
    rebuilder: Rebuilder,
    keeps_comments: bool,
}

impl<'a> CollectionEncoder<'a> {
    pub fn new(operations: &'a Operations, plan: &Arc<Plan>, selection: &'a Selection) -> CollectionEncoder<'a> {
        let (encoder, rebuilder) =
            (Encoder::new(plan.clone()), Rebuilder::new(selection.theory.clone(), plan.detail()));
        let keeps_comments = !plan.style.strip.contains(&Strip::Comments);
        CollectionEncoder { operations, selection, encoder, rebuilder, keeps_comments }
    }

    /// An invalid game is neither merged nor split, but encoded as it is.
    pub fn push(&mut self, game: &Game<'_>, games: &mut EncodedGames) {
        if let Some(refusal) = self.encoder.refusal(game) {
            games.error.get_or_insert(io::Error::other(refusal));
            return;
        }
        let is_reshaped = match self.operations.reshape {
            None => Ok(false),
            Some(_) if games.error.is_some() => return,
            Some(Reshape::MergeGames { depth }) => Ok(games.forest.add(game, depth, self.keeps_comments)),
            Some(Reshape::SplitVariations) => {
                each_line(game, |draft, movetext| self.push_draft(draft, movetext, games))
            }
        };
        match is_reshaped {
            Ok(true) => {}
            Ok(false) => games.push(game, &mut self.encoder, self.operations),
            Err(error) => games.error = Some(error),
        }
    }

    pub(super) fn push_draft(&mut self, draft: &Draft, movetext: &str, games: &mut EncodedGames) -> io::Result<()> {
        games.push(&self.rebuilder.game(draft, movetext)?, &mut self.encoder, self.operations);
        Ok(())
    }
}

impl EncodedGames {
    fn push(&mut self, game: &Game<'_>, encoder: &mut Encoder, operations: &Operations) {
        self.count += 1;
        if operations.is_streaming() {
            return encoder.encode(game, &mut self.encoded);
        }
        let start = self.encoded.bytes.len();
        encoder.encode_bytes(game, &mut self.encoded.bytes);
        let mut sort_key = Vec::new();
        let part = operations.split_by.as_ref().map(|field| field.of(game).to_string());
        if let Some(part) = &part {
            parts::push_key(&mut sort_key, part);
        }
        if let Some(order) = &operations.order {
            order.push_key(&mut sort_key, game);
        }
        self.keys.push(GameKey {
            sort_key,
            part: part.unwrap_or_default(),
            fingerprint: operations.dedupe.map(|dedupe| Fingerprint::of(game, dedupe.is_fuzzy)),
            source: if operations.merges_notes() { source::save(game) } else { Vec::new() },
            length: self.encoded.bytes.len() - start,
        });
    }

    /// Roughly how many bytes it holds.
    pub fn size(&self) -> usize {
        let size = |GameKey { sort_key, part, fingerprint, source, .. }: &GameKey| {
            size_of::<GameKey>()
                + sort_key.len()
                + part.len()
                + source.len()
                + fingerprint.as_ref().map_or(0, Fingerprint::size)
        };
        self.encoded.size() + self.forest.size() + self.keys.iter().map(size).sum::<usize>()
    }
}
