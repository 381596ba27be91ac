//! Proofs by looking ahead: depth first, a move deeper each time, with what is proved remembered.

use foldhash::HashMap;

use super::{Aim, Answer, Limit, budget::Budget, prover::Prover};
use crate::rules::{
    board::{Color, SquareSet},
    engine::{EndingRule, Laws, Move, Position, Stalemate},
};

/// The most moves that are looked ahead, which bounds the stack.
const DEEPEST: u32 = 200;
/// What one remembered position may cost: its map can be half empty, and is copied as it grows.
const ENTRY_BYTES: usize = 112;

/// A search is hopeless if it is on course to need its budget so many times over.
const HOPELESS: f64 = 10.0;
/// Its course is judged by a depth that took at least this part of the budget, since the first few grow unevenly.
const EVIDENCE: u64 = 100;
/// And it is judged only so many depths ahead, since growth slows as positions recur.
const FORESIGHT: u32 = 3;

/// The moves that the side which is to win may make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attack {
    AnyMove,
    /// Checks, and a move that ends the game.
    Checks,
}

pub(super) struct Search<'b, 'p> {
    aim: Aim,
    attack: Attack,
    /// Whether only a check can end the game as the aim asks.
    ends_in_check: bool,
    budget: &'b mut Budget<'p>,
    /// By the side that is to win.
    proofs: [HashMap<[u64; 2], Proof>; 2],
    /// The last move that served each side, by the moves that were left.
    killers: [[Move; 2]; DEEPEST as usize + 1],
    /// The side to move at the root has no win in so many moves.
    pub ruled_out: u32,
    /// Whether to stop before the budget is spent, once the moves stipulated are plainly out of reach.
    pub stops_if_hopeless: bool,
}

/// What is known of the moves that a win takes from one position.
#[derive(Clone, Copy)]
struct Proof {
    at_least: u8,
    at_most: u8,
    /// The move that last served the side to move.
    best: Move,
}

impl<'b, 'p> Search<'b, 'p> {
    pub fn new(laws: &Laws, aim: Aim, attack: Attack, budget: &'b mut Budget<'p>) -> Self {
        let is_won_otherwise = |&rule: &EndingRule| match rule {
            EndingRule::Checkmate | EndingRule::CheckLimit => false,
            EndingRule::Stalemate => laws.stalemate != Stalemate::Draw,
            _ => laws.has(rule),
        };
        let ends_in_check = aim == Aim::Mate || !laws.ending_order.iter().any(is_won_otherwise);
        let killers = [[Move::NULL; 2]; _];
        let proofs = Default::default();
        Search { aim, attack, ends_in_check, budget, proofs, killers, ruled_out: 0, stops_if_hopeless: false }
    }

    /// Whether so many more depths would far outrun the budget, if each grew on the last as the last two did.
    fn is_hopeless(&self, [before, last]: [u64; 2], depths: u32) -> bool {
        let growth = last as f64 / before.max(1) as f64;
        let needed = (0..depths.min(FORESIGHT)).fold(last as f64, |cost, _| cost * growth);
        let budget = self.budget.limits.nodes;
        last >= budget / EVIDENCE && needed > HOPELESS * budget as f64
    }

    /// Whether `winner` can force a win in at most so many more moves of its own.
    fn prove<B: SquareSet>(&mut self, position: &Position<'_, B>, winner: Color, moves: u8) -> Result<bool, Limit> {
        self.budget.spend()?;
        let attacks = position.turn() == winner;
        if moves == 0 && self.ends_in_check && (attacks || !position.in_check()) {
            return Ok(false);
        }
        if let Some(finish) = position.finish() {
            return Ok(self.aim.winner(finish) == Some(winner));
        }
        match moves {
            0 if attacks || self.ends_in_check => Ok(false),
            // So near the end, searching again is quicker than remembering.
            0 | 1 => Ok(self.first_to_serve(position, winner, moves)?.is_some() == attacks),
            _ => self.prove_and_remember(position, winner, moves),
        }
    }

    fn prove_and_remember<B: SquareSet>(
        &mut self,
        position: &Position<'_, B>,
        winner: Color,
        moves: u8,
    ) -> Result<bool, Limit> {
        let key = position.fingerprint();
        let attacks = position.turn() == winner;
        let unknown = Proof { at_least: 0, at_most: u8::MAX, best: Move::NULL };
        let mut proof = self.proofs[winner.index()].get(&key).copied().unwrap_or(unknown);
        // A quick win is far cheaper to find than a slow one.
        let first = if attacks { proof.at_least.max(1) } else { moves };
        for depth in first..=moves {
            if proof.at_most <= moves || proof.at_least > moves {
                break;
            }
            let served = if depth == 1 {
                self.first_to_serve(position, winner, depth)?
            } else {
                self.best_to_serve(position, winner, depth, proof.best)?
            };
            proof.best = served.unwrap_or(proof.best);
            if served.is_some() == attacks {
                proof.at_most = depth;
            } else {
                proof.at_least = depth + 1;
            }
        }
        if self.proofs.iter().map(HashMap::len).sum::<usize>() * ENTRY_BYTES > self.budget.limits.bytes {
            self.proofs = Default::default();
        }
        self.proofs[winner.index()].insert(key, proof);
        Ok(proof.at_most <= moves)
    }

    /// Whether a move does what its side needs: the winner's must win in time, and the other side's must escape.
    fn serves<B: SquareSet>(
        &mut self,
        position: &Position<'_, B>,
        mv: Move,
        winner: Color,
        moves: u8,
    ) -> Result<bool, Limit> {
        let attacks = position.turn() == winner;
        let after = position.after(mv);
        if attacks && !self.allows(&after) {
            return self.budget.spend().map(|()| false);
        }
        let serves = self.prove(&after, winner, moves - u8::from(attacks))? == attacks;
        if serves {
            *self.killer(position, moves) = mv;
        }
        Ok(serves)
    }

    fn killer<B: SquareSet>(&mut self, position: &Position<'_, B>, moves: u8) -> &mut Move {
        &mut self.killers[usize::from(moves)][position.turn().index()]
    }

    /// A move that serves, trying the killer and then the others as they come.
    fn first_to_serve<B: SquareSet>(
        &mut self,
        position: &Position<'_, B>,
        winner: Color,
        moves: u8,
    ) -> Result<Option<Move>, Limit> {
        let killer = *self.killer(position, moves);
        let tries_killer = killer != Move::NULL && position.allows(killer);
        if tries_killer && self.serves(position, killer, winner, moves)? {
            return Ok(Some(killer));
        }
        let mut outcome = Ok(false);
        let found = position.find_move(|mv| {
            if !(tries_killer && mv == killer) {
                outcome = self.serves(position, mv, winner, moves);
            }
            outcome != Ok(false)
        });
        outcome.map(|_| found)
    }

    /// A move that serves, trying `best` and then those that leave the fewest replies: they are the
    /// likeliest to, and the cheapest to try.
    fn best_to_serve<B: SquareSet>(
        &mut self,
        position: &Position<'_, B>,
        winner: Color,
        moves: u8,
        best: Move,
    ) -> Result<Option<Move>, Limit> {
        if best != Move::NULL && self.serves(position, best, winner, moves)? {
            return Ok(Some(best));
        }
        let killer = *self.killer(position, moves);
        let mut choices = Vec::with_capacity(64);
        for mv in position.legal_moves().into_iter().filter(|&mv| mv != best) {
            self.budget.spend()?;
            let after = position.after(mv);
            if position.turn() == winner && !self.allows(&after) {
                continue;
            }
            let mut replies = 0u32;
            if moves > 2 || after.in_check() || after.laws().forced_capture {
                after.each_move(|_| replies += 1);
            } else {
                replies = 32;
            }
            let weight = if mv == killer {
                1
            } else if position.captured(mv).is_some() {
                2
            } else {
                3
            };
            choices.push((replies * weight, mv));
        }
        choices.sort_unstable();
        for (_, mv) in choices {
            if self.serves(position, mv, winner, moves)? {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }
}

impl<'t, B: SquareSet> Prover<'t, B> for Search<'_, '_> {
    fn wins(&mut self, position: &Position<'t, B>, winner: Color, moves: u32) -> Result<bool, Limit> {
        let wins = self.prove(position, winner, moves.min(DEEPEST) as u8)?;
        if wins || moves <= DEEPEST { Ok(wins) } else { Err(Limit::Depth) }
    }

    #[inline]
    fn allows(&self, after: &Position<'t, B>) -> bool {
        self.attack == Attack::AnyMove || after.in_check() || (!self.ends_in_check && after.finish().is_some())
    }

    /// The move that the proof began with, which costs next to nothing to find again.
    fn key(&mut self, position: &Position<'t, B>, moves: u32) -> Result<Option<Move>, Limit> {
        let us = position.turn();
        let moves = moves.min(DEEPEST) as u8;
        match self.proofs[us.index()].get(&position.fingerprint()) {
            Some(proof) if proof.at_most <= moves => Ok(Some(proof.best)),
            _ => self.first_to_serve(position, us, moves),
        }
    }

    fn answer(&mut self, position: &Position<'t, B>, stipulated: Option<u32>) -> Result<Answer, Limit> {
        let us = position.turn();
        let mut costs = [0; 2];
        for moves in 0..=stipulated.unwrap_or(u32::MAX) {
            let spent = self.budget.spent();
            if self.wins(position, us, moves)? {
                return Ok(Answer::Win(moves));
            }
            self.ruled_out = moves;
            costs = [costs[1], self.budget.spent() - spent];
            if let Some(most) = stipulated {
                if self.stops_if_hopeless && self.is_hopeless(costs, most - moves) {
                    return Err(Limit::Nodes);
                }
            } else if self.attack == Attack::AnyMove && self.wins(position, !us, moves)? {
                return Ok(Answer::Loss(moves));
            }
        }
        Ok(Answer::None)
    }
}
