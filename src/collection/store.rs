//! Keeps games on disk until the last has come, and gives them back in order.

use std::{io, path::Path};

use super::{
    dedupe::{Dropped, Duplicates},
    encoded::{EncodedGames, GameKey},
    sorter::{Sorted, Sorter},
    spool::{Offset, Spool, SpoolReader},
};

/// Only the search for duplicates takes memory for each game.
pub(super) struct Store {
    games: Spool,
    sorter: Sorter,
    duplicates: Duplicates,
}

impl Store {
    /// Its files lie in `folder`, and vanish however the process ends.
    pub fn new(folder: &Path) -> io::Result<Store> {
        Ok(Store { games: Spool::new(folder)?, sorter: Sorter::new(folder)?, duplicates: Duplicates::new(folder)? })
    }

    pub fn add(&mut self, games: EncodedGames) -> io::Result<()> {
        let mut rest = &games.bytes[..];
        for GameKey { sort_key, part, fingerprint, length } in games.keys {
            let bytes = rest.split_off(..length).ok_or(io::ErrorKind::InvalidInput)?;
            let game = self.games.push(&[part.as_bytes(), bytes])?;
            self.sorter.push(sort_key, game)?;
            fingerprint.map_or(Ok(()), |fingerprint| self.duplicates.add(fingerprint, game))?;
        }
        Ok(())
    }

    /// Settles the order, and reports each copy that is dropped, in the order of the input.
    pub fn finish(self, report: impl FnMut(Dropped<'_>)) -> io::Result<SortedGames> {
        let order = self.sorter.finish()?;
        let dropped = self.duplicates.settle(report)?;
        Ok(SortedGames { games: self.games.finish()?.reader(Offset::START), order, dropped })
    }
}

/// The games that stay, part after part.
pub(super) struct SortedGames {
    games: SpoolReader,
    order: Sorted,
    /// In ascending order.
    dropped: Vec<Offset>,
}

impl SortedGames {
    /// The next game: the value that it is split by, and its encoding.
    pub fn next_game(&mut self) -> io::Result<Option<[&[u8]; 2]>> {
        while let Some(game) = self.order.pop()? {
            if self.dropped.binary_search(&game).is_err() {
                return self.games.read_at(game).map(Some);
            }
        }
        Ok(None)
    }
}
