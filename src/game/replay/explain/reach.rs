//! Works out why no piece can go where a move says.

use super::Explainer;
use crate::{
    rules::{
        board::{MovePattern, Square, SquareSet},
        engine::{Action, Kind},
        notation::san::{NO_LETTER, Step, UNSAID},
        play::resolve::Query,
        ruleset::describe,
    },
    words::list,
};

impl<B: SquareSet> Explainer<'_, '_, B> {
    /// Why no piece can make a plain move or capture.
    pub(super) fn why_no_step(&self, step: Step, Query { kinds, from, to }: Query<B>) -> String {
        let position = self.position;
        let [us, _] = self.sides();
        let pieces = |kind| position.pieces(position.turn(), kind) & from;
        let gap = |square| self.gap(square, to);
        let Some(kind) = kinds
            .iter()
            .flat_map(|kind| pieces(kind).squares())
            .min_by_key(|&from| gap(from))
            .map(|from| position.kind_at(from))
        else {
            let place = match (step.from_file, step.from_rank) {
                _ if step.is_coordinates() => return format!("{us} has no piece on {}", self.square(from.lowest())),
                _ if from == B::ALL => String::new(),
                (_, UNSAID) => format!(" on {}", self.file(from.lowest())),
                (UNSAID, rank) => format!(" on rank {rank}"),
                _ => format!(" on {}", self.square(from.lowest())),
            };
            return match kinds.iter().next() {
                Some(kind) => format!("{us} has no {}{place}", self.kind(kind)),
                None => self.no_letter(step.letter),
            };
        };
        if step.promotion != NO_LETTER && self.reader.letters_of_suffix(step).kind(step.promotion) == Kind::NONE {
            return self.no_letter(step.promotion);
        }
        self.why_unreached(pieces(kind), kind, to)
    }

    /// The files and ranks between two squares, added up.
    fn gap(&self, from: Square, to: Square) -> i8 {
        let (files, ranks) = self.position.laws().geometry.distance(from, to);
        files.abs() + ranks.abs()
    }

    /// Why none of some pieces of a kind can go to a square.
    fn why_unreached(&self, pieces: B, kind: Kind, to: Square) -> String {
        let position = self.position;
        let [us, _] = self.sides();
        let occupied = position.occupied();
        let in_range = |capture| pieces.squares().filter(move |&from| position.range_of(from, capture).has(to));
        let blocker = |from: Square| {
            let hurdles = (position.crossed(from, to) & occupied).squares();
            if from < to { hurdles.min() } else { hurdles.max() }
        };
        if position.side(position.turn()).has(to) && in_range(false).chain(in_range(true)).any(|from| from != to) {
            return format!("{us}'s own {} stands on {}", self.kind(position.kind_at(to)), self.square(to));
        }
        let hops = position.laws().piece(kind).has_pattern(|pattern| pattern.passage.is_hop());
        match (in_range(occupied.has(to)).next(), in_range(!occupied.has(to)).next()) {
            (Some(from), _) if let Some(spared) = self.spared(from, to) => {
                let verb = if spared == to { "take" } else { "hop over" };
                format!("{} cannot {verb} {}, which is of its own kind", self.piece(from), self.piece(spared))
            }
            (Some(from), _) if self.has_spent(from, to) => {
                format!("{} could go so only as its first move, and no longer has that", self.piece(from))
            }
            (Some(from), _) if !hops && let Some(blocker) = blocker(from) => {
                format!("{} is blocked by {}", self.piece(from), self.piece(blocker))
            }
            (None, Some(from)) if occupied.has(to) => {
                format!("{} is blocked by {}, which it cannot take that way", self.piece(from), self.piece(to))
            }
            (None, Some(from)) => format!(
                "{} goes to {} only to capture, and nothing can be taken there",
                self.piece(from),
                self.square(to)
            ),
            (from, _) => self.movement(from.map_or(pieces, B::of), to),
        }
    }

    /// A piece on the way, or at its end, that the one on `from` must spare for being of its own kind.
    fn spared(&self, from: Square, to: Square) -> Option<Square> {
        let position = self.position;
        let kind = position.kind_at(from);
        let mut way = (position.crossed(from, to) | B::of(to)).squares();
        way.find(|&square| position.laws().piece(kind).spares_own_kind && position.kind_at(square) == kind)
    }

    /// Whether only a first move would take the piece on `from` to `to`, and it has made one.
    fn has_spent(&self, from: Square, to: Square) -> bool {
        let position = self.position;
        let laws = self.position.laws();
        let kind = self.position.kind_at(from);
        let (files, ranks) = laws.geometry.distance(from, to);
        let reaches = |pattern: &MovePattern| {
            let after = |steps| (i16::from(pattern.files) * steps, i16::from(pattern.ranks) * steps);
            (1..=pattern.range.into()).any(|steps| after(steps) == (files.into(), ranks.into()))
        };
        let patterns = laws.piece(kind).patterns().map(|pattern| pattern.seen_by(position.turn()));
        laws.pawn != Some(kind)
            && !position.is_unmoved(from)
            && patterns.filter(reaches).all(|pattern| pattern.first_move)
    }

    /// How the likeliest of `pieces` moves, and where it can go.
    fn movement(&self, pieces: B, to: Square) -> String {
        const MOST_SQUARES: usize = 8;
        let position = self.position;
        let moves = position.legal_moves();
        let targets = |from| {
            moves
                .iter()
                .filter(move |mv| mv.from == from && matches!(mv.action, Action::Step | Action::EnPassant))
                .map(|mv| mv.to)
        };
        let gap = |square| self.gap(square, to);
        let from = pieces
            .squares()
            .min_by_key(|&from| (targets(from).map(gap).min().unwrap_or(i8::MAX), gap(from)))
            .unwrap_or_default();
        let reached = targets(from).fold(B::EMPTY, |set, to| set | B::of(to));
        let reach = match reached.count() as usize {
            0 => ", and has no move here".into(),
            1..=MOST_SQUARES => {
                format!(": it reaches {}", list(reached.squares().map(|square| self.square(square)), "and"))
            }
            _ => format!(", and does not reach {}", self.square(to)),
        };
        format!("{} {}{reach}", self.piece(from), describe::movement(self.reader.ruleset, position.kind_at(from)))
    }
}
