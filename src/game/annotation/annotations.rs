//! A whole game's comments, read together.

use super::{
    command::{Commands, fast_path},
    dialect::{BareTime, Dialect, Viewpoint},
    eval::{Eval, Judgement},
    evidence::{self, DailyClock},
    number::rounded,
    remark::{DialectFeature, EngineComment},
    time_control::TimeControl,
};
use crate::{
    game::{
        cursor::Cursor,
        record::{Known, Record},
        replay::Game,
    },
    rules::board::{Color, Outcome},
    sort::ColdSort,
};

/// What the comments on a move say of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Annotation {
    /// Seconds left after the move.
    pub clock: Option<f64>,
    /// Seconds that the move took, where the comment says so.
    pub elapsed: Option<f64>,
    /// The same, or else as the clocks and the increment give it.
    pub seconds_spent: Option<f64>,
    /// What the move cost the mover, in centipawns.
    pub eval_loss: Option<i32>,
    pub judgement: Option<Judgement>,
    eval: Option<Eval>,
}

impl Annotation {
    pub const NONE: Annotation =
        Annotation { clock: None, elapsed: None, seconds_spent: None, eval_loss: None, judgement: None, eval: None };

    /// What a move's only comment says, if that has a clock and perhaps a score as the servers write them. No other
    /// comment of the game can change their meaning. Such a comment has no separator or quote.
    #[inline(always)]
    pub fn of_usual_comment(comment: &str) -> Option<Annotation> {
        let (eval, clock) = fast_path(comment.as_bytes())?;
        Some(Annotation { clock: Some(clock.seconds), eval, ..Annotation::NONE })
    }

    /// From White's side.
    #[inline]
    pub fn centipawns(self) -> Option<i32> {
        if let Some(Eval::Centipawns(score)) = self.eval { Some(score) } else { None }
    }

    /// Moves to mate, negative when Black mates.
    #[inline]
    pub fn mate(self) -> Option<i32> {
        if let Some(Eval::Mate(moves)) = self.eval { Some(moves) } else { None }
    }
}

/// A move that was played, with what is known of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AnnotatedMove {
    token: usize,
    pub mover: Color,
    pub annotation: Annotation,
}

impl AnnotatedMove {
    /// The evaluation after the move from White's side, held to ten pawns either way.
    pub fn capped_eval(&self) -> Option<i32> {
        self.eval().map(Eval::capped)
    }

    /// The evaluation after the move, from White's side.
    pub fn eval(&self) -> Option<Eval> {
        self.annotation.eval.map(|eval| eval.after_move_of(self.mover))
    }
}

/// The annotations of every move of a game that was played.
#[derive(Debug, Default)]
pub(crate) struct Annotations {
    /// The main line, and then the variations, each part in the order of its tokens.
    moves: Vec<AnnotatedMove>,
    plies: usize,
    control: Option<TimeControl>,
}

/// What can be read only once the whole game has been seen.
#[derive(Default)]
struct Unsettled {
    /// Each with the index of its move.
    remarks: Vec<(usize, EngineComment)>,
    has_two_part_clock: bool,
    has_three_part_clock: bool,
}

impl Annotations {
    pub fn of(game: &Game<'_>) -> Annotations {
        let mut annotations = Annotations::as_written(game);
        annotations.derive_losses();
        annotations.derive_time_spent(game);
        annotations
    }

    /// Without what follows from the comments of several moves: the time spent, the loss and the judgement.
    pub fn as_written(game: &Game<'_>) -> Annotations {
        let Some(cursor) = game.cursor() else { return Annotations::default() };
        let record = &game.record;
        let plies = game.plies() as usize;
        let mut annotations = Annotations { moves: Vec::with_capacity(plies), plies, control: TimeControl::of(record) };
        let mut unsettled = Unsettled::default();
        let mut variations = Vec::new();
        let mover = cursor.board().turn();
        annotations.read_line(cursor, mover, &mut unsettled, &mut variations);
        annotations.plies = annotations.moves.len();
        while let Some((cursor, mover)) = variations.pop() {
            annotations.read_line(cursor, mover, &mut unsettled, &mut variations);
        }

        if unsettled.has_two_part_clock && !unsettled.has_three_part_clock {
            annotations.settle_two_part_clocks();
        }
        if let Some(dialect) = Dialect::of(unsettled.remarks.iter().map(|(_, remark)| remark.feature)) {
            annotations.settle_scores(dialect, &unsettled.remarks, game.result().and_then(Outcome::winner));
            annotations.settle_times(dialect, &unsettled.remarks);
        }
        let first_clock = annotations.main_line().iter().take(2).filter_map(|mv| mv.annotation.clock).reduce(f64::max);
        annotations.control = annotations.control.map(|control| control.settled(record, first_clock));
        if let Some(allowance) = annotations.control.and_then(|control| control.daily_allowance()) {
            annotations.settle_daily_clocks(allowance);
        }
        annotations.moves[annotations.plies..].cold_sort_by_key(|mv| mv.token);
        annotations
    }

    /// By the index of a move's token. A move in a variation has only what its own comments say.
    pub fn get(&self, token: usize) -> &Annotation {
        let find = |moves: &[AnnotatedMove]| moves.binary_search_by_key(&token, |mv| mv.token).ok();
        let (main_line, variations) = self.moves.split_at(self.plies);
        if let Some(index) = find(main_line) {
            &main_line[index].annotation
        } else if let Some(index) = find(variations) {
            &variations[index].annotation
        } else {
            &Annotation::NONE
        }
    }

    /// The same, with no search if the move is the main line's at that ply.
    #[inline]
    pub fn get_at(&self, ply: u32, token: usize) -> &Annotation {
        match self.main_line().get((ply as usize).wrapping_sub(1)) {
            Some(mv) if mv.token == token => &mv.annotation,
            _ => self.get(token),
        }
    }

    #[inline]
    pub fn main_line(&self) -> &[AnnotatedMove] {
        &self.moves[..self.plies]
    }

    /// Reads a line's comments, and notes the variations that leave it.
    #[inline]
    fn read_line<'g>(
        &mut self,
        mut cursor: Cursor<'g>,
        mut mover: Color,
        unsettled: &mut Unsettled,
        variations: &mut Vec<(Cursor<'g>, Color)>,
    ) {
        let record = &cursor.game().record;
        while let Some(token) = cursor.next_index() {
            if cursor.has_variations() {
                variations.extend(cursor.variations().map(|variation| (variation, mover)));
            }
            if cursor.pass().is_none() {
                break;
            }
            let mut commands = Commands::default();
            for comment in cursor.notes().comments().map(|token| record.comment(token)) {
                if !commands.read(comment)
                    && let Some(remark) = EngineComment::parse(comment)
                {
                    unsettled.remarks.push((self.moves.len(), remark));
                }
            }
            let Commands { clock, elapsed, eval } = commands;
            unsettled.has_two_part_clock |= clock.is_some_and(|clock| clock.parts == 2);
            unsettled.has_three_part_clock |= clock.is_some_and(|clock| clock.parts == 3);
            let clock = clock.map(|clock| clock.seconds);
            let annotation = Annotation { clock, elapsed, seconds_spent: elapsed, eval, ..Annotation::NONE };
            self.moves.push(AnnotatedMove { token, mover, annotation });
            mover = !mover;
        }
    }

    /// Decides whether clocks such as `1:30` are in hours or in minutes. If that is in doubt, they are dropped.
    fn settle_two_part_clocks(&mut self) {
        let clocks = self.moves.iter().filter_map(|mv| mv.annotation.clock);
        let first = clocks.clone().take(2).fold(0.0, f64::max);
        let greatest = clocks.fold(0.0, f64::max);
        let unit = evidence::two_part_unit(first, greatest, self.control);
        for AnnotatedMove { annotation, .. } in &mut self.moves {
            annotation.clock = annotation.clock.zip(unit).map(|(clock, unit)| clock * unit);
        }
    }

    /// Makes each clock of a daily game the time that was left, and gives each move the time that it took.
    fn settle_daily_clocks(&mut self, allowance: f64) {
        let clocks: Vec<_> = self.main_line().iter().filter_map(|mv| mv.annotation.clock).collect();
        let meaning = evidence::daily_clock(&clocks, allowance);
        for AnnotatedMove { annotation, .. } in &mut self.moves {
            let spent = annotation.clock.zip(meaning).map(|(clock, meaning)| match meaning {
                DailyClock::TimeLeft => rounded(allowance - clock),
                DailyClock::TenthOfTimeSpent => rounded(10.0 * clock),
            });
            annotation.clock = spent.map(|spent| rounded(allowance - spent));
            // A holiday gives more time.
            annotation.seconds_spent = annotation.elapsed.or(spent.filter(|&spent| spent >= 0.0));
        }
    }

    /// Decides whose side engines' scores are from, and stores them from White's.
    fn settle_scores(&mut self, dialect: Dialect, remarks: &[(usize, EngineComment)], winner: Option<Color>) {
        let evals = remarks.iter().filter_map(|&(index, remark)| Some((index, dialect.eval(remark.score?))));
        let mut written: Vec<_> = self.main_line().iter().map(|mv| (mv.mover, None)).collect();
        for (index, eval) in evals.clone().filter(|&(index, _)| index < self.plies) {
            written[index].1.get_or_insert(eval.capped());
        }
        let viewpoint = evidence::viewpoint(dialect, &written, winner);
        for (index, eval) in evals {
            let AnnotatedMove { mover, annotation, .. } = &mut self.moves[index];
            annotation.eval = annotation.eval.or(match viewpoint {
                Some(Viewpoint::White) => Some(eval),
                Some(Viewpoint::Mover) => Some(eval.for_side(*mover)),
                // With the viewpoint in doubt, only a score that is the same from both is kept.
                None => Some(eval).filter(|&eval| eval == eval.for_side(*mover)),
            });
        }
    }

    /// Decides the unit of engines' times that have none, and stores them in seconds.
    fn settle_times(&mut self, dialect: Dialect, remarks: &[(usize, EngineComment)]) {
        let is_clock = dialect.bare_time == BareTime::Clock;
        let bare_time = |remark: EngineComment| {
            let stands_alone = remark.feature == DialectFeature::TimeAlone;
            if is_clock == stands_alone { remark.bare_time } else { None }
        };
        let times = Color::BOTH.map(|side| {
            let own = remarks.iter().filter(|&&(index, _)| index < self.plies && self.moves[index].mover == side);
            own.filter_map(|&(_, remark)| bare_time(remark)).collect::<Vec<_>>()
        });
        let per_second = match dialect.bare_time {
            BareTime::Milliseconds => Some(1000.0),
            BareTime::Clock => times.iter().all(|times| evidence::counts_down(times, self.control)).then_some(1.0),
            BareTime::Seconds => {
                let total = times.iter().map(|times| times.iter().sum()).fold(0.0, f64::max);
                evidence::units_per_second(total, self.plies.div_ceil(2), self.control)
            }
        };
        for &(index, remark) in remarks {
            let annotation = &mut self.moves[index].annotation;
            let seconds = bare_time(remark).zip(per_second).map(|(time, per_second)| time / per_second);
            let (bare_clock, bare_elapsed) = if is_clock { (seconds, None) } else { (None, seconds) };
            annotation.clock = annotation.clock.or(remark.clock).or(bare_clock);
            annotation.elapsed = annotation.elapsed.or(remark.elapsed).or(bare_elapsed);
            annotation.seconds_spent = annotation.elapsed;
        }
    }

    /// Works out what each move of the main line lost, from the evaluations before and after it.
    fn derive_losses(&mut self) {
        let mut last = None;
        for mv in &mut self.moves[..self.plies] {
            let eval = mv.eval();
            if let Some((before, after)) = std::mem::replace(&mut last, eval).zip(eval) {
                let before = before.for_side(mv.mover);
                let after = after.for_side(mv.mover);
                mv.annotation.eval_loss = Some((before.capped() - after.capped()).max(0));
                mv.annotation.judgement = Judgement::of(before, after);
            }
        }
    }

    /// Without a time control the increment is unknown, and so is the time spent.
    fn derive_time_spent(&mut self, game: &Game<'_>) {
        /// Clocks that show whole seconds may seem to gain this much.
        const ROUNDING: f64 = 1.0;
        let Some(control) = self.control.filter(|control| control.daily_allowance().is_none()) else { return };
        let record = &game.record;
        // Lichess adds no increment after a move that ends the game.
        let last_token = self
            .main_line()
            .last()
            .map(|mv| mv.token)
            .filter(|_| game.ending().is_some() && is_played_on_lichess(record));
        for start in 0..self.plies.min(2) {
            let gains_increment = control.first().increment == 0.0 || !self.is_berserk(start, record);
            let own = self.moves[start..self.plies].iter_mut().step_by(2);
            let mut last = None;
            for (AnnotatedMove { annotation, token, .. }, (increment, new_period)) in own.zip(control.additions()) {
                let Some((before, after)) = std::mem::replace(&mut last, annotation.clock).zip(annotation.clock) else {
                    continue;
                };
                let fall = before + if gains_increment && Some(*token) != last_token { increment } else { 0.0 } - after;
                // Some clocks add a new period only when the old one has run out, so only a rise shows it.
                let spent = new_period.map_or(Some(fall), |period| (fall < -ROUNDING).then_some(fall + period));
                let spent = spent.filter(|&spent| spent >= -ROUNDING).map(|spent| rounded(spent.max(0.0)));
                annotation.seconds_spent = annotation.elapsed.or(spent);
            }
        }
    }

    /// Whether the player of the move at `start` gave up half the time and the increment, as Lichess allows.
    fn is_berserk(&self, start: usize, record: &Record<'_>) -> bool {
        let clocks = self.main_line()[start..].iter().step_by(2).filter_map(|mv| mv.annotation.clock);
        // A clock in hundredths starts a little above the whole second.
        let has_half = (clocks.clone().next().zip(self.control))
            .is_some_and(|(clock, control)| (0.0..0.1).contains(&(clock - control.first().seconds / 2.0)));
        let tag = self.moves[start].mover.pick("WhiteBerserk", "BlackBerserk");
        has_half && clocks.is_sorted_by(|before, after| before >= after)
            || record.tag(tag).is_some_and(|value| value == "true")
    }
}

/// Whether the game was played on Lichess's own clock. Its broadcasts and studies have longer addresses.
fn is_played_on_lichess(record: &Record<'_>) -> bool {
    let site = record.value(Known::Site).unwrap_or_default();
    site.split_once("lichess.org/")
        .is_some_and(|(_, path)| !path.starts_with("study/") && !path.starts_with("broadcast/"))
}
