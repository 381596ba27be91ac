//! The one way to walk a game: its moves, its notes, its variations, and the board at each ply.

use std::sync::Arc;

use super::{
    record::{Line, Notes},
    replay::Game,
};
use crate::rules::{
    engine::{Kind, Move},
    play::{self, Board, Position, Spelling},
    ruleset::Ruleset,
};

/// A place in a game's main line or in one of its variations. Clone it to come back to it.
///
/// ```
/// let mut reader = adli::Reader::new("1. e4 {Best by test} e5 (1... c5 2. Nf3) 2. f4!? *".as_bytes());
/// let game = reader.next_game()?.unwrap();
/// let mut cursor = game.cursor().unwrap();
///
/// cursor.forward();
/// assert!(cursor.comments().eq(["Best by test"]));
/// assert_eq!(cursor.next_san().as_deref(), Some("e5"));
/// assert!(cursor.variations().filter_map(|line| line.next_san()).eq(["c5"]));
///
/// while cursor.forward() {}
/// assert!(cursor.nags().eq([5]));
/// assert_eq!(cursor.position().fen(), "rnbqkbnr/pppp1ppp/8/4p3/4PP2/8/PPPP2PP/RNBQKBNR b KQkq - 0 2");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone)]
pub struct Cursor<'g> {
    game: &'g Game<'g>,
    ruleset: &'g Arc<Ruleset>,
    line: Line<'g>,
    /// On the last move; or at the start of a line, before its first.
    notes: Notes<'g>,
    ply: u32,
    board: Board<'g>,
}

impl Game<'_> {
    /// A cursor at the starting position. None if the game has none, as when its FEN cannot be read.
    #[inline]
    pub fn cursor(&self) -> Option<Cursor<'_>> {
        let line = self.record.main_line();
        Some(Cursor {
            game: self,
            ruleset: self.ruleset?,
            line,
            notes: line.introduction(),
            ply: 0,
            board: self.start()?,
        })
    }

    /// A cursor before the move with which the game left the repertoire, while that went on.
    pub(crate) fn cursor_at_departure(&self) -> Option<Cursor<'_>> {
        let departure = self.departure.as_ref().filter(|departure| departure.prepared.is_some())?;
        let mut cursor = self.cursor()?;
        cursor.seek(departure.ply);
        Some(cursor)
    }

    /// The plies of the main line that were played, as correct SAN in the record's own alphabet.
    pub fn moves(&self) -> Vec<String> {
        let Some((mut cursor, spelling)) = self.cursor().zip(self.own_spelling()) else { return Vec::new() };
        let mut moves = Vec::new();
        let mut text = String::new();
        while cursor.write_step(&mut text, &spelling).is_some() {
            moves.push(std::mem::take(&mut text));
        }
        moves
    }
}

impl<'g> Cursor<'g> {
    /// Plays the next move of the line. False at the line's end, or at its first illegal move.
    #[inline]
    pub fn forward(&mut self) -> bool {
        self.step().is_some()
    }

    /// How many plies lead here from the game's start.
    #[inline]
    pub fn ply(&self) -> u32 {
        self.ply
    }

    /// The position here.
    pub fn position(&self) -> Position {
        Position::of(self.ruleset, &self.board)
    }

    /// The move that [`forward`](Self::forward) would play.
    pub fn next_move(&self) -> Option<play::Move> {
        self.peek().map(|mv| play::Move::on(&self.board, mv))
    }

    /// That move as SAN, in the ruleset's own letters.
    pub fn next_san(&self) -> Option<String> {
        self.peek().map(|mv| self.board.spelled(mv, &self.board.own_spelling()))
    }

    /// That move as engines write it. A null move is `0000`.
    ///
    /// ```
    /// let mut reader = adli::Reader::new("1. Nf3 *".as_bytes());
    /// let game = reader.next_game()?.unwrap();
    /// assert_eq!(game.cursor().unwrap().next_uci().as_deref(), Some("g1f3"));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn next_uci(&self) -> Option<String> {
        Some(self.board.uci(self.peek()?, &self.board.own_spelling()).chars().collect())
    }

    /// The comments on the last move; or at the start of a line, those before its first move.
    pub fn comments(&self) -> impl Iterator<Item = &'g str> + use<'g> {
        let record = &self.game.record;
        self.notes.comments().map(|token| record.comment(token))
    }

    /// The last move's numeric annotation glyphs: 1 for `!`, 2 for `?`, and so on.
    pub fn nags(&self) -> impl Iterator<Item = u8> + use<'g> {
        self.notes.nags()
    }

    /// The lines that the record gives in place of the next move. Each cursor starts at this position.
    pub fn variations(&self) -> impl Iterator<Item = Cursor<'g>> {
        let next = if self.has_variations() { self.line.move_after(self.notes) } else { None };
        let lines = next.into_iter().flat_map(|(_, notes)| notes.variations());
        lines.map(|line| Cursor { line, notes: line.introduction(), ..self.clone() })
    }

    #[inline(always)]
    pub(crate) fn game(&self) -> &'g Game<'g> {
        self.game
    }

    #[inline(always)]
    pub(crate) fn board(&self) -> &Board<'g> {
        &self.board
    }

    #[inline(always)]
    pub(crate) fn notes(&self) -> Notes<'g> {
        self.notes
    }

    /// The index of the next move's token, even if that move is illegal.
    #[inline(always)]
    pub(crate) fn next_index(&self) -> Option<usize> {
        self.line.index_after(self.notes)
    }

    /// The next move, unplayed.
    #[inline(always)]
    pub(crate) fn peek(&self) -> Option<Move> {
        self.game.moves[self.next_index()?]
    }

    #[inline(always)]
    pub(crate) fn has_variations(&self) -> bool {
        self.next_index()
            .is_some_and(|index| self.game.record.tokens[index].branches && self.game.moves[index].is_some())
    }

    /// Plays the next move, and gives it.
    #[inline(always)]
    pub(crate) fn step(&mut self) -> Option<Move> {
        self.pass().inspect(|&mv| self.board.play(mv))
    }

    /// The same, with the index of its token and the kind of piece that it takes.
    #[inline(always)]
    pub(crate) fn step_and_take(&mut self) -> Option<(Move, usize, Kind)> {
        let index = self.next_index()?;
        let mv = self.pass()?;
        Some((mv, index, self.board.play_and_take(mv)))
    }

    /// Plays the next move, appends it with its check mark, and gives it.
    #[inline]
    pub(crate) fn write_step(&mut self, out: &mut String, spelling: &Spelling) -> Option<Move> {
        self.pass().inspect(|&mv| self.board.write_and_play(out, mv, spelling))
    }

    /// Goes on to a ply, or as far towards it as the line goes.
    pub(crate) fn seek(&mut self, ply: u32) {
        while self.ply < ply && self.forward() {}
    }

    /// Goes past the next move, and leaves the board behind. Only for a caller that never looks at it again.
    #[inline(always)]
    pub(super) fn pass(&mut self) -> Option<Move> {
        let (index, notes) = self.line.move_after(self.notes)?;
        let mv = self.game.moves[index]?;
        self.notes = notes;
        self.ply += 1;
        Some(mv)
    }
}
