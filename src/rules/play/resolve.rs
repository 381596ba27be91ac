//! From a written move to the legal move that it names, backwards from its target square.

use std::hint;

use super::{relative::relative_moves, spell, spell::Disambiguation};
use crate::rules::{
    board::{Square, SquareSet},
    engine::{Action, FastStep, Kind, Kinds, Move, Position, Tables},
    notation::{
        san::{Gate, Marks, NO_LETTER, San, Step, UNSAID},
        typing::Typing,
        usi::{Address, Usi},
    },
    ruleset::{Letters, Ruleset},
};

/// What gives a written move its meaning.
#[derive(Clone, Copy)]
pub(crate) struct MoveReader<'r> {
    pub ruleset: &'r Ruleset,
    pub letters: &'r Letters,
    pub first_rank: u8,
    pub typing: Typing,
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
    /// Several, where promoted forms share the letter.
    pub kinds: Kinds,
    pub from: B,
    pub to: Square,
}

impl<'r> MoveReader<'r> {
    /// For moves as the ruleset itself writes them.
    pub fn new(ruleset: &'r Ruleset) -> MoveReader<'r> {
        MoveReader { ruleset, letters: &ruleset.names.letters, first_rank: 1, typing: Typing::Usual }
    }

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
        if fast.kind == Kind::NONE {
            fast.kind = self.unplain_kind(position, step.letter, fast);
        }
        // A pawn's move that names no file keeps to one. `&` and the select spare a branch that could not be foreseen.
        let is_straight = (step.letter == NO_LETTER) & !fast.captures;
        fast.among &= position.tables().files[usize::from(hint::select_unpredictable(is_straight, step.file, UNSAID))];
        !step.marks.has(Marks::UNUSUAL) && position.play_searched(fast, played)
    }

    /// The piece that a shared letter or the pawn's means in a step, if that is clear and spelled right.
    #[inline(always)]
    fn unplain_kind<B: SquareSet>(&self, position: &Position<'_, B>, letter: u8, step: FastStep<B>) -> Kind {
        let kinds = self.letters.kinds(letter);
        let kind = if kinds.several() {
            position.kind_in_range(kinds, step.target, step.captures)
        } else {
            self.letters.kind(letter)
        };
        if self.ruleset.spec.notation.pawn_letter || position.laws().pawn != Some(kind) { kind } else { Kind::NONE }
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
            San::Castle { wing, gate: Gate::NONE, .. } => position.play_castling(wing, played),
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
        self.each_candidate(position, san, |mv| {
            if position.is_legal(mv) {
                offer(mv);
            }
        })
    }

    /// Offers every move that the text could mean and that the pieces could make, legal or not.
    pub fn each_candidate<B: SquareSet>(
        &self,
        position: &Position<'_, B>,
        san: San,
        mut offer: impl FnMut(Move),
    ) -> Result<(), ResolveError> {
        match san {
            San::Step(step) if san.is_only_files() => {
                for rank in (self.first_rank..).take(position.laws().geometry.ranks.into()) {
                    self.steps(position, Step { rank, ..step }, &mut offer)?;
                }
            }
            San::Step(step) => {
                let piece = self.with_small_letter(position, step);
                if let Some(piece) = piece {
                    self.steps(position, piece, &mut offer)?;
                }
                // Among small letters, no one writes `bb5` for a pawn.
                if piece.is_none() || step.from_file != step.file || self.typing != Typing::SmallLetters {
                    self.steps(position, step, &mut offer)?;
                }
            }
            San::Castle { wing, gate, .. } => {
                if let Ok(mv) = position.castle(wing) {
                    self.gated_castling(position, mv, gate, offer)?;
                }
            }
            San::Drop { letter, file, rank, .. } => {
                let to = self.square(position, file, rank).ok_or(ResolveError::Unreadable)?;
                position.drop(self.letters.kind(letter), to).into_iter().for_each(offer);
            }
            San::Relative(relative) if self.ruleset.spec.notation.relative => {
                relative_moves(position, self.letters.kind(relative.letter), relative).for_each(offer);
            }
            San::Usi(usi) if self.ruleset.spec.notation.sfen => {
                self.usi_move(position, usi)?.into_iter().for_each(offer);
            }
            San::Relative(_) | San::Usi(_) | San::Descriptive(_) => return Err(ResolveError::Unreadable),
            San::Null => match position.pass().filter(|&pass| position.is_legal(pass)) {
                Some(pass) => offer(pass),
                None if !position.in_check() && position.finish().is_none() => offer(Move::NULL),
                None => {}
            },
        }
        Ok(())
    }

    /// Whether a move is typed in a way that may rightly mean several, so that the later moves must tell.
    pub fn leaves_open<B: SquareSet>(&self, position: &Position<'_, B>, san: San) -> bool {
        san.is_only_files() || matches!(san, San::Step(step) if self.with_small_letter(position, step).is_some())
    }

    /// The piece's move that a step may be, where its first letter is both a file and a piece in small letters.
    fn with_small_letter<B: SquareSet>(&self, position: &Position<'_, B>, step: Step) -> Option<Step> {
        let is_doubled = self.typing == Typing::MissedCapitals && step.from_file == step.file;
        let may_be_piece = (self.typing == Typing::SmallLetters || is_doubled)
            && step.letter == NO_LETTER
            && step.from_file < position.laws().geometry.files
            && step.from_rank == UNSAID;
        let letter = may_be_piece.then(|| b'A' + step.from_file)?;
        let kind = self.letters.kind(letter).some()?;
        (position.laws().pawn != Some(kind)).then_some(Step { letter, from_file: UNSAID, ..step })
    }

    /// USI leaves nothing unsaid, not even a promotion that is forced.
    fn usi_move<B: SquareSet>(&self, position: &Position<'_, B>, usi: Usi) -> Result<Option<Move>, ResolveError> {
        let laws = position.laws();
        let square = |address: Address| address.on(laws.geometry).ok_or(ResolveError::Unreadable);
        Ok(match usi {
            Usi::Drop { letter, to } => position.drop(self.letters.kind(letter), square(to)?),
            Usi::Step { from, to, promotes } => {
                let (from, to) = (square(from)?, square(to)?);
                position.kind_at(from).some().and_then(|kind| {
                    // A piece that has no promoted form is promoted to itself, which the laws then refuse.
                    let promotion = if promotes { laws.promoted_form(kind).unwrap_or(kind) } else { Kind::NONE };
                    Some(Move { promotion, ..position.candidates(kind, to, B::of(from)).next()? })
                })
            }
        })
    }

    /// Offers castling with the piece that its text gates, on either square unless it names one.
    fn gated_castling<B: SquareSet>(
        &self,
        position: &Position<'_, B>,
        mv: Move,
        gate: Gate,
        mut offer: impl FnMut(Move),
    ) -> Result<(), ResolveError> {
        if gate == Gate::NONE {
            offer(mv);
            return Ok(());
        }
        let gates = match gate.file {
            UNSAID => B::of(mv.from) | B::of(mv.to),
            file => B::of(self.square(position, file, gate.rank).ok_or(ResolveError::Unreadable)?),
        };
        if let Some(gated) = self.letters.kind(gate.letter).some() {
            gates.squares().for_each(|gate| offer(Move { gated, gate, ..mv }));
        }
        Ok(())
    }

    /// Works out which kinds of piece a step names, where it may stand, and where it goes.
    pub fn query<B: SquareSet>(&self, position: &Position<'_, B>, mut step: Step) -> Result<Query<B>, ResolveError> {
        let tables = position.tables();
        let geometry = position.laws().geometry;
        let to = self.square(position, step.file, step.rank).ok_or(ResolveError::Unreadable)?;
        if !step.marks.has(Marks::OTHER_LETTER) {
            step.letter = self.typing.letter(step.letter);
        }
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
        // A promotion that is a move of its own may leave the file.
        let may_swerve = step.promotion != NO_LETTER && position.laws().promotion_as_move;
        let straight =
            step.letter == NO_LETTER && step.from_file == UNSAID && !step.marks.has(Marks::CAPTURE) && !may_swerve;
        let from = tables.files[usize::from(if straight { step.file } else { step.from_file })]
            & tables.ranks[usize::from(rank)];
        if from.none() {
            return Err(ResolveError::Unreadable);
        }
        let kinds = if step.is_coordinates() {
            Kinds::of(position.kind_at(from.lowest()))
        } else {
            self.letters.kinds(step.letter)
        };
        Ok(Query { kinds, from, to })
    }

    /// The letters in which a step's last letter is read. Engines write English ones whatever the record's language.
    pub fn letters_of_suffix(&self, step: Step) -> &Letters {
        let is_english = step.is_coordinates() && self.letters.kind(step.promotion) == Kind::NONE;
        if is_english { &self.ruleset.names.letters } else { self.letters }
    }

    /// Offers each move, legal or not, that a step could mean.
    fn steps<B: SquareSet>(
        &self,
        position: &Position<'_, B>,
        step: Step,
        mut offer: impl FnMut(Move),
    ) -> Result<(), ResolveError> {
        let query = self.query(position, step)?;
        let laws = position.laws();
        if laws.promotion_as_move
            && let Some(pawn) = laws.pawn.filter(|&pawn| query.kinds.has(pawn))
        {
            let form = laws.promoted_form(pawn).filter(|_| step.is_coordinates_and_plus());
            let chosen = match step.promotion {
                NO_LETTER => form.map_or(Kinds::NONE, Kinds::of),
                letter => self.letters_of_suffix(step).kinds(letter),
            };
            let promotions =
                position.promotion_moves(query.from).filter(|mv| mv.to == query.to && chosen.has(mv.promotion));
            // In coordinates, a plus that can mean a promotion does.
            if promotions.inspect(|&mv| offer(mv)).count() > 0 && form.is_some() {
                return Ok(());
            }
        }
        let mut can_step = false;
        for mv in query.kinds.iter().flat_map(|kind| position.candidates(kind, query.to, query.from)) {
            can_step = true;
            self.with_suffix(position, step, mv, &mut offer);
        }
        if !can_step {
            self.disguised_moves(position, step, query, offer);
        }
        Ok(())
    }

    /// Offers a move with the promotion, or the gating, that the end of its text says.
    fn with_suffix<B: SquareSet>(&self, position: &Position<'_, B>, step: Step, mv: Move, mut offer: impl FnMut(Move)) {
        let laws = position.laws();
        let choices = position.promotions(mv);
        if step.promotion == NO_LETTER {
            return match laws.promoted_form(mv.kind).filter(|_| step.is_coordinates_and_plus() && !choices.is_empty()) {
                Some(promotion) => offer(Move { promotion, ..mv }),
                None => position.with_promotion_unsaid(mv).for_each(offer),
            };
        }
        let letters = self.letters_of_suffix(step);
        let Some(named) = letters.kind(step.promotion).some() else { return };
        let chosen = choices.iter().find(|&&choice| letters.kinds(step.promotion).has(choice));
        let is_slashed = step.marks.has(Marks::SLASH);
        let gates = if laws.gating { is_slashed || chosen.is_none() } else { is_slashed && choices.is_empty() };
        if gates {
            return offer(Move { gated: named, gate: mv.from, ..mv });
        }
        offer(Move { promotion: *chosen.unwrap_or(&named), ..mv });
    }

    /// Offers the moves that are written as a step which no piece can make: a pass, and castling in coordinates.
    fn disguised_moves<B: SquareSet>(
        &self,
        position: &Position<'_, B>,
        step: Step,
        Query { kinds, from, to }: Query<B>,
        mut offer: impl FnMut(Move),
    ) {
        let is_meant = |pass: &Move| kinds.has(pass.kind) && pass.to == to && from.has(to);
        if let Some(pass) = position.pass().filter(is_meant)
            && step.promotion == NO_LETTER
            && !step.marks.has(Marks::CAPTURE)
        {
            return offer(pass);
        }
        if step.from_rank == UNSAID || step.from_file == UNSAID {
            return;
        }
        for mv in position.castles() {
            // The king makes its own move, or takes its partner. To gate on the partner's square, that takes the king.
            if kinds.has(mv.kind) && from.has(mv.from) && (to == mv.to || to == position.castled_squares(mv).0) {
                self.with_suffix(position, step, mv, &mut offer);
            } else if step.is_coordinates()
                && (from.has(mv.to) && to == mv.from)
                && let Some(gated) =
                    self.letters_of_suffix(step).kind(step.promotion).some().filter(|_| step.promotion != NO_LETTER)
            {
                offer(Move { gated, gate: mv.to, ..mv });
            }
        }
    }

    /// Whether a legal move's text, its marks aside, strays from the game's own notations.
    pub fn is_sloppy<B: SquareSet>(&self, position: &Position<'_, B>, san: San, mv: Move) -> bool {
        let notation = &self.ruleset.spec.notation;
        let step = match san {
            San::Step(step) => step,
            San::Castle { gate, .. } if gate != Gate::NONE && gate.file == UNSAID => return true,
            _ => return san.marks().has(Marks::LOOSE) || matches!(san, San::Descriptive(_)),
        };
        if step.is_coordinates() && notation.relative {
            return false;
        }
        let is_pawn = position.laws().pawn == Some(mv.kind);
        let lettered = step.letter != NO_LETTER;
        let written = Disambiguation { file: step.from_file != UNSAID, rank: step.from_rank != UNSAID };
        let has_wrong_letter = if lettered { is_pawn && !notation.pawn_letter } else { !is_pawn };
        step.marks.has(Marks::LOOSE)
            || step.marks.has(Marks::SLASH) != (mv.gated != Kind::NONE)
            || mv.action == Action::Castle
            || has_wrong_letter
            || written != spell::origin(position, mv, lettered.then(|| self.ruleset.names.namesakes[mv.kind.slot()]))
    }
}
