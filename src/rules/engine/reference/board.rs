//! The reference's position, and where its pieces reach.

use std::iter;

use crate::rules::{
    board::{Color, Geometry, MovePattern, Passage, Square, SquareSet},
    engine::{Facing, Kind, Laws, Piece, Position, Stride},
};

#[derive(Clone)]
pub(crate) struct Reference<'l> {
    pub(super) laws: &'l Laws,
    pub(super) cells: Vec<Option<Occupant>>,
    pub(super) turn: Color,
    pub(super) hands: Vec<Piece>,
    /// The squares that a pawn has just passed, and where it stands.
    pub(super) passed: Option<(Vec<Square>, Square)>,
    /// The sides that started with a king.
    pub(super) crowned: Vec<Color>,
    pub(super) passes: u32,
    pub(super) checks: [u8; 2],
    pub halfmoves: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Occupant {
    pub piece: Piece,
    pub unmoved: bool,
    pub promoted: bool,
}

impl<'l> Reference<'l> {
    /// From a position in which no move has been made. After that the two share nothing.
    pub fn new<B: SquareSet>(start: &Position<'l, B>) -> Reference<'l> {
        let laws = start.laws();
        let cell = |square| {
            start.piece_at(square).map(|piece| Occupant { piece, unmoved: start.is_unmoved(square), promoted: false })
        };
        let pieces = Color::BOTH.into_iter().flat_map(|color| laws.kinds().map(move |kind| Piece { color, kind }));
        Reference {
            laws,
            cells: laws.geometry.squares().map(cell).collect(),
            turn: start.turn(),
            hands: pieces
                .flat_map(|piece| iter::repeat_n(piece, start.in_hand(piece.color, piece.kind).into()))
                .collect(),
            passed: None,
            crowned: Color::BOTH.into_iter().filter(|color| start.state.crowned[color.index()]).collect(),
            passes: 0,
            checks: Color::BOTH.map(|color| start.checks_given(color)),
            halfmoves: start.halfmoves(),
        }
    }

    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.cells[square.index()].map(|cell| cell.piece)
    }

    pub fn in_hand(&self, piece: Piece) -> usize {
        self.hands.iter().filter(|&&held| held == piece).count()
    }

    pub(super) fn pieces(&self, color: Color) -> impl Iterator<Item = (Square, Occupant)> {
        let own = move |square: Square| self.cells[square.index()].filter(|cell| cell.piece.color == color);
        self.laws.geometry.squares().filter_map(move |square| Some((square, own(square)?)))
    }

    /// Where a side's pieces of a kind stand.
    pub(super) fn squares(&self, color: Color, kind: Kind) -> impl Iterator<Item = Square> {
        self.pieces(color).filter(move |(_, cell)| cell.piece.kind == kind).map(|(square, _)| square)
    }

    pub(super) fn king(&self, color: Color) -> Option<Square> {
        self.squares(color, self.laws.king?).next()
    }

    pub(super) fn touch(&self, one: Square, other: Square) -> bool {
        let (files, ranks) = self.laws.geometry.distance(one, other);
        files.abs().max(ranks.abs()) == 1
    }

    /// Each way in which a piece on `from` moves or captures, with the squares along it. It may end on those marked.
    fn lines(
        &self,
        Piece { color, kind }: Piece,
        from: Square,
        capture: bool,
    ) -> impl Iterator<Item = (MovePattern, Vec<(Square, bool)>)> {
        let own = self.laws.piece(kind);
        let line = move |&Stride { pattern, to: ends, .. }: &Stride| {
            let pattern = pattern.seen_by(color);
            let squares =
                iter::successors(Some(from), |&at| self.laws.geometry.offset(at, pattern.files, pattern.ranks));
            let marked = |square| (square, (ends & own.confined_to).has(color, square));
            (pattern, squares.skip(1).take(pattern.range.into()).map(marked).collect())
        };
        own.strides
            .iter()
            .filter(move |stride| stride.pattern.serves(capture) && stride.from.has(color, from))
            .map(line)
    }

    /// Where a piece could land from a square, were the other pieces just where it needs them.
    pub(super) fn range(&self, piece: Piece, from: Square, capture: bool) -> Vec<Square> {
        self.lines(piece, from, capture)
            .flat_map(|(_, line)| line)
            .filter(|&(_, may_end)| may_end)
            .map(|(to, _)| to)
            .collect()
    }

    /// Where the piece on `from` could land, whoever's piece stands there, by its moves or by its captures.
    pub(super) fn landings(&self, from: Square, cell: Occupant, capture: bool) -> Vec<Square> {
        let kind = cell.piece.kind;
        let is_occupied = |square: Square| self.piece_at(square).is_some();
        let is_spared = |square| {
            self.laws.piece(kind).spares_own_kind && self.piece_at(square).is_some_and(|other| other.kind == kind)
        };
        let mut landings = Vec::new();
        for (pattern, line) in self.lines(cell.piece, from, capture) {
            let is_spent = pattern.first_move && !cell.unmoved && self.laws.pawn != Some(kind);
            let mut legs = MovePattern::crossings(pattern.files, pattern.ranks)
                .filter_map(|(files, ranks)| self.laws.geometry.offset(from, files, ranks));
            if is_spent || (pattern.passage == Passage::Lame && legs.any(is_occupied)) {
                continue;
            }
            let mut hurdles = Vec::new();
            for (index, &(to, may_end)) in line.iter().enumerate() {
                let lands = match (pattern.passage, &hurdles[..]) {
                    (Passage::Open | Passage::Lame, []) => true,
                    (Passage::Screened, &[screen]) => !is_spared(screen),
                    (Passage::Hop, &[screen]) => !is_spared(screen) && screen == line[index - 1].0,
                    _ => false,
                };
                if lands && may_end && !is_spared(to) {
                    landings.push(to);
                }
                if is_occupied(to) {
                    hurdles.push(to);
                }
            }
        }
        landings
    }

    /// The pieces of a side that could capture on a square.
    pub(super) fn attackers(&self, color: Color, square: Square) -> impl Iterator<Item = Square> {
        // Most pieces have no move that is even parallel to the way there, and the tests would spend minutes on them.
        let is_in_line = move |from, kind| {
            let (files, ranks) = self.laws.geometry.distance(from, square);
            self.laws.piece(kind).strides.iter().any(|stride| {
                let pattern = stride.pattern.seen_by(color);
                i16::from(pattern.files) * i16::from(ranks) == i16::from(pattern.ranks) * i16::from(files)
            })
        };
        self.pieces(color)
            .filter(move |&(from, cell)| {
                is_in_line(from, cell.piece.kind) && self.landings(from, cell, true).contains(&square)
            })
            .map(|(from, _)| from)
    }

    /// Whether the kings stand in line with nothing between them.
    pub(super) fn kings_face(&self) -> bool {
        let Some((one, other)) = self.king(Color::White).zip(self.king(Color::Black)) else { return false };
        let geometry = self.laws.geometry;
        let (files, ranks) = geometry.distance(one, other);
        let mut between =
            MovePattern::crossings(files, ranks).filter_map(|(files, ranks)| geometry.offset(one, files, ranks));
        (files == 0 || (ranks == 0 && self.laws.facing_on_ranks))
            && between.all(|square| self.piece_at(square).is_none())
    }

    pub(super) fn is_bikjang(&self) -> bool {
        self.laws.facing == Facing::Bikjang && self.kings_face()
    }

    pub fn in_check(&self, color: Color) -> bool {
        let Some(king) = self.king(color).filter(|_| self.laws.king_safety) else { return false };
        let other_king = self.king(!color).filter(|_| self.laws.explosions);
        if other_king.is_some_and(|other| self.touch(king, other)) {
            return false;
        }
        (self.laws.facing == Facing::Forbidden && self.kings_face())
            || self.attackers(!color, king).any(|from| Some(from) != other_king)
    }
}

impl Geometry {
    /// The square so many files right and ranks up, if the board has it.
    pub(super) fn offset(self, square: Square, files: i8, ranks: i8) -> Option<Square> {
        self.square(self.file(square).checked_add_signed(files)?, self.rank(square).checked_add_signed(ranks)?)
    }
}
