//! A tournament's games seen as a schedule: a Swiss round by round, or anything else by opponent.

use std::collections::BTreeSet;

use super::counts::{Crosstable, Entrant, Round};
use crate::stats::score::Score;

pub(super) struct Event<'a> {
    pub table: &'a Crosstable,
    /// Whether a decided game without a move is a forfeit, and not just a bare result.
    pub has_moves: bool,
    /// The rounds' numbers, if it is a Swiss.
    pub rounds: Option<Vec<u8>>,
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
    pub fn new(table: &'a Crosstable, has_moves: bool) -> Event<'a> {
        let entrants = || table.entrants.iter().map(|(_, entrant)| entrant);
        let has_one_a_round = |entrant: &Entrant| {
            entrant.rounds.iter().len() as u64 == (entrant.score + entrant.byes).games() && entrant.colors.len() == 2
        };
        let numbers = entrants().flat_map(|entrant| entrant.rounds.iter()).filter_map(|(round, _)| round.parse().ok());
        let rounds = Vec::from_iter(numbers.collect::<BTreeSet<u8>>());
        let is_swiss =
            table.event.is_uniform() && entrants().all(has_one_a_round) && rounds.len() + 1 < entrants().len();
        Event { table, has_moves, rounds: is_swiss.then_some(rounds) }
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
                Some(_) if round.forfeits > 0 && self.has_moves => TurnKind::Forfeit,
                Some(_) => TurnKind::Game,
            };
            let halves = (round.score.finished() > 0 || kind == TurnKind::Bye).then(|| round.score.halves());
            Turn { opponent, has_black: round.with_black > 0, halves, kind }
        };
        let rounds = self.rounds.as_ref()?.iter().map(|&number| entrant.rounds.get(itoa::Buffer::new().format(number)));
        Some(rounds.map(turn).collect())
    }

    /// The games against an opponent that were forfeited, by either.
    pub fn forfeits(&self, entrant: &Entrant, opponent: &str) -> Score {
        entrant.forfeits.get(opponent).copied().filter(|_| self.has_moves).unwrap_or_default()
    }
}

impl Turn<'_> {
    /// FIDE's "voluntary unplayed round": a forfeit lost, or a bye that was asked for.
    pub fn is_voluntary(&self) -> bool {
        self.kind != TurnKind::Game && self.halves < Some(2)
    }
}
