//! When neither side has the pieces to win.

use super::{NoMen, Position, movement::Aim};
use crate::rules::board::{Color, Square, SquareSet};

impl<B: SquareSet> Position<'_, B> {
    /// Whether neither side has the pieces to win.
    pub(super) fn lacks_material(&self) -> bool {
        let laws = self.laws();
        let pieces = self.occupied() & !self.state.by_kind[self.tables.king.slot()];
        if !Color::BOTH.into_iter().all(|color| self.hand_is_empty(color)) {
            return false;
        }
        let of = |square| laws.piece(self.kind_at(square));
        let are_minor = pieces.squares().all(|square| of(square).minor);
        let bound = pieces.squares().filter(|&square| self.is_colour_bound(square));
        let bound = bound.fold(B::EMPTY, |set, square| set | B::of(square));
        let both_have = |set: B| Color::BOTH.into_iter().all(|color| (set & self.side(color)).any());
        if laws.no_men == NoMen::Wins && laws.king.is_none() {
            // A side with nothing but blocked pawns would be stalemated.
            both_have(bound) && self.cannot_capture(pieces, bound)
        } else if laws.explosions {
            // With nothing to blow up beside a lone king it takes a mate, which two leapers cannot give.
            let leaps = |square| of(square).patterns().all(|pattern| pattern.range == 1);
            let are_few = !pieces.several() || (pieces.count() == 2 && pieces.squares().all(leaps));
            (are_minor && are_few && !both_have(pieces))
                || ((pieces.count() == 2 || !both_have(bound)) && self.cannot_capture(pieces, bound))
        } else {
            are_minor && (!pieces.several() || (bound == pieces && self.share_colour(pieces)))
        }
    }

    /// Whether no piece can ever take another, since each is a blocked pawn, or one of those `bound`
    /// to a colour on which the other side has nothing.
    fn cannot_capture(&self, pieces: B, bound: B) -> bool {
        let pawns = self.state.by_kind[self.tables.pawn.slot()];
        Color::BOTH.into_iter().all(|color| {
            let ours = pieces & self.side(color);
            let theirs = pieces & self.side(!color);
            let reach = |aim, from| self.tables.piece(color, self.tables.pawn).targets.get(aim, from);
            let is_blocked = |from| {
                let steps = reach(Aim::MOVE, from) & self.tables.paths.neighbours(from);
                pawns.has(from) && (steps & !pawns).none() && (reach(Aim::CAPTURE, from) & theirs).none()
            };
            let is_harmless = |from| theirs.squares().all(|other| !self.share_colour(B::of(from) | B::of(other)));
            self.share_colour(ours & bound)
                && ours.squares().all(|from| if bound.has(from) { is_harmless(from) } else { is_blocked(from) })
        })
    }

    /// Whether the piece on a square is a minor one that never leaves that square's colour.
    fn is_colour_bound(&self, square: Square) -> bool {
        let piece = self.laws().piece(self.kind_at(square));
        piece.minor && piece.patterns().all(|pattern| (pattern.files + pattern.ranks) % 2 == 0)
    }

    fn share_colour(&self, squares: B) -> bool {
        let geometry = self.laws().geometry;
        squares.squares().all(|square| geometry.is_dark(square) == geometry.is_dark(squares.lowest()))
    }
}
