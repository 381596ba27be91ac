//! What the laws imply for each piece and square, worked out once.

use std::{array::from_fn, iter, sync::Arc};

use super::{
    EndingRule, Kind, Kinds, Laws, Piece, PieceLaws,
    movement::{Aim, Movement},
    paths::Paths,
    piece::KIND_SLOTS,
    state::State,
};
use crate::{
    rules::board::{ANY_LINE, Color, Geometry, MovePattern, Square, SquareSet, Zone},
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
    /// By side.
    pub(super) goal: [B; 2],
    /// All squares if pieces other than the king can win at the goal. Otherwise none.
    pub(super) goal_for_others: B,
    /// By side: the rank on which it castles and gates.
    pub(super) home: [B; 2],
    /// The squares from which a king and its partners can castle, where that is not free.
    pub(super) castling_squares: B,
    /// By kind: what it is in its captor's hand.
    pub(super) in_hand_as: [Kind; KIND_SLOTS],
    /// The squares from which a king castles as in a mirror.
    pub(super) mirrored: B,
    /// By the king's square: where it lands with a partner on its right, and on its left.
    pub(super) castled: B::BySquare<[Square; 2]>,
    /// All squares if a piece hops, so that a move onto a line can give check. Otherwise none.
    pub(super) screened: B,
    /// All squares if a piece repeats a leap, since [`Paths`] does not know where it lands. Otherwise none.
    pub(super) always_suspect: B,
    /// The kinds that drops must share out between the colours.
    pub(super) both_colours: Kinds,
    /// The kinds that have a move which must be their first.
    pub(super) first_movers: Kinds,
    // What the laws say of themselves, kept for the hot path.
    pub(super) is_plain: bool,
    pub(super) has_constraints: bool,
    pub(super) has_rare_constraints: bool,
    pub(super) has_choosy_hoppers: bool,
    pub(super) has_drop_limits: bool,
    /// Whether a drop does nothing that a step would not.
    pub(super) has_simple_drops: bool,
    pub(super) has_effects: bool,
    pub(super) has_rare_effects: bool,
    pub(super) marks_promoted: bool,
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
        let is_closing = |rule: &EndingRule| !matches!(rule, EndingRule::Checkmate | EndingRule::Stalemate);
        let mut in_hand_as = [Kind::NONE; KIND_SLOTS];
        for kind in laws.kinds() {
            in_hand_as[kind.slot()] = laws.piece(kind).unpromoted.unwrap_or(kind);
        }
        let limits_drops = |piece: &PieceLaws| piece.drops_per_file.is_some() || !piece.drop_mate || piece.both_colours;
        let dropped_king = laws.castling.and_then(|castling| castling.dropped_king);
        let castles_dropped =
            |square| dropped_king.is_some_and(|king| [0, king, geometry.files - 1].contains(&geometry.file(square)));
        let king = laws.king.unwrap_or(Kind::NONE);
        let has_first_move = |kind: &Kind| pieces[0][kind.ordinal()].walks().iter().any(|walk| walk.pattern.first_move);
        let first_movers = laws.kinds().filter(has_first_move).collect();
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
            king,
            pawn: laws.pawn.unwrap_or(Kind::NONE),
            goal: Color::BOTH.map(|color| laws.goal.map_or(B::EMPTY, |goal| goal.zone.of(color))),
            goal_for_others: B::ALL.when(laws.goal.is_some_and(|goal| goal.pieces != Kinds::of(king))),
            home: Color::BOTH.map(|color| Zone::rank(geometry, laws.home_rank).of(color)),
            castling_squares: geometry.select(castles_dropped),
            in_hand_as,
            screened: B::ALL.when(laws.has_pattern(|pattern| pattern.passage.is_hop())),
            always_suspect: B::ALL.when(laws.has_pattern(MovePattern::is_leaping_ride)),
            first_movers,
            both_colours: laws.kinds().filter(|&kind| laws.piece(kind).both_colours).collect(),
            is_plain: laws.are_plain(),
            has_constraints: laws.has_constraints(),
            has_rare_constraints: laws.has_rare_constraints(),
            has_choosy_hoppers: laws.has_choosy_hoppers(),
            has_drop_limits: !laws.drop_check || laws.pieces.iter().any(limits_drops),
            has_simple_drops: laws.captures_to_hand && !laws.castles_dropped() && !laws.has_rare_effects(),
            has_effects: laws.has_effects(),
            has_rare_effects: laws.has_rare_effects(),
            marks_promoted: laws.marks_promoted(),
            can_lose_king: laws.has(EndingRule::KingLost),
            can_close: EndingRule::USUAL_ORDER.into_iter().filter(is_closing).any(|rule| laws.has(rule)),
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

    /// The squares on the file of one.
    #[inline]
    pub fn file_of(&self, square: Square) -> B {
        self.files[usize::from(self.coordinates(square).0)]
    }
}
