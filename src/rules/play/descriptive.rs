//! Descriptive notation on a board: which moves a text could mean, and the shortest text that means only one.

use super::lineage::Lineage;
use crate::{
    rules::{
        board::{Color, Square, SquareSet},
        engine::{Action, Kind, Move, Position},
        notation::{
            descriptive,
            descriptive::{BoardSide, CENTRE, DescribedPiece, DescribedSquare, Descriptive, Files, Purpose},
            san::{Marks, NO_LETTER},
        },
        ruleset::Letters,
    },
    sort::ColdSort,
};

/// How many files a board must have for the notation to name them all.
pub(crate) const FILES: u8 = 2 * (CENTRE + 1);

/// For each side, whether its king's half of the board is files a to d.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct KingSides(pub [bool; 2]);

impl KingSides {
    /// The file of a square, as a player names it.
    fn files(self, color: Color, file: u8) -> Files {
        let is_left = file <= CENTRE;
        let side = if is_left == self.0[color.index()] { BoardSide::King } else { BoardSide::Queen };
        Files { side: Some(side), depth: Some(if is_left { file } else { FILES - 1 - file }) }
    }

    fn place<B: SquareSet>(self, position: &Position<'_, B>, color: Color, square: Square) -> DescribedSquare {
        let geometry = position.laws().geometry;
        DescribedSquare {
            files: self.files(color, geometry.file(square)),
            rank: Some(geometry.rank(geometry.seen_by(color, square)) + 1),
        }
    }
}

/// A legal move that a text could mean.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meaning {
    pub mv: Move,
    /// How many of the text's names and marks must be taken loosely for that. The least penalty wins.
    pub penalty: u32,
}

/// Gives descriptive moves their meaning in one position.
pub(crate) struct Describer<'a, 't, B: SquareSet> {
    pub position: &'a Position<'t, B>,
    pub sides: KingSides,
    /// None if it is not known where the pieces started.
    pub lineage: Option<&'a Lineage>,
}

impl<B: SquareSet> Describer<'_, '_, B> {
    /// The legal moves that a text could mean.
    pub fn meanings(&self, letters: &Letters, written: Descriptive) -> Vec<Meaning> {
        let mut meanings = self.candidates(|letter| letters.kind(letter), written);
        meanings.retain(|meaning| self.position.is_legal(meaning.mv));
        for meaning in &mut meanings {
            let next = self.position.after(meaning.mv);
            let is_true = if written.marks.has(Marks::MATE) {
                next.finish().is_some()
            } else {
                written.marks.has(Marks::CHECK) == next.in_check()
            };
            meaning.penalty += u32::from(!is_true);
        }
        meanings
    }

    /// The same whether or not they are legal, and whatever its marks say.
    pub fn candidates(&self, kind_of: impl Fn(u8) -> Kind, written: Descriptive) -> Vec<Meaning> {
        let position = self.position;
        let us = self.position.turn();
        let squares = |to| position.laws().geometry.squares().filter(move |&square| self.is_at(us, square, to));
        let kind = |piece: DescribedPiece| {
            if piece.letter == b'P' {
                kind_of(b'P').some().unwrap_or(kind_of(NO_LETTER))
            } else {
                kind_of(piece.letter)
            }
        };
        let (piece, victim, targets): (_, _, Vec<_>) = match written.action {
            descriptive::Action::Step { piece, to } => (piece, None, squares(to).collect()),
            descriptive::Action::Capture { piece, victim } => {
                let targets = position.pieces(!us, kind(victim)).squares();
                (piece, Some(victim), targets.chain(position.en_passant()).collect())
            }
            descriptive::Action::Unplaced { piece, .. } => (piece, None, squares(DescribedSquare::default()).collect()),
            descriptive::Action::Drop { letter, to } => {
                let drops = squares(to).filter_map(|to| position.drop(kind_of(letter), to));
                return drops.map(|mv| Meaning { mv, penalty: 0 }).collect();
            }
            descriptive::Action::Castle(side) => {
                let castles = position.castles().filter(|mv| self.is_in(us, mv.to, Files { side, depth: None }));
                return castles.map(|mv| Meaning { mv, penalty: 0 }).collect();
            }
        };
        let purpose = match written.action {
            descriptive::Action::Unplaced { purpose, .. } => Some(purpose),
            _ => None,
        };
        // Any other move that takes a piece would say so.
        let may_capture = matches!(purpose, Some(Purpose::Capture | Purpose::Mate));
        let mut found = Vec::new();
        for mv in targets.into_iter().flat_map(|to| position.candidates(kind(piece), to, B::ALL)) {
            let taken = match (victim, position.captured(mv)) {
                (None, captured) => Some(u32::from(captured.is_some() && !may_capture)),
                (Some(victim), captured) if captured == Some(kind(victim)) => {
                    // A pawn that is taken in passing may be placed where it stands, or where it is taken.
                    [position.victim(mv), mv.to]
                        .into_iter()
                        .find_map(|square| self.penalty(victim, !us, position.victim(mv), square))
                }
                _ => None,
            };
            let Some(penalty) = self.penalty(piece, us, mv.from, mv.from).zip(taken).map(|(own, taken)| own + taken)
            else {
                continue;
            };
            let penalty = penalty + u32::from(written.en_passant && mv.action != Action::EnPassant);
            if written.promotion == NO_LETTER {
                found.extend(position.with_promotion_unsaid(mv).map(|mv| Meaning { mv, penalty }));
            } else if let promotion = kind_of(written.promotion)
                && position.promotions(mv).contains(&promotion)
            {
                found.push(Meaning { mv: Move { promotion, ..mv }, penalty });
            }
        }
        if let Some(purpose) = purpose {
            found.retain(|meaning| position.is_legal(meaning.mv) && self.serves(meaning.mv, purpose));
        }
        found
    }

    /// Whether a legal move does what it is said to do.
    fn serves(&self, mv: Move, purpose: Purpose) -> bool {
        let position = self.position;
        let captures = position.captured(mv).is_some();
        match purpose {
            Purpose::Check => position.after(mv).in_check(),
            Purpose::Mate => {
                let next = position.after(mv);
                next.in_check() && next.finish().is_some()
            }
            Purpose::Capture => captures,
            Purpose::Block => position.in_check() && !captures && position.laws().king != Some(mv.kind),
            Purpose::Advance(squares) => {
                let geometry = position.laws().geometry;
                !captures && geometry.rank(mv.from).abs_diff(geometry.rank(mv.to)) == squares
            }
            Purpose::Any => true,
        }
    }

    /// 0 if a name fits the piece on a square, 1 if it fits loosely, and None if it cannot mean that piece. Any
    /// place that the name gives is held against `at`.
    ///
    /// A pawn is named for the file that it is on, and another piece for the side that it came from.
    /// Failing that, it is the other way round.
    fn penalty(&self, named: DescribedPiece, owner: Color, square: Square, at: Square) -> Option<u32> {
        let position = self.position;
        let geometry = self.position.laws().geometry;
        if !self.is_at(position.turn(), at, named.place) || named.file.is_some_and(|file| file != geometry.file(square))
        {
            return None;
        }
        let stands = self.is_in(owner, square, named.home);
        let came = self.lineage.map(|lineage| self.is_in(owner, lineage.origin(square), named.home));
        let kind = position.kind_at(square);
        if named.home == Files::default() || position.laws().pawn == Some(kind) {
            return if stands { Some(0) } else { (came == Some(true)).then_some(1) };
        }
        let towards = |square| {
            let Files { side, depth } = self.sides.files(owner, geometry.file(square));
            depth.map(|depth| if side == named.home.side { FILES - depth } else { depth })
        };
        let fellows = position.pieces(owner, kind);
        let is_nearest =
            if fellows.several() { fellows.squares().all(|other| towards(other) <= towards(square)) } else { stands };
        match came {
            Some(true) => Some(0),
            Some(false) => is_nearest.then_some(1),
            None => Some(u32::from(!is_nearest)),
        }
    }

    fn is_in(&self, color: Color, square: Square, files: Files) -> bool {
        let actual = self.sides.files(color, self.position.laws().geometry.file(square));
        (files.side.is_none() || files.side == actual.side) && (files.depth.is_none() || files.depth == actual.depth)
    }

    fn is_at(&self, color: Color, square: Square, place: DescribedSquare) -> bool {
        self.is_in(color, square, place.files)
            && (place.rank.is_none() || place.rank == self.sides.place(self.position, color, square).rank)
    }

    /// The shortest text that means a step or a drop and no other move, even without its check mark. The notation
    /// has none for gating, or for a promoted form that shares its letter.
    pub fn describe(&self, mv: Move, letter: impl Fn(Kind) -> u8) -> Option<Descriptive> {
        let laws = self.position.laws();
        let kind_of = |wanted| {
            let lettered = laws.kinds().filter(|&kind| letter(kind) == wanted);
            lettered.min_by_key(|&kind| laws.is_promoted_form(kind)).unwrap_or(Kind::NONE)
        };
        let is_rival = |other: &Meaning| other.mv != mv && other.penalty == 0 && self.position.is_legal(other.mv);
        self.spellings(mv, &letter).into_iter().find(|&written| {
            let meanings = self.candidates(kind_of, written);
            meanings.iter().any(|meaning| meaning.mv == mv) && !meanings.iter().any(is_rival)
        })
    }

    /// The ways to write a step or a drop that do not hang on where a piece came from, the shortest first.
    pub fn spellings(&self, mv: Move, letter: impl Fn(Kind) -> u8) -> Vec<Descriptive> {
        if !matches!(mv.action, Action::Step | Action::EnPassant | Action::Drop) {
            return Vec::new();
        }
        let position = self.position;
        let us = self.position.turn();
        let places = |square| {
            let whole = self.sides.place(position, us, square);
            [DescribedSquare { files: whole.files.shortest(), ..whole }, whole]
        };
        let names = |owner: Color, kind, square| {
            let bare = DescribedPiece { letter: letter(kind), ..DescribedPiece::default() };
            let [short, whole] = places(square);
            let file = self.sides.place(position, owner, square).files;
            let is_pawn = position.laws().pawn == Some(kind) && bare.letter == b'P';
            let homes = if is_pawn { vec![file.shortest(), file] } else { Vec::new() };
            let places = [DescribedSquare { files: Files::default(), ..whole }, short, whole]
                .map(|place| DescribedPiece { place, ..bare });
            [bare].into_iter().chain(homes.into_iter().map(move |home| DescribedPiece { home, ..bare })).chain(places)
        };
        let movers = names(us, mv.kind, mv.from);
        let actions: Vec<_> = match (mv.action, position.captured(mv)) {
            (Action::Drop, _) => {
                places(mv.to).map(|to| descriptive::Action::Drop { letter: letter(mv.kind), to }).into()
            }
            (_, None) => {
                movers.flat_map(|piece| places(mv.to).map(|to| descriptive::Action::Step { piece, to })).collect()
            }
            (_, Some(taken)) => {
                let victims = || names(!us, taken, position.victim(mv));
                movers
                    .flat_map(|piece| victims().map(move |victim| descriptive::Action::Capture { piece, victim }))
                    .collect()
            }
        };
        let promotion = mv.promotion.some().map_or(NO_LETTER, &letter);
        let mut spellings =
            Vec::from_iter(actions.into_iter().map(|action| Descriptive { promotion, ..Descriptive::plain(action) }));
        spellings.cold_sort_by_cached_key(|written| written.to_string().len());
        spellings
    }
}
