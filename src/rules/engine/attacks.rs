//! Which pieces reach a square. Every question is asked backwards, from the target.

use super::{
    Kind, Kinds, Position,
    movement::{Aim, Mixed, Movement, Walk},
    tables::GROUP,
};
use crate::rules::board::{Color, MovePattern, Passage, Square, SquareSet};

impl<B: SquareSet> Position<'_, B> {
    /// The mover's pieces of a kind who can step to `to`, king safety and en passant aside.
    #[inline(always)]
    pub fn origins(&self, kind: Kind, to: Square) -> B {
        let us = self.turn();
        let occupied = self.occupied();
        let pieces = self.pieces(us, kind).when(!self.side(us).has(to));
        self.arriving(self.tables.piece(us, kind), pieces, to, Aim::of(occupied.has(to)), occupied)
    }

    /// Those of `pieces` who reach `to` when the pieces in the way are `occupied`.
    #[inline(always)]
    pub(super) fn arriving(&self, piece: &Movement<B>, pieces: B, to: Square, aim: Aim, occupied: B) -> B {
        let pieces = pieces & piece.origins.get(aim, to);
        if let Some(mixed) = &piece.mixed {
            return self.arriving_mixed(mixed, pieces, to, aim, occupied);
        }
        let hurdles = occupied & piece.stopped_by;
        pieces.those(|from| (self.crossed(from, to) & hurdles).none())
    }

    #[inline(never)]
    fn arriving_mixed(&self, mixed: &Mixed<B>, pieces: B, to: Square, aim: Aim, occupied: B) -> B {
        pieces.those(|from| self.arrives_mixed(mixed, from, to, aim, occupied))
    }

    /// Whether a piece on `from`, that would reach `to` on an empty board, does so when the pieces in the way are `occupied`.
    #[inline(always)]
    pub(super) fn arrives(&self, piece: &Movement<B>, from: Square, to: Square, aim: Aim, occupied: B) -> bool {
        match &piece.mixed {
            None => (self.crossed(from, to) & occupied & piece.stopped_by).none(),
            Some(mixed) => self.arrives_mixed(mixed, from, to, aim, occupied),
        }
    }

    /// [`Self::arrives`], for a piece whose patterns are stopped in different ways. The kinds of the pieces in the way
    /// are those on the board, so for a piece that spares its own kind `occupied` may only lack some.
    #[inline]
    fn arrives_mixed(&self, mixed: &Mixed<B>, from: Square, to: Square, aim: Aim, occupied: B) -> bool {
        let hurdles = self.crossed(from, to) & occupied;
        let spared = self.state.by_kind[mixed.spares.slot()];
        if aim == Aim::CAPTURE && spared.has(to) {
            return false;
        }
        let origins = mixed.leaps.get(aim, to)
            | mixed.slides.get(aim, to).when(hurdles.none())
            | mixed.hops.get(aim, to).when((hurdles & !spared).any() & !hurdles.several());
        origins.has(from) || (!mixed.walks.is_empty() && self.any_walk(mixed, from, to, aim, occupied))
    }

    /// Whether any of the patterns that must be walked square by square leads from `from` to `to`.
    #[inline(never)]
    fn any_walk(&self, mixed: &Mixed<B>, from: Square, to: Square, aim: Aim, occupied: B) -> bool {
        let spared = self.state.by_kind[mixed.spares.slot()];
        let serves =
            |walk: &&Walk<B>| walk.pattern.serves(aim != Aim::MOVE) && walk.origins.has(from) && walk.targets.has(to);
        mixed.walks.iter().filter(serves).any(|walk| self.walks(walk.pattern, from, to, occupied, spared))
    }

    /// Whether a pattern leads from `from` to `to`. It hops over none of the `spared`.
    fn walks(&self, pattern: MovePattern, from: Square, to: Square, occupied: B, spared: B) -> bool {
        let [(from_file, from_rank), (file, rank)] = [from, to].map(|square| self.tables.coordinates(square));
        let files = file.wrapping_sub(from_file).cast_signed();
        let ranks = rank.wrapping_sub(from_rank).cast_signed();
        if (files.signum(), ranks.signum()) != (pattern.files.signum(), pattern.ranks.signum()) {
            return false;
        }
        let steps = if pattern.files == 0 { ranks / pattern.ranks } else { files / pattern.files };
        if (steps * pattern.files, steps * pattern.ranks) != (files, ranks)
            || steps.cast_unsigned() > pattern.range
            || (pattern.first_move && !self.state.unmoved.has(from))
        {
            return false;
        }
        let stride = (i16::from(to.0) - i16::from(from.0)) / i16::from(steps);
        let landing = |step: i8| Square((i16::from(from.0) + stride * i16::from(step)) as u8);
        let hurdles = (1..steps).fold(B::EMPTY, |set, step| set | B::of(landing(step))) & occupied;
        let screen = hurdles.only().filter(|&screen| !spared.has(screen));
        match pattern.passage {
            Passage::Open => hurdles.none(),
            Passage::Lame => (self.crossed(from, to) & occupied).none(),
            Passage::Screened => screen.is_some(),
            Passage::Hop => screen == Some(landing(steps - 1)),
        }
    }

    /// The squares that a slide or a lame leap crosses.
    #[inline(always)]
    pub fn crossed(&self, from: Square, to: Square) -> B {
        self.tables.paths.crossed(from, to)
    }

    /// The squares that the mover's piece on `from` would reach on an otherwise empty board.
    pub fn range_of(&self, from: Square, capture: bool) -> B {
        self.tables.piece(self.turn(), self.kind_at(from)).targets.get(Aim::of(capture), from)
    }

    /// The one of several kinds that has a piece in range of a square. [`Kind::NONE`] if none has, or more do.
    #[inline]
    pub fn kind_in_range(&self, kinds: Kinds, target: B, capture: bool) -> Kind {
        let us = self.turn();
        let in_range =
            |kind| self.tables.piece(us, kind).origins.get(Aim::of(capture), target.lowest()) & self.pieces(us, kind);
        let pieces = kinds.iter().fold(B::EMPTY, |pieces, kind| pieces | in_range(kind));
        let kind = self.kind_at(pieces.lowest());
        if pieces.any() && (pieces & !self.pieces(us, kind)).none() { kind } else { Kind::NONE }
    }

    /// False only if the mover surely has no capture.
    #[inline(never)]
    pub(super) fn may_capture(&self) -> bool {
        let us = self.turn();
        let occupied = self.occupied();
        let piece = |from| self.tables.piece(us, self.kind_at(from));
        let in_range = |from| piece(from).targets.get(Aim::CAPTURE, from) & self.side(!us);
        let captures =
            |from| in_range(from).squares().any(|to| self.arrives(piece(from), from, to, Aim::CAPTURE, occupied));
        let passers = |to| self.tables.piece(us, self.tables.pawn).origins.get(Aim::CAPTURE, to) & self.side(us);
        let may_take_in_passing = self.state.passed.squares().any(|to| passers(to).any());
        // Sifting first takes no branch, and leaves few.
        may_take_in_passing || self.side(us).those(|from| in_range(from).any()).squares().any(captures)
    }

    /// The pieces of `color` that would check a king on `square` on an empty board.
    #[inline(always)]
    pub(super) fn aiming_at(&self, color: Color, square: Square) -> B {
        let mut aiming = B::EMPTY;
        for (threats, pieces) in self.tables.threats.iter().zip(self.state.by_kind.as_chunks::<GROUP>().0) {
            let origins = threats[color.index()][square];
            aiming |= (0..GROUP).fold(B::EMPTY, |set, kind| set | (origins[kind] & pieces[kind]));
        }
        aiming & self.side(color)
    }

    /// Those of `suspects`, pieces of `color` that aim at a king on `king`, who do check it.
    #[inline(always)]
    fn checking(&self, color: Color, mut suspects: B, king: Square, occupied: B) -> B {
        if self.laws().explosions {
            // A king cannot capture, and is safe beside the other: any blast would take both.
            let other = self.pieces(color, self.tables.king);
            suspects &= (!other).when((self.tables.paths.neighbours(king) & other).none());
        }
        suspects
            .those(|from| self.arrives(self.tables.piece(color, self.kind_at(from)), from, king, Aim::CHECK, occupied))
    }

    /// Whether any of the `suspects` checks a king on `king`.
    #[inline(never)]
    pub(super) fn any_checks(&self, color: Color, suspects: B, king: Square, occupied: B) -> bool {
        self.checking(color, suspects, king, occupied).any()
    }

    /// The pieces, other than those `gone`, who would check a king of `color` on `square`.
    pub(super) fn checkers_of(&self, color: Color, square: Square, occupied: B, gone: B) -> B {
        let suspects = self.aiming_at(!color, square) & !gone & self.state.guarded[color.index()];
        self.checking(!color, suspects, square, occupied)
    }

    /// The pieces that now check the king of `color`.
    pub fn checkers(&self, color: Color) -> B {
        self.checkers_of(color, self.state.kings[color.index()], self.occupied(), B::EMPTY)
    }

    /// Works out afresh all that [`Position::step`] keeps up move by move.
    pub(super) fn refresh(&mut self) {
        for color in Color::BOTH {
            let king = self.king(color);
            let guarded = B::ALL.when(king.is_some() && self.laws().king_safety);
            let square = king.unwrap_or_default();
            self.state.kings[color.index()] = square;
            self.state.guarded[color.index()] = guarded;
            self.state.aiming[(!color).index()] = self.aiming_at(!color, square) & guarded;
        }
        self.refresh_check();
    }

    /// Works out afresh whether the side to move is in check.
    pub(super) fn refresh_check(&mut self) {
        let us = self.turn();
        let state = &self.state;
        self.state.in_check =
            self.any_checks(!us, state.aiming[(!us).index()], state.kings[us.index()], self.occupied());
    }
}
