//! Joins the runs that continue each other, by their move numbers.

use std::{cmp::Reverse, ops::Range};

use super::{
    runs::{BookMove, MoveRun, Setting},
    words::ClosingWords,
};
use crate::{rules::notation::san::Marks, sort::ColdSort};

/// How many runs of analysis may stand between two of play.
const FURTHEST: usize = 200;
/// How many plies a run within a sentence needs in order to start a game.
const SHORTEST_INLINE: usize = 6;

/// Runs that follow on from each other. Any others between them are analysis.
pub(super) struct Sequence<'r> {
    pub runs: Vec<&'r MoveRun>,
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
pub(super) fn sequences(runs: &mut [MoveRun]) -> Vec<Sequence<'_>> {
    for run in runs.iter_mut() {
        run.read_down_columns();
    }
    let mut sequences = Vec::new();
    let mut rest = &*runs;
    while let Some((first, after)) = rest.split_first() {
        rest = after;
        let is_whole = first.opens_game();
        if !is_whole && first.setting != Setting::Displayed {
            continue;
        }
        let Some(start) = first.first_ply() else { continue };
        let mut sequence = Sequence { runs: vec![first], is_whole };
        let mut due = start + first.plies.len();
        while sequence.runs[sequence.runs.len() - 1].ending.is_none()
            && let Some(index) = continuation(&sequence, due, rest)
        {
            sequence.runs.push(&rest[index]);
            due += rest[index].plies.len();
            rest = &rest[index + 1..];
        }
        sequences.push(sequence);
    }
    sequences
}

/// The run that goes on with the ply `due`: of several, the one that is set most like play.
fn continuation(sequence: &Sequence<'_>, due: usize, rest: &[MoveRun]) -> Option<usize> {
    let first = sequence.runs[0];
    let last = sequence.runs[sequence.runs.len() - 1];
    let least = if last.setting == Setting::Displayed && first.setting == Setting::Displayed {
        Setting::Leading
    } else {
        Setting::Inline
    };
    let near = rest.iter().enumerate().take(FURTHEST).filter(|(_, run)| run.setting >= least);
    let near = near.take_while(|(_, run)| !run.opens_game());
    let is_play = |run: &MoveRun| run.setting == Setting::Displayed || run.is_dotted == first.is_dotted;
    let ranked = near.clone().filter(|(_, run)| is_play(run) && run.may_start_at(due)).max_by_key(|&(index, run)| {
        (
            run.first_ply().is_some(),
            run.setting,
            run.is_dotted == first.is_dotted,
            run.first_ply() == Some(due),
            Reverse(index),
        )
    });
    // A misprinted number or a lost row must show as a fault, and not end the game in silence.
    let displayed = near.filter(|(_, run)| run.setting == Setting::Displayed && run.is_dotted == first.is_dotted);
    let stumbling = || {
        let mut displayed = displayed.clone();
        let (index, run) = displayed.next()?;
        let skips_little = run.first_ply().is_some_and(|start| (due..=due + 4).contains(&start));
        (skips_little || displayed.next().is_some_and(|(_, next)| next.first_ply() == Some(due + run.plies.len())))
            .then_some(index)
    };
    // What has no number can only come straight after the last run of play.
    let is_next = |&(index, run): &(usize, &MoveRun)| {
        run.first_ply().is_some() || displayed.clone().next().is_some_and(|(next, _)| next == index)
    };
    ranked.filter(is_next).map(|(index, _)| index).or_else(stumbling)
}

impl MoveRun {
    /// The ply, from 0, that its first number names.
    fn first_ply(&self) -> Option<usize> {
        let number = self.plies.first()?.number?;
        Some(2 * (usize::from(number.value) - 1) + usize::from(number.is_black))
    }

    fn opens_game(&self) -> bool {
        self.first_ply() == Some(0) && (self.setting > Setting::Inline || self.plies.len() >= SHORTEST_INLINE)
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

    /// Puts the moves in order, if the game is set in blocks side by side.
    fn read_down_columns(&mut self) {
        let mut numbers: Vec<_> = self.plies.iter().filter_map(|ply| Some(ply.number?.value)).collect();
        numbers.dedup();
        if numbers.is_sorted() {
            return;
        }
        numbers.cold_sort();
        if numbers.array_windows().all(|[one, next]| one + 1 == *next) {
            let mut row = 0;
            let mut rows = Vec::new();
            for ply in self.plies.drain(..) {
                if let Some(number) = ply.number {
                    row = number.value;
                }
                rows.push((row, ply));
            }
            rows.cold_sort_by_key(|&(row, _)| row);
            self.plies.extend(rows.into_iter().map(|(_, ply)| ply));
        }
    }
}
