//! Where one kind of piece of one side can go, worked out once.

use super::{Facing, Kind, Laws, Piece};
use crate::rules::board::{Geometry, MovePattern, Passage, Square, SquareSet};

/// What a piece may do to the square that it reaches. It is a number so that choosing needs no branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Aim(u8);

impl Aim {
    pub const MOVE: Aim = Aim(0);
    pub const CAPTURE: Aim = Aim(1);
    /// A capture of the king, which the other king may threaten by facing it.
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
    /// It may be promoted by a step to one of these squares, or from one of the next.
    pub promotes_on: B,
    pub promotes_from: B,
    /// It may not step unpromoted to one of these squares, or from one of the next.
    pub barred_on: B,
    pub barred_from: B,
    /// The squares on which it can be taken in passing.
    pub passes: B,
    pub drops_on: B,
    /// Zero if all its moves restart the halfmove clock. Otherwise all ones.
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
    /// Other hops, leaping rides and first moves.
    pub walks: Vec<Walk<B>>,
    /// The kind that it neither takes nor hops over, or [`Kind::NONE`].
    pub spares: Kind,
}

/// A pattern that must be followed square by square, with the squares on which it may start and end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walk<B> {
    pub pattern: MovePattern,
    pub origins: B,
    pub targets: B,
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
            promotes_from: B::EMPTY,
            barred_on: B::EMPTY,
            barred_from: B::EMPTY,
            passes: B::EMPTY,
            drops_on: B::EMPTY,
            clock_mask: !0,
            mixed: None,
        }
    }

    pub fn new(laws: &Laws, piece: Piece) -> Movement<B> {
        let Piece { color, kind } = piece;
        let own = laws.piece(kind);
        let is_pawn = laws.pawn == Some(kind);
        let mut movement = Movement::none();
        movement.add_strides(laws, piece);

        let dead = laws.geometry.select::<B>(|square| movement.is_stuck_on(square)).when(!laws.dead_pieces);
        movement.barred_on = dead;
        movement.drops_on = (own.drop_zone & own.confined_to).of::<B>(color) & !dead;
        if let Some(promotion) = &own.promotion
            && !(is_pawn && laws.promotion_as_move)
        {
            movement.promotes_on = promotion.zone.of(color);
            movement.promotes_from = movement.promotes_on.when(promotion.on_leaving);
            movement.barred_on |= movement.promotes_on.when(promotion.is_forced);
            movement.barred_from = movement.promotes_from.when(promotion.is_forced);
        }
        if is_pawn && let Some(en_passant) = laws.en_passant {
            movement.passes = en_passant.zone.of(color);
        }
        if own.resets_clock && !own.can_return() {
            movement.clock_mask = 0;
        }

        // A pawn's plain move that names no file keeps to one, and takes nothing in passing.
        let is_odd = |pattern: MovePattern| {
            if pattern.files == 0 { pattern.serves(true) && laws.en_passant.is_some() } else { pattern.serves(false) }
        };
        let strays = is_pawn && own.has_pattern(is_odd);
        let is_plain = laws.are_plain() && movement.mixed.is_none() && movement.barred_from.none() && !strays;
        movement.plain_on = (!movement.barred_on).when(is_plain);
        movement
    }

    /// Fills in where the piece goes, and what stops it.
    fn add_strides(&mut self, laws: &Laws, Piece { color, kind }: Piece) {
        let geometry = laws.geometry;
        let own = laws.piece(kind);
        let mut mixed = Box::new(Mixed {
            leaps: Reach::none(),
            slides: Reach::none(),
            hops: Reach::none(),
            walks: Vec::new(),
            spares: if own.spares_own_kind { kind } else { Kind::NONE },
        });
        for stride in &own.strides {
            // A pawn's zone alone tells whether it has moved.
            let first_move = stride.pattern.first_move && laws.pawn != Some(kind);
            let pattern = MovePattern { first_move, ..stride.pattern.seen_by(color) };
            let walk =
                Walk { pattern, origins: stride.from.of(color), targets: (stride.to & own.confined_to).of(color) };
            self.add(&mut mixed, geometry, walk);
        }
        if laws.king == Some(kind) && laws.facing == Facing::Forbidden {
            for to in geometry.squares() {
                let in_line = |from| {
                    let (files, ranks) = geometry.distance(from, to);
                    from != to && (files == 0 || (ranks == 0 && laws.facing_on_ranks))
                };
                let lines = geometry.select(in_line);
                self.origins.add(Aim::CHECK, to, lines);
                mixed.slides.add(Aim::CHECK, to, lines);
            }
        }
        let [leaps, slides, hops] =
            [&mixed.leaps, &mixed.slides, &mixed.hops].map(|reach| reach.0 != Reach::<B>::none().0);
        self.stopped_by = B::ALL.when(slides);
        self.mixed = ((leaps && slides) || hops || !mixed.walks.is_empty() || own.spares_own_kind).then_some(mixed);
    }

    /// Adds the moves of one pattern.
    fn add(&mut self, mixed: &mut Mixed<B>, geometry: Geometry, walk: Walk<B>) {
        let Walk { pattern, origins, targets } = walk;
        let mut class = match pattern.passage {
            _ if pattern.first_move || pattern.is_leaping_ride() => None,
            Passage::Screened if pattern.is_unit() => Some(&mut mixed.hops),
            Passage::Screened | Passage::Hop => None,
            Passage::Open if !pattern.is_unit() => Some(&mut mixed.leaps),
            // A single step crosses nothing, so it may count as a slide.
            Passage::Open | Passage::Lame => Some(&mut mixed.slides),
        };
        if class.is_none() {
            mixed.walks.push(walk);
        }
        let has_room: B = geometry.with_room_for(pattern.files, pattern.ranks);
        let step = |&at: &Square| has_room.has(at).then(|| geometry.shifted(at, pattern.files, pattern.ranks));
        for aim in [false, true].into_iter().filter(|&capture| pattern.serves(capture)).map(Aim::of) {
            for from in origins.squares() {
                let landings = std::iter::successors(step(&from), step).take(pattern.range.into());
                for to in landings.filter(|&to| targets.has(to)) {
                    self.targets.add(aim, from, B::of(to));
                    self.origins.add(aim, to, B::of(from));
                    if let Some(class) = &mut class {
                        class.add(aim, to, B::of(from));
                    }
                }
            }
        }
    }

    /// Whether it could neither move nor capture from a square, on any board.
    pub fn is_stuck_on(&self, square: Square) -> bool {
        (self.targets.get(Aim::MOVE, square) | self.targets.get(Aim::CAPTURE, square)).none()
    }

    /// Its patterns that must be walked square by square.
    pub fn walks(&self) -> &[Walk<B>] {
        self.mixed.as_ref().map_or(&[], |mixed| &mixed.walks)
    }
}
