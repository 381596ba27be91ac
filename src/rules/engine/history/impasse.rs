//! The declaration by which a side wins once its king is safe in the far zone.

use crate::rules::{board::SquareSet, engine::Position};

impl<B: SquareSet> Position<'_, B> {
    /// Whether the side to move may declare a win.
    pub(super) fn may_declare(&self) -> bool {
        let us = self.turn();
        let laws = self.laws();
        let needed = laws.claims.impasse;
        let entered = self.side(us) & needed.zone.of(us);
        let king = self.pieces(us, self.tables.king);
        let others = entered & !king;
        let held = |kind| u32::from(self.in_hand(us, kind)) * u32::from(laws.piece(kind).value);
        (entered & king).any()
            && !self.in_check()
            && others.count() >= needed.pieces.into()
            && self.points(others) + laws.kinds().map(held).sum::<u32>() >= needed.points[us.index()].into()
    }
}
