//! What is counted of a tournament's games.

use crate::{
    game::{date::Date, diagnostic::Code, record::Known, replay::Game},
    query::Field,
    rules::board::{Color, GameResult, PlayStatus},
    stats::{
        events, facts,
        merge::{Examples, First, Least, Named, Same, mergeable},
        score::{Mean, Score},
    },
};

mergeable! {
    pub(in crate::stats) struct Crosstable {
        pub entrants: Named<Entrant> => Players,
        /// Games that were not between two named players.
        pub nameless: u64,
        /// Of the games that name one.
        pub event: Same,
        /// The first day of play, as the digits of YYYYMMDD.
        pub first_day: Least,
        /// The games that give no one a point: for want of a result, or of two players.
        pub left_out: Examples,
    }
}

mergeable! {
    pub(in crate::stats) struct Entrant {
        /// Forfeits count in these two, and byes do not.
        pub score: Score,
        pub against: Named<Score> => Pairings,
        /// Both those that are marked and those that are presumed.
        pub forfeits: Named<Score> => Rounds,
        pub marked_forfeits: Named<Score> => Rounds,
        pub byes: Score,
        pub rating: Mean,
        /// The results of the games that were played, by colour. Empty if a saved file lacks them.
        pub colors: Vec<Score>,
        /// The same for the presumed forfeits.
        pub presumed_colors: Vec<Score>,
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
        pub marked_forfeits: u64,
    }
}

impl Crosstable {
    pub fn add(&mut self, game: &Game<'_>) {
        let names = Color::BOTH.map(|side| facts::player(game, side));
        let has_bye = facts::bye(game).is_some_and(|side| names[side.index()].is_some());
        let result = game.scored();
        if !has_bye && facts::opponents(game).is_none() {
            self.nameless += 1;
            return self.left_out.add(|| facts::describe(game));
        }
        // One who was not paired has no result to lack.
        let is_unpaired = || game.tags().any(|(_, value)| value.to_ascii_lowercase().ends_with("paired"));
        if result.is_none() && (!(has_bye && is_unpaired()) || game.has(Code::BadResultTag)) {
            self.left_out.add(|| facts::describe(game));
        }
        let event = events::name(game);
        if !event.is_empty() || facts::text(game, &Field::Event).is_some() {
            self.event.add(&event);
        }
        self.first_day.add(day(game));
        let play = result.map_or(PlayStatus::Played, |result| result.play);
        let round = events::round(game);
        for side in Color::BOTH {
            let Some(name) = &names[side.index()] else { continue };
            let opponent = names[(!side).index()].as_deref();
            let entrant = self.entrants.at(name);
            entrant.rating.extend(facts::rating(game, side));
            entrant.colors.resize(2, Score::default());
            match opponent {
                Some(opponent) => entrant.add_game(opponent, result, side),
                None => entrant.byes.record_scored(result, side),
            }
            if let Some(number) = round {
                let round = entrant.rounds.at(itoa::Buffer::new().format(number));
                round.score.record_scored(result, side);
                round.opponent.0 = round.opponent.0.take().or(opponent.map(Into::into));
                round.with_black += u64::from(side == Color::Black);
                round.forfeits += u64::from(play != PlayStatus::Played);
                round.marked_forfeits += u64::from(play == PlayStatus::Forfeited);
            }
        }
    }
}

impl Entrant {
    fn add_game(&mut self, opponent: &str, result: Option<GameResult>, side: Color) {
        self.score.record_scored(result, side);
        self.against.at(opponent).record_scored(result, side);
        match result.map_or(PlayStatus::Played, |result| result.play) {
            PlayStatus::Played => return self.colors[side.index()].record_scored(result, side),
            PlayStatus::Forfeited => self.marked_forfeits.at(opponent).record_scored(result, side),
            PlayStatus::PresumedForfeit => {
                self.presumed_colors.resize(2, Score::default());
                self.presumed_colors[side.index()].record_scored(result, side);
            }
        }
        self.forfeits.at(opponent).record_scored(result, side);
    }
}

/// The first day that a game's event is known to have had. A month or a day that is unknown counts as the first.
fn day(game: &Game<'_>) -> Option<u32> {
    let dates = [game.record.value(Known::EventDate), facts::text(game, &Field::Date)];
    let dates: Vec<_> = dates.iter().flatten().filter_map(|text| Date::parse(text).ok()).collect();
    let digits = |date: &Date| {
        Some(
            u32::from(date.year?) * 10_000
                + u32::from(date.month.unwrap_or(1)) * 100
                + u32::from(date.day.unwrap_or(1)),
        )
    };
    // A whole date says more than an earlier one that has only its year.
    dates.iter().filter(|date| date.month.is_some()).filter_map(digits).min().or_else(|| dates.iter().find_map(digits))
}
