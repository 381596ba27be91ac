//! The headers of KIF and CSA as tags, and back.

use std::{borrow::Cow, mem};

use nom::{
    Parser,
    bytes::complete::is_not,
    character::complete::{char, one_of, space0, u8 as small, u16 as year},
    combinator::opt,
    sequence::{delimited, preceded},
};

use super::{Parsed, whole};
use crate::{
    formats::write::style::StyledGame,
    game::{
        date::Date,
        record::{Known, is_tag_name},
    },
    rules::notation::{
        result::{self, Marker},
        script::Script,
    },
};

/// A tag, its keys in KIF, and its key in CSA. The first key is the one that is written.
const KEYS: [(&str, &[&str], &str); 10] = [
    ("White", &["先手", "下手"], "N+"),
    ("Black", &["後手", "上手"], "N-"),
    ("Event", &["棋戦"], "EVENT"),
    ("Site", &["場所"], "SITE"),
    ("Opening", &["戦型"], "OPENING"),
    ("TimeLimit", &["持ち時間"], "TIME_LIMIT"),
    ("Note", &["備考"], "NOTE"),
    ("Title", &["表題"], "TITLE"),
    ("Date", &["開始日時", "対局日"], "START_TIME"),
    ("EndDate", &["終了日時"], "END_TIME"),
];

/// Each tag of a day, and that of the time on it.
const MOMENTS: [(&str, &str); 2] = [("Date", "Time"), ("EndDate", "EndTime")];

pub(super) fn is_known(key: &str) -> bool {
    KEYS.iter().any(|(_, kif, _)| kif.contains(&key))
}

/// A record's tags, in order.
#[derive(Default)]
pub(super) struct Tags<'t> {
    pub all: Vec<Tag<'t>>,
    /// The tags of days among them, each with its value and whether it has a time.
    days: Vec<(&'static str, String, bool)>,
}

pub(super) struct Tag<'t> {
    pub name: Cow<'t, str>,
    pub value: Cow<'t, str>,
    /// The slice of the record that it came from.
    pub source: &'t str,
}

impl<'t> Tags<'t> {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.all.iter().find(|tag| tag.name == name).map(|tag| &*tag.value)
    }

    pub fn push(&mut self, name: impl Into<Cow<'t, str>>, value: impl Into<Cow<'t, str>>, source: &'t str) {
        self.all.push(Tag { name: name.into(), value: value.into(), source });
    }

    /// Adds a header. One that has no tag of its own keeps its key.
    pub fn add(&mut self, key: &'t str, value: &'t str) {
        let value = value.trim();
        if value.is_empty() {
            return;
        }
        let name = KEYS.iter().find(|(_, kif, csa)| kif.contains(&key) || *csa == key).map(|&(name, ..)| name);
        match MOMENTS.iter().find(|(day, _)| Some(*day) == name) {
            Some(&(day, time)) if self.add_moment(day, time, value) => {}
            None if let Some(name) = name => self.push(name, value, value),
            _ if is_tag_name(key) => self.push(key, value, value),
            _ => self.push(key.replace(|c: char| !c.is_alphanumeric(), "_"), value, value),
        }
    }

    /// False unless the tags say all that the value does.
    fn add_moment(&mut self, day_tag: &'static str, time_tag: &'static str, value: &'t str) -> bool {
        let Ok((rest, date)) = day(value) else { return false };
        let index = self.days.iter().position(|(tag, ..)| *tag == day_tag).unwrap_or_else(|| {
            self.push(day_tag, date.clone(), value);
            self.days.push((day_tag, date.clone(), false));
            self.days.len() - 1
        });
        let (_, known, has_time) = &mut self.days[index];
        match whole(time_of_day, rest) {
            _ if *known != date => false,
            Some(time) if !mem::replace(has_time, true) => {
                self.push(time_tag, time, rest);
                true
            }
            _ => rest.is_empty(),
        }
    }
}

/// `2014/09/13` or `2014年9月13日`, and perhaps the day of the week.
fn day(input: &str) -> Parsed<'_, String> {
    let weekday = delimited(one_of("(（"), is_not(")）"), one_of(")）"));
    let date =
        (year, preceded(one_of("/-.年"), small), delimited(one_of("/-.月"), small, (opt(char('日')), opt(weekday))));
    date.map(|(year, month, day)| format!("{year:04}.{month:02}.{day:02}")).parse(input)
}

fn time_of_day(input: &str) -> Parsed<'_, String> {
    let part = || preceded(one_of(":："), small);
    let time = (preceded(space0, small), part(), opt(part()));
    time.map(|(hours, minutes, seconds)| format!("{hours:02}:{minutes:02}:{:02}", seconds.unwrap_or(0))).parse(input)
}

/// The keys and values that stand for a game's tags. `unsaid` are those of its ending that the moves leave unsaid.
pub(super) fn of_game(styled: &StyledGame<'_, '_>, script: Script, unsaid: &[Known]) -> Vec<(String, String)> {
    let game = styled.game;
    let whole_date = |name| {
        let Date { year, month, day } = Date::standard(game.tag(name)?.as_bytes())?;
        Some(format!("{:04}/{:02}/{:02}", year?, month?, day?))
    };
    let time_of =
        |(day, time)| game.tag(time).filter(|time| whole_date(day).is_some() && whole(time_of_day, time).is_some());
    let mut headers = Vec::new();
    for (known, name, value) in styled.tags() {
        let is_implied = match known {
            Some(Known::Variant | Known::SetUp | Known::Fen) => true,
            Some(Known::Result) if result::tag_value(&value).is_some_and(Marker::is_unusual) => false,
            Some(known @ (Known::Result | Known::Termination)) => !unsaid.contains(&known),
            Some(known) => value == known.unknown(),
            None => MOMENTS.into_iter().any(|moment| moment.1 == name && time_of(moment).is_some()),
        };
        if is_implied {
            continue;
        }
        let keys = KEYS.iter().find(|(tag, ..)| *tag == name);
        let key = keys.map_or(name, |(_, kif, csa)| if script == Script::Csa { csa } else { kif[0] });
        let (key, value) = match MOMENTS.into_iter().find(|(day, _)| *day == name) {
            None => (key, value.into_owned()),
            // A header that was kept as it was written has the date in it.
            Some(_) if game.tag(key).is_some_and(|kept| day(&kept).is_ok_and(|(_, date)| date == value)) => continue,
            Some(moment) => match whole_date(moment.0) {
                Some(date) => (key, time_of(moment).iter().fold(date, |date, time| format!("{date} {time}"))),
                None => (name, value.into_owned()),
            },
        };
        headers.push((key.replace(':', "_"), value.replace(char::is_control, " ")));
    }
    headers
}
