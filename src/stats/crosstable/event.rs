//! A tournament's games seen as a schedule: a Swiss round by round, or anything else by opponent.

use std::collections::BTreeSet;

use super::counts::{Crosstable, Entrant, Round};
use crate::stats::{events::Presumption, score::Score, view::Scoring};

pub(super) struct Event<'a> {
    pub table: &'a Crosstable,
    pub scoring: Scoring,
    pub system: System,
    pub edition: Edition,
    /// Whether a game that was won before Black had moved is a forfeit, and not just a bare result.
    presumes_forfeits: bool,
}

/// How the players were paired.
#[derive(PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum System {
    /// With the rounds' numbers.
    Swiss(Vec<u8>),
    RoundRobin,
    /// Several events, or one whose rounds are not known.
    Unknown,
}

/// The ways in which FIDE's Handbook, C.07, has counted the unplayed rounds of a Swiss. Each is named for its first year.
#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub(super) enum Edition {
    #[strum(serialize = "2009")]
    VirtualOpponent,
    #[strum(serialize = "2023")]
    DummyOpponent,
    #[strum(serialize = "2026")]
    CappedDummy,
}

impl Edition {
    /// For an event's first day, as the digits of YYYYMMDD.
    fn of(day: Option<u32>) -> Edition {
        match day {
            Some(..20230901) => Edition::VirtualOpponent,
            Some(20260301..) => Edition::CappedDummy,
            _ => Edition::DummyOpponent,
        }
    }
}

/// What a player did in one round of a Swiss.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub opponent: Option<&'a str>,
    pub has_black: bool,
    /// None for an unfinished game.
    pub halves: Option<u64>,
    pub kind: TurnKind,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum TurnKind {
    Game,
    Forfeit,
    Bye,
    /// The files have no record of the player in that round.
    Absent,
}

impl<'a> Event<'a> {
    /// It is a Swiss if each game has a round, nobody has two in one, and the rounds are too few for all to meet.
    pub fn new(table: &'a Crosstable, presumption: Presumption<'_>, scoring: Scoring) -> Event<'a> {
        let entrants = || table.entrants.iter().map(|(_, entrant)| entrant);
        let numbers = entrants().flat_map(|entrant| entrant.rounds.iter()).filter_map(|(round, _)| round.parse().ok());
        let rounds = Vec::from_iter(numbers.collect::<BTreeSet<u8>>());
        let have_all_met = entrants().all(|entrant| entrant.against.iter().len() + 1 == entrants().len());
        let system = if !table.event.is_uniform() {
            System::Unknown
        } else if have_all_met {
            System::RoundRobin
        } else if !entrants().all(has_one_game_a_round) {
            System::Unknown
        } else if rounds.len() + 1 < entrants().len() || entrants().any(|entrant| entrant.byes.halves() > 0) {
            System::Swiss(rounds)
        } else {
            System::RoundRobin
        };
        let presumes_forfeits =
            table.event.get().map_or(presumption.holds_overall(), |name| presumption.holds_in(name));
        Event { table, scoring, system, edition: Edition::of(table.first_day.0), presumes_forfeits }
    }

    /// The rounds' numbers, if it is a Swiss.
    pub fn rounds(&self) -> Option<&[u8]> {
        if let System::Swiss(rounds) = &self.system { Some(rounds) } else { None }
    }

    /// A player's points, byes and all.
    pub fn points(&self, entrant: &Entrant) -> f64 {
        self.scoring.of(entrant.score + entrant.byes)
    }

    /// What a round gave a player.
    pub fn points_of(&self, turn: &Turn<'_>) -> f64 {
        turn.halves.filter(|_| turn.kind != TurnKind::Absent).map_or(0.0, |halves| self.scoring.of_game(halves))
    }

    /// The results of the games that a player played with Black. None if a saved file lacks them.
    pub fn with_black(&self, entrant: &Entrant) -> Option<Score> {
        let bare_results = entrant.presumed_colors.get(1).filter(|_| !self.presumes_forfeits);
        Some(*entrant.colors.get(1)? + bare_results.copied().unwrap_or_default())
    }

    /// A player's rounds in order. None unless it is a Swiss.
    pub fn turns(&self, entrant: &'a Entrant) -> Option<Vec<Turn<'a>>> {
        let turn = |round: Option<&'a Round>| {
            let Some(round) = round else {
                return Turn { opponent: None, has_black: false, halves: Some(0), kind: TurnKind::Absent };
            };
            let opponent = round.opponent.0.as_deref();
            let kind = match opponent {
                None => TurnKind::Bye,
                Some(_) if round.marked_forfeits > 0 || (round.forfeits > 0 && self.presumes_forfeits) => {
                    TurnKind::Forfeit
                }
                Some(_) => TurnKind::Game,
            };
            let halves = (round.score.finished() > 0 || kind == TurnKind::Bye).then(|| round.score.halves());
            Turn { opponent, has_black: round.with_black > 0, halves, kind }
        };
        let rounds = self.rounds()?.iter().map(|&number| entrant.rounds.get(itoa::Buffer::new().format(number)));
        Some(rounds.map(turn).collect())
    }

    /// The games against an opponent that were forfeited, by either.
    pub fn forfeits(&self, entrant: &Entrant, opponent: &str) -> Score {
        let forfeits = if self.presumes_forfeits { &entrant.forfeits } else { &entrant.marked_forfeits };
        forfeits.get(opponent).copied().unwrap_or_default()
    }
}

pub(super) fn has_one_game_a_round(entrant: &Entrant) -> bool {
    entrant.rounds.iter().len() as u64 == (entrant.score + entrant.byes).games() && entrant.colors.len() == 2
}

impl Turn<'_> {
    /// FIDE's "voluntary unplayed round": a forfeit lost, or a bye that was asked for.
    pub fn is_voluntary(&self) -> bool {
        self.kind != TurnKind::Game && self.halves < Some(2)
    }
}
