//! From pieces put anywhere to a position that can arise.

use super::{Piece, Position, Tables, movement::Aim, state::State};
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
    /// The plies to which the game is being counted, or 0. `halfmoves` is then the count so far.
    pub count_limit: u16,
    /// Lets castling start from any file even where the laws fix it.
    pub free_castling: bool,
}

impl Setup {
    /// Pieces on the board, with White to make the first move.
    pub fn of(pieces: Vec<(Square, Piece)>) -> Setup {
        Setup {
            pieces,
            promoted: Vec::new(),
            in_hand: Vec::new(),
            turn: Color::White,
            halfmoves: 0,
            move_number: 1,
            checks_given: [0; 2],
            count_limit: 0,
            free_castling: false,
        }
    }
}

/// Why a setup cannot arise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Impossible {
    Kings {
        color: Color,
        found: u32,
    },
    /// A piece stands where none of its kind can.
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
        position.state.unmoved |= position.first_movers().when(!self.laws.lists_unmoved());
        let castlers = Color::BOTH.map(|color| {
            let partners = position.castling_partners(color);
            partners | position.castling_king(color).map_or(B::EMPTY, B::of).when(partners.any())
        });
        position.state.free_castling = self.laws.castling.is_some_and(|castling| castling.free);
        position.refresh();
        let state = position.state;
        self.castling_squares |= castlers[0] | castlers[1];
        self.starts.push(state);
        Ok(())
    }

    /// The position, without rights to castle or to take in passing.
    pub fn position(&self, setup: &Setup) -> Result<Position<'_, B>, Impossible> {
        let mut position = Position { tables: self, state: State::empty() };
        for &(square, piece) in &setup.pieces {
            position.state.put(square, piece);
        }
        let first_movers = position.first_movers().when(!self.laws.lists_unmoved());
        for &(square, piece) in &setup.pieces {
            let at_home = self
                .starts
                .iter()
                .any(|start| start.kinds[square] == piece.kind && start.by_color[piece.color.index()].has(square));
            if !at_home && !self.can_stand(square, piece) {
                return Err(Impossible::Misplaced(square, piece));
            }
            position.state.unmoved |= (B::of(square) & first_movers).when(at_home);
        }
        for piece in &setup.in_hand {
            let held = &mut position.state.pockets[piece.color.index()][piece.kind.slot()];
            *held = held.saturating_add(1);
        }
        for color in Color::BOTH {
            let has_taken_king = position.pieces(color, self.king).any() && position.pieces(!color, self.king).none();
            let in_hand =
                position.in_hand(color, self.king).saturating_sub((has_taken_king && !self.laws.king_safety).into());
            let found = position.pieces(color, self.king).count() + u32::from(in_hand);
            let expected = self.starts.first().map_or(found.min(1), |start| start.crowned[color.index()].into());
            let is_taken = found == 0 && color == setup.turn && (self.laws.explosions || !self.laws.king_safety);
            let is_spared = found == 0 && self.laws.optional_kings;
            if found != expected && !is_taken && !is_spared {
                return Err(Impossible::Kings { color, found });
            }
            position.state.crowned[color.index()] = expected == 1 && !is_spared;
        }
        let state = &mut position.state;
        state.promoted =
            setup.promoted.iter().fold(B::EMPTY, |set, &square| set | B::of(square)).when(self.marks_promoted);
        state.turn = setup.turn;
        state.halfmoves = setup.halfmoves;
        state.ply = setup.move_number.saturating_sub(1).saturating_mul(2) + setup.turn.pick(0, 1);
        state.checks_given = setup.checks_given;
        state.count_limit = setup.count_limit;
        state.free_castling = setup.free_castling || self.laws.castling.is_some_and(|castling| castling.free);
        position.refresh();
        match position.checkers(!setup.turn).squares().next() {
            Some(checker) => Err(Impossible::Check(checker)),
            None => Ok(position),
        }
    }

    /// Whether a piece could have come to a square on which it does not start.
    fn can_stand(&self, square: Square, piece: Piece) -> bool {
        let Piece { color, kind } = piece;
        let laws = &self.laws;
        let table = self.piece(color, kind);
        if kind == self.king {
            return laws.piece(kind).confined_to.has(color, square);
        }
        // Where a position may lack a king it is a composition, in which a pawn may stand as a wall on the last rank.
        if kind != self.pawn || laws.optional_kings || (laws.has_hands() && table.drops_on.has(square)) {
            return true;
        }
        // A starting position may put pawns on the first rank.
        let first_rank = self.ranks[usize::from(color.pick(0, laws.geometry.ranks - 1))];
        let there = |start: &State<B>| start.by_kind[kind.slot()] & start.by_color[color.index()] & first_rank;
        let behind = first_rank.has(square) && self.starts.first().is_some_and(|start| there(start).none());
        let reachable = (table.origins.get(Aim::MOVE, square) | table.origins.get(Aim::CAPTURE, square)).any();
        let took_in_passing = laws.en_passant.is_some_and(|rule| !rule.promotes && rule.zone.has(!color, square));
        (!table.barred_on.has(square) || took_in_passing) && (!behind || reachable)
    }
}

impl<B: SquareSet> Position<'_, B> {
    /// Notes that a side's piece on a file of its home rank has not moved, if that can matter to it.
    pub fn grant_first_move(&mut self, color: Color, file: u8) -> bool {
        let laws = self.laws();
        let able = B::ALL.when(laws.gating) | self.first_movers().when(laws.first_move_rights);
        let piece = self.side(color) & self.tables.home[color.index()] & self.tables.files[usize::from(file)] & able;
        self.state.unmoved |= piece;
        piece.any()
    }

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
