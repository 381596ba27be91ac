//! Moves that a position alone does not settle: descriptive ones, `cd` and its like, and those that name a promoted pawn.

use super::{LineReplay, OldNotation};
use crate::{
    game::{
        diagnostic::Code,
        record::{Line, Token, TokenKind},
        replay::{
            resolver::InputNotation,
            search::{DescriptiveSearch, written},
        },
    },
    rules::{
        board::SquareSet,
        engine::{Move, Position},
        notation::{
            descriptive::Descriptive,
            san::{Marks, San},
        },
        play::{
            descriptive::{FILES, KingSides},
            resolve::ResolveError,
        },
    },
};

impl LineReplay<'_> {
    /// The move of the token at `index`, where the position alone gave `error`.
    #[cold]
    pub(super) fn by_context<B: SquareSet>(
        &mut self,
        position: &Position<'_, B>,
        index: usize,
        rest: Line<'_>,
        error: ResolveError,
    ) -> Result<Move, ResolveError> {
        let record = self.record;
        let reader = self.reader;
        let token = &self.record.tokens[index];
        if let TokenKind::Move(san @ San::Step(step)) = token.kind
            && error == ResolveError::Ambiguous
            && self.reading.promoted_as_pawn
        {
            let names_pawn = position.laws().pawn == Some(reader.ruleset.names.letters.kind(step.letter));
            let (old, moves) = self.old_notation(index);
            let lineage = old.search.lineage(record, moves, position, index).ok_or(error)?;
            let mut found = Vec::new();
            reader.each_match(position, san, |mv| {
                if lineage.is_promoted(mv.from) == names_pawn {
                    found.push(mv);
                }
            })?;
            return if let [only] = found[..] { Ok(only) } else { Err(error) };
        }
        let is_open = error == ResolveError::Ambiguous
            && matches!(token.kind, TokenKind::Move(san) if reader.leaves_open(position, san));
        let written = written(record, token).filter(|_| position.laws().geometry.files == FILES);
        if !is_open && written.is_none() {
            return Err(error);
        }
        let (old, moves) = self.old_notation(index);
        if !old.is_descriptive && written.is_some_and(|written| !written.is_also_algebraic()) {
            return Err(error);
        }
        if moves[index].is_none() {
            let lineage = old.search.lineage(record, moves, position, index).ok_or(ResolveError::Ambiguous)?;
            for (index, mv) in old.search.read(record, reader, position, lineage, index, rest)? {
                moves[index] = Some(mv);
            }
        }
        moves[index].ok_or(error)
    }

    pub(super) fn is_descriptive(&self) -> bool {
        self.old_notation.as_ref().is_some_and(|old| old.is_descriptive)
    }

    /// A token's descriptive move, with what it takes to understand that.
    pub(super) fn described(&self, token: &Token) -> Option<(Descriptive, KingSides)> {
        written(self.record, token).zip(self.old_notation.as_ref().map(|old| old.search.sides))
    }

    /// Decides the game's notation at the first token that asks, and warns if that is a guess.
    fn old_notation(&mut self, index: usize) -> (&mut OldNotation, &mut [Option<Move>]) {
        let record = self.record;
        let reading = self.reading;
        let report = &mut *self.report;
        let old = self.old_notation.get_or_insert_with(|| {
            // One descriptive move among algebraic ones is a typo.
            let vote = |token: &Token| match token.kind {
                // Gating has no descriptive spelling.
                TokenKind::Move(San::Step(step)) => -isize::from(!step.marks.has(Marks::SLASH)),
                _ => written(record, token).map_or(0, |written| isize::from(!written.is_also_algebraic())),
            };
            let is_guessed =
                reading.notation == InputNotation::Guessed && record.tokens.iter().map(vote).sum::<isize>() > 0;
            if is_guessed {
                report.add(Code::GuessedReading, record.tokens[index].span, || {
                    "this move is not algebraic, so the game was read in descriptive notation".into()
                });
            }
            let search = DescriptiveSearch::new(record, reading.king_sides(self.reader.ruleset, record));
            Box::new(OldNotation {
                search,
                is_descriptive: is_guessed || reading.notation == InputNotation::Descriptive,
            })
        });
        (old, self.moves)
    }
}
