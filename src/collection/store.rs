//! Keeps games on disk until the last has come, and gives them back in order.

use std::{io, path::Path};

use super::{
    dedupe::{Dropped, Duplicates},
    encoded::{CollectionEncoder, EncodedGames, GameKey},
    sorter::{Sorted, Sorter},
    source::SourceReader,
    spool::{Offset, Spool, SpoolReader},
    trees::MergedCopies,
};
use crate::sort::ColdSort;

/// Only the search for duplicates takes memory for each game.
pub(super) struct Store {
    /// Each row is a game's part, its encoding and its source.
    games: Spool,
    /// The games that have gained from their copies. Their offsets count on from the end of the others.
    merged: Spool,
    sorter: Sorter,
    pub duplicates: Duplicates,
}

impl Store {
    /// Its files lie in `folder`, and vanish however the process ends.
    pub fn new(folder: &Path) -> io::Result<Store> {
        let games = Spool::new(folder)?;
        let merged = Spool::new(folder)?;
        Ok(Store { games, merged, sorter: Sorter::new(folder)?, duplicates: Duplicates::new(folder)? })
    }

    pub fn add(&mut self, games: EncodedGames) -> io::Result<()> {
        let mut rest = &games.encoded.bytes[..];
        for GameKey { sort_key, part, fingerprint, source, length } in games.keys {
            let bytes = rest.split_off(..length).ok_or(io::ErrorKind::InvalidInput)?;
            let game = self.games.push(&[part.as_bytes(), bytes, &source])?;
            self.sorter.push(in_place_of(game, sort_key), game)?;
            if let Some(fingerprint) = fingerprint {
                self.duplicates.add(fingerprint, game)?;
            }
        }
        Ok(())
    }

    /// Settles the order, and reports each copy that is dropped, in the order of the input.
    pub fn finish(
        self,
        encoder: &mut CollectionEncoder<'_>,
        report: impl FnMut(Dropped<'_>),
    ) -> io::Result<SortedGames> {
        let Store { games, mut merged, mut sorter, duplicates } = self;
        let merges_notes = encoder.operations.merges_notes();
        let end = games.end();
        let mut games = games.finish()?.reader(Offset::START);
        let mut sources = SourceReader::new(encoder.selection);
        let copies = duplicates.settle(merges_notes, report)?;
        let mut dropped: Vec<_> = copies.iter().map(|&(copy, _)| copy).collect();
        let merged_pair = |(copy, kept): (_, Option<_>)| Some([copy, kept.filter(|_| merges_notes)?]);
        let mut pairs: Vec<_> = copies.into_iter().filter_map(merged_pair).collect();
        pairs.cold_sort_by_key(|&[copy, kept]| (kept, copy));
        for copies in pairs.chunk_by(|one, next| one[1] == next[1]) {
            let kept = copies[0][1];
            let mut rebuilt = EncodedGames::default();
            let Some(mut game) = MergedCopies::new(&sources.game(games.read_at::<3>(kept)?[2])?) else { continue };
            for &[copy, _] in copies {
                game.add(&sources.game(games.read_at::<3>(copy)?[2])?);
            }
            if let Some((draft, movetext)) = game.finish() {
                encoder.push_draft(&draft, &movetext, &mut rebuilt)?;
            }
            // With the tags that it has gained, it may belong elsewhere.
            if let Some(GameKey { sort_key, part, .. }) = rebuilt.keys.pop() {
                let row = merged.push(&[part.as_bytes(), &rebuilt.encoded.bytes])?;
                sorter.push(in_place_of(kept, sort_key), Offset(end.0 + row.0))?;
                dropped.push(kept);
            }
        }
        dropped.sort_unstable();
        Ok(SortedGames { games, merged: merged.finish()?.reader(Offset::START), end, order: sorter.finish()?, dropped })
    }
}

/// Makes a key sort, among its equals, where a game stood in the input.
fn in_place_of(game: Offset, mut key: Vec<u8>) -> Vec<u8> {
    key.extend(game.0.to_be_bytes());
    key
}

/// The games that stay, part after part.
pub(super) struct SortedGames {
    games: SpoolReader,
    merged: SpoolReader,
    /// Where `games` ends.
    end: Offset,
    order: Sorted,
    /// In ascending order.
    dropped: Vec<Offset>,
}

impl SortedGames {
    /// The next game: the value that it is split by, and its encoding.
    pub fn next_game(&mut self) -> io::Result<Option<[&[u8]; 2]>> {
        while let Some(game) = self.order.pop()? {
            if let Some(row) = game.0.checked_sub(self.end.0) {
                return self.merged.read_at(Offset(row)).map(Some);
            } else if self.dropped.binary_search(&game).is_err() {
                return self.games.read_at(game).map(Some);
            }
        }
        Ok(None)
    }
}
