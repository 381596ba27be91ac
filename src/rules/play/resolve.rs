//! From a written move to the legal move that it names, backwards from its target square.

use std::hint;

use super::{spell, spell::Disambiguation};
use crate::rules::{
    board::{Square, SquareSet},
    engine::{Action, FastStep, Kind, Move, Position, Tables},
    notation::{
        relative::{Heading, PlaceOnFile, Relative},
        san::{Marks, NO_LETTER, San, Step, UNSAID},
    },
    ruleset::{Letters, Ruleset},
};

/// What gives a written move its meaning.
#[derive(Clone, Copy)]
pub(crate) struct MoveReader<'r> {
    pub ruleset: &'r Ruleset,
    pub letters: &'r Letters,
    pub first_rank: u8,
}

/// Why a written move names no one legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResolveError {
    /// It names a square that the board lacks, or is in a notation that the game lacks.
    Unreadable,
    Illegal,
    Ambiguous,
}

/// A step in the engine's terms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Query<B> {
    pub kind: Kind,
    pub from: B,
    pub to: Square,
}

impl MoveReader<'_> {
    #[inline(always)]
    pub fn square<B: SquareSet>(&self, position: &Position<'_, B>, file: u8, rank: u8) -> Option<Square> {
        position.laws().geometry.square(file, rank.wrapping_sub(self.first_rank))
    }

    /// The hot path: plays the step if it is plainly legal and spelled just as SAN has it, and notes it in `played`.
    /// Anything else, right or wrong, is left to [`Self::resolve`].
    #[inline(always)]
    pub fn play_fast<B: SquareSet>(
        &self,
        position: &mut Position<'_, B>,
        step: &Step,
        played: &mut Option<Move>,
    ) -> bool {
        if !step.marks.has(Marks::UNUSUAL) && position.play_plain(self.fast_step(position.tables(), step), played) {
            return true;
        }
        hint::cold_path();
        self.play_searched_out_of_line(position, step, played)
    }

    /// Keeps the search out of the plain loop, which needs all its registers.
    #[inline(never)]
    fn play_searched_out_of_line<B: SquareSet>(
        &self,
        position: &mut Position<'_, B>,
        step: &Step,
        played: &mut Option<Move>,
    ) -> bool {
        self.play_searched(position, step, played)
    }

    /// As [`Self::play_fast`], for laws under which no step is plain.
    #[inline(always)]
    pub fn play_searched<B: SquareSet>(
        &self,
        position: &mut Position<'_, B>,
        step: &Step,
        played: &mut Option<Move>,
    ) -> bool {
        let mut fast = self.fast_step(position.tables(), step);
        if self.ruleset.spec.notation.pawn_letter {
            fast.kind = self.letters.kind(step.letter);
        }
        // A pawn's move that names no file keeps to one. `&` and the select spare a branch that could not be foreseen.
        let is_straight = (step.letter == NO_LETTER) & !fast.captures;
        fast.among &= position.tables().files[usize::from(hint::select_unpredictable(is_straight, step.file, UNSAID))];
        !step.marks.has(Marks::UNUSUAL) && position.play_searched(fast, played)
    }

    /// The hot path for the moves that are no steps.
    #[inline(never)]
    pub fn play_other<B: SquareSet>(
        &self,
        position: &mut Position<'_, B>,
        san: San,
        played: &mut Option<Move>,
    ) -> bool {
        match san {
            _ if san.marks().has(Marks::LOOSE | Marks::CAPTURE) => false,
            San::Castle { wing, .. } => position.play_castling(wing, played),
            San::Drop { letter, file, rank, .. } => self
                .square(position, file, rank)
                .is_some_and(|to| position.play_drop(self.letters.kind(letter), to, played)),
            _ => false,
        }
    }

    #[inline(always)]
    fn fast_step<B: SquareSet>(&self, tables: &Tables<B>, step: &Step) -> FastStep<B> {
        let file = |file: u8| tables.files[usize::from(file)];
        let rank = tables.ranks[usize::from(step.rank.wrapping_sub(self.first_rank))];
        FastStep {
            kind: self.letters.plain_kind(step.letter),
            target: file(step.file) & rank,
            among: file(step.from_file),
            captures: step.marks.has(Marks::CAPTURE),
            has_rival: step.marks.has(Marks::HINTED),
        }
    }

    /// The one legal move that a written move names.
    pub fn resolve<B: SquareSet>(&self, position: &Position<'_, B>, san: San) -> Result<Move, ResolveError> {
        let mut found = Err(ResolveError::Illegal);
        self.each_match(position, san, |mv| {
            found = if found == Err(ResolveError::Illegal) { Ok(mv) } else { Err(ResolveError::Ambiguous) }
        })?;
        found
    }

    /// Offers every legal move that the text could mean.
    pub fn each_match<B: SquareSet>(
        &self,
        position: &Position<'_, B>,
        san: San,
        mut offer: impl FnMut(Move),
    ) -> Result<(), ResolveError> {
        let mut offer = |mv| {
            if position.is_legal(mv) {
                offer(mv);
            }
        };
        match san {
            San::Step(step) => self.steps(position, step, offer)?,
            San::Castle { wing, .. } => {
                if let Ok(mv) = position.castle(wing) {
                    offer(mv);
                }
            }
            San::Drop { letter, file, rank, .. } => {
                let to = self.square(position, file, rank).ok_or(ResolveError::Unreadable)?;
                if let Some(mv) = position.drop(self.letters.kind(letter), to) {
                    offer(mv);
                }
            }
            San::Relative(relative) if self.ruleset.spec.notation.relative => self.relatives(position, relative, offer),
            San::Relative(_) | San::Descriptive(_) => return Err(ResolveError::Unreadable),
            San::Null => {
                if !position.in_check() && position.finish().is_none() {
                    offer(Move::NULL);
                }
            }
        }
        Ok(())
    }

    /// Works out which kind of piece a step names, where it may stand, and where it goes.
    pub fn query<B: SquareSet>(&self, position: &Position<'_, B>, mut step: Step) -> Result<Query<B>, ResolveError> {
        let tables = position.tables();
        let geometry = position.laws().geometry;
        let to = self.square(position, step.file, step.rank).ok_or(ResolveError::Unreadable)?;
        // In `nf3` the first letter can be no file.
        if step.letter == NO_LETTER
            && step.from_file != UNSAID
            && step.from_file >= geometry.files
            && self.letters.kind(b'A' + step.from_file) != Kind::NONE
        {
            step.letter = b'A' + step.from_file;
            step.from_file = UNSAID;
        }
        let rank = if step.from_rank == UNSAID {
            UNSAID
        } else {
            step.from_rank.checked_sub(self.first_rank).ok_or(ResolveError::Unreadable)?
        };
        let straight = step.letter == NO_LETTER && step.from_file == UNSAID && !step.marks.has(Marks::CAPTURE);
        let from = tables.files[usize::from(if straight { step.file } else { step.from_file })]
            & tables.ranks[usize::from(rank)];
        if from.none() {
            return Err(ResolveError::Unreadable);
        }
        let kind = if step.is_coordinates() { position.kind_at(from.lowest()) } else { self.letters.kind(step.letter) };
        Ok(Query { kind, from, to })
    }

    /// The piece that a step promotes to. Engines write English letters whatever the record's language.
    pub fn promotion(&self, step: Step) -> Option<Kind> {
        if step.promotion == NO_LETTER {
            return None;
        }
        let kind = self.letters.kind(step.promotion);
        Some(if kind == Kind::NONE && step.is_coordinates() {
            self.ruleset.names.letters.kind(step.promotion)
        } else {
            kind
        })
    }

    /// Offers each move, legal or not, that a step could mean.
    fn steps<B: SquareSet>(
        &self,
        position: &Position<'_, B>,
        step: Step,
        mut offer: impl FnMut(Move),
    ) -> Result<(), ResolveError> {
        let Query { kind, from, to } = self.query(position, step)?;
        let choices = position.promotions(kind, to);
        let chosen = self.promotion(step);
        let mut can_step = false;
        for mv in position.candidates(kind, to, from) {
            can_step = true;
            if choices.is_empty() && chosen.is_none() {
                offer(mv);
            }
            for &promotion in choices {
                if chosen.is_none_or(|chosen| chosen == promotion) {
                    offer(Move { promotion, ..mv });
                }
            }
        }
        // Coordinates spell castling as the king's move, or as the king taking its partner.
        if !can_step && step.from_rank != UNSAID && step.from_file != UNSAID && chosen.is_none() {
            for mv in position.castles() {
                if mv.kind == kind && from.has(mv.from) && (to == mv.to || to == position.castled_squares(mv).0) {
                    offer(mv);
                }
            }
        }
        Ok(())
    }

    /// Offers each move, legal or not, that a move in WXF or Chinese notation could mean.
    fn relatives<B: SquareSet>(&self, position: &Position<'_, B>, relative: Relative, mut offer: impl FnMut(Move)) {
        let us = position.turn();
        let geometry = position.laws().geometry;
        let kind = self.letters.kind(relative.letter);
        let pieces = position.pieces(us, kind);
        let file_number = |square| us.pick(geometry.files - geometry.file(square), geometry.file(square) + 1);
        let fellows = |square| pieces & position.tables().files[usize::from(geometry.file(square))];
        let is_meant = |&from: &Square| {
            let ahead = fellows(from).squares().filter(|&other| us.pick(other > from, other < from)).count();
            let behind = fellows(from).count() as usize - 1 - ahead;
            let is_counted_first = |&other: &Square| {
                relative.file == 0 && file_number(other) < file_number(from) && fellows(other).several()
            };
            let is_in_place = match relative.place {
                PlaceOnFile::Any => true,
                _ if ahead + behind == 0 => false,
                PlaceOnFile::Front => ahead == 0,
                PlaceOnFile::Middle => ahead > 0 && behind > 0,
                PlaceOnFile::Rear => behind == 0,
                PlaceOnFile::Nth(place) => {
                    pieces.squares().filter(is_counted_first).count() + ahead + 1 == usize::from(place)
                }
            };
            is_in_place
                && (relative.file == file_number(from) || (relative.file == 0 && relative.place != PlaceOnFile::Any))
        };
        for from in pieces.squares().filter(is_meant) {
            for to in (position.range_of(from, false) | position.range_of(from, true)).squares() {
                let (files, ranks) = geometry.distance(from, to);
                let heading = match us.pick(ranks, -ranks) {
                    0 => Heading::Sideways,
                    1.. => Heading::Forward,
                    ..0 => Heading::Backward,
                };
                let number = if files == 0 { ranks.unsigned_abs() } else { file_number(to) };
                if (heading, number) == (relative.heading, relative.number) && position.promotions(kind, to).is_empty()
                {
                    for mv in position.candidates(kind, to, B::of(from)) {
                        offer(mv);
                    }
                }
            }
        }
    }

    /// Whether a legal move's text, its marks aside, strays from the game's own notations.
    pub fn is_sloppy<B: SquareSet>(&self, position: &Position<'_, B>, san: San, mv: Move) -> bool {
        let notation = &self.ruleset.spec.notation;
        let San::Step(step) = san else { return san.marks().has(Marks::LOOSE) || matches!(san, San::Descriptive(_)) };
        if step.is_coordinates() && notation.relative {
            return false;
        }
        let is_pawn = position.laws().pawn == Some(mv.kind);
        let lettered = step.letter != NO_LETTER;
        let written = Disambiguation { file: step.from_file != UNSAID, rank: step.from_rank != UNSAID };
        let has_wrong_letter = if lettered { is_pawn && !notation.pawn_letter } else { !is_pawn };
        step.marks.has(Marks::LOOSE)
            || mv.action == Action::Castle
            || has_wrong_letter
            || written != spell::origin(position, mv, lettered)
    }
}
