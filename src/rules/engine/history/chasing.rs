//! Perpetual chase, by the Asian rules of xiangqi.
//!
//! A move chases a piece if it makes a new threat to win it. Kings and pawns may threaten as they like, and a pawn
//! may be chased until it has gained its extra moves.

use super::trail::Trail;
use crate::rules::{
    board::{Color, Square, SquareSet},
    engine::{Move, Position, movement::Aim},
};

impl<B: SquareSet> Trail<'_, '_, B> {
    /// Whether White, and Black, chased one piece with every move of the cycle that starts after so many plies. The
    /// move that led to its first position counts as part of it.
    pub fn chasers(&self, start: usize) -> [bool; 2] {
        let (earlier, cycle) = self.plies.split_at(start.saturating_sub(1));
        let mut position = self.start.clone();
        for ply in earlier {
            position.play(ply.mv);
        }
        // By chaser: where those pieces stand that it has chased with every move so far.
        let mut pursued = [B::ALL; 2];
        for ply in cycle {
            let Move { from, to, .. } = ply.mv;
            let fleeing = &mut pursued[(!ply.mover).index()];
            *fleeing = (*fleeing & !(B::of(from) | B::of(to))) | B::of(to).when(fleeing.has(from));
            let next = position.after(ply.mv);
            pursued[ply.mover.index()] &= next.chased_by(ply.mv, &position);
            position = next;
        }
        pursued.map(B::any)
    }
}

impl<B: SquareSet> Position<'_, B> {
    /// The pieces that the move from `before` to here has chased.
    fn chased_by(&self, mv: Move, before: &Self) -> B {
        let prey = self.turn();
        let chaser = !prey;
        let quarry = self.quarry();
        let exempt = self.pieces(chaser, self.tables.king) | self.pieces(chaser, self.tables.pawn);
        let pinned = self.shields(prey, self.side(prey), Aim::CHECK);
        let mut chased = B::EMPTY;
        for from in (self.side(chaser) & !exempt).squares() {
            let was_on = if from == mv.to { mv.from } else { from };
            let attacked = self.attacks(B::of(from), quarry) & !before.attacks(B::of(was_on), quarry);
            chased |= attacked.those(|to| self.threatens(from, to, pinned));
        }

        let shields = self.shields(prey, B::ALL, Aim::CAPTURE) & !before.shields(prey, B::ALL, Aim::CAPTURE);
        // A protector that has just been pinned protects no longer.
        let free = self.side(chaser) & !self.shields(chaser, B::ALL, Aim::CAPTURE);
        chased |= self.attacks(free, self.attacks(shields & self.side(prey), quarry));
        // A capture that would uncover a check leaves only the king time to take back.
        for from in (shields & self.side(chaser)).squares() {
            chased |= self.attacks(B::of(from), self.side(prey)).those(|to| !self.king_takes_back(from, to));
        }
        chased
    }

    /// The pieces of the side to move that it is an offence to chase.
    fn quarry(&self) -> B {
        let prey = self.turn();
        let laws = self.laws();
        let pawns = self.pieces(prey, self.tables.pawn);
        let has_all_moves =
            |square| laws.piece(self.tables.pawn).strides.iter().all(|stride| stride.from.has(prey, square));
        (self.side(prey) & !self.pieces(prey, self.tables.king) & !pawns) | pawns.those(has_all_moves)
    }

    /// Whether the attack of the piece on `from` threatens to win the one on `to`.
    fn threatens(&self, from: Square, to: Square, pinned: B) -> bool {
        let prey = self.turn();
        let [attacker, victim] = [from, to].map(|square| self.kind_at(square));
        let value = |kind| self.laws().piece(kind).value;
        if value(attacker) > 0 && value(victim) > value(attacker) {
            return true;
        }
        let is_offer = attacker == victim && !pinned.has(to) && self.attacks(B::of(to), B::of(from)).any();
        if is_offer {
            return false;
        }
        let occupied = self.occupied() ^ B::of(from);
        let protectors = self.guards(prey, to, occupied) & !pinned;
        let would_face = |king| self.reaches(!prey, king, to, Aim::CHECK, occupied);
        protectors.none()
            || (protectors == self.pieces(prey, self.tables.king) && self.king(!prey).is_some_and(would_face))
    }

    /// Whether the king of the side to move could safely take a piece that went from `from` to `to`.
    fn king_takes_back(&self, from: Square, to: Square) -> bool {
        let prey = self.turn();
        let king = self.pieces(prey, self.tables.king);
        let occupied = self.occupied() ^ B::of(from) ^ king;
        self.attacks(king, B::of(to)).any() && (self.guards(!prey, to, occupied) & !B::of(from)).none()
    }

    /// The pieces of a side that could capture on a square when the pieces in the way are `occupied`.
    fn guards(&self, color: Color, square: Square, occupied: B) -> B {
        self.aiming_at(color, square).those(|from| self.reaches(color, from, square, Aim::CAPTURE, occupied))
    }
}
