//! Spells the moves of a line, one after another.

use super::{cursor::Cursor, record::Notes, replay::Game};
use crate::rules::{board::Color, play::Spelling};

/// A [`Cursor`] for writers that need the moves' text and not the board.
///
/// Most records already spell every move just as it is to be written. Their words are copied, and
/// the board is never played on.
#[derive(Clone)]
pub(crate) struct MoveWriter<'g> {
    cursor: Cursor<'g>,
    spelling: &'g Spelling,
    copies: bool,
    /// Plies from White's first move to the game's start.
    first_ply: u32,
}

impl<'g> MoveWriter<'g> {
    /// At the game's start, if it has one. `is_own` says that the spelling is the record's own.
    pub fn new(game: &'g Game<'g>, spelling: &'g Spelling, is_own: bool) -> Option<MoveWriter<'g>> {
        Some(MoveWriter { copies: is_own && game.is_canonical(), ..MoveWriter::at(game.cursor()?, spelling) })
    }

    /// At any place in a game.
    #[inline]
    pub fn at(cursor: Cursor<'g>, spelling: &'g Spelling) -> MoveWriter<'g> {
        let ply = 2 * (cursor.board().move_number() - 1) + cursor.board().turn().pick(0, 1);
        MoveWriter { first_ply: ply.saturating_sub(cursor.ply()), cursor, spelling, copies: false }
    }

    #[inline(always)]
    pub fn has_move(&self) -> bool {
        self.cursor.peek().is_some()
    }

    /// The notes on the last move; or at the start of a line, those before its first.
    #[inline(always)]
    pub fn notes(&self) -> Notes<'g> {
        self.cursor.notes()
    }

    #[inline]
    pub fn turn(&self) -> Color {
        if (self.first_ply + self.cursor.ply()).is_multiple_of(2) { Color::White } else { Color::Black }
    }

    #[inline]
    pub fn move_number(&self) -> u32 {
        (self.first_ply + self.cursor.ply()) / 2 + 1
    }

    /// A copy to come back to for the variations of the next move, if it has any.
    #[inline(always)]
    pub fn branch(&self) -> Option<Box<MoveWriter<'g>>> {
        self.cursor.has_variations().then(|| self.boxed())
    }

    #[cold]
    fn boxed(&self) -> Box<MoveWriter<'g>> {
        Box::new(self.clone())
    }

    /// The lines that replace the next move.
    pub fn variations(&self) -> impl Iterator<Item = MoveWriter<'g>> {
        self.cursor.variations().map(|cursor| MoveWriter { cursor, ..*self })
    }

    /// The moves of the whole game, if they can be copied and have no notes or variations among them.
    #[inline]
    pub fn bare_words(&self) -> Option<impl Iterator<Item = &'g str> + use<'g>> {
        let record = &self.cursor.game().record;
        let is_bare = self.copies && record.tokens.len() == self.cursor.game().plies() as usize;
        is_bare.then(|| record.tokens.iter().map(|token| record.slice(token.span)))
    }

    /// Appends the next move as engines write it. Any position of the game will do for that.
    #[inline]
    pub fn write_uci(&self, out: &mut String) {
        if let Some(mv) = self.cursor.peek() {
            out.extend(self.cursor.board().uci(mv, self.spelling).chars());
        }
    }

    /// Appends the next move, and goes past it.
    #[inline(always)]
    pub fn write(&mut self, out: &mut String) {
        if !self.copies {
            self.cursor.write_step(out, self.spelling);
        } else if let Some(index) = self.cursor.next_index() {
            let record = &self.cursor.game().record;
            record.push_slice::<8>(out, record.slice(record.tokens[index].span));
            self.cursor.pass();
        }
    }
}
