//! Joins the runs that continue each other, by their move numbers.

use std::{cmp::Reverse, ops::Range};

use super::{
    endings::ClosingWords,
    runs::{MoveRun, Setting},
    words::{BookMove, BookNotation, Numbering},
};
use crate::rules::notation::san::Marks;

/// How many runs of analysis may stand between two of play.
const FURTHEST: usize = 200;
/// How many plies a run within a sentence needs in order to start a game.
const SHORTEST_INLINE: usize = 6;
/// How many plies may be missing between two runs of one game.
const MOST_MISSING: usize = 4;

/// Runs that follow on from each other. Any others between them are analysis.
pub(super) struct Sequence<'r> {
    pub runs: Vec<&'r MoveRun>,
    /// For each run, how many plies its number shows to be missing before it.
    pub missing: Vec<usize>,
    /// Whether it starts with White's first move.
    pub is_whole: bool,
}

impl<'r> Sequence<'r> {
    pub fn span(&self) -> Range<usize> {
        self.runs[0].span.start..self.runs[self.runs.len() - 1].span.end
    }

    pub fn plies(&self) -> impl DoubleEndedIterator<Item = &'r BookMove> + use<'_, 'r> {
        self.runs.iter().flat_map(|run| &run.plies)
    }

    /// How many plies it has, with those that are missing.
    pub fn length(&self) -> usize {
        self.plies().count() + self.missing.iter().sum::<usize>()
    }

    /// The words that end it, or else what a mark of mate on its last move says.
    pub fn ending(&self) -> Option<ClosingWords> {
        if let Some(ending) = self.runs.last()?.ending {
            return Some(ending);
        }
        let last = self.plies().next_back()?;
        last.marks.has(Marks::MATE).then_some(ClosingWords::MoverLoses)
    }
}

/// The games of a text, and the pieces of play that start in the middle of one, in order.
pub(super) fn sequences(runs: &[MoveRun]) -> Vec<Sequence<'_>> {
    let mut sequences = Vec::new();
    let mut rest = runs;
    while let Some((first, after)) = rest.split_first() {
        rest = after;
        let is_whole = first.opens_game();
        if !is_whole && (first.setting != Setting::Displayed || !first.is_legible()) {
            continue;
        }
        let Some(start) = first.first_ply() else { continue };
        let mut sequence = Sequence { runs: vec![first], missing: vec![0], is_whole };
        let mut due = start + first.plies.len();
        while sequence.runs[sequence.runs.len() - 1].ending.is_none()
            && let Some((index, missing)) = continuation(&sequence, due, rest)
        {
            sequence.runs.push(&rest[index]);
            sequence.missing.push(missing);
            due += missing + rest[index].plies.len();
            rest = &rest[index + 1..];
        }
        sequences.push(sequence);
    }
    sequences
}

/// The run that goes on with the ply `due`: of several, the one that is set most like play. Gives its index,
/// and how many plies are missing before it.
fn continuation(sequence: &Sequence<'_>, due: usize, rest: &[MoveRun]) -> Option<(usize, usize)> {
    let first = sequence.runs[0];
    let last = sequence.runs[sequence.runs.len() - 1];
    let least = if last.setting == Setting::Displayed && first.setting == Setting::Displayed {
        Setting::Leading
    } else {
        Setting::Inline
    };
    let near = rest.iter().enumerate().take(FURTHEST).filter(|(_, run)| run.setting >= least);
    let is_footnote = |run: &MoveRun| run.numbering == Numbering::Bracketed && first.numbering != Numbering::Bracketed;
    let is_mate = last.plies.last().is_some_and(|ply| ply.marks.has(Marks::MATE));
    let may_be_play = |run: &MoveRun| run.is_legible() || (run.may_start_at(due) && !is_mate);
    let near = near.filter(|(_, run)| !is_footnote(run) && may_be_play(run));
    let near = near.take_while(|(_, run)| !run.opens_game());
    let is_play = |run: &MoveRun| run.setting == Setting::Displayed || run.numbering == first.numbering;
    let displayed =
        near.clone().filter(|(_, run)| run.setting == Setting::Displayed && run.numbering == first.numbering);
    // What has no number, or cannot be read, can only come straight after the last run of play.
    let next_displayed = displayed.clone().next().map(|(index, _)| index);
    let is_placed =
        |index, run: &MoveRun| (run.first_ply().is_some() && run.is_legible()) || next_displayed == Some(index);
    let candidates = near.filter(|&(index, run)| is_play(run) && run.may_start_at(due) && is_placed(index, run));
    let ranked = candidates.max_by_key(|&(index, run)| {
        (
            run.first_ply().is_some(),
            run.setting,
            run.numbering == first.numbering,
            run.first_ply() == Some(due),
            Reverse(index),
        )
    });
    // A misprinted number or a lost row must show as a fault, and not end the game in silence.
    let stumbling = || {
        let mut displayed = displayed.clone();
        let (index, run) = displayed.next()?;
        if displayed.next().is_some_and(|(_, next)| next.first_ply() == Some(due + run.plies.len())) {
            return Some((index, 0));
        }
        let missing = run.start()?.checked_sub(due)?;
        (missing <= MOST_MISSING).then_some((index, missing))
    };
    ranked.map(|(index, _)| (index, 0)).or_else(stumbling)
}

impl MoveRun {
    /// The ply, from 0, that its first number names.
    fn first_ply(&self) -> Option<usize> {
        let number = self.plies.first()?.number?;
        Some(2 * (usize::from(number.value) - 1) + usize::from(number.is_black))
    }

    fn opens_game(&self) -> bool {
        self.first_ply() == Some(0)
            && self.is_legible()
            && (self.setting > Setting::Inline || self.plies.len() >= SHORTEST_INLINE)
    }

    /// Whether its numbers allow its first move to be the ply `due`.
    fn may_start_at(&self, due: usize) -> bool {
        let Some(first) = self.plies.first() else { return true };
        let Some(number) = first.number else { return due % 2 == 1 };
        let numbers = self.plies.iter().enumerate().filter_map(|(index, ply)| Some((index, ply.number?.value)));
        let next = numbers.take(3).find(|&(_, value)| value != number.value);
        // Black's move may have its number and no dots, and one number may be misprinted.
        let is_borne_out = match next {
            Some((index, value)) => 2 * (usize::from(value) - 1) == due + index,
            None => self.plies.len() == 1 && due / 2 + 1 == usize::from(number.value),
        };
        self.first_ply() == Some(due) || (is_borne_out && self.setting == Setting::Displayed)
    }

    /// Whether any of it can be read. A run that cannot may as well be a numbered heading.
    fn is_legible(&self) -> bool {
        self.ending.is_some() || self.plies.iter().any(|ply| ply.spelling != BookNotation::Misprint)
    }

    /// The ply that it starts with, where Black's move may have a number and no dots.
    fn start(&self) -> Option<usize> {
        let first = self.plies.first()?.number?;
        let second = self.plies.get(1).and_then(|ply| ply.number);
        let is_black = first.is_black || second.is_some_and(|second| second.value == first.value + 1);
        Some(2 * (usize::from(first.value) - 1) + usize::from(is_black))
    }
}
