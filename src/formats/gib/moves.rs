//! Follows the pieces through a game, to hold each move to the pieces that it names, and to spell a pass.

use super::grammar::{self, Step, Token, piece_name};
use crate::{
    formats::{
        assembly::Fault,
        points::{Grid, Point},
    },
    game::{diagnostic::Code, record::Builder},
    rules::board::Color,
    words::excerpt,
};

pub(super) struct MoveReader {
    grid: Grid,
    turn: Color,
    plies: usize,
    /// Whether a move has failed. The grid then says nothing about those that follow.
    is_lost: bool,
    /// Whether a number was wrong. All that follow are likely to be.
    is_misnumbered: bool,
}

impl MoveReader {
    pub fn new(grid: Grid, turn: Color) -> MoveReader {
        MoveReader { grid, turn, plies: 0, is_lost: false, is_misnumbered: false }
    }

    /// Adds the moves and comments of `rest`, which ends the record's `text`.
    pub fn add_all(mut self, text: &str, mut rest: &str, record: &mut Builder<'_>) -> Result<(), Fault> {
        // The number that waits for its move, and its text.
        let mut waiting = None;
        while !rest.is_empty() {
            let unclosed = |_| Fault::within(text, rest, "this comment is not closed");
            let (after, (word, token)) = grammar::token(rest).map_err(unclosed)?;
            record.at_slice(word);
            match token {
                Token::Comment(words) => _ = record.comment(words.replace("\r\n", "\n").trim()),
                Token::Number(_) if waiting.is_some() => break,
                Token::Number(number) => waiting = Some((number, word)),
                Token::Step(step) => self.add_step(step, word, record),
                Token::Pass => self.add_pass(word, record),
                Token::Unreadable => self.add_unreadable(word, record),
            }
            if matches!(token, Token::Step(_) | Token::Pass | Token::Unreadable) {
                self.count(waiting.take().map(|(number, _)| number), record);
            }
            rest = grammar::skip_space(after);
        }
        waiting.map_or(Ok(()), |(_, word)| Err(Fault::within(text, word, "no move follows this number")))
    }

    fn add_step(&mut self, step: Step, word: &str, record: &mut Builder<'_>) {
        let Step { from, side, piece, to, taken } = step;
        if self.is_lost {
            self.play(from, to, record);
        } else if self.grid[from] != Some(letter(self.turn, piece)) {
            // With its letter the move is illegal, and the replay says why.
            self.is_lost = true;
            record.mv(&format!("{}{from}{to}", char::from(piece)));
        } else if side == Some(!self.turn) {
            self.reject(word, &format!("names the wrong side for {}", describe(self.grid[from])), record);
        } else if let Some(taken) = taken.map(|taken| letter(!self.turn, taken))
            && self.grid[to] != Some(taken)
        {
            let why = format!("takes {}, but {} stands there", describe(Some(taken)), describe(self.grid[to]));
            self.reject(word, &why, record);
        } else {
            self.play(from, to, record);
        }
    }

    /// A pass is the general's move to its own point.
    fn add_pass(&mut self, word: &str, record: &mut Builder<'_>) {
        match self.grid.find(letter(self.turn, b'K')) {
            Some(general) => self.play(general, general, record),
            None => self.add_unreadable(word, record),
        }
    }

    fn play(&mut self, from: Point, to: Point, record: &mut Builder<'_>) {
        self.grid[to] = self.grid[from].take();
        record.mv(&format!("{from}{to}"));
    }

    fn add_unreadable(&mut self, word: &str, record: &mut Builder<'_>) {
        self.is_lost = true;
        record.unreadable(word);
    }

    /// Adds a move that PGN cannot spell with its fault. It keeps its own text, so that the game stays invalid there.
    fn reject(&mut self, word: &str, why: &str, record: &mut Builder<'_>) {
        self.add_unreadable(word, record);
        record.fault(Code::IllegalMove, format!("`{}` {why}", excerpt(word)));
    }

    /// Counts the move that was just added, which had this number.
    fn count(&mut self, number: Option<usize>, record: &mut Builder<'_>) {
        self.plies += 1;
        self.turn = !self.turn;
        if let Some(number) = number
            && number != self.plies
            && !self.is_misnumbered
        {
            self.is_misnumbered = true;
            record.fault(Code::WrongMoveNumber, format!("this is move {}, not move {number}", self.plies));
        }
    }
}

/// A side's piece, as FEN has it.
fn letter(color: Color, piece: u8) -> u8 {
    color.case(piece) as u8
}

/// "Cho's horse".
fn describe(letter: Option<u8>) -> String {
    match letter {
        Some(letter) => format!("{}'s {}", Color::of_letter(letter).pick("Cho", "Han"), piece_name(letter)),
        None => "nothing".into(),
    }
}
