//! What copies share when their players' names are spelled differently.
//!
//! The less the names agree, the more moves must: masters repeat known lines of 30 plies to the end.

use crate::{
    collection::{
        hash::hash,
        person::{NameReading, is_unknown, sound},
    },
    game::replay::Game,
    query::Field,
};

/// For each search: whether White's name must be alike, whether Black's, and how many plies must agree.
pub(super) const SEARCHES: [([bool; 2], usize); 4] =
    [([true, true], 20), ([true, false], 40), ([false, true], 40), ([false, false], 60)];

#[derive(Clone, Copy, Debug)]
pub(super) struct FuzzyKeys {
    /// For each search, a hash that copies share. None if the game takes no part in it.
    pub groups: [Option<std::num::NonZeroU64>; SEARCHES.len()],
    /// Of each player's first given name, which tells relatives apart. 0 if there is none.
    pub initials: [u32; 2],
}

impl FuzzyKeys {
    /// `start` is a hash of the rules and the starting position.
    pub fn of(game: &Game<'_>, start: u64, moves: &[[u8; 4]]) -> FuzzyKeys {
        let names = [Field::White, Field::Black].map(|field| {
            let name = field.of(game);
            name.text().filter(|name| !is_unknown(name)).and_then(|name| NameReading::all(name).into_iter().next())
        });
        // Numbers tell versions of an engine apart.
        let digits = |name: &NameReading| name.given.chars().filter(|c| c.is_numeric()).collect::<String>();
        let surnames =
            names.each_ref().map(|name| name.as_ref().map(|name| hash((sound(&name.surname), digits(name)))));
        let groups = SEARCHES.map(|(sides, plies)| {
            let surname = |side: usize| if sides[side] { surnames[side] } else { Some(0) };
            hash((start, moves.get(..plies)?, surname(0)?, surname(1)?)).try_into().ok()
        });
        FuzzyKeys {
            groups,
            initials: names.map(|name| name.and_then(|name| name.given.chars().next()).map_or(0, u32::from)),
        }
    }
}
