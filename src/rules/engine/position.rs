//! A position, and what can be read off it.

use std::hash::{Hash, Hasher};

use super::{Action, Kind, Laws, Move, Piece, Tables, state::State};
use crate::rules::board::{Color, Square, SquareSet};

/// A position that can arise under its tables' laws.
#[derive(Clone, Debug)]
pub(crate) struct Position<'t, B: SquareSet> {
    pub(super) tables: &'t Tables<B>,
    pub(super) state: State<B>,
}

impl<'t, B: SquareSet> Position<'t, B> {
    /// `state` must come from a position of these tables.
    #[inline]
    pub fn resume(tables: &'t Tables<B>, state: State<B>) -> Position<'t, B> {
        Position { tables, state }
    }

    #[inline]
    pub fn into_state(self) -> State<B> {
        self.state
    }

    #[inline(always)]
    pub fn tables(&self) -> &'t Tables<B> {
        self.tables
    }

    #[inline(always)]
    pub fn laws(&self) -> &'t Laws {
        &self.tables.laws
    }

    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.state.turn
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.state.in_check
    }

    #[inline(always)]
    pub fn move_number(&self) -> u32 {
        self.state.ply / 2 + 1
    }

    /// Plies since White's first move.
    #[inline(always)]
    pub fn ply(&self) -> u32 {
        self.state.ply
    }

    #[inline]
    pub fn halfmoves(&self) -> u32 {
        self.state.halfmoves
    }

    #[inline(always)]
    pub fn occupied(&self) -> B {
        self.state.by_color[0] | self.state.by_color[1]
    }

    #[inline(always)]
    pub fn side(&self, color: Color) -> B {
        self.state.by_color[color.index()]
    }

    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: Kind) -> B {
        self.side(color) & self.state.by_kind[kind.slot()]
    }

    #[inline(always)]
    pub fn kind_at(&self, square: Square) -> Kind {
        self.state.kinds[square]
    }

    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color = if self.side(Color::White).has(square) { Color::White } else { Color::Black };
        self.kind_at(square).some().map(|kind| Piece { color, kind })
    }

    pub fn king(&self, color: Color) -> Option<Square> {
        self.pieces(color, self.tables.king).only()
    }

    /// Whether the piece on a square still has the moves that it has only at first.
    pub fn is_unmoved(&self, square: Square) -> bool {
        self.state.unmoved.has(square)
    }

    /// The pieces that are pawns again when they are taken.
    #[inline]
    pub fn promoted(&self) -> B {
        self.state.promoted & self.occupied()
    }

    #[inline]
    pub fn is_promoted(&self, square: Square) -> bool {
        self.state.promoted.has(square)
    }

    pub fn checks_given(&self, color: Color) -> u8 {
        self.state.checks_given[color.index()]
    }

    /// The kind of piece that a move takes.
    #[inline]
    pub fn captured(&self, mv: Move) -> Option<Kind> {
        match mv.action {
            Action::Step => self.kind_at(mv.to).some(),
            Action::EnPassant => Some(self.tables.pawn),
            Action::Castle | Action::Drop | Action::Promote | Action::Pass | Action::Null => None,
        }
    }

    /// Whether the last move passed a square in such a way that it might be taken there.
    #[inline]
    pub fn is_passed(&self, square: Square) -> bool {
        self.state.passed.has(square)
    }

    /// The square on which a legal move takes in passing.
    #[inline]
    pub fn en_passant(&self) -> Option<Square> {
        if self.state.passed.none() { None } else { self.find_en_passant() }
    }

    fn find_en_passant(&self) -> Option<Square> {
        let legal = |&to: &Square| {
            let captures = self.candidates(self.tables.pawn, to, B::ALL).filter(|mv| mv.action == Action::EnPassant);
            captures.flat_map(|mv| self.legal_forms(mv)).next().is_some()
        };
        self.state.passed.squares().find(legal)
    }

    /// All that makes two positions the same for the rule of repetition.
    fn identity(&self) -> impl Hash + Eq {
        let state = &self.state;
        let castlers = self.laws().castling.map_or(B::EMPTY, |castling| state.by_kind[castling.partner.slot()]);
        let rights = self.castling_partners(Color::White) | self.castling_partners(Color::Black);
        let gates = self.gates(Color::White) | self.gates(Color::Black);
        let unmoved = rights | gates | (state.unmoved & self.first_movers() & !castlers);
        (state.by_color, state.turn, &state.kinds, unmoved, self.en_passant(), &state.pockets, state.checks_given)
    }

    /// The pieces of the kinds that have moves which they have only at first.
    pub(super) fn first_movers(&self) -> B {
        self.tables.first_movers.iter().fold(B::EMPTY, |set, kind| set | self.state.by_kind[kind.slot()])
    }

    /// The pieces of a side that a FEN names for not having moved, castling aside.
    pub fn listed_unmoved(&self, color: Color) -> B {
        let first_movers = self.first_movers().when(self.laws().lists_unmoved());
        self.gates(color) | (self.state.unmoved & self.side(color) & first_movers)
    }

    /// The value of some pieces on the board.
    pub(super) fn points(&self, pieces: B) -> u32 {
        pieces.squares().map(|square| u32::from(self.laws().piece(self.kind_at(square)).value)).sum()
    }

    pub fn repeats(&self, other: &Self) -> bool {
        self.state.by_color == other.state.by_color && self.identity() == other.identity()
    }

    /// Feeds a hasher so that positions that repeat each other hash alike.
    pub fn hash_identity(&self, hasher: &mut impl Hasher) {
        self.identity().hash(hasher);
    }
}
