//! The reference's legal moves.

use super::board::{Occupant, Reference};
use crate::rules::{
    board::Square,
    engine::{Action, CheckedKing, Kind, Move, Passing, Piece},
};

impl Reference<'_> {
    fn own(&self, kind: Kind) -> Piece {
        Piece { color: self.turn, kind }
    }

    /// Whether the laws keep the mover's piece off a square from which it could never move.
    fn is_dead(&self, kind: Kind, square: Square) -> bool {
        !self.laws.dead_pieces
            && [false, true].into_iter().all(|capture| self.range(self.own(kind), square, capture).is_empty())
    }

    /// What a kind may become, of those that are not at their limit.
    fn open_choices(&self, kind: Kind) -> impl Iterator<Item = Kind> {
        let has_room = |&choice: &Kind| {
            self.laws
                .piece(choice)
                .promotion_limit
                .is_none_or(|limit| self.squares(self.turn, choice).count() < limit.into())
        };
        self.laws.choices(kind).iter().copied().filter(has_room)
    }

    fn steps(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        for (from, cell) in self.pieces(self.turn) {
            let kind = cell.piece.kind;
            let captures = self.landings(from, cell, true);
            let is_passed = |to: &Square| {
                self.laws.pawn == Some(kind) && self.passed.as_ref().is_some_and(|(passed, _)| passed.contains(to))
            };
            let is_empty = |to: &Square| self.piece_at(*to).is_none();
            let quiet = self
                .landings(from, cell, false)
                .into_iter()
                .filter(|to| is_empty(to) && !(is_passed(to) && captures.contains(to)));
            let taking =
                captures.iter().copied().filter(|&to| self.piece_at(to).is_some_and(|piece| piece.color != self.turn));
            let passing = captures
                .iter()
                .filter(|to| is_passed(to) && is_empty(to))
                .map(|&to| Move::new(Action::EnPassant, kind, from, to));
            let steps = quiet.chain(taking).map(|to| Move::new(Action::Step, kind, from, to));
            moves.extend(steps.chain(passing).flat_map(|mv| self.promoted_or_not(mv)));
        }
        moves
    }

    fn promoted_or_not(&self, mv: Move) -> Vec<Move> {
        let laws = self.laws;
        if mv.action == Action::EnPassant && laws.en_passant.is_some_and(|rule| !rule.promotes) {
            return vec![mv];
        }
        let promotion = laws.piece(mv.kind).promotion.as_ref().filter(|promotion| {
            let is_in_zone = promotion.zone.has(self.turn, mv.to)
                || (promotion.on_leaving && promotion.zone.has(self.turn, mv.from));
            is_in_zone && !(laws.promotion_as_move && laws.pawn == Some(mv.kind))
        });
        let may_stay = promotion.is_none_or(|promotion| !promotion.is_forced) && !self.is_dead(mv.kind, mv.to);
        let promoted =
            self.open_choices(mv.kind).filter(|_| promotion.is_some()).map(|promotion| Move { promotion, ..mv });
        promoted.chain(may_stay.then_some(mv)).collect()
    }

    /// The promotions that are moves of their own.
    fn promotions(&self) -> Vec<Move> {
        let us = self.turn;
        let Some(pawn) = self.laws.pawn.filter(|_| self.laws.promotion_as_move) else { return Vec::new() };
        let zone = self.laws.piece(pawn).promotion.as_ref().unwrap().zone;
        let mut moves = Vec::new();
        for from in self.squares(us, pawn).filter(|&from| zone.has(us, from) || self.squares(us, pawn).count() == 1) {
            for promotion in self.open_choices(pawn) {
                let cell = Occupant { piece: self.own(promotion), ..self.cells[from.index()].unwrap() };
                let targets = self.landings(from, cell, false).into_iter().filter(|&to| self.piece_at(to).is_none());
                moves.extend(
                    targets.chain([from]).map(|to| Move { promotion, ..Move::new(Action::Promote, pawn, from, to) }),
                );
            }
        }
        moves.retain(|&mv| {
            let next = self.after(mv);
            let attacked = next.landings(mv.to, next.cells[mv.to.index()].unwrap(), true);
            !next.in_check(!us) && !next.pieces(!us).any(|(square, _)| attacked.contains(&square))
        });
        moves
    }

    /// Whether a piece from the hand may be put on a square, were that empty.
    fn may_enter(&self, kind: Kind, to: Square) -> bool {
        let own = self.laws.piece(kind);
        (own.drop_zone & own.confined_to).has(self.turn, to) && !self.is_dead(kind, to)
    }

    fn held(&self) -> impl Iterator<Item = Kind> {
        self.laws.kinds().filter(|&kind| self.in_hand(self.own(kind)) > 0)
    }

    fn drops(&self) -> impl Iterator<Item = Move> {
        let drops = |kind| self.laws.geometry.squares().map(move |to| Move::new(Action::Drop, kind, to, to));
        self.held().filter(|_| self.laws.drops).flat_map(drops).filter(|&mv| self.may_drop(mv))
    }

    fn may_drop(&self, mv: Move) -> bool {
        let laws = self.laws;
        let own = laws.piece(mv.kind);
        let on_file =
            self.squares(self.turn, mv.kind).filter(|&square| laws.geometry.file(square) == laws.geometry.file(mv.to));
        if self.piece_at(mv.to).is_some()
            || !self.may_enter(mv.kind, mv.to)
            || own.drops_per_file.is_some_and(|most| on_file.count() >= most.into())
        {
            return false;
        }
        let is_barred_check = || {
            let next = self.after(mv);
            next.in_check(!self.turn) && (!laws.drop_check || (!next.in_check(self.turn) && next.is_stuck()))
        };
        laws.kinds().filter(|&kind| laws.piece(kind).both_colours).all(|kind| self.keeps_both_colours(kind, mv))
            && ((laws.drop_check && own.drop_mate) || !is_barred_check())
    }

    /// Whether a drop puts no more than its half of a kind on one colour, and leaves room for half on each.
    fn keeps_both_colours(&self, kind: Kind, mv: Move) -> bool {
        let geometry = self.laws.geometry;
        let total = self.squares(self.turn, kind).count() + self.in_hand(self.own(kind));
        let placed = |dark| self.squares(self.turn, kind).filter(|&square| geometry.is_dark(square) == dark).count();
        let is_free =
            |&square: &Square| square != mv.to && self.piece_at(square).is_none() && self.may_enter(kind, square);
        let room = |dark| geometry.squares().filter(is_free).filter(|&square| geometry.is_dark(square) == dark).count();
        if mv.kind == kind {
            2 * placed(geometry.is_dark(mv.to)) < total
        } else {
            [false, true].into_iter().all(|dark| placed(dark) + room(dark) >= total / 2)
        }
    }

    fn castles(&self) -> Vec<Move> {
        let Some(castling) = self.laws.castling else { return Vec::new() };
        let unmoved = |kind| self.squares(self.turn, kind).filter(|square| self.cells[square.index()].unwrap().unmoved);
        let Some(king) = unmoved(castling.king).next() else { return Vec::new() };
        let span = |one: Square, other: Square| (one.0.min(other.0)..=one.0.max(other.0)).map(Square);
        let is_open = |&mv: &Move| {
            let (king_to, partner_to) = self.castled(mv);
            let mut travelled = span(king, king_to).chain(span(mv.to, partner_to));
            let is_safe = |square: Square| {
                let mut walked = self.clone();
                walked.cells[square.index()] = walked.cells[king.index()].take();
                !walked.in_check(self.turn)
            };
            travelled.all(|square| square == king || square == mv.to || self.piece_at(square).is_none())
                && span(king, king_to).filter(|&square| square != king_to || square == king).all(is_safe)
        };
        unmoved(castling.partner)
            .map(|partner| Move::new(Action::Castle, castling.king, king, partner))
            .filter(is_open)
            .collect()
    }

    /// A legal move with each piece that may enter behind it.
    fn gatings(&self, mv: Move) -> Vec<Move> {
        let left = match mv.action {
            Action::Step if self.laws.gating && mv.promotion == Kind::NONE => vec![mv.from],
            Action::Castle if self.laws.gating => vec![mv.from, mv.to],
            _ => return Vec::new(),
        };
        let is_open =
            |gate: &Square| self.cells[gate.index()].unwrap().unmoved && self.after(mv).piece_at(*gate).is_none();
        let gatings =
            left.into_iter().filter(is_open).flat_map(|gate| self.held().map(move |gated| Move { gated, gate, ..mv }));
        gatings.filter(|&mv| self.may_enter(mv.gated, mv.gate) && self.is_safe(mv)).collect()
    }

    fn pass(&self) -> Option<Move> {
        let square = self.king(self.turn).or(self.pieces(self.turn).next().map(|(square, _)| square))?;
        let pass = Move::new(Action::Pass, self.piece_at(square)?.kind, square, square);
        (self.is_bikjang() || self.is_safe(pass)).then_some(pass)
    }

    /// Whether a move does to each king only what the laws allow.
    fn is_safe(&self, mv: Move) -> bool {
        let us = self.turn;
        let next = self.after(mv);
        let lost = |color| self.king(color).is_some() && next.king(color).is_none();
        if lost(us) || (self.laws.explosions && lost(!us)) {
            return !lost(us);
        }
        !next.in_check(us)
            && self.may_flee(mv)
            && !(self.is_bikjang() && next.is_bikjang())
            && (self.laws.giving_check || !next.in_check(!us))
    }

    fn may_flee(&self, mv: Move) -> bool {
        if mv.action != Action::Step || self.laws.king != Some(mv.kind) || !self.in_check(self.turn) {
            return true;
        }
        let moved = Occupant { unmoved: false, ..self.cells[mv.from.index()].unwrap() };
        match self.laws.checked_king {
            CheckedKing::MovesFreely => true,
            CheckedKing::NoFirstMove => self.landings(mv.from, moved, self.takes(mv)).contains(&mv.to),
            CheckedKing::OnlyCaptures => self.attackers(!self.turn, mv.from).eq([mv.to]),
        }
    }

    pub(super) fn takes(&self, mv: Move) -> bool {
        mv.action == Action::EnPassant || (mv.action == Action::Step && self.piece_at(mv.to).is_some())
    }

    fn is_stuck(&self) -> bool {
        !self.steps().into_iter().any(|mv| self.is_safe(mv)) && self.legal_moves().is_empty()
    }

    /// In order, and whether or not an ending has closed the game.
    pub fn legal_moves(&self) -> Vec<Move> {
        let laws = self.laws;
        let mut moves = [self.steps(), self.drops().collect(), self.castles(), self.promotions()].concat();
        moves.retain(|&mv| self.is_safe(mv));
        moves.extend(Vec::from_iter(moves.iter().flat_map(|&mv| self.gatings(mv))));
        if laws.passing == Passing::Allowed || (laws.passing == Passing::IfStuck && moves.is_empty()) {
            moves.extend(self.pass());
        }
        if laws.forced_capture && moves.iter().any(|&mv| self.takes(mv)) {
            moves.retain(|&mv| self.takes(mv));
        }
        if laws.forced_drop && moves.iter().any(|mv| mv.action == Action::Drop) {
            moves.retain(|mv| mv.action == Action::Drop);
        }
        moves.sort_unstable();
        moves.dedup();
        moves
    }
}
