//! Finds the readings of one line that need the fewest slips.
//!
//! The line is played as it is written until it fails. Then each slip at or before that ply is tried, and kept if the
//! line gets further. That is done for no slips, then for one, and so on.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::{
    evidence::{Evidence, Lapses, Walk},
    keyboard::{Keyboard, Neighbour, Word},
    sheet::{Entry, Sheet, Slip, Slot},
    written::Written,
};
use crate::rules::{
    board::{Color, Outcome, SquareSet},
    engine::{Move, Position},
};

/// How many moves the search of one game may play or try to read.
const BUDGET: usize = 10_000_000;
/// What a descriptive word counts for, since it takes that much longer to read.
const DESCRIPTIVE_WORK: usize = 16;
/// What it counts for to find the words that are one typo from a move.
const NEIGHBOURS_WORK: usize = 2000;
/// How many choices between moves one reading may hang on. Each takes some of the stack.
const MOST_CHOICES: u32 = 64;
/// The moves after one that is left out go to the wrong side, and soon fail.
const LEFT_OUT_REACH: usize = 6;

/// The search was given up, so any reading that it found may have a rival.
pub(super) struct TooLong;

/// What is left of a game's [`BUDGET`].
pub(super) struct Budget(usize);

impl Budget {
    pub fn new() -> Budget {
        Budget(BUDGET)
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), TooLong> {
        self.0 = self.0.checked_sub(work).ok_or(TooLong)?;
        Ok(())
    }
}

/// A way in which a whole line replays.
#[derive(Clone)]
pub(super) struct Reading {
    pub entries: Vec<Entry>,
    pub moves: Vec<Move>,
    pub cost: Cost,
    pub lapses: Lapses,
    /// Whether the board ends the game as the record says. None if either leaves it open.
    pub earns_result: Option<bool>,
}

/// The slips that a reading takes, the gravest kind first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    /// Those that go against what is written. The others only add to it.
    changes: u32,
    gaps: u32,
    /// Moves that do not say which piece.
    unsaid: u32,
}

/// How a walk through the line came to be.
#[derive(Clone, Copy, Default)]
struct Attempt {
    cost: Cost,
    /// The ply at which it failed before its last change. It must get past that one to earn another.
    failed_at: Option<usize>,
    choices: u32,
}

impl Attempt {
    fn after_changes(self, changes: u32, failed_at: usize) -> Attempt {
        let cost = Cost { changes: self.cost.changes + changes, ..self.cost };
        Attempt { cost, failed_at: Some(failed_at), ..self }
    }
}

enum Step {
    Played,
    Failed,
    /// The ply may be any of these moves.
    Open(Vec<Move>),
}

pub(super) struct Search<'a, 't, B: SquareSet> {
    pub evidence: Evidence<'a>,
    pub keyboard: &'a Keyboard,
    pub written: &'a [Written<'a>],
    pub start: &'a Position<'t, B>,
    /// The result that the line's end is held to.
    pub result: Option<Outcome>,
    pub budget: &'a mut Budget,
    pub state: State,
}

#[derive(Default)]
pub(super) struct State {
    entries: Vec<Entry>,
    /// The moves of the current walk, and stale ones after them.
    moves: Vec<Move>,
    /// How many changes a reading may make.
    allowed: u32,
    ignores_marks: bool,
    /// By their moves.
    found: HashMap<Vec<Move>, Reading>,
    /// Spares an allocation for each word that is read.
    meanings: Vec<Move>,
}

impl<'t, B: SquareSet> Search<'_, 't, B> {
    /// The readings with the fewest slips, of at most `most` changes.
    pub fn readings(mut self, sheets: &[Sheet], most: u32) -> Result<Vec<Reading>, TooLong> {
        let mut readings = Vec::new();
        let mut allowed = 0;
        while readings.is_empty() && allowed <= most {
            readings = self.with_changes(sheets, allowed)?;
            allowed += 1;
        }
        let Some(least) = readings.iter().map(|reading| reading.cost).min() else { return Ok(readings) };
        // Whoever leaves one piece unsaid may well leave others, so more of that is no argument against a reading.
        readings.retain(|Reading { cost, .. }| cost.gaps == least.gaps && (cost.unsaid == 0 || least.unsaid > 0));
        // But one alone may come of a swap, or of a typo for the next file or rank.
        if least.unsaid == 1 && allowed <= most {
            let rival = Cost { changes: allowed, unsaid: 0, ..least };
            let is_rival = |reading: &Reading| {
                reading.cost == rival && (reading.has(Slip::SwappedOn) || reading.has(Slip::Typo(1)))
            };
            readings.extend(self.with_changes(sheets, allowed)?.into_iter().filter(is_rival));
        }
        Ok(readings)
    }

    fn with_changes(&mut self, sheets: &[Sheet], allowed: u32) -> Result<Vec<Reading>, TooLong> {
        self.state.allowed = allowed;
        for sheet in sheets {
            self.budget.spend(sheet.entries.len())?;
            self.state.entries.clone_from(&sheet.entries);
            let cost = Cost { gaps: sheet.gaps, ..Cost::default() };
            self.follow(self.first_walk(), Attempt { cost, ..Attempt::default() })?;
        }
        Ok(self.state.found.drain().map(|(_, reading)| reading).collect())
    }

    /// The line's moves, if it is legal just as it is written, whatever its marks say.
    pub fn plain_reading(mut self, sheet: &Sheet) -> Result<Option<Reading>, TooLong> {
        self.state.ignores_marks = true;
        let readings = self.with_changes(std::slice::from_ref(sheet), 0)?;
        Ok(readings.into_iter().filter(|reading| reading.cost == Cost::default()).min_by(Reading::by_likelihood))
    }

    fn first_walk(&self) -> Walk<'t, B> {
        Walk { position: self.start.clone(), ply: 0, lapses: Lapses::default() }
    }

    /// Plays on to the end of the line, through every choice and every change that is still allowed.
    fn follow(&mut self, mut walk: Walk<'t, B>, attempt: Attempt) -> Result<(), TooLong> {
        while walk.ply < self.state.entries.len() {
            let ply = walk.ply;
            match self.step(&mut walk)? {
                Step::Played => {}
                Step::Failed => return self.amend(ply, attempt),
                Step::Open(moves) => return self.choose(&walk, &moves, attempt),
            }
        }
        self.keep(&walk, attempt.cost)
    }

    /// Plays the next ply as its entry has it. One that fails may leave the position anywhere.
    fn step(&mut self, walk: &mut Walk<'t, B>) -> Result<Step, TooLong> {
        self.budget.spend(1)?;
        let entry = self.state.entries[walk.ply];
        let written = entry.written.map(|at| &self.written[at]);
        let plain =
            written.filter(|_| entry.chosen.is_none()).and_then(|written| self.evidence.play_plain(walk, written));
        let mv = match (plain, entry.chosen, written.and_then(|written| written.word)) {
            (Some(mv), ..) => mv,
            (_, Some(mv), _) if walk.position.allows(mv) => mv,
            (_, Some(_), _) => return Ok(Step::Failed),
            (_, _, Some(word)) => match self.meanings(&walk.position, word)? {
                [] => return Ok(Step::Failed),
                &[only] => only,
                several => return Ok(Step::Open(several.into())),
            },
            _ if written.is_some_and(|written| !written.is_illegible(self.keyboard)) => return Ok(Step::Failed),
            _ => return Ok(Step::Open(walk.position.legal_moves())),
        };
        let is_true = match written {
            Some(written) => {
                let is_capture_true = plain.is_some() || self.evidence.play(walk, mv, written);
                is_capture_true && self.evidence.weigh_check(walk, written)
            }
            None => {
                walk.position.play(mv);
                true
            }
        };
        if !is_true && !self.state.ignores_marks && entry.slip != Some(Slip::FalseMark) {
            return Ok(Step::Failed);
        }
        match self.state.moves.get_mut(walk.ply) {
            Some(slot) => *slot = mv,
            None => self.state.moves.push(mv),
        }
        walk.ply += 1;
        Ok(Step::Played)
    }

    fn meanings(&mut self, position: &Position<'t, B>, word: Word) -> Result<&[Move], TooLong> {
        self.budget.spend(if matches!(word, Word::Descriptive(_)) { DESCRIPTIVE_WORK } else { 1 })?;
        self.state.meanings.clear();
        self.evidence.meanings(position, word, &mut self.state.meanings);
        Ok(&self.state.meanings)
    }

    /// Follows each of the moves that the next ply may be.
    fn choose(&mut self, walk: &Walk<'t, B>, moves: &[Move], attempt: Attempt) -> Result<(), TooLong> {
        if attempt.choices == MOST_CHOICES {
            return Err(TooLong);
        }
        let entry = self.state.entries[walk.ply];
        let slip = match entry.written.map(|at| self.written[at].word) {
            Some(None) => Some(Slip::Gap),
            Some(Some(Word::Algebraic(san))) if !self.evidence.reader.leaves_open(&walk.position, san) => {
                Some(Slip::PieceUnsaid)
            }
            _ => None,
        };
        let mut next = Attempt { choices: attempt.choices + 1, ..attempt };
        next.cost.gaps += u32::from(slip == Some(Slip::Gap));
        next.cost.unsaid += u32::from(slip == Some(Slip::PieceUnsaid));
        for &mv in moves {
            self.try_entry(walk, Entry { chosen: Some(mv), slip: entry.slip.or(slip), ..entry }, next)?;
        }
        // A move may be ambiguous only because of another slip.
        if slip == Some(Slip::PieceUnsaid) { self.amend(walk.ply, attempt) } else { Ok(()) }
    }

    /// Follows the line with another entry for the next ply.
    fn try_entry(&mut self, walk: &Walk<'t, B>, entry: Entry, attempt: Attempt) -> Result<(), TooLong> {
        let original = std::mem::replace(&mut self.state.entries[walk.ply], entry);
        self.follow(walk.clone(), attempt)?;
        self.state.entries[walk.ply] = original;
        Ok(())
    }

    /// Tries each slip at or before the ply that fails.
    fn amend(&mut self, failed: usize, attempt: Attempt) -> Result<(), TooLong> {
        let spare = self.state.allowed - attempt.cost.changes;
        if spare == 0 || attempt.failed_at.is_some_and(|earlier| failed <= earlier) {
            return Ok(());
        }
        let mut walk = self.first_walk();
        loop {
            let entry = self.state.entries[walk.ply];
            if entry.written.is_some() && entry.slip.is_none() {
                self.try_other_moves(&walk, failed, attempt)?;
                self.try_swaps(&walk, attempt.after_changes(1, failed))?;
                self.try_left_out(&walk, failed, attempt)?;
                if walk.ply == failed {
                    let entry = Entry { slip: Some(Slip::FalseMark), ..entry };
                    self.try_entry(&walk, entry, attempt.after_changes(1, failed))?;
                }
            }
            if walk.ply == failed || !matches!(self.step(&mut walk)?, Step::Played) {
                return Ok(());
            }
        }
    }

    /// Tries the moves that are one typo from the next ply's text, and with two changes to spare all others.
    fn try_other_moves(&mut self, walk: &Walk<'t, B>, failed: usize, attempt: Attempt) -> Result<(), TooLong> {
        let entry = self.state.entries[walk.ply];
        let Some(written) = entry.written.map(|at| &self.written[at]) else { return Ok(()) };
        let mut tried = match written.word {
            // A null move is meant as one.
            Some(word) if word.is_null() => return Ok(()),
            Some(word) => self.meanings(&walk.position, word)?.to_vec(),
            None => Vec::new(),
        };
        if !written.knows_near() {
            self.budget.spend(NEIGHBOURS_WORK)?;
        }
        for &Neighbour { word, distance } in written.near(self.keyboard) {
            let meanings = self.meanings(&walk.position, word)?;
            if meanings.len() > 1 && matches!(word, Word::Algebraic(_)) {
                continue;
            }
            let first = tried.len();
            for &mv in meanings {
                if !tried.contains(&mv) {
                    tried.push(mv);
                }
            }
            for &mv in &tried[first..] {
                let entry = Entry { chosen: Some(mv), slip: Some(Slip::Typo(distance)), ..entry };
                self.try_entry(walk, entry, attempt.after_changes(1, failed))?;
            }
        }
        if self.state.allowed - attempt.cost.changes >= 2 {
            for mv in walk.position.legal_moves().into_iter().filter(|mv| !tried.contains(mv)) {
                let entry = Entry { chosen: Some(mv), slip: Some(Slip::Miswritten), ..entry };
                self.try_entry(walk, entry, attempt.after_changes(2, failed))?;
            }
        }
        Ok(())
    }

    /// Tries the next ply in the place of the reply under its number, and of its own side's next move.
    fn try_swaps(&mut self, walk: &Walk<'t, B>, attempt: Attempt) -> Result<(), TooLong> {
        let nearest = if walk.position.turn() == Color::White { 1 } else { 2 };
        let one = self.state.entries[walk.ply];
        for later in walk.ply + nearest..=walk.ply + 2 {
            let Some(&other) = self.state.entries.get(later) else { break };
            let is_null = |entry: Entry| entry.written.and_then(|at| self.written[at].word).is_none_or(Word::is_null);
            if other.slip.is_some() || is_null(one) || is_null(other) {
                continue;
            }
            let swapped = |entry: Entry, written, slip| Entry { written, chosen: None, slip: Some(slip), ..entry };
            self.state.entries[later] = swapped(other, one.written, Slip::SwappedBack);
            self.try_entry(walk, swapped(one, other.written, Slip::SwappedOn), attempt)?;
            self.state.entries[later] = other;
        }
        Ok(())
    }

    /// Tries a move, or a whole line, that is left out before the next ply though the numbers run on. A line counts as
    /// two changes. It may be any of a thousand, so it is tried only as the sole slip.
    fn try_left_out(&mut self, walk: &Walk<'t, B>, failed: usize, attempt: Attempt) -> Result<(), TooLong> {
        let ply = walk.ply;
        let missing = Entry::missing(Slot::Before(self.state.entries[ply].token()), Slip::LeftOut);
        let may_lack_line =
            self.state.allowed == 2 && attempt.cost == Cost::default() && walk.position.turn() == Color::White;
        for (plies, is_tried) in [(1, failed - ply < LEFT_OUT_REACH), (2, may_lack_line)] {
            if is_tried {
                self.budget.spend(self.state.entries.len() / 16)?;
                self.state.entries.splice(ply..ply, vec![missing; plies]);
                self.follow(walk.clone(), attempt.after_changes(plies as u32, failed + plies))?;
                self.state.entries.drain(ply..ply + plies);
            }
        }
        Ok(())
    }

    /// Notes a walk that has reached the end of the line. A result that the board contradicts is one more change.
    fn keep(&mut self, walk: &Walk<'t, B>, mut cost: Cost) -> Result<(), TooLong> {
        let earns_result = self.result.and_then(|declared| Some(walk.position.finish()?.outcome == declared));
        cost.changes += u32::from(earns_result == Some(false));
        let moves = &self.state.moves[..walk.ply];
        if cost.changes > self.state.allowed || self.state.found.get(moves).is_some_and(|known| known.cost <= cost) {
            return Ok(());
        }
        // This bounds the memory too.
        self.budget.spend(8 * moves.len())?;
        let entries = self.state.entries.clone();
        let reading = Reading { entries, moves: moves.into(), cost, lapses: walk.lapses, earns_result };
        self.state.found.insert(moves.into(), reading);
        Ok(())
    }
}

impl Reading {
    /// The moves of a line that has replayed.
    pub fn plain(sheet: Sheet, moves: Vec<Move>) -> Reading {
        Reading { entries: sheet.entries, moves, cost: Cost::default(), lapses: Lapses::default(), earns_result: None }
    }

    pub fn has(&self, slip: Slip) -> bool {
        self.entries.iter().any(|entry| entry.slip == Some(slip))
    }

    /// Puts the likelier reading first: the one with fewer changes, lapses and slips, and then with nearer typos.
    pub fn by_likelihood(&self, other: &Reading) -> Ordering {
        let key = |reading: &Reading| {
            let distance = |entry: &Entry| if let Some(Slip::Typo(distance)) = entry.slip { distance } else { 0 };
            let distances: u32 = reading.entries.iter().map(distance).map(u32::from).sum();
            (reading.cost.changes, reading.lapses.total(), reading.cost, distances)
        };
        key(self).cmp(&key(other)).then_with(|| self.moves.cmp(&other.moves))
    }
}
