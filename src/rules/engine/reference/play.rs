//! The reference's way to make a move.

use super::board::{Occupant, Reference};
use crate::rules::{
    board::{MovePattern, Square},
    engine::{Action, Kind, Move, Piece},
};

impl<'l> Reference<'l> {
    pub fn after(&self, mv: Move) -> Reference<'l> {
        let laws = self.laws;
        let us = self.turn;
        let mut next = Reference { passed: None, ..self.clone() };
        match mv.action {
            Action::Null | Action::Pass => {}
            Action::Drop => {
                next.enter(mv.kind, mv.to);
                next.grant_castling(mv.to);
            }
            Action::Castle => {
                let (king_to, partner_to) = self.castled(mv);
                let [king, partner] =
                    [mv.from, mv.to].map(|square| next.cells[square.index()].take().unwrap().piece.kind);
                next.put(king_to, king, false);
                next.put(partner_to, partner, false);
            }
            Action::Step | Action::EnPassant | Action::Promote => {
                next.carry(mv, if mv.action == Action::EnPassant { self.passed.as_ref().unwrap().1 } else { mv.to });
            }
        }
        if let Some(gated) = mv.gated.some() {
            next.enter(gated, mv.gate);
        }

        let is_ordinary = matches!(mv.action, Action::Step | Action::EnPassant | Action::Drop);
        let range = |capture| {
            if is_ordinary { self.range(Piece { color: us, kind: mv.kind }, mv.to, capture) } else { Vec::new() }
        };
        for square in range(true) {
            if let Some(cell) = next.cells[square.index()].as_mut().filter(|cell| cell.piece.color != us) {
                cell.unmoved &= laws.piece(cell.piece.kind).first_moves_lost_to != Some(mv.kind);
            }
        }
        let is_for_good = self.takes(mv)
            || mv.promotion != Kind::NONE
            || (mv.action == Action::Drop && !laws.captures_to_hand)
            || (is_ordinary && laws.piece(mv.kind).resets_clock && !range(false).contains(&mv.from));
        next.halfmoves = if is_for_good { 0 } else { self.halfmoves + 1 };
        next.passes = if mv.action == Action::Pass { self.passes + 1 } else { 0 };
        next.checks[us.index()] += u8::from(laws.check_limit.is_some() && next.in_check(!us));
        next.turn = !us;
        next
    }

    fn put(&mut self, square: Square, kind: Kind, promoted: bool) {
        self.cells[square.index()] =
            Some(Occupant { piece: Piece { color: self.turn, kind }, unmoved: false, promoted });
    }

    fn enter(&mut self, kind: Kind, square: Square) {
        let held = self.hands.iter().position(|&piece| piece == Piece { color: self.turn, kind });
        self.hands.swap_remove(held.unwrap());
        self.put(square, kind, false);
    }

    /// A king on its file and a partner in a corner may castle, if one of them has just been dropped.
    fn grant_castling(&mut self, dropped: Square) {
        let laws = self.laws;
        let Some((castling, king_file)) = laws.castling.and_then(|castling| Some((castling, castling.dropped_king?)))
        else {
            return;
        };
        let at = |file| laws.geometry.seen_by(self.turn, laws.geometry.square(file, laws.home_rank).unwrap());
        for pair in [0, laws.geometry.files - 1].map(|corner| [at(king_file), at(corner)]) {
            let pieces = [castling.king, castling.partner].map(|kind| Some(Piece { color: self.turn, kind }));
            if pair.contains(&dropped) && pair.map(|square| self.piece_at(square)) == pieces {
                for square in pair {
                    self.cells[square.index()].as_mut().unwrap().unmoved = true;
                }
            }
        }
    }

    fn carry(&mut self, mv: Move, victim: Square) {
        let laws = self.laws;
        let geometry = laws.geometry;
        let us = self.turn;
        let mover = self.cells[mv.from.index()].take().unwrap();
        let taken = self.cells[victim.index()].take();
        let kind = mv.promotion.some().unwrap_or(mv.kind);
        self.put(mv.to, kind, mv.promotion.some().map_or(mover.promoted, |chosen| !laws.is_promoted_form(chosen)));
        if let Some(Occupant { piece, promoted, .. }) = taken.filter(|_| laws.captures_to_hand) {
            let began_as = laws.pawn.filter(|_| promoted).or(laws.piece(piece.kind).unpromoted);
            self.hands.push(Piece { color: us, kind: began_as.filter(|_| laws.demotion).unwrap_or(piece.kind) });
        }
        for square in geometry.squares().filter(|_| laws.explosions && taken.is_some()) {
            let is_beside = self.touch(square, mv.to);
            self.cells[square.index()]
                .take_if(|cell| square == mv.to || (is_beside && Some(cell.piece.kind) != laws.pawn));
        }
        if let Some(rule) = laws.en_passant.filter(|_| laws.pawn == Some(kind) && self.piece_at(mv.to).is_some()) {
            let (files, ranks) = geometry.distance(mv.from, mv.to);
            let crossed = MovePattern::crossings(files, ranks)
                .filter_map(|(files, ranks)| geometry.offset(mv.from, files, ranks));
            self.passed = Some((crossed.filter(|&square| rule.zone.has(us, square)).collect(), mv.to));
        }
    }

    pub(super) fn castled(&self, mv: Move) -> (Square, Square) {
        let castling = self.laws.castling.unwrap();
        let geometry = self.laws.geometry;
        let [short, long] = castling.files;
        let is_mirrored = castling.mirrored && geometry.file(mv.from) < geometry.files / 2;
        let seen = |file| if is_mirrored { geometry.files - 1 - file } else { file };
        let at = |file| geometry.square(seen(file), geometry.rank(mv.from)).unwrap();
        let is_short = seen(geometry.file(mv.to)) > seen(geometry.file(mv.from));
        if is_short { (at(short), at(short - 1)) } else { (at(long), at(long + 1)) }
    }
}
