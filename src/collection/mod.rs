//! Drops copies, sorts and splits games that are already encoded. Knows no format, no command
//! line and no thread.
//!
//! Whoever encodes a game also writes its [`Card`]. Both go on a [`Pile`], which lies on disk, and
//! come off it in their new order.

mod dedupe;
mod normalize;
mod order;
mod parts;
mod sorter;
mod spool;

use std::{io, path::Path};

pub(crate) use dedupe::Dropped;
pub(crate) use order::Order;
pub(crate) use parts::PartNames;

use self::{
    dedupe::{Copies, Fingerprint},
    sorter::{Sorted, Sorter},
    spool::{Offset, Spool, SpoolReader},
};
use crate::{game::replay::Game, query::Field};

/// What is to be done with the games.
#[derive(Debug)]
pub(crate) struct Arrangement {
    pub dedupe: bool,
    pub order: Order,
    pub split_by: Option<Field>,
}

/// All that must be known of a game to give it its place.
pub(crate) struct Card {
    /// Compares as bytes: by part, then in the order asked for.
    key: Vec<u8>,
    /// The value that it is split by.
    part: String,
    fingerprint: Option<Fingerprint>,
    /// How many bytes its encoding has.
    length: usize,
}

impl Arrangement {
    /// The card of a game that was encoded in `length` bytes.
    pub fn card(&self, game: &Game<'_>, length: usize) -> Card {
        let mut key = Vec::new();
        let part = self.split_by.as_ref().map(|field| field.of(game).to_string());
        part.iter().for_each(|part| parts::push_key(&mut key, part));
        self.order.push_key(&mut key, game);
        Card { key, part: part.unwrap_or_default(), fingerprint: self.dedupe.then(|| Fingerprint::of(game)), length }
    }
}

impl Card {
    /// Roughly how many bytes it holds.
    pub fn size(&self) -> usize {
        size_of::<Card>() + self.key.len() + self.part.len() + self.fingerprint.as_ref().map_or(0, Fingerprint::size)
    }
}

/// Games that wait for the last of them. Only the search for copies takes memory for each.
pub(crate) struct Pile {
    games: Spool,
    sorter: Sorter,
    copies: Copies,
}

impl Pile {
    /// Its files lie in `folder`, and vanish however the process ends.
    pub fn new(folder: &Path) -> io::Result<Pile> {
        Ok(Pile { games: Spool::new(folder)?, sorter: Sorter::new(folder)?, copies: Copies::new(folder)? })
    }

    /// Adds games, whose encodings are joined in the order of their cards.
    pub fn add(&mut self, cards: Vec<Card>, mut encoded: &[u8]) -> io::Result<()> {
        for Card { key, part, fingerprint, length } in cards {
            let bytes = encoded.split_off(..length).ok_or(io::ErrorKind::InvalidInput)?;
            let game = self.games.push(&[part.as_bytes(), bytes])?;
            self.sorter.push(key, game)?;
            fingerprint.map_or(Ok(()), |fingerprint| self.copies.add(fingerprint, game))?;
        }
        Ok(())
    }

    /// Settles the order, and reports each copy that is dropped, in the order of the input.
    pub fn arrange(self, report: impl FnMut(Dropped<'_>)) -> io::Result<Arranged> {
        let order = self.sorter.finish()?;
        let dropped = self.copies.settle(report)?;
        Ok(Arranged { games: self.games.finish()?.reader(Offset::START), order, dropped })
    }
}

/// The games that stay, part after part.
pub(crate) struct Arranged {
    games: SpoolReader,
    order: Sorted,
    /// In ascending order.
    dropped: Vec<Offset>,
}

impl Arranged {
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
