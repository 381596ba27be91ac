//! A move as the record has it.

use std::cell::OnceCell;

use super::keyboard::{Keyboard, Neighbour, Word};
use crate::{
    game::record::{Token, TokenKind},
    rules::notation::san::{Marks, San},
    sort::ColdSort,
};

pub(super) struct Written<'a> {
    text: &'a str,
    /// None if it cannot be read.
    pub word: Option<Word>,
    pub marks: Marks,
    near: OnceCell<Vec<Neighbour>>,
}

impl<'a> Written<'a> {
    pub fn new(text: &'a str, token: &Token, keyboard: &Keyboard) -> Written<'a> {
        let (word, marks) = match token.kind {
            TokenKind::Move(San::Descriptive(marks)) => (keyboard.read_descriptive(text), marks),
            TokenKind::Move(san) => (Some(Word::Algebraic(san)), san.marks()),
            _ => (None, signs_in(text)),
        };
        Written { text, word, marks, near: OnceCell::new() }
    }

    /// The words that may have been meant, the nearest first. Marks play no part, since the search holds each move to
    /// those that are written.
    pub fn near(&self, keyboard: &Keyboard) -> &[Neighbour] {
        self.near.get_or_init(|| {
            let bare = || self.text.replace(|c| "x:×-=+#!? ".contains(c), "");
            match self.word {
                Some(Word::Algebraic(San::Relative(_) | San::Usi(_))) => keyboard.neighbours(self.text),
                Some(Word::Algebraic(_)) => keyboard.neighbours(&bare()),
                Some(Word::Descriptive(read)) => keyboard.neighbours(&read.to_string()),
                None => {
                    let mut both = [keyboard.neighbours(self.text), keyboard.neighbours(&bare())].concat();
                    both.cold_sort_by_key(|neighbour| neighbour.distance);
                    both
                }
            }
        })
    }

    /// Whether [`Self::near`] has been worked out.
    pub fn knows_near(&self) -> bool {
        self.near.get().is_some()
    }

    /// Whether it says nothing of the move that it stands for.
    pub fn is_illegible(&self, keyboard: &Keyboard) -> bool {
        self.word.is_none() && self.near(keyboard).is_empty()
    }

    /// Whether its notation has marks, so that their absence says something.
    pub fn could_have_marks(&self) -> bool {
        match self.word {
            Some(Word::Algebraic(San::Step(step))) => !step.is_coordinates(),
            Some(Word::Algebraic(San::Castle { .. } | San::Drop { .. }) | Word::Descriptive(_)) => true,
            _ => false,
        }
    }
}

/// The marks of a word that cannot be read. An `x` counts only beside a square's rank.
fn signs_in(text: &str) -> Marks {
    let has_rank = text.contains(|c: char| c.is_ascii_digit());
    let signs = [
        (text.contains('x') && has_rank, Marks::CAPTURE),
        (text.ends_with('+'), Marks::CHECK),
        (text.ends_with('#'), Marks::MATE),
    ];
    signs.into_iter().filter(|&(is_written, _)| is_written).fold(Marks::NONE, |all, (_, mark)| all | mark)
}
