//! The `TimeControl` tag, and the class of speed that it puts a game in.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, tag_no_case},
    character::complete::{space0, u32 as natural},
    combinator::{eof, opt, verify},
    sequence::{preceded, terminated},
};

use super::{
    command::Commands,
    number::{decimal, first},
};
use crate::{
    game::record::{Known, Record},
    rules::notation::{Parsed, whole},
};

/// Lichess's classes, fastest first.
pub(crate) const SPEEDS: [&str; 6] = ["ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"];

/// The seconds for forty moves at which each class gives way to the next.
const SPEED_LIMITS: [f64; 5] = [30.0, 180.0, 480.0, 1500.0, 21_600.0];

const DAY: f64 = 86_400.0;

/// Later periods are taken to repeat the last of these.
const MOST_PERIODS: usize = 4;

/// The class of a game's time control.
pub(crate) fn speed(record: &Record<'_>) -> Option<&'static str> {
    if record.value(Known::TimeControl)?.trim() == "-" {
        return SPEEDS.last().copied();
    }
    let clocks = record.main_line().moves().take(2).flat_map(|(_, notes)| notes.comments()).filter_map(|token| {
        let mut commands = Commands::default();
        commands.read(record.comment(token));
        commands.clock.map(|clock| clock.seconds)
    });
    let seconds = TimeControl::of(record)?.settled(record, clocks.reduce(f64::max)).for_forty_moves();
    Some(SPEEDS[SPEED_LIMITS.partition_point(|&limit| limit <= seconds)])
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Period {
    /// None for the rest of the game.
    moves: Option<u32>,
    pub seconds: f64,
    pub increment: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TimeControl {
    periods: [Period; MOST_PERIODS],
    /// Whether the tag names its units.
    has_units: bool,
}

impl TimeControl {
    /// As the tag has it, in seconds unless it names another unit.
    pub fn of(record: &Record<'_>) -> Option<TimeControl> {
        let text = record.value(Known::TimeControl)?;
        [TimeControl::standard, TimeControl::in_words, TimeControl::in_days]
            .into_iter()
            .find_map(|read| read(text.trim()))
    }

    /// `3 days per move`, as Lichess writes it.
    fn in_days(text: &str) -> Option<TimeControl> {
        let mut words = terminated(decimal, (space0, tag_no_case("day"), opt(tag("s")), tag_no_case(" per move")));
        let period = Period { moves: Some(1), seconds: DAY * first(words.parse(text.as_bytes()))?, increment: 0.0 };
        Some(TimeControl { periods: [period; MOST_PERIODS], has_units: true })
    }

    /// In a daily game, the time for each move. None of it is carried over.
    pub fn daily_allowance(&self) -> Option<f64> {
        let Period { moves, seconds, .. } = self.first();
        (moves == Some(1) && seconds >= DAY).then_some(seconds)
    }

    /// `300+2`, `40/7200:20/3600:900+30`.
    fn standard(text: &str) -> Option<TimeControl> {
        let mut periods = [Period::default(); MOST_PERIODS];
        for (index, text) in text.split(':').take(MOST_PERIODS).enumerate() {
            periods[index..].fill(whole(period, text)?);
        }
        Some(TimeControl { periods, has_units: false })
    }

    /// `15 min. + 10 s. per move`, `90'+30"`. Of several periods in words, only the first is read.
    fn in_words(text: &str) -> Option<TimeControl> {
        let mut in_minutes =
            (decimal, space0, alt((tag_no_case("min"), tag("'"), terminated(tag("m"), (space0, tag("+"))))));
        let (rest, (minutes, ..)) = in_minutes.parse(text.as_bytes()).ok()?;
        let seconds = || terminated(decimal, (space0, alt((tag_no_case("s"), tag("\""), tag("''"), eof))));
        let mut numbers = (0..rest.len()).filter(|&at| at == 0 || !rest[at - 1].is_ascii_digit());
        let increment = numbers.find_map(|at| first(seconds().parse(&rest[at..]))).unwrap_or(0.0);
        let period = Period { moves: None, seconds: minutes * 60.0, increment };
        Some(TimeControl { periods: [period; MOST_PERIODS], has_units: true })
    }

    /// Broadcasts write `90+30` for ninety minutes. The first clocks show it; or with none, players who have
    /// FIDE numbers and an increment out of all proportion.
    pub fn settled(self, record: &Record<'_>, first_clock: Option<f64>) -> TimeControl {
        let Period { seconds, increment, .. } = self.first();
        let is_in_minutes = match first_clock {
            Some(clock) => clock > 3.0 * (seconds + increment) && self.in_minutes().could_start_at(clock),
            None => seconds <= f64::min(150.0, 12.0 * increment) && record.tag("WhiteFideId").is_some(),
        };
        if is_in_minutes { self.in_minutes() } else { self }
    }

    /// The time control with its times taken for minutes, unless the tag names its units.
    pub fn in_minutes(self) -> TimeControl {
        let scale = if self.has_units { 1.0 } else { 60.0 };
        let periods = self.periods.map(|period| Period { seconds: period.seconds * scale, ..period });
        TimeControl { periods, has_units: true }
    }

    pub fn first(&self) -> Period {
        self.periods[0]
    }

    /// Whether a clock could show this after the first move, allowing for odds and a late start.
    pub fn could_start_at(&self, clock: f64) -> bool {
        let Period { seconds, increment, .. } = self.first();
        (seconds / 4.0..=seconds * 1.5 + increment * 3.0).contains(&clock)
    }

    fn for_forty_moves(&self) -> f64 {
        let Period { moves, seconds, increment } = self.first();
        seconds * 40.0 / f64::from(moves.unwrap_or(40).min(40)) + 40.0 * increment
    }

    /// For each of a player's moves in turn: its increment, and the time of the period that follows, if it ends one.
    pub fn additions(self) -> impl Iterator<Item = (f64, Option<f64>)> {
        let mut index = 0;
        let mut played = 0;
        std::iter::repeat_with(move || {
            let period = self.periods[index];
            played += 1;
            let is_last = period.moves == Some(played);
            if is_last {
                index = (index + 1).min(MOST_PERIODS - 1);
                played = 0;
            }
            (period.increment, is_last.then(|| self.periods[index].seconds))
        })
    }

    /// All the time that a player has for so many moves.
    pub fn allowance(self, moves: usize) -> f64 {
        let added = self.additions().take(moves).map(|(increment, period)| increment + period.unwrap_or(0.0));
        self.first().seconds + added.sum::<f64>()
    }
}

fn period(input: &[u8]) -> Parsed<'_, Period> {
    let moves = opt(terminated(verify(natural, |&moves| moves > 0), tag("/")));
    (moves, decimal, opt(preceded((space0, tag("+"), space0), decimal)))
        .map(|(moves, seconds, increment)| Period { moves, seconds, increment: increment.unwrap_or(0.0) })
        .parse(input)
}
