//! What the laws imply for each piece and square, worked out once.

use std::{array::from_fn, iter, sync::Arc};

use super::{
    EndingRule, Kind, Laws, Piece,
    movement::{Aim, Movement},
    paths::Paths,
    piece::KIND_SLOTS,
    state::State,
};
use crate::{
    rules::board::{ANY_LINE, Color, Geometry, MovePattern, Square, SquareSet},
    short::Short,
};

/// How many kinds one [`Threats`] serves.
pub(super) const GROUP: usize = 8;

/// The [`Aim::CHECK`] origins of a group of kinds, side by side, so that all are tested at once.
pub(super) type Threats<B> = [<B as SquareSet>::BySquare<[B; GROUP]>; 2];

/// Compiled [`Laws`].
#[derive(Debug)]
pub(crate) struct Tables<B: SquareSet> {
    pub laws: Laws,
    /// By side and kind. The slots that no kind has share one empty entry, so none needs a test.
    pieces: [[Arc<Movement<B>>; KIND_SLOTS]; 2],
    pub(super) threats: Vec<Threats<B>>,
    pub(super) paths: Paths<B>,
    /// The squares on each file and rank. Any byte is an index, and [`ANY_LINE`] gives all squares.
    pub files: [B; 256],
    pub ranks: [B; 256],
    coordinates: B::BySquare<(u8, u8)>,
    square_names: Vec<Short>,
    /// Each starting position that a game may start from, the usual one first.
    pub(super) starts: Vec<State<B>>,
    pub(super) king: Kind,
    pub(super) pawn: Kind,
    pub(super) goal: B,
    /// The squares from which a king castles as in a mirror.
    pub(super) mirrored: B,
    /// By the king's square: where it lands with a partner on its right, and on its left.
    pub(super) castled: B::BySquare<[Square; 2]>,
    /// All squares if a piece hops, so that a move onto a line can give check. Otherwise none.
    pub(super) screened: B,
    /// All squares if a piece repeats a leap, since [`Paths`] does not know where it lands. Otherwise none.
    pub(super) always_suspect: B,
    // What the laws say of themselves, kept for the hot path.
    pub(super) is_plain: bool,
    pub(super) has_constraints: bool,
    pub(super) has_effects: bool,
    pub(super) can_lose_king: bool,
    /// Whether a game can be over while moves remain.
    pub(super) can_close: bool,
}

impl<B: SquareSet> Tables<B> {
    pub fn new(laws: Laws) -> Tables<B> {
        let geometry = laws.geometry;
        let pieces = Color::BOTH
            .map(|color| Vec::from_iter(laws.kinds().map(|kind| Movement::new(&laws, Piece { color, kind }))));
        let lines = |part: fn(Geometry, Square) -> u8| {
            let mut lines = [B::EMPTY; 256];
            for square in geometry.squares() {
                lines[usize::from(part(geometry, square))] |= B::of(square);
            }
            lines[usize::from(ANY_LINE)] = B::ALL;
            lines
        };
        let closing =
            [EndingRule::KingLost, EndingRule::NoMen, EndingRule::Goal, EndingRule::CheckLimit, EndingRule::Baring];
        let none = Arc::new(Movement::none());
        let pieces: [[_; KIND_SLOTS]; 2] = pieces.map(|pieces| {
            let mut slots = iter::once(none.clone()).chain(pieces.into_iter().map(Arc::new));
            from_fn(|_| slots.next().unwrap_or_else(|| none.clone()))
        });
        let threats = |first: usize| {
            pieces
                .each_ref()
                .map(|pieces| B::by_square(|king| from_fn(|slot| pieces[first + slot].origins.get(Aim::CHECK, king))))
        };
        let is_mirrored = |square| {
            laws.castling.is_some_and(|castling| castling.mirrored) && geometry.file(square) < geometry.files / 2
        };
        let castled = |king: Square| {
            let [short, long] = laws.castling.map_or([0; 2], |castling| castling.files);
            let files =
                if is_mirrored(king) { [long, short].map(|file| geometry.files - 1 - file) } else { [short, long] };
            files.map(|file| Square(king.0 - geometry.file(king) + file))
        };
        Tables {
            mirrored: geometry.select(is_mirrored),
            castled: B::by_square(castled),
            threats: (0..=laws.pieces.len()).step_by(GROUP).map(threats).collect(),
            paths: Paths::new(geometry),
            files: lines(Geometry::file),
            ranks: lines(Geometry::rank),
            coordinates: B::by_square(|square| (geometry.file(square), geometry.rank(square))),
            square_names: geometry.squares().filter_map(|square| Short::new(&geometry.name(square))).collect(),
            starts: Vec::new(),
            king: laws.king.unwrap_or(Kind::NONE),
            pawn: laws.pawn.unwrap_or(Kind::NONE),
            goal: laws.goal.map_or(B::EMPTY, |goal| geometry.zone(Color::White, goal.squares)),
            screened: B::ALL.when(laws.has_pattern(|pattern| pattern.passage.is_hop())),
            always_suspect: B::ALL.when(laws.has_pattern(MovePattern::is_leaping_ride)),
            is_plain: laws.are_plain(),
            has_constraints: laws.has_constraints(),
            has_effects: laws.has_effects(),
            can_lose_king: laws.has(EndingRule::KingLost),
            can_close: closing.into_iter().any(|rule| laws.has(rule)),
            pieces,
            laws,
        }
    }

    #[inline(always)]
    pub(super) fn piece(&self, color: Color, kind: Kind) -> &Movement<B> {
        &self.pieces[color.index()][kind.slot()]
    }

    /// The origins whose path to `king` a step may open, by leaving it or by becoming a screen on it.
    #[inline(always)]
    pub(super) fn disturbed(&self, from: Square, to: Square, king: Square) -> B {
        self.paths.behind(from, king) | (self.paths.behind(to, king) & self.screened) | self.always_suspect
    }

    /// A square's file and rank, without the division that [`Geometry`] needs.
    #[inline(always)]
    pub fn coordinates(&self, square: Square) -> (u8, u8) {
        self.coordinates[square]
    }

    /// As engines write it, with ranks from 1.
    #[inline(always)]
    pub fn square_name(&self, square: Square) -> Short {
        self.square_names[usize::from(square.0)]
    }

    /// Whether a piece of either side could get from one square to the other in one move, or is there.
    pub fn could_step(&self, kind: Kind, from: Square, to: Square) -> bool {
        from == to || Color::BOTH.into_iter().any(|color| self.piece(color, kind).targets.get(Aim::MOVE, from).has(to))
    }

    pub(super) fn first_rank(&self, color: Color) -> B {
        self.ranks[usize::from(color.pick(0, self.laws.geometry.ranks - 1))]
    }
}
