//! What solving a problem comes to.

use super::Limit;
use crate::{rules::engine::Move, sort::ColdSort};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Solution {
    pub answer: Answer,
    /// The first moves that win in time, in the order of their squares.
    pub keys: Vec<Move>,
    /// Best play for both sides, to the end of the game.
    pub line: Vec<Move>,
    /// For each reply to the line's key, the best play from that reply on. The longest come first.
    pub defences: Vec<Vec<Move>>,
    /// None without a number of moves to hold the answer to, or if the work is unfinished.
    pub verdict: Option<Verdict>,
    /// Set if a limit ended the work. A win is proved all the same, but it may have more keys, and a line of only one.
    pub unfinished: Option<Unfinished>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unfinished {
    pub limit: Limit,
    /// There is known to be no win in this many moves.
    pub ruled_out: u32,
}

/// How the side to move fares. Moves are the winner's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Answer {
    Win(u32),
    /// No win within the moves stipulated.
    None,
    Draw,
    Loss(u32),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Verdict {
    NoSolution,
    Cooked,
    Short,
    WrongKey,
    Sound,
}

impl Answer {
    pub fn moves(self) -> Option<u32> {
        if let Answer::Win(moves) | Answer::Loss(moves) = self { Some(moves) } else { None }
    }
}

impl From<Answer> for Solution {
    fn from(answer: Answer) -> Solution {
        Solution { answer, keys: Vec::new(), line: Vec::new(), defences: Vec::new(), verdict: None, unfinished: None }
    }
}

impl Solution {
    /// Whether it has a win, and a shorter one has not been ruled out.
    pub fn may_be_shorter(&self) -> bool {
        self.answer.moves().zip(self.unfinished).is_some_and(|(moves, known)| known.ruled_out + 1 < moves)
    }

    pub(super) fn add_keys(&mut self, keys: &[Move]) {
        self.keys.extend(keys);
        sort_by_squares(&mut self.keys);
        self.keys.dedup();
    }

    /// The verdict on a stipulation of so many moves, where the record gives one of `claimed` as the key.
    pub(super) fn judge(&self, stipulated: u32, claimed: Option<&[Move]>) -> Option<Verdict> {
        Some(match (self.answer, &self.keys[..]) {
            _ if self.unfinished.is_some() => return None,
            (_, []) => Verdict::NoSolution,
            (_, [_, _, ..]) => Verdict::Cooked,
            (Answer::Win(moves), _) if moves < stipulated => Verdict::Short,
            (_, [key]) if claimed.is_some_and(|claimed| !claimed.contains(key)) => Verdict::WrongKey,
            _ => Verdict::Sound,
        })
    }
}

/// Puts moves in an order that does not depend on the move generator.
pub(super) fn sort_by_squares(moves: &mut [Move]) {
    moves.cold_sort_by_key(|mv| (mv.from, mv.to, *mv));
}
