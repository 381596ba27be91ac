//! The reference's endings and claims. Chasing, shuttling and counting are held to Fairy-Stockfish instead.

use super::board::Reference;
use crate::rules::{
    board::{Color, Outcome},
    engine::{Claim, ClaimRule, Ending, Finish, NoMen, PerpetualCheck, Piece, Repetition, Stalemate, Tiebreak},
};

impl Reference<'_> {
    fn points(&self, pieces: impl Iterator<Item = Piece>) -> u32 {
        pieces.map(|piece| u32::from(self.laws.piece(piece.kind).value)).sum()
    }

    fn held_by(&self, color: Color) -> impl Iterator<Item = Piece> {
        self.hands.iter().copied().filter(move |piece| piece.color == color)
    }

    fn tie(&self) -> Outcome {
        let halves = |color: Color| {
            2 * self.points(self.pieces(color).map(|(_, cell)| cell.piece)) + color.pick(0, self.laws.bonus_halves)
        };
        let wins = |&color: &Color| match self.laws.tiebreak {
            Tiebreak::None => false,
            Tiebreak::Points => halves(color) > halves(!color),
            Tiebreak::WhiteWins => color == Color::White,
            Tiebreak::BlackWins => color == Color::Black,
        };
        Color::BOTH.into_iter().find(wins).map_or(Outcome::Draw, Outcome::win)
    }

    /// The outcome if the side to move is stalemated.
    pub fn stalemate_outcome(&self) -> Outcome {
        let has_fewer = |&color: &Color| self.pieces(color).count() < self.pieces(!color).count();
        let winner = match self.laws.stalemate {
            Stalemate::Draw => None,
            Stalemate::StalematedLoses => Some(!self.turn),
            Stalemate::StalematedWins => Some(self.turn),
            Stalemate::FewerPiecesWin => Color::BOTH.into_iter().find(has_fewer),
        };
        winner.map_or(self.tie(), Outcome::win)
    }

    /// The first ending, in the usual order, that leaves no move. It knows no baring, and no answer at a goal.
    pub fn closing(&self) -> Option<Finish> {
        let laws = self.laws;
        let race = |ending, wins: &dyn Fn(Color) -> bool| match Vec::from_iter(
            Color::BOTH.into_iter().filter(|&color| wins(color)),
        )[..]
        {
            [] => None,
            [winner] => Some(Finish { ending, outcome: Outcome::win(winner) }),
            _ => Some(Finish { ending, outcome: Outcome::Draw }),
        };
        let has_king =
            |color| self.king(color).is_some() || self.held_by(color).any(|piece| Some(piece.kind) == laws.king);
        let has_nothing = |color| self.pieces(color).count() + self.held_by(color).count() == 0;
        let king_lost = if laws.explosions { Ending::KingExploded } else { Ending::KingCaptured };
        let tied = |ending, holds: bool| holds.then(|| Finish { ending, outcome: self.tie() });
        race(king_lost, &|color| self.crowned.contains(&!color) && !has_king(!color))
            .or(race(Ending::NoMen, &|color| {
                laws.no_men != NoMen::None && has_nothing(if laws.no_men == NoMen::Wins { color } else { !color })
            }))
            .or(race(Ending::GoalReached, &|color| self.has_arrived(color)))
            .or(race(Ending::CheckCount, &|color| {
                laws.check_limit.is_some_and(|limit| self.checks[color.index()] >= limit)
            }))
            .or(tied(Ending::Bikjang, self.passes > 0 && self.is_bikjang()))
            .or(tied(Ending::BothPassed, self.passes > 1))
    }

    fn has_arrived(&self, color: Color) -> bool {
        self.laws.goal.is_some_and(|goal| {
            let there = || {
                self.pieces(color)
                    .filter(|&(square, cell)| goal.zone.has(color, square) && goal.pieces.has(cell.piece.kind))
            };
            let may_lose_one = goal.safe && there().any(|(square, _)| self.attackers(!color, square).next().is_some());
            there().count() >= usize::from(goal.count) + usize::from(may_lose_one)
        })
    }

    /// Whether it has the same pieces as another, on the board and in hand, and the same side to move.
    fn looks_like(&self, other: &Self) -> bool {
        self.turn == other.turn
            && self.laws.geometry.squares().all(|square| self.piece_at(square) == other.piece_at(square))
            && self.hands.iter().chain(&other.hands).all(|&piece| self.in_hand(piece) == other.in_hand(piece))
    }

    /// The repetition, perpetual check and impasse that may be claimed at the end of a game in which no piece has
    /// special rights.
    pub fn claims(game: &[Self]) -> Vec<(Claim, Outcome)> {
        let last = game.last().unwrap();
        let laws = &last.laws.claims;
        let us = last.turn;
        let mut claims = Vec::new();
        let mut visits = (0..game.len()).rev().filter(|&ply| game[ply].looks_like(last));
        if let Some(first) = visits.nth(usize::from(laws.repetition_count) - 1) {
            let repeated = match laws.repetition {
                Repetition::Draw => last.tie(),
                Repetition::RepeaterLoses => Outcome::win(us),
                Repetition::RepeaterWins => Outcome::win(!us),
                Repetition::WhiteLoses => Outcome::BlackWins,
                Repetition::BlackLoses => Outcome::WhiteWins,
            };
            claims.extend(laws.has(ClaimRule::Repetition).then_some((Claim::Repetition, repeated)));
            let is_hounded = |&color: &Color| {
                game[first + 1..].iter().all(|position| position.turn != color || position.in_check(color))
            };
            let outcome = match Vec::from_iter(Color::BOTH.into_iter().filter(is_hounded))[..] {
                [] => None,
                [victim] if laws.perpetual_check == PerpetualCheck::Loses => Some(Outcome::win(victim)),
                _ => Some(last.tie()),
            };
            claims.extend(
                outcome.filter(|_| laws.has(ClaimRule::PerpetualCheck)).map(|outcome| (Claim::PerpetualCheck, outcome)),
            );
        }
        claims
            .extend((laws.has(ClaimRule::Impasse) && last.may_declare()).then_some((Claim::Impasse, Outcome::win(us))));
        claims
    }

    fn may_declare(&self) -> bool {
        let us = self.turn;
        let needed = self.laws.claims.impasse;
        let king = self.king(us).filter(|&king| needed.zone.has(us, king));
        let others = || {
            self.pieces(us)
                .filter(|&(square, _)| needed.zone.has(us, square) && Some(square) != king)
                .map(|(_, cell)| cell.piece)
        };
        king.is_some()
            && !self.in_check(us)
            && others().count() >= needed.pieces.into()
            && self.points(others().chain(self.held_by(us))) >= needed.points[us.index()].into()
    }
}
