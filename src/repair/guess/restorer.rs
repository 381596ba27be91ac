//! Takes a game line by line, and decides between the readings of each.

use super::{
    evidence::Evidence,
    keyboard::Keyboard,
    search::{Budget, Reading, Search, State, TooLong},
    sheet::{Sheet, Slip, Slot},
    wording::Wording,
    written::Written,
};
use crate::{
    game::{
        record::{Line, Notes, Token, TokenKind},
        replay::Game,
    },
    repair::edit::Edit,
    rules::{
        notation::san::{Marks, San},
        play::{Board, Notation, Spelling, board::AnyPosition},
        ruleset::{Letters, at_any_width},
    },
    sort::ColdSort,
};

/// The most changes to one line. With more, nearly any text can be made to replay.
const MOST_CHANGES: u32 = 3;
/// For the same reason, a line must have so many plies for each change after the first.
const PLIES_PER_CHANGE: usize = 6;
/// How many plies must replay after a change for that to say anything in its favour.
const CONFIRMING_PLIES: usize = 3;
/// The most ways to place a line's gaps, and the most plies in one gap.
const MOST_LAYOUTS: usize = 81;
const WIDEST_GAP: usize = 4;

/// What it counts for in the budget to set a variation up.
const VARIATION_WORK: usize = 64;

/// Why a game stays as it is.
pub(super) struct Doubt(pub String);

impl From<TooLong> for Doubt {
    fn from(_: TooLong) -> Doubt {
        Doubt("it is too long to search, or too much is missing".into())
    }
}

pub(super) struct Restorer<'a> {
    game: &'a Game<'a>,
    evidence: Evidence<'a>,
    keyboard: &'a Keyboard,
    /// As the record is written.
    spelling: Spelling,
    budget: Budget,
}

/// A line of play, and where it starts.
#[derive(Clone)]
struct Branch<'a> {
    line: Line<'a>,
    start: Board<'a>,
    /// How many plies lead there.
    first_ply: usize,
    is_main: bool,
}

impl Branch<'_> {
    /// Its tokens, those of its own variations too.
    fn size(&self) -> usize {
        self.line.flat().1.len()
    }
}

impl<'a> Restorer<'a> {
    pub fn new(
        game: &'a Game<'a>,
        start: &Board<'a>,
        spelling: Spelling,
        letters: &'a Letters,
        keyboard: &'a mut Keyboard,
    ) -> Restorer<'a> {
        let ruleset = start.ruleset();
        let tokens = game.record.tokens;
        let count = |is_counted: fn(&Token) -> bool| tokens.iter().filter(|token| is_counted(token)).count();
        let is_descriptive = count(|token| matches!(token.kind, TokenKind::Move(San::Descriptive(_))))
            > count(|token| matches!(token.kind, TokenKind::Move(San::Step(_))));
        let is_check = |token: &Token| matches!(token.kind, TokenKind::Move(san) if san.marks().has(Marks::CHECK));

        let foreign = game.reading.language.and_then(|language| spelling.in_language(ruleset, language));
        let mut spelling = foreign.unwrap_or(spelling);
        spelling.king_sides = game.king_sides();
        if is_descriptive {
            spelling.notation = Notation::Descriptive;
        }
        let reader = game.reading.reader(ruleset, letters);
        keyboard.lay_out(&game.record, ruleset, &spelling);
        Restorer {
            game,
            evidence: Evidence { reader, sides: spelling.king_sides, marks_checks: tokens.iter().any(is_check) },
            keyboard,
            spelling,
            budget: Budget::new(),
        }
    }

    /// The edits that restore the main line and every variation.
    pub fn restore(&mut self, start: &Board<'a>) -> Result<Vec<Edit>, Doubt> {
        let mut edits = Vec::new();
        let mut branches = vec![self.main_line(start)];
        while let Some(branch) = branches.pop() {
            let reading = match self.plain_reading(&branch)? {
                Some(reading) => reading,
                None => self.best_reading(&branch)?,
            };
            edits.extend(self.wording(&branch).edits(&reading));
            branches.extend(self.variations(&branch, &reading)?.into_iter().rev());
        }
        Ok(edits)
    }

    /// Fails if one slip before the move that fails would make the whole main line replay.
    pub fn rule_out_earlier_slip(&mut self, start: &Board<'a>) -> Result<(), Doubt> {
        let branch = self.main_line(start);
        let mut readings = self.readings(&branch, 1)?;
        // A king has always some other square to go to.
        let played = self.game.plies() as usize;
        readings
            .retain(|reading| is_true(reading) && reading.entries[..played].iter().any(|entry| entry.slip.is_some()));
        match readings.first() {
            Some(rival) => {
                let rival = self.wording(&branch).reading(rival);
                Err(Doubt(format!("the last king move may only signal the result, but {rival} fits too")))
            }
            None => Ok(()),
        }
    }

    fn main_line(&self, start: &Board<'a>) -> Branch<'a> {
        Branch { line: self.game.record.main_line(), start: start.clone(), first_ply: 0, is_main: true }
    }

    /// The one reading that stands out, for a line that does not replay as it is written.
    fn best_reading(&mut self, branch: &Branch<'a>) -> Result<Reading, Doubt> {
        let plies = branch.line.moves().count();
        let most = MOST_CHANGES.min(1 + (plies / PLIES_PER_CHANGE) as u32);
        let mut readings = self.readings(branch, most)?;
        keep_the_careful(&mut readings);
        if readings.len() > 1 {
            self.keep_those_that_suit_variations(branch, &mut readings)?;
        }
        let wording = self.wording(branch);
        let line = if branch.is_main { "" } else { "in a variation, " };
        match &readings[..] {
            [] if most == 1 => Err(Doubt(format!("{line}no one slip explains it"))),
            [] => Err(Doubt(format!("{line}no {most} slips or fewer explain it"))),
            [only] if self.is_borne_out(branch, only) => Ok(only.clone()),
            [only] => {
                Err(Doubt(format!("{line}the record does not bear out the one reading, {}", wording.reading(only))))
            }
            _ => Err(Doubt(format!("{line}{}", wording.rivals(&readings, branch.first_ply)))),
        }
    }

    /// The readings with the fewest slips, the likeliest first.
    fn readings(&mut self, branch: &Branch<'a>, most: u32) -> Result<Vec<Reading>, TooLong> {
        let gaps = self.game.record.gaps(branch.line, branch.start.ply());
        let layouts = gaps.iter().try_fold(1, |layouts: usize, gap| layouts.checked_mul(gap.places.len() + 1));
        if layouts.is_none_or(|layouts| layouts > MOST_LAYOUTS) || gaps.iter().any(|gap| gap.plies > WIDEST_GAP) {
            return Err(TooLong);
        }
        let sheets = Sheet::layouts(branch.line, &gaps);
        let mut readings = self.search(branch, Goal::Fewest(&sheets, most))?;
        readings.cold_sort_by(Reading::by_likelihood);
        Ok(readings)
    }

    /// The moves of a line that needs no guess.
    fn plain_reading(&mut self, branch: &Branch<'a>) -> Result<Option<Reading>, TooLong> {
        self.budget.spend(branch.size())?;
        let sheet = Sheet::as_written(branch.line);
        if branch.is_main {
            return Ok(self.game.is_whole.then(|| Reading::plain(sheet, self.game.main_line().collect())));
        }
        if self.game.record.gaps(branch.line, branch.start.ply()).iter().any(|gap| gap.is_marked) {
            return Ok(None);
        }
        Ok(self.search(branch, Goal::Plain(&sheet))?.pop())
    }

    fn search(&mut self, branch: &Branch<'a>, goal: Goal<'_>) -> Result<Vec<Reading>, TooLong> {
        let record = &self.game.record;
        let tokens = branch.line.moves().map(|(index, _)| &record.tokens[index]);
        let written: Vec<_> =
            tokens.map(|token| Written::new(record.slice(token.span), token, self.keyboard)).collect();
        at_any_width!(AnyPosition, &branch.start.position, start => {
            let search = Search {
                evidence: self.evidence,
                keyboard: self.keyboard,
                written: &written,
                start,
                result: self.game.result().filter(|_| branch.is_main),
                budget: &mut self.budget,
                state: State::default(),
            };
            match goal {
                Goal::Fewest(sheets, most) => search.readings(sheets, most),
                Goal::Plain(sheet) => search.plain_reading(sheet).map(Vec::from_iter),
            }
        })
    }

    /// The variations of a line, each from the position that a reading gives it.
    fn variations(&mut self, branch: &Branch<'a>, reading: &Reading) -> Result<Vec<Branch<'a>>, TooLong> {
        self.budget.spend(reading.moves.len() + branch.size())?;
        let mut notes = branch.line.moves().peekable();
        let mut board = branch.start.clone();
        let mut variations = Vec::new();
        for (ply, (entry, &mv)) in reading.entries.iter().zip(&reading.moves).enumerate() {
            let own: Option<(usize, Notes<'a>)> = notes.next_if(|&(token, _)| entry.slot == Slot::At(token));
            for line in own.into_iter().flat_map(|(_, notes)| notes.variations()) {
                self.budget.spend(VARIATION_WORK)?;
                variations.push(Branch {
                    line,
                    start: board.clone(),
                    first_ply: branch.first_ply + ply,
                    is_main: false,
                });
            }
            board.play(mv);
        }
        Ok(variations)
    }

    /// Each variation that a reading breaks would be one more slip.
    fn keep_those_that_suit_variations(
        &mut self,
        branch: &Branch<'a>,
        readings: &mut Vec<Reading>,
    ) -> Result<(), TooLong> {
        let mut broken = Vec::new();
        for reading in &*readings {
            let mut count = 0;
            for variation in self.variations(branch, reading)? {
                count += usize::from(self.plain_reading(&variation)?.is_none());
            }
            broken.push(count);
        }
        let fewest = broken.iter().copied().min();
        let mut broken = broken.into_iter();
        readings.retain(|_| broken.next() == fewest);
        Ok(())
    }

    /// Whether the rest of the record speaks for each change. Nearly anything replays at the very end of a line.
    fn is_borne_out(&self, branch: &Branch<'a>, reading: &Reading) -> bool {
        let record = &self.game.record;
        let mut board = branch.start.clone();
        for (ply, (entry, &mv)) in reading.entries.iter().zip(&reading.moves).enumerate() {
            let is_confirmed = reading.moves.len() - ply > CONFIRMING_PLIES || reading.earns_result == Some(true);
            // In a record that marks every other capture, a lost `x` would be a second slip in the one move.
            let denies_capture = || {
                let is_unmarked =
                    |san| matches!(san, San::Step(step) if !step.is_coordinates() && !step.marks.has(Marks::CAPTURE));
                let is_unmarked = matches!(record.tokens[entry.token()].kind, TokenKind::Move(san) if is_unmarked(san));
                is_unmarked && board.captured(mv).is_some() && reading.lapses.captures() == 1
            };
            let holds = match entry.slip {
                Some(Slip::Typo(_) | Slip::Miswritten) => is_confirmed && !denies_capture(),
                Some(Slip::LeftOut | Slip::SwappedOn) => is_confirmed,
                _ => true,
            };
            if !holds {
                return false;
            }
            board.play(mv);
        }
        is_true(reading)
    }

    fn wording<'w>(&'w self, branch: &'w Branch<'a>) -> Wording<'w> {
        Wording { record: &self.game.record, spelling: &self.spelling, start: &branch.start }
    }
}

/// What a search is for.
#[derive(Clone, Copy)]
enum Goal<'s> {
    /// The readings with the fewest slips, of at most so many changes.
    Fewest(&'s [Sheet], u32),
    Plain(&'s Sheet),
}

/// Whether all the marks of a line, and its result, are true under a reading.
fn is_true(reading: &Reading) -> bool {
    !reading.has(Slip::FalseMark) && reading.earns_result != Some(false)
}

/// If under some reading the writer never lapsed in one respect, drops those under which they did. Of a writer who is
/// careless anyway, a lapse says nothing.
fn keep_the_careful(readings: &mut Vec<Reading>) {
    let is_careful = |reading: &Reading| reading.lapses.0.map(|count| count == 0);
    let mut care = [false; 3];
    for reading in &*readings {
        care = std::array::from_fn(|kind| care[kind] || is_careful(reading)[kind]);
    }
    if readings.iter().any(|reading| is_careful(reading) == care) {
        readings.retain(|reading| is_careful(reading) == care);
    }
}
