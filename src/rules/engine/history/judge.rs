//! Holds a last position, and the way to it, against each rule under which a result may be claimed.

use std::cell::LazyCell;

use super::{Claim, Claims, trail::Trail};
use crate::rules::{
    board::{Color, Outcome, SquareSet},
    engine::{ClaimRule, Move, PerpetualCheck, Position, Repetition},
};

/// The fewest plies after which a position can stand again.
const SHORTEST_CYCLE: u32 = 4;

impl<B: SquareSet> Position<'_, B> {
    /// What may be claimed here, after `moves` from `start`.
    pub fn claims(&self, start: &Self, moves: impl Iterator<Item = Move>) -> Claims {
        let laws = &self.laws().claims;
        // Most games need no second replay.
        let trail = LazyCell::new(|| Trail::new(start, moves, self));
        let cycles = u32::from(laws.repetition_count) - 1;
        let may_repeat = !self.laws().clock_resets_for_good() || self.halfmoves() >= SHORTEST_CYCLE * cycles;
        let cycle = LazyCell::new(|| may_repeat.then(|| trail.cycle_start()).flatten());
        let limit = 2 * usize::from(laws.move_limit);

        let judge = |rule: &ClaimRule| match rule {
            ClaimRule::Repetition => cycle.map(|_| (Claim::Repetition, self.repetition_outcome())),
            ClaimRule::PerpetualCheck => {
                let start = (*cycle)?;
                let outcome = self.against(Color::BOTH.map(|color| trail.checks_throughout(color, start)))?;
                Some((
                    Claim::PerpetualCheck,
                    if laws.perpetual_check == PerpetualCheck::Loses { outcome } else { self.tie() },
                ))
            }
            ClaimRule::PerpetualChase => Some((Claim::PerpetualChase, self.against(trail.chasers((*cycle)?))?)),
            ClaimRule::Shuttling => {
                (self.halfmoves() > 0 && trail.is_shuttling()).then(|| (Claim::Repetition, Outcome::win(self.turn())))
            }
            ClaimRule::FiftyMoves => {
                let claim = if laws.move_limit == 50 { Claim::FiftyMoves } else { Claim::MoveLimit };
                (self.halfmoves() as usize >= limit && trail.counted_plies() >= limit).then(|| (claim, self.tie()))
            }
            ClaimRule::Counting => {
                (self.may_be_counted() && trail.is_counted_out()).then_some((Claim::Counting, Outcome::Draw))
            }
            ClaimRule::Impasse => self.may_declare().then(|| (Claim::Impasse, Outcome::win(self.turn()))),
            ClaimRule::InsufficientMaterial => {
                self.lacks_material().then_some((Claim::InsufficientMaterial, Outcome::Draw))
            }
        };
        let mut claims = Claims::default();
        for (claim, outcome) in laws.rules.iter().filter_map(judge) {
            // Shuttling is a repetition too, and the graver one.
            match claims.0.iter_mut().find(|(earlier, _)| *earlier == claim) {
                Some(earlier) => earlier.1 = Outcome::win(self.turn()),
                None => claims.0.push((claim, outcome)),
            }
        }
        claims
    }

    fn repetition_outcome(&self) -> Outcome {
        match self.laws().claims.repetition {
            Repetition::Draw => self.tie(),
            Repetition::RepeaterLoses => Outcome::win(self.turn()),
            Repetition::RepeaterWins => Outcome::win(!self.turn()),
            Repetition::WhiteLoses => Outcome::BlackWins,
            Repetition::BlackLoses => Outcome::WhiteWins,
        }
    }

    /// The outcome in which an offender loses, by whether White is one and Black. If both are, it is a tie.
    fn against(&self, offenders: [bool; 2]) -> Option<Outcome> {
        match offenders {
            [false, false] => None,
            [true, false] => Some(Outcome::BlackWins),
            [false, true] => Some(Outcome::WhiteWins),
            [true, true] => Some(self.tie()),
        }
    }
}
