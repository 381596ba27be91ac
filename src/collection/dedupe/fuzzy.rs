//! What copies share when their players' names are spelled differently.
//!
//! The less the names agree, the more moves must: masters repeat known lines of 30 plies to the end.

use crate::{
    collection::{
        hash::hash,
        normalize,
        person::{NameReading, is_initial, is_unknown, sound},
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
    /// Each player's initial, which tells relatives apart; and where no moves bear witness, a hash of the whole first name.
    /// 0 if there is none.
    pub given_names: [[u32; 2]; 2],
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
            match moves.get(..plies) {
                Some(moves) => hash((start, moves, surname(0)?, surname(1)?)).try_into().ok(),
                None if moves.is_empty() && sides == [true; 2] => {
                    hash((occasion(game)?, surname(0)?, surname(1)?)).try_into().ok()
                }
                None => None,
            }
        });
        let given = |name: NameReading| {
            let whole = name.given_names().next().filter(|first| moves.is_empty() && !is_initial(first));
            [name.given.chars().next().map_or(0, u32::from), whole.map_or(0, |first| hash(first) as u32)]
        };
        FuzzyKeys { groups, given_names: names.map(|name| name.map(given).unwrap_or_default()) }
    }
}

/// What stands in for the moves of a forfeit or a bare result: its event and its round, without the board.
fn occasion(game: &Game<'_>) -> Option<(String, u32)> {
    let round = Field::Round.of(game).text()?.split('.').next()?.parse().ok()?;
    Some((normalize::letters(Field::Event.of(game).text()?), round))
}

/// A hash of as many moves as every search needs. None if there are fewer.
pub(super) fn opening(moves: impl Iterator<Item = [u8; 4]>) -> Option<u64> {
    const PLIES: usize = SEARCHES[0].1;
    let mut opening = [[0; 4]; PLIES];
    let mut plies = 0;
    for (slot, mv) in opening.iter_mut().zip(moves) {
        *slot = mv;
        plies += 1;
    }
    (plies == PLIES).then(|| hash(opening.as_flattened()))
}
