//! Counts where, when and against whom each name appears.

use std::ops::RangeInclusive;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::{
    collection::{hash::hash, person::is_unknown},
    game::replay::Game,
    query::Field,
    scan::Product,
};

/// Two games of this many plies that agree in all of them are taken for one.
const DISTINCTIVE_PLIES: u32 = 40;
/// Copies of one game agree in at least this many plies.
const OPENING_PLIES: usize = 8;

/// The least and the greatest of some numbers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent(Option<(u16, u16)>);

/// All that is known of one name.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Profile {
    pub games: u32,
    pub years: Extent,
    pub ratings: Extent,
    pub fide_id: Option<u32>,
    /// Whether it has come with several ids, and so stands for several people.
    pub is_shared: bool,
}

/// One player in one game.
#[derive(Clone, Copy)]
pub(super) struct Appearance {
    pub name: u32,
    pub opponent: Option<u32>,
    /// A hash of the event, date and round, or 0 unless all are known.
    pub round: u32,
    /// A hash of the colour and the first moves.
    pub opening: u32,
    /// A hash of the colour and all moves, or 0 if those are too few to tell the game by.
    pub game: u64,
}

pub(super) type Profiles = IndexMap<Box<str>, Profile, RandomState>;

/// The names of one chunk, or of all the chunks that have been merged.
#[derive(Default)]
pub(crate) struct Census {
    pub(super) players: Profiles,
    pub(super) events: Profiles,
    pub(super) sites: Profiles,
    pub(super) appearances: Vec<Appearance>,
}

impl Census {
    pub fn add(&mut self, game: &Game<'_>) {
        let number = |field: Field| field.of(game).integer().and_then(|number| u16::try_from(number).ok());
        let years = Extent::of(number(Field::Year));
        let [event, site, date, round] =
            [Field::Event, Field::Site, Field::Date, Field::Round].map(|field| field.of(game));
        for (profiles, name) in [(&mut self.events, event.text()), (&mut self.sites, site.text())] {
            // Online, each game has an address of its own.
            if let Some(name) = name.filter(|name| !name.contains("://")) {
                count(profiles, name, Profile { games: 1, years, ..Profile::default() });
            }
        }
        let sides = [(Field::White, Field::WhiteElo, "WhiteFideId"), (Field::Black, Field::BlackElo, "BlackFideId")];
        let names = sides.map(|(name, rating, id)| {
            let fide_id = game.tag(id).and_then(|id| id.trim().parse().ok()).filter(|&id| id > 0);
            let profile = Profile { games: 1, years, ratings: Extent::of(number(rating)), fide_id, is_shared: false };
            name.of(game).text().filter(|name| !is_unknown(name)).map(|name| count(&mut self.players, name, profile))
        });
        // In a round such as `3.1`, the part after the dot is the board.
        let round =
            round.text().and_then(|round| round.split('.').next()).filter(|round| round.contains(char::is_numeric));
        let day = date.text().filter(|date| !date.contains('?'));
        let round = event.text().zip(day).zip(round).map_or(0, |round| hash(round) as u32);
        let mut cursor = game.cursor();
        let moves: Vec<_> = std::iter::from_fn(|| cursor.as_mut()?.step()).collect();
        let opening = hash(&moves[..moves.len().min(OPENING_PLIES)]);
        let all = hash(&moves);
        for (side, name) in names.into_iter().enumerate() {
            let game = if game.plies() >= DISTINCTIVE_PLIES { hash((all, side)) } else { 0 };
            let opponent = names[1 - side];
            let opening = hash((opening, side)) as u32;
            if let Some(name) = name {
                self.appearances.push(Appearance { name, opponent, round, opening, game });
            }
        }
    }

    pub fn merge(&mut self, other: &Census) {
        let merge = |own: &mut Profiles, other: &Profiles| -> Vec<u32> {
            other.iter().map(|(name, profile)| count(own, name, *profile)).collect()
        };
        merge(&mut self.events, &other.events);
        merge(&mut self.sites, &other.sites);
        let indices = merge(&mut self.players, &other.players);
        let index = |name: u32| indices[name as usize];
        let renumbered =
            |old: &Appearance| Appearance { name: index(old.name), opponent: old.opponent.map(index), ..*old };
        self.appearances.extend(other.appearances.iter().map(renumbered));
    }
}

impl Product for Census {
    fn size(&self) -> usize {
        size_of_val(&*self.appearances) + (self.players.len() + self.events.len() + self.sites.len()) * 100
    }
}

/// Adds to a name's profile, and gives the name's index.
fn count(profiles: &mut Profiles, name: &str, more: Profile) -> u32 {
    let Some((index, _, profile)) = profiles.get_full_mut(name) else {
        return profiles.insert_full(name.into(), more).0 as u32;
    };
    profile.merge(&more);
    index as u32
}

impl Profile {
    pub fn merge(&mut self, other: &Profile) {
        *self = Profile {
            games: self.games.saturating_add(other.games),
            years: self.years.with(other.years),
            ratings: self.ratings.with(other.ratings),
            fide_id: self.fide_id.or(other.fide_id),
            is_shared: self.is_shared || other.is_shared || self.has_other_id(other),
        };
    }

    pub fn has_other_id(&self, other: &Profile) -> bool {
        self.fide_id.zip(other.fide_id).is_some_and(|(own, other)| own != other)
    }
}

impl Extent {
    fn of(number: Option<u16>) -> Extent {
        Extent(number.map(|number| (number, number)))
    }

    fn with(self, other: Extent) -> Extent {
        match (self.0, other.0) {
            (Some((least, most)), Some((other_least, other_most))) => {
                Extent(Some((least.min(other_least), most.max(other_most))))
            }
            (own, other) => Extent(own.or(other)),
        }
    }

    pub fn range(self) -> Option<RangeInclusive<u16>> {
        self.0.map(|(least, most)| least..=most)
    }

    /// How far the two lie apart: 0 if they overlap, or if either is unknown.
    pub fn gap(self, other: Extent) -> u16 {
        let (Some((least, most)), Some((other_least, other_most))) = (self.0, other.0) else { return 0 };
        least.max(other_least).saturating_sub(most.min(other_most))
    }

    /// How far it reaches beyond the other, at either end.
    pub fn excess(self, other: Extent) -> u16 {
        let (Some((least, most)), Some((other_least, other_most))) = (self.0, other.0) else { return 0 };
        other_least.saturating_sub(least).max(most.saturating_sub(other_most))
    }
}
