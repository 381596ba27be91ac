//! A position of few pieces, taken apart into where they stand and all the rest.

use crate::rules::{
    board::{Color, Square, SquareSet},
    engine::{Kind, Piece, Position, state::State},
};

/// The most pieces, on the board and in hand, that a [`Material`] holds.
pub(crate) const MOST_PIECES: usize = 4;

/// The square of each of a [`Material`]'s slots. One with no piece on the board has square 0.
pub(crate) type Placement = [Square; MOST_PIECES];

/// All that bears on how a position can go on, other than whose turn it is and where the pieces stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Material<B> {
    /// In order of role, so those with the most squares to visit come last.
    pub(super) slots: [Slot; MOST_PIECES],
    checks_given: [u8; 2],
    passes: u8,
    pub(super) unmoved: B,
    /// Only if a legal move takes in passing.
    pub(super) passed: B,
    passer: Square,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Slot {
    role: SlotRole,
    pub kind: Kind,
    is_black: bool,
    pub is_promoted: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum SlotRole {
    #[default]
    Empty,
    InHand,
    Pawn,
    King,
    Other,
}

impl Slot {
    fn color(self) -> Color {
        if self.is_black { Color::Black } else { Color::White }
    }
}

impl<B> Material<B> {
    pub fn is_on_board(&self, slot: usize) -> bool {
        self.slots[slot].role > SlotRole::InHand
    }
}

impl<B: SquareSet> Position<'_, B> {
    /// Takes the position apart. None if it has more than [`MOST_PIECES`].
    pub fn material(&self) -> Option<(Material<B>, Placement)> {
        let mut pieces = [(Slot::default(), Square(0)); MOST_PIECES];
        let mut free = pieces.iter_mut();
        for square in self.occupied().squares() {
            let kind = self.kind_at(square);
            let is_black = self.side(Color::Black).has(square);
            let role = match kind {
                _ if kind == self.tables.pawn => SlotRole::Pawn,
                _ if kind == self.tables.king => SlotRole::King,
                _ => SlotRole::Other,
            };
            *free.next()? = (Slot { role, kind, is_black, is_promoted: self.is_promoted(square) }, square);
        }
        if self.laws().has_hands() {
            for color in Color::BOTH {
                for kind in self.laws().kinds() {
                    for _ in 0..self.in_hand(color, kind) {
                        free.next()?.0 =
                            Slot { role: SlotRole::InHand, kind, is_black: color == Color::Black, is_promoted: false };
                    }
                }
            }
        }
        pieces.sort_unstable();
        let State { checks_given, passes, unmoved, passed, passer, .. } = self.state;
        let (passed, passer) = if self.en_passant().is_some() { (passed, passer) } else { (B::EMPTY, Square(0)) };
        let material = Material { slots: pieces.map(|(slot, _)| slot), checks_given, passes, unmoved, passed, passer };
        Some((material, pieces.map(|(_, square)| square)))
    }

    /// The position of this game that has these parts. They must have come from one that can arise.
    pub fn assembled(&self, material: &Material<B>, placement: Placement, turn: Color) -> Self {
        let Material { slots, checks_given, passes, unmoved, passed, passer } = *material;
        let State { crowned, free_castling, .. } = self.state;
        let state =
            State { turn, unmoved, free_castling, passed, passer, checks_given, passes, crowned, ..State::empty() };
        let mut position = Position { tables: self.tables, state };
        for (slot, square) in slots.into_iter().zip(placement) {
            match slot.role {
                SlotRole::Empty => {}
                SlotRole::InHand => position.state.pockets[slot.color().index()][slot.kind.slot()] += 1,
                SlotRole::Pawn | SlotRole::King | SlotRole::Other => {
                    position.state.put(square, Piece { color: slot.color(), kind: slot.kind });
                    position.state.promoted |= B::of(square).when(slot.is_promoted);
                }
            }
        }
        position.refresh();
        position
    }
}
