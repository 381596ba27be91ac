//! What is counted of a tournament's games.

use crate::{
    game::replay::Game,
    query::Field,
    rules::board::Color,
    stats::{
        facts,
        merge::{First, Named, Same, mergeable},
        score::{Mean, Score},
    },
};

mergeable! {
    pub(in crate::stats) struct Crosstable {
        pub entrants: Named<Entrant> => Players,
        /// Games that were not between two named players.
        pub nameless: u64,
        pub event: Same,
    }
}

mergeable! {
    pub(in crate::stats) struct Entrant {
        /// Forfeits count in these two, and byes do not.
        pub score: Score,
        pub against: Named<Score> => Pairings,
        pub forfeits: Named<Score> => Rounds,
        pub byes: Score,
        pub rating: Mean,
        /// The results of the games that were played, by colour. Empty if a saved file lacks them.
        pub colors: Vec<Score>,
        /// By the round's number.
        pub rounds: Named<Round> => Rounds,
    }
}

mergeable! {
    /// One player's round. It has one game, unless several events are mixed.
    pub(in crate::stats) struct Round {
        pub score: Score,
        /// None for a bye.
        pub opponent: First,
        pub with_black: u64,
        pub forfeits: u64,
    }
}

impl Crosstable {
    pub fn add(&mut self, game: &Game<'_>) {
        let Some(names) = facts::opponents(game) else {
            self.nameless += 1;
            return;
        };
        self.event.add(facts::text(game, &Field::Event).as_deref().unwrap_or_default());
        let result = game.result();
        let bye = facts::bye(game);
        let is_forfeit = facts::is_forfeit(game);
        // In a round such as `3.1`, the part after the dot is the board.
        let round = facts::text(game, &Field::Round).and_then(|round| round.split('.').next()?.parse::<u8>().ok());
        for side in Color::BOTH {
            if bye == Some(!side) {
                continue;
            }
            let entrant = self.entrants.at(&names[side.index()]);
            let opponent = bye.is_none().then_some(&*names[(!side).index()]);
            entrant.rating.extend(facts::rating(game, side));
            entrant.colors.resize(2, Score::default());
            match opponent {
                None => entrant.byes.record(result, side),
                Some(opponent) => {
                    entrant.score.record(result, side);
                    entrant.against.at(opponent).record(result, side);
                    if is_forfeit {
                        entrant.forfeits.at(opponent).record(result, side);
                    } else {
                        entrant.colors[side.index()].record(result, side);
                    }
                }
            }
            if let Some(number) = round {
                let round = entrant.rounds.at(itoa::Buffer::new().format(number));
                round.score.record(result, side);
                round.opponent.0 = round.opponent.0.take().or(opponent.map(Into::into));
                round.with_black += u64::from(side == Color::Black);
                round.forfeits += u64::from(is_forfeit);
            }
        }
    }
}

impl Entrant {
    /// Twice the points, byes and all.
    pub fn halves(&self) -> u64 {
        (self.score + self.byes).halves()
    }
}
