//! Where one kind of piece of one side can go, worked out once.

use super::{Laws, Piece};
use crate::rules::board::{Geometry, MovePattern, Passage, Square, SquareSet};

/// What a piece may do to the square that it reaches. It is a number so that choosing needs no branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Aim(u8);

impl Aim {
    pub const MOVE: Aim = Aim(0);
    pub const CAPTURE: Aim = Aim(1);
    /// A capture of the king, which the other king may threaten along an open file.
    pub const CHECK: Aim = Aim(2);

    #[inline(always)]
    pub fn of(capture: bool) -> Aim {
        Aim(capture.into())
    }
}

/// For each [`Aim`] and square, a set of squares.
#[derive(Debug)]
pub(super) struct Reach<B: SquareSet>([B::BySquare<B>; 3]);

impl<B: SquareSet> Reach<B> {
    fn none() -> Reach<B> {
        Reach([B::by_square(|_| B::EMPTY); 3])
    }

    #[inline(always)]
    pub fn get(&self, aim: Aim, square: Square) -> B {
        self.0[usize::from(aim.0)][square]
    }

    /// A capture is a check too.
    fn add(&mut self, aim: Aim, square: Square, squares: B) {
        self.0[usize::from(aim.0)][square] |= squares;
        self.0[usize::from(Aim::CHECK.0)][square] |= squares.when(aim == Aim::CAPTURE);
    }
}

#[derive(Debug)]
pub(super) struct Movement<B: SquareSet> {
    /// By target: the origins from which it reaches it on an otherwise empty board.
    pub origins: Reach<B>,
    /// By origin: the squares that it reaches so.
    pub targets: Reach<B>,
    /// All squares if pieces in its path stop it, and none if it leaps.
    pub stopped_by: B,
    /// The squares on which its move is plain: the piece shifts, and only a line that it opens can forbid that.
    pub plain_on: B,
    pub promotes_on: B,
    /// The squares on which it can be taken in passing.
    pub passes: B,
    pub drops_on: B,
    /// Zero if its moves cannot be undone, and so restart the halfmove clock. Otherwise all ones.
    pub clock_mask: u32,
    /// For a piece of whom `stopped_by` does not tell all.
    pub mixed: Option<Box<Mixed<B>>>,
}

/// The origins of a piece that both leaps and slides, or who has stranger patterns.
#[derive(Debug)]
pub(super) struct Mixed<B: SquareSet> {
    pub leaps: Reach<B>,
    pub slides: Reach<B>,
    /// Along a line, over exactly one piece.
    pub hops: Reach<B>,
    /// Other hops, leaping rides and first moves, each with the squares from which it may be taken.
    pub walks: Vec<(MovePattern, B)>,
}

impl<B: SquareSet> Movement<B> {
    /// That of no piece.
    pub fn none() -> Movement<B> {
        Movement {
            origins: Reach::none(),
            targets: Reach::none(),
            stopped_by: B::EMPTY,
            plain_on: B::EMPTY,
            promotes_on: B::EMPTY,
            passes: B::EMPTY,
            drops_on: B::EMPTY,
            clock_mask: !0,
            mixed: None,
        }
    }

    pub fn new(laws: &Laws, Piece { color, kind }: Piece) -> Movement<B> {
        let mut movement = Movement::none();
        let geometry = laws.geometry;
        let is_pawn = laws.pawn == Some(kind);
        let mut mixed =
            Box::new(Mixed { leaps: Reach::none(), slides: Reach::none(), hops: Reach::none(), walks: Vec::new() });
        movement.drops_on = geometry.zone(color, laws.piece(kind).confined_to);
        for &(pattern, zone) in &laws.piece(kind).patterns {
            // A pawn cannot come home again, so its zone alone tells whether it has moved.
            let pattern = MovePattern { first_move: pattern.first_move && !is_pawn, ..pattern.seen_by(color) };
            movement.add(&mut mixed, geometry, pattern, geometry.zone(color, zone));
        }
        if laws.king == Some(kind) && !laws.facing_kings {
            for to in geometry.squares() {
                let file = geometry.select(|from| from != to && geometry.file(from) == geometry.file(to));
                movement.origins.add(Aim::CHECK, to, file);
                mixed.slides.add(Aim::CHECK, to, file);
            }
        }
        let [leaps, slides, hops] =
            [&mixed.leaps, &mixed.slides, &mixed.hops].map(|reach| reach.0 != Reach::<B>::none().0);
        movement.stopped_by = B::ALL.when(slides);
        movement.mixed = ((leaps && slides) || hops || !mixed.walks.is_empty()).then_some(mixed);
        if is_pawn {
            let rank = |rank| geometry.zone::<B>(color, geometry.on_rank(rank));
            let promotes = !laws.promotion.is_empty();
            movement.clock_mask = if promotes { 0 } else { !0 };
            movement.promotes_on = geometry.zone::<B>(color, laws.promotion_zone).when(promotes);
            // A pawn that starts behind the pawns' rank is not taken in passing it.
            movement.passes = (!rank(1)).when(laws.en_passant);
            movement.drops_on &= !(movement.promotes_on | rank(0));
        }
        // A pawn's plain move that names no file keeps to one, and takes nothing in passing.
        let is_odd = |pattern: &MovePattern| {
            if pattern.files == 0 { pattern.serves(true) && laws.en_passant } else { pattern.serves(false) }
        };
        let strays = is_pawn && laws.piece(kind).patterns.iter().any(|(pattern, _)| is_odd(pattern));
        movement.plain_on = (!movement.promotes_on).when(laws.are_plain() && movement.mixed.is_none() && !strays);
        movement
    }

    /// Adds the moves of one pattern from each of `origins`. `drops_on` must already hold the squares that the piece is
    /// confined to.
    fn add(&mut self, mixed: &mut Mixed<B>, geometry: Geometry, pattern: MovePattern, origins: B) {
        let mut class = match pattern.passage {
            _ if pattern.first_move || pattern.is_leaping_ride() => None,
            Passage::Screened if pattern.is_unit() => Some(&mut mixed.hops),
            Passage::Screened | Passage::Hop => None,
            Passage::Open if !pattern.is_unit() => Some(&mut mixed.leaps),
            // A single step crosses nothing, so it may count as a slide.
            Passage::Open | Passage::Lame => Some(&mut mixed.slides),
        };
        if class.is_none() {
            mixed.walks.push((pattern, origins));
        }
        let has_room: B = geometry.with_room_for(pattern.files, pattern.ranks);
        let step = |&at: &Square| has_room.has(at).then(|| geometry.shifted(at, pattern.files, pattern.ranks));
        for aim in [false, true].into_iter().filter(|&capture| pattern.serves(capture)).map(Aim::of) {
            for from in origins.squares() {
                let landings = std::iter::successors(step(&from), step).take(pattern.range.into());
                for to in landings.filter(|&to| self.drops_on.has(to)) {
                    self.targets.add(aim, from, B::of(to));
                    self.origins.add(aim, to, B::of(from));
                    if let Some(class) = &mut class {
                        class.add(aim, to, B::of(from));
                    }
                }
            }
        }
    }

    /// Its patterns that must be walked square by square.
    pub fn walks(&self) -> &[(MovePattern, B)] {
        self.mixed.as_ref().map_or(&[], |mixed| &mixed.walks)
    }
}
