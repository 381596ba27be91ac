//! Searches a broken main line for the one move that was miswritten.
//!
//! A candidate is a legal move whose text is one slip away from what is written, and after which
//! the rest of the line replays. What the record says besides its moves then tells them apart.

use std::ops::Add;

use crate::{
    game::{
        record::{Token, TokenKind},
        replay::Game,
    },
    rules::{
        engine::Move,
        notation::{
            descriptive::descriptive,
            san::{Marks, NO_LETTER, San, Step, UNSAID},
            whole,
        },
        play::{Board, Notation, Spelling},
    },
};

/// How many moves the search of one game may spell or replay. Games of some hundred plies fit.
const BUDGET: usize = 500_000;
/// A longer word is no move with one slip in it.
const LONGEST_MOVE: usize = 16;

/// A move that may have been meant.
pub(super) struct Candidate {
    /// The index of the token that it would replace.
    pub token: usize,
    /// From 0, in the main line.
    pub ply: usize,
    /// In the record's own letters.
    pub text: String,
    /// As in `12...`.
    pub number: String,
    pub misfit: Misfit,
    /// Whether an `x` would have to be lost as well.
    pub is_second_slip: bool,
    /// Whether the board then ends the game just as the record says.
    pub earns_result: bool,
}

/// How much a record says that a replay does not bear out. Less is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Misfit {
    /// Captures, checks and results that are written but do not happen.
    pub falsehoods: u32,
    /// Marks that are missing though the record uses them, and origins that are not needed.
    oddities: u32,
}

impl Add for Misfit {
    type Output = Misfit;

    fn add(self, other: Misfit) -> Misfit {
        Misfit { falsehoods: self.falsehoods + other.falsehoods, oddities: self.oddities + other.oddities }
    }
}

/// The search was given up, so any candidate that it found may have a rival.
pub(super) struct TooLong;

/// The candidates that fit the record best, in the order of the game.
pub(super) fn candidates(game: &Game<'_>) -> Result<Vec<Candidate>, TooLong> {
    let Some((mut board, spelling)) = game.start().zip(game.own_spelling()) else { return Ok(Vec::new()) };
    let foreign = game.reading.language.and_then(|language| spelling.in_language(board.ruleset(), language));
    let line: Vec<_> = game.record.main_line().moves().map(|(index, _)| index).collect();
    let habits = line.iter().fold(Marks::NONE, |all, &index| all | marks(game, &game.record.tokens[index]));
    let is_step = |token: &Token| matches!(token.kind, TokenKind::Move(San::Step(_)));
    let is_descriptive = game.has_descriptive_moves() && !game.record.tokens.iter().any(is_step);
    let mut spelling = foreign.unwrap_or(spelling);
    spelling.king_sides = game.king_sides();
    if is_descriptive {
        spelling.notation = Notation::Descriptive;
    }
    let mut search = TypoSearch { game, spelling, habits, is_descriptive, budget: BUDGET };
    let mut found = Vec::new();
    let mut so_far = Misfit::default();
    for (ply, &index) in line.iter().enumerate() {
        let token = &game.record.tokens[index];
        let played = game.moves[index];
        for mv in search.near_misses(&board, token)?.into_iter().filter(|&mv| Some(mv) != played) {
            let mut after = board.clone();
            let own = search.play(&mut after, mv, token);
            let Some(rest) = search.replay(&mut after, &line[ply + 1..])? else { continue };
            let agrees = after.finish().zip(game.result()).map(|(finish, declared)| finish.outcome == declared);
            found.push(Candidate {
                token: index,
                ply,
                text: board.spelled(mv, &search.spelling),
                number: board.numeral(),
                misfit: so_far + own + rest + Misfit { falsehoods: u32::from(agrees == Some(false)), oddities: 0 },
                is_second_slip: board.captured(mv).is_some() && denies_capture(game, token),
                earns_result: agrees == Some(true),
            });
        }
        let Some(played) = played else { break };
        so_far = so_far + search.play(&mut board, played, token);
    }
    let least = found.iter().map(|candidate| candidate.misfit).min();
    found.retain(|candidate| Some(candidate.misfit) == least);
    Ok(found)
}

struct TypoSearch<'g, 'a> {
    game: &'g Game<'a>,
    spelling: Spelling,
    /// The marks that the record uses anywhere.
    habits: Marks,
    /// Whether it is in descriptive notation.
    is_descriptive: bool,
    budget: usize,
}

impl TypoSearch<'_, '_> {
    fn spend(&mut self, moves: usize) -> Result<(), TooLong> {
        self.budget = self.budget.checked_sub(moves).ok_or(TooLong)?;
        Ok(())
    }

    /// The legal moves that one slip would turn into the token, in any notation.
    fn near_misses(&mut self, board: &Board<'_>, token: &Token) -> Result<Vec<Move>, TooLong> {
        const NOTATIONS: [Notation; 4] = [Notation::San, Notation::Long, Notation::Uci, Notation::Figurine];
        if self.is_descriptive {
            return self.descriptive_misses(board, token);
        }
        let written = skeleton(self.game.record.slice(token.span));
        let mut moves = if written.len() < LONGEST_MOVE { board.legal_moves() } else { Vec::new() };
        self.spend(1 + moves.len() * NOTATIONS.len())?;
        let mut spelling = self.spelling;
        moves.retain(|&mv| {
            NOTATIONS.into_iter().any(|notation| {
                spelling.notation = notation;
                is_one_slip(&skeleton(&board.spelled(mv, &spelling)), &written)
            })
        });
        Ok(moves)
    }

    /// The same for descriptive notation, in which a move has many spellings.
    fn descriptive_misses(&mut self, board: &Board<'_>, token: &Token) -> Result<Vec<Move>, TooLong> {
        let text = self.game.record.slice(token.span);
        let compact = whole(descriptive, text)
            .map_or_else(|| text.replace("Kt", "N").replace("ch", "").replace(' ', ""), |read| read.to_string());
        let written = skeleton(&compact);
        let mut moves = if written.len() < LONGEST_MOVE { board.legal_moves() } else { Vec::new() };
        self.spend(1 + moves.len() * 4)?;
        moves.retain(|&mv| {
            board.descriptions(mv, &self.spelling).iter().any(|meant| is_one_slip(&skeleton(meant), &written))
        });
        Ok(moves)
    }

    /// Plays the tokens as they are written, in the reading that fits best. None if every reading fails.
    fn replay(&mut self, board: &mut Board<'_>, indices: &[usize]) -> Result<Option<Misfit>, TooLong> {
        // Each reading still to follow: its position, the tokens that are left, and its misfit so far.
        let mut open = vec![(board.clone(), indices, Misfit::default())];
        let mut best = None;
        while let Some((mut here, indices, misfit)) = open.pop() {
            self.spend(1)?;
            let Some((&index, rest)) = indices.split_first() else {
                if best.is_none_or(|best| misfit < best) {
                    *board = here;
                    best = Some(misfit);
                }
                continue;
            };
            let token = &self.game.record.tokens[index];
            let meanings = self.game.meanings(&here, token, self.spelling.king_sides);
            let Some((&first, others)) = meanings.split_first() else { continue };
            for &mv in others {
                let mut branch = here.clone();
                let misfit = misfit + self.play(&mut branch, mv, token);
                open.push((branch, rest, misfit));
            }
            let misfit = misfit + self.play(&mut here, first, token);
            open.push((here, rest, misfit));
        }
        Ok(best)
    }

    /// Plays a move, and holds it against the marks of the token that stands for it.
    fn play(&self, board: &mut Board<'_>, mv: Move, token: &Token) -> Misfit {
        let mut misfit = Misfit { falsehoods: 0, oddities: u32::from(self.has_needless_origin(board, mv, token)) };
        let captures = board.captured(mv).is_some();
        board.play(mv);
        let written = marks(self.game, token);
        let ends = written.has(Marks::MATE) && board.finish().is_some();
        for (mark, is_earned) in [(Marks::CAPTURE, captures), (Marks::CHECK | Marks::MATE, board.in_check() || ends)] {
            misfit.falsehoods += u32::from(written.has(mark) && !is_earned);
            misfit.oddities += u32::from(is_earned && !written.has(mark) && self.habits.has(mark));
        }
        misfit.falsehoods += u32::from(written.has(Marks::MATE) && !ends);
        misfit
    }

    /// Whoever writes `Nbd2` has seen two knights that could go there.
    fn has_needless_origin(&self, board: &Board<'_>, mv: Move, token: &Token) -> bool {
        let TokenKind::Move(San::Step(step)) = token.kind else { return false };
        let is_hinted = step.letter != NO_LETTER && (step.from_file == UNSAID) != (step.from_rank == UNSAID);
        is_hinted
            && self.game.resolve(board, San::Step(Step { from_file: UNSAID, from_rank: UNSAID, ..step })) == Some(mv)
    }
}

/// The marks of a move, even of one that cannot be read.
fn marks(game: &Game<'_>, token: &Token) -> Marks {
    if let TokenKind::Move(san) = token.kind {
        return san.marks();
    }
    let text = game.record.slice(token.span);
    let signs = [('x', Marks::CAPTURE), ('+', Marks::CHECK), ('#', Marks::MATE)];
    signs.into_iter().filter(|&(sign, _)| text.contains(sign)).fold(Marks::NONE, |all, (_, mark)| all | mark)
}

/// Coordinates carry no marks, so they deny nothing.
fn denies_capture(game: &Game<'_>, token: &Token) -> bool {
    let is_coordinates = matches!(token.kind, TokenKind::Move(San::Step(step)) if step.is_coordinates());
    !is_coordinates && !marks(game, token).has(Marks::CAPTURE)
}

/// A move's text without its marks and punctuation.
fn skeleton(text: &str) -> Vec<char> {
    text.chars().filter(|&c| !"x:×-=+#!?".contains(c)).take(LONGEST_MOVE).collect()
}

/// Whether at most one character is changed, added or lost, or two neighbours have changed places.
fn is_one_slip(meant: &[char], written: &[char]) -> bool {
    let head = meant.iter().zip(written).take_while(|(one, other)| one == other).count();
    let meant = &meant[head..];
    let written = &written[head..];
    let tail = meant.iter().rev().zip(written.iter().rev()).take_while(|(one, other)| one == other).count();
    match (&meant[..meant.len() - tail], &written[..written.len() - tail]) {
        ([] | [_], [] | [_]) => true,
        ([a, b], [c, d]) => (a, b) == (d, c),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn one_slip_is_an_edit_distance_of_at_most_one(meant in "[Nab1]{0,5}", written in "[Nab1]{0,5}") {
            let is_near = strsim::osa_distance(&meant, &written) <= 1;
            prop_assert_eq!(is_one_slip(&skeleton(&meant), &skeleton(&written)), is_near);
        }
    }
}
