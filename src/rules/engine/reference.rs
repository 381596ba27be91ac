//! The reference for tests: moves made forwards on a plain array, straight from the laws, with no table
//! and no shortcut. Tests hold the engine to it.

use super::{Action, Kind, Laws, Move, Piece, Position, Stalemate};
use crate::rules::board::{Color, Geometry, MovePattern, Passage, Square, SquareSet};

#[derive(Clone)]
pub(crate) struct Reference<'l> {
    laws: &'l Laws,
    cells: Vec<Option<Occupant>>,
    turn: Color,
    hands: Vec<Piece>,
    /// The squares that a pawn has just passed, and where it stands.
    passed: Option<(Vec<Square>, Square)>,
}

#[derive(Clone, Copy)]
struct Occupant {
    piece: Piece,
    unmoved: bool,
    promoted: bool,
}

impl<B: SquareSet> Position<'_, B> {
    /// Whether every field is the same, those that only speed things up too.
    pub fn is_identical(&self, other: &Self) -> bool {
        self.state == other.state
    }

    /// Whether a legal move leaves the state that is found by working all out afresh, and closes the game alike.
    pub fn plays_as_in_full(&self, mv: Move) -> bool {
        let mut next = self.after(mv);
        let mut afresh = self.clone();
        afresh.play_in_full(mv);
        // The square of a king that was taken means nothing.
        for color in Color::BOTH.into_iter().filter(|&color| afresh.king(color).is_none()) {
            next.state.kings[color.index()] = afresh.state.kings[color.index()];
        }
        next.is_identical(&afresh) && next.is_closed() == afresh.is_closed_in_full()
    }
}

impl<'l> Reference<'l> {
    /// From one of a ruleset's arrays. After that the two share nothing.
    pub fn new<B: SquareSet>(start: &Position<'l, B>) -> Reference<'l> {
        let cell = |square| {
            start.piece_at(square).map(|piece| Occupant {
                piece,
                unmoved: start.state.unmoved.has(square),
                promoted: false,
            })
        };
        Reference {
            laws: start.laws(),
            cells: start.laws().geometry.squares().map(cell).collect(),
            turn: start.turn(),
            hands: Vec::new(),
            passed: None,
        }
    }

    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.cells[square.index()].map(|cell| cell.piece)
    }

    fn pieces(&self, color: Color) -> impl Iterator<Item = (Square, Occupant)> {
        self.laws.geometry.squares().filter_map(move |square| {
            Some((square, self.cells[square.index()].filter(|cell| cell.piece.color == color)?))
        })
    }

    fn king(&self, color: Color) -> Option<Square> {
        self.pieces(color).find(|(_, cell)| Some(cell.piece.kind) == self.laws.king).map(|(square, _)| square)
    }

    fn is_in(&self, zone: u128, color: Color, square: Square) -> bool {
        zone.has(self.laws.geometry.seen_by(color, square))
    }

    fn touch(&self, one: Square, other: Square) -> bool {
        let (files, ranks) = self.laws.geometry.distance(one, other);
        files.abs().max(ranks.abs()) == 1
    }

    /// Where the piece on `from` could land, whatever stands there, by its moves or by its captures.
    fn landings(&self, from: Square, cell: Occupant, capture: bool) -> Vec<Square> {
        let geometry = self.laws.geometry;
        let Piece { color, kind } = cell.piece;
        let is_occupied = |square: Square| self.piece_at(square).is_some();
        let mut landings = Vec::new();
        for &(pattern, zone) in &self.laws.piece(kind).patterns {
            let pattern = pattern.seen_by(color);
            let is_spent = pattern.first_move && !cell.unmoved && self.laws.pawn != Some(kind);
            let mut legs = MovePattern::crossings(pattern.files, pattern.ranks)
                .filter_map(|(files, ranks)| geometry.offset(from, files, ranks));
            if !pattern.serves(capture)
                || !self.is_in(zone, color, from)
                || is_spent
                || (pattern.passage == Passage::Lame && legs.any(is_occupied))
            {
                continue;
            }
            let mut at = from;
            let mut hurdles = 0;
            let mut just_hopped = false;
            for _ in 0..pattern.range {
                let Some(next) = geometry.offset(at, pattern.files, pattern.ranks) else { break };
                at = next;
                let lands = match pattern.passage {
                    Passage::Open | Passage::Lame => hurdles == 0,
                    Passage::Screened => hurdles == 1,
                    Passage::Hop => hurdles == 1 && just_hopped,
                };
                landings.extend((lands && self.is_in(self.laws.piece(kind).confined_to, color, at)).then_some(at));
                just_hopped = is_occupied(at);
                hurdles += usize::from(just_hopped);
            }
        }
        landings
    }

    pub fn in_check(&self, color: Color) -> bool {
        let Some(king) = self.king(color).filter(|_| self.laws.king_safety) else { return false };
        let other_king = self.king(!color);
        if self.laws.explosions && other_king.is_some_and(|other| self.touch(king, other)) {
            return false;
        }
        let faces = |other: Square| {
            let (files, ranks) = self.laws.geometry.distance(king, other);
            files == 0
                && (1..ranks.abs()).all(|step| {
                    self.laws
                        .geometry
                        .offset(king, 0, step * ranks.signum())
                        .and_then(|square| self.piece_at(square))
                        .is_none()
                })
        };
        let mut attackers =
            self.pieces(!color).filter(|&(from, _)| !(self.laws.explosions && Some(from) == other_king));
        (!self.laws.facing_kings && other_king.is_some_and(faces))
            || attackers.any(|(from, cell)| self.landings(from, cell, true).contains(&king))
    }

    fn steps(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        for (from, cell) in self.pieces(self.turn) {
            let kind = cell.piece.kind;
            let is_pawn = self.laws.pawn == Some(cell.piece.kind);
            let captures = self.landings(from, cell, true);
            let is_passed = |to: &Square| {
                is_pawn
                    && self.piece_at(*to).is_none()
                    && self.passed.as_ref().is_some_and(|(passed, _)| passed.contains(to))
            };
            let quiet = self
                .landings(from, cell, false)
                .into_iter()
                .filter(|&to| self.piece_at(to).is_none() && !(is_passed(&to) && captures.contains(&to)));
            let taking =
                captures.iter().copied().filter(|&to| self.piece_at(to).is_some_and(|piece| piece.color != self.turn));
            let passing =
                captures.iter().copied().filter(is_passed).map(|to| Move::new(Action::EnPassant, kind, from, to));
            for mv in quiet.chain(taking).map(|to| Move::new(Action::Step, kind, from, to)).chain(passing) {
                if is_pawn && !self.laws.promotion.is_empty() && self.is_in(self.laws.promotion_zone, self.turn, mv.to)
                {
                    moves.extend(self.laws.promotion.iter().map(|&promotion| Move { promotion, ..mv }));
                } else {
                    moves.push(mv);
                }
            }
        }
        moves
    }

    fn drops(&self) -> impl Iterator<Item = Move> {
        let geometry = self.laws.geometry;
        self.hands.iter().filter(|piece| piece.color == self.turn).flat_map(move |&Piece { color, kind }| {
            let is_barred = move |to| {
                let promotes = !self.laws.promotion.is_empty() && self.is_in(self.laws.promotion_zone, color, to);
                self.laws.pawn == Some(kind) && (promotes || geometry.rank(geometry.seen_by(color, to)) == 0)
            };
            let is_open = move |&to: &Square| {
                self.piece_at(to).is_none()
                    && self.is_in(self.laws.piece(kind).confined_to, color, to)
                    && !is_barred(to)
            };
            geometry.squares().filter(is_open).map(move |to| Move::new(Action::Drop, kind, to, to))
        })
    }

    fn castled(&self, mv: Move) -> (Square, Square) {
        let castling = self.laws.castling.unwrap();
        let geometry = self.laws.geometry;
        let [short, long] = castling.files;
        let is_mirrored = castling.mirrored && geometry.file(mv.from) < geometry.files / 2;
        let seen = |file| if is_mirrored { geometry.files - 1 - file } else { file };
        let at = |file| geometry.square(seen(file), geometry.rank(mv.from)).unwrap();
        let is_short = seen(geometry.file(mv.to)) > seen(geometry.file(mv.from));
        if is_short { (at(short), at(short - 1)) } else { (at(long), at(long + 1)) }
    }

    fn castles(&self) -> Vec<Move> {
        let Some(castling) = self.laws.castling else { return Vec::new() };
        let unmoved = |kind| self.pieces(self.turn).filter(move |(_, cell)| cell.piece.kind == kind && cell.unmoved);
        let Some((king, _)) = unmoved(castling.king).next() else { return Vec::new() };
        let partners = unmoved(castling.partner);
        let span = |one: Square, other: Square| (one.0.min(other.0)..=one.0.max(other.0)).map(Square);
        let is_open = |&mv: &Move| {
            let (king_to, partner_to) = self.castled(mv);
            let is_clear = span(king, king_to)
                .chain(span(mv.to, partner_to))
                .all(|square| square == king || square == mv.to || self.piece_at(square).is_none());
            let is_safe = |square: Square| {
                let mut walked = self.clone();
                walked.cells[square.index()] = walked.cells[king.index()].take();
                !walked.in_check(self.turn)
            };
            is_clear && span(king, king_to).filter(|&square| square != king_to || square == king).all(is_safe)
        };
        partners.map(|(partner, _)| Move::new(Action::Castle, castling.king, king, partner)).filter(is_open).collect()
    }

    fn takes(&self, mv: Move) -> bool {
        mv.action == Action::EnPassant || (mv.action == Action::Step && self.piece_at(mv.to).is_some())
    }

    /// In order, and whether or not an ending has closed the game.
    pub fn legal_moves(&self) -> Vec<Move> {
        let us = self.turn;
        let is_safe = |&mv: &Move| {
            let next = self.after(mv);
            let lost = |color| self.king(color).is_some() && next.king(color).is_none();
            let blasts_king = self.laws.explosions && lost(!us);
            !lost(us) && (blasts_king || (!next.in_check(us) && (self.laws.giving_check || !next.in_check(!us))))
        };
        let mut moves: Vec<_> =
            self.steps().into_iter().chain(self.drops()).chain(self.castles()).filter(is_safe).collect();
        if self.laws.forced_capture && moves.iter().any(|&mv| self.takes(mv)) {
            moves.retain(|&mv| self.takes(mv));
        }
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    /// Who wins if the side to move is stalemated.
    pub fn stalemate_winner(&self) -> Option<Color> {
        let count = |color| self.pieces(color).count();
        match self.laws.stalemate {
            Stalemate::Draw => None,
            Stalemate::StalematedLoses => Some(!self.turn),
            Stalemate::StalematedWins => Some(self.turn),
            Stalemate::FewerPiecesWin => Color::BOTH.into_iter().find(|&color| count(color) < count(!color)),
        }
    }

    pub fn after(&self, mv: Move) -> Reference<'l> {
        let laws = self.laws;
        let us = self.turn;
        let mut next = Reference { turn: !us, passed: None, ..self.clone() };
        let fresh = |kind, promoted| Some(Occupant { piece: Piece { color: us, kind }, unmoved: false, promoted });
        match mv.action {
            Action::Null => {}
            Action::Drop => {
                next.hands.swap_remove(
                    self.hands.iter().position(|&piece| piece == Piece { color: us, kind: mv.kind }).unwrap(),
                );
                next.cells[mv.to.index()] = fresh(mv.kind, false);
            }
            Action::Castle => {
                let (king_to, partner_to) = self.castled(mv);
                let [king, partner] =
                    [mv.from, mv.to].map(|square| next.cells[square.index()].take().unwrap().piece.kind);
                next.cells[king_to.index()] = fresh(king, false);
                next.cells[partner_to.index()] = fresh(partner, false);
            }
            Action::Step | Action::EnPassant => {
                let mover = next.cells[mv.from.index()].take().unwrap();
                let victim = if mv.action == Action::EnPassant { self.passed.as_ref().unwrap().1 } else { mv.to };
                let taken = next.cells[victim.index()].take();
                let kind = mv.promotion.some().unwrap_or(mv.kind);
                next.cells[mv.to.index()] = fresh(kind, mover.promoted || mv.promotion != Kind::NONE);
                if let Some(taken) = taken
                    && laws.drops
                {
                    next.hands.push(Piece {
                        color: us,
                        kind: if taken.promoted { laws.pawn.unwrap() } else { taken.piece.kind },
                    });
                }
                for square in laws.geometry.squares().filter(|_| laws.explosions && taken.is_some()) {
                    let is_caught = |cell: &mut Occupant| {
                        square == mv.to || (self.touch(square, mv.to) && Some(cell.piece.kind) != laws.pawn)
                    };
                    next.cells[square.index()].take_if(is_caught);
                }
                if laws.en_passant && laws.pawn == Some(kind) && next.piece_at(mv.to).is_some() {
                    let (files, ranks) = laws.geometry.distance(mv.from, mv.to);
                    let crossed = MovePattern::crossings(files, ranks)
                        .filter_map(|(files, ranks)| laws.geometry.offset(mv.from, files, ranks));
                    next.passed = Some((
                        crossed.filter(|&square| laws.geometry.rank(laws.geometry.seen_by(us, square)) != 1).collect(),
                        mv.to,
                    ));
                }
            }
        }
        next
    }
}

impl Geometry {
    /// The square so many files right and ranks up, if the board has it.
    fn offset(self, square: Square, files: i8, ranks: i8) -> Option<Square> {
        self.square(self.file(square).checked_add_signed(files)?, self.rank(square).checked_add_signed(ranks)?)
    }
}
