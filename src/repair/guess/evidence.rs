//! Which moves a word names, and how well a move bears out what is written for it.

use super::{keyboard::Word, written::Written};
use crate::rules::{
    board::SquareSet,
    engine::{Move, Position},
    notation::{
        san::{Marks, San},
        typing::Typing,
    },
    play::{
        descriptive::{Describer, KingSides},
        resolve::MoveReader,
    },
};

/// What a reading's writer would have been careless about, counted by kind: captures without an `x`, checks without a
/// `+`, and origins or names that do not fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Lapses(pub [u32; 3]);

impl Lapses {
    const CAPTURE: usize = 0;
    const CHECK: usize = 1;
    const ORIGIN: usize = 2;

    pub fn total(self) -> u32 {
        self.0.iter().sum()
    }

    pub fn captures(self) -> u32 {
        self.0[Lapses::CAPTURE]
    }
}

/// A position on the way through a line.
#[derive(Clone)]
pub(super) struct Walk<'t, B: SquareSet> {
    pub position: Position<'t, B>,
    /// From 0, within the line.
    pub ply: usize,
    pub lapses: Lapses,
}

/// Holds moves against one game's record.
#[derive(Clone, Copy)]
pub(super) struct Evidence<'a> {
    pub reader: MoveReader<'a>,
    pub sides: KingSides,
    /// Whether the record marks any check.
    pub marks_checks: bool,
}

impl Evidence<'_> {
    /// Appends the legal moves that a word may name.
    pub fn meanings<B: SquareSet>(&self, position: &Position<'_, B>, word: Word, moves: &mut Vec<Move>) {
        if position.is_closed() {
            return;
        }
        match word {
            Word::Algebraic(san) => self.reader.each_match(position, san, |mv| moves.push(mv)).unwrap_or_default(),
            Word::Descriptive(written) => {
                let describer = Describer { position, sides: self.sides, lineage: None };
                moves.extend(describer.meanings(self.reader.letters, written).iter().map(|meaning| meaning.mv));
            }
        }
    }

    /// Plays a move that is plainly legal and spelled just as SAN has it, and gives it.
    #[inline]
    pub fn play_plain<B: SquareSet>(&self, walk: &mut Walk<'_, B>, written: &Written<'_>) -> Option<Move> {
        let Some(Word::Algebraic(San::Step(step))) = &written.word else { return None };
        let mut played = None;
        if self.reader.typing == Typing::Usual && !walk.position.is_closed() {
            self.reader.play_fast(&mut walk.position, step, &mut played);
        }
        played
    }

    /// Plays a legal move. False if it is written as a capture and is none.
    pub fn play<B: SquareSet>(&self, walk: &mut Walk<'_, B>, mv: Move, written: &Written<'_>) -> bool {
        let position = &mut walk.position;
        let captures = position.captured(mv).is_some();
        let says_so = written.marks.has(Marks::CAPTURE);
        walk.lapses.0[Lapses::CAPTURE] += u32::from(captures && !says_so && written.could_have_marks());
        walk.lapses.0[Lapses::ORIGIN] += u32::from(self.misnames_origin(position, mv, written));
        position.play(mv);
        captures || !says_so
    }

    /// Whether the check or mate that is written for the last move is true.
    #[inline]
    pub fn weigh_check<B: SquareSet>(&self, walk: &mut Walk<'_, B>, written: &Written<'_>) -> bool {
        let position = &walk.position;
        if written.marks.fits(position.in_check()) {
            true
        } else if written.marks.has(Marks::MATE) {
            position.finish().is_some()
        } else if written.marks.has(Marks::CHECK) {
            // Players call check where no rule asks it, and engines promote with a plus.
            !position.laws().king_safety || !written.could_have_marks() || position.finish().is_some()
        } else {
            walk.lapses.0[Lapses::CHECK] += u32::from(self.marks_checks && written.could_have_marks());
            true
        }
    }

    /// Whoever writes `Nbd2` has seen two knights that could go there, and whoever writes `KR` the king's rook.
    fn misnames_origin<B: SquareSet>(&self, position: &Position<'_, B>, mv: Move, written: &Written<'_>) -> bool {
        match written.word {
            Some(Word::Algebraic(San::Step(step))) => {
                step.names_part_of_origin() && position.candidates(mv.kind, mv.to, !B::of(mv.from)).next().is_none()
            }
            Some(Word::Descriptive(read)) => {
                let describer = Describer { position, sides: self.sides, lineage: None };
                let meanings = describer.candidates(|letter| self.reader.letters.kind(letter), read);
                meanings.iter().any(|meaning| meaning.mv == mv && meaning.penalty > 0)
            }
            _ => false,
        }
    }
}
