//! The words that one wrong keystroke would have turned into a text, in any notation that the grammar reads.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::{
    game::record::{Record, TokenKind},
    rules::{
        notation::{
            descriptive::{Descriptive, descriptive},
            san::{San, san},
            whole,
        },
        play::{Notation, Spelling, descriptive::FILES},
        ruleset::Ruleset,
    },
    sort::ColdSort,
};

/// A longer word is no move with one typo in it.
const LONGEST_MOVE: usize = 16;
/// More than any notation needs.
const MOST_KEYS: usize = 96;
/// The distance of a typo that adds or loses a character, and the most of any.
const FAR: u8 = 2;
/// How many texts have their neighbours remembered. Chess has about half as many common moves.
const MOST_REMEMBERED: usize = 4096;

/// A text that names moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    Algebraic(San),
    Descriptive(Descriptive),
}

impl Word {
    pub fn is_null(self) -> bool {
        self == Word::Algebraic(San::Null)
    }
}

/// A word that may have been meant.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    pub word: Word,
    /// How far the wrong character is from the right one, as `a` is 1 from `b`.
    pub distance: u8,
}

/// What the writer of a game might have typed. It serves game after game, since to try every key is slow.
#[derive(Default)]
pub(in crate::repair) struct Keyboard {
    layout: Layout,
    remembered: RefCell<HashMap<String, Vec<Neighbour>>>,
}

#[derive(Default, PartialEq, Eq)]
struct Layout {
    keys: Vec<char>,
    is_descriptive: bool,
    /// Whether the board is one that descriptive notation can name.
    has_descriptive: bool,
}

impl Keyboard {
    /// Takes on the characters of a game's notation.
    pub(super) fn lay_out(&mut self, record: &Record<'_>, ruleset: &Ruleset, spelling: &Spelling) {
        let geometry = ruleset.geometry();
        let is_descriptive = spelling.notation == Notation::Descriptive;
        let mut keys: Vec<_> = ruleset.laws().kinds().map(|kind| spelling.letter(kind)).collect();
        keys.extend(('1'..='9').chain(['0']).take(geometry.ranks.max(geometry.files).into()));
        if is_descriptive {
            keys.extend("KQRBNP-x".chars());
        } else {
            keys.extend(('a'..).take(geometry.files.into()).chain(['O']));
            // Only the record tells of small letters, of other scripts, and of signs that are more than marks.
            for token in record.tokens {
                let has_signs = matches!(token.kind, TokenKind::Move(San::Relative(_) | San::Usi(_)));
                let is_key = |&c: &char| has_signs || c == '@' || (c.is_alphabetic() && c != 'x');
                if matches!(token.kind, TokenKind::Move(_)) {
                    for key in record.slice(token.span).chars().filter(is_key) {
                        if keys.len() < MOST_KEYS && !keys.contains(&key) {
                            keys.push(key);
                        }
                    }
                }
            }
        }
        keys.cold_sort();
        keys.dedup();
        let layout = Layout { keys, is_descriptive, has_descriptive: geometry.files == FILES };
        if layout != self.layout {
            *self = Keyboard { layout, remembered: RefCell::default() };
        }
    }

    /// A descriptive move, unless the game is algebraic and could not have it.
    pub(super) fn read_descriptive(&self, text: &str) -> Option<Word> {
        let read = whole(descriptive, text).filter(|_| self.layout.has_descriptive)?;
        (self.layout.is_descriptive || read.is_also_algebraic()).then_some(Word::Descriptive(read))
    }

    /// The words that differ from a text by a character that is changed, added or lost, or by two in the wrong order.
    /// The nearest come first.
    pub(super) fn neighbours(&self, text: &str) -> Vec<Neighbour> {
        if text.chars().nth(LONGEST_MOVE).is_some() {
            return Vec::new();
        }
        if let Some(known) = self.remembered.borrow().get(text) {
            return known.clone();
        }
        let mut found = Vec::new();
        self.each_typo(text, |typed, distance| found.extend(self.read(typed).map(|word| Neighbour { word, distance })));
        found.cold_sort_by_key(|neighbour| neighbour.distance);
        let mut remembered = self.remembered.borrow_mut();
        if remembered.len() == MOST_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(text.into(), found.clone());
        found
    }

    fn read(&self, text: &str) -> Option<Word> {
        let described = if self.layout.is_descriptive { self.read_descriptive(text) } else { None };
        described.or_else(|| whole(san, text).map(Word::Algebraic)).filter(|word| !word.is_null())
    }

    fn each_typo(&self, text: &str, mut visit: impl FnMut(&str, u8)) {
        let mut typed = String::new();
        let mut offer = |head: &str, middle: &[char], tail: &str, distance: u8| {
            typed.clear();
            typed.push_str(head);
            typed.extend(middle);
            typed.push_str(tail);
            visit(&typed, distance);
        };
        for at in text.char_indices().map(|(at, _)| at).chain([text.len()]) {
            let (head, tail) = text.split_at(at);
            for &key in &self.layout.keys {
                offer(head, &[key], tail, FAR);
            }
            let mut rest = tail.chars();
            let Some(wrong) = rest.next() else { break };
            for &key in self.layout.keys.iter().filter(|&&key| key != wrong) {
                let distance = u32::from(key).abs_diff(wrong.into()).min(FAR.into());
                offer(head, &[key], rest.as_str(), distance as u8);
            }
            offer(head, &[], rest.as_str(), FAR);
            if let Some(next) = rest.next() {
                offer(head, &[next, wrong], rest.as_str(), FAR);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_typo_is_an_edit_distance_of_one(meant in "[Nab1]{0,4}", written in "[Nab1]{0,4}") {
            let layout = Layout { keys: "Nab1".chars().collect(), ..Layout::default() };
            let mut is_offered = meant == written;
            Keyboard { layout, ..Keyboard::default() }.each_typo(&written, |typed, _| is_offered |= typed == meant);
            prop_assert_eq!(is_offered, strsim::osa_distance(&meant, &written) <= 1);
        }
    }
}
