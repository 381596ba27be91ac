//! From pieces put anywhere to a position that can arise.

use super::{Kind, Piece, Position, Tables, movement::Aim, state::State};
use crate::rules::board::{Color, Square, SquareSet};

/// A position as someone describes it, not yet checked.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub pieces: Vec<(Square, Piece)>,
    pub promoted: Vec<Square>,
    pub in_hand: Vec<Piece>,
    pub turn: Color,
    pub halfmoves: u32,
    pub move_number: u32,
    pub checks_given: [u8; 2],
    /// Lets castling start from any file even where the laws fix it.
    pub free_castling: bool,
}

/// Why a setup cannot arise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Impossible {
    Kings {
        color: Color,
        found: u32,
    },
    /// A king or pawn stands where none can.
    Misplaced(Square, Piece),
    /// The side that has just moved is in check from this square.
    Check(Square),
}

impl<B: SquareSet> Tables<B> {
    /// One of the starting positions, the usual one being 0.
    #[inline]
    pub fn start(&self, start: usize) -> Position<'_, B> {
        Position { tables: self, state: self.starts[start].clone() }
    }

    pub fn start_count(&self) -> usize {
        self.starts.len()
    }

    /// Adds a starting position. The first says which sides have kings, and each where pieces may castle from.
    pub fn add_start<E>(
        &mut self,
        build: impl for<'t> FnOnce(&'t Self) -> Result<Position<'t, B>, E>,
    ) -> Result<(), E> {
        let mut position = build(self)?;
        let first_movers = self.laws.kinds().filter(|&kind| position.has_first_move(kind));
        position.state.unmoved |= first_movers.fold(B::EMPTY, |set, kind| set | position.state.by_kind[kind.slot()]);
        position.state.free_castling = self.laws.castling.is_some_and(|castling| castling.free);
        position.refresh();
        let state = position.state;
        self.starts.push(state);
        Ok(())
    }

    /// The position, without rights to castle or to take in passing.
    pub fn position(&self, setup: &Setup) -> Result<Position<'_, B>, Impossible> {
        let mut position = Position { tables: self, state: State::empty() };
        for &(square, piece) in &setup.pieces {
            position.state.put(square, piece);
        }
        for &(square, piece) in &setup.pieces {
            let at_home = self
                .starts
                .iter()
                .any(|start| start.kinds[square] == piece.kind && start.by_color[piece.color.index()].has(square));
            if !at_home && !self.can_stand(square, piece) {
                return Err(Impossible::Misplaced(square, piece));
            }
            position.state.unmoved |= B::of(square).when(at_home && position.has_first_move(piece.kind));
        }
        for color in Color::BOTH {
            let found = position.pieces(color, self.king).count();
            let expected = self.starts.first().map_or(found.min(1), |start| start.crowned[color.index()].into());
            if found != expected {
                return Err(Impossible::Kings { color, found });
            }
            position.state.crowned[color.index()] = found == 1;
        }
        let state = &mut position.state;
        for piece in &setup.in_hand {
            let held = &mut state.pockets[piece.color.index()][piece.kind.slot()];
            *held = held.saturating_add(1);
        }
        let promotes = self.laws.drops && self.pawn != Kind::NONE;
        state.promoted = setup.promoted.iter().fold(B::EMPTY, |set, &square| set | B::of(square)).when(promotes);
        state.turn = setup.turn;
        state.halfmoves = setup.halfmoves;
        state.ply = setup.move_number.saturating_sub(1).saturating_mul(2) + setup.turn.pick(0, 1);
        state.checks_given = setup.checks_given;
        state.free_castling = setup.free_castling || self.laws.castling.is_some_and(|castling| castling.free);
        position.refresh();
        match position.checkers(!setup.turn).squares().next() {
            Some(checker) => Err(Impossible::Check(checker)),
            None => Ok(position),
        }
    }

    /// Whether a piece could have come to a square on which it does not start.
    fn can_stand(&self, square: Square, piece: Piece) -> bool {
        let table = self.piece(piece.color, piece.kind);
        if piece.kind == self.pawn {
            // A starting position may put pawns on the first rank.
            let there = |start: &State<B>| {
                start.by_kind[self.pawn.slot()] & start.by_color[piece.color.index()] & self.first_rank(piece.color)
            };
            let behind = self.first_rank(piece.color).has(square)
                && self.starts.first().is_some_and(|start| there(start).none());
            let reachable = (table.origins.get(Aim::MOVE, square) | table.origins.get(Aim::CAPTURE, square)).any();
            !table.promotes_on.has(square) && (!behind || reachable)
        } else {
            piece.kind != self.king || table.drops_on.has(square)
        }
    }
}

impl<B: SquareSet> Position<'_, B> {
    /// Notes that the last move passed `square`, if a pawn can just have done so.
    pub fn grant_en_passant(&mut self, square: Square) -> bool {
        let them = !self.turn();
        let pawn = self.tables.pawn;
        let piece = self.tables.piece(them, pawn);
        if !piece.passes.has(square) {
            return false;
        }
        for to in self.pieces(them, pawn).squares() {
            let origins = piece.origins.get(Aim::MOVE, to) & self.tables.paths.behind(square, to) & !self.occupied();
            for from in origins.squares() {
                let crossed = self.crossed(from, to);
                if (crossed & self.occupied()).none() {
                    self.state.passer = to;
                    self.state.passed = crossed & piece.passes;
                    return true;
                }
            }
        }
        false
    }
}
