//! When and where a game was played, and how it ended: what tells games of the same moves apart.

use crate::{
    collection::{hash::hash, normalize},
    game::{date::Date, diagnostic::Code, replay::Game},
    query::Field,
};

/// Of each list, the first tag that says anything counts.
const START_TAGS: [&str; 4] = ["UTCTime", "StartTime", "GameStartTime", "Time"];
const END_TAGS: [&str; 2] = ["EndTime", "GameEndTime"];
const ADDRESS_TAGS: [&str; 3] = ["GameURL", "Link", "Site"];

/// Masters repeat known lines to the end, so a game of fewer plies than this may well be played twice.
const LONG_GAME: usize = 40;

pub(super) const FACTS: usize = 19;

// The facts that have rules of their own.
const RESULT: FactSet = 1;
const DAY: FactSet = 1 << 3;
const ADDRESS: FactSet = 1 << 8;
const EVENT: FactSet = 1 << 13;
const SITE: FactSet = 1 << 14;

pub(super) const UNKNOWN: u32 = 0;

/// A bit for each fact.
pub(super) type FactSet = u32;

/// Facts as numbers, any of which may be [`UNKNOWN`]. Only a fact that two records both know can
/// tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Facts(pub [u32; FACTS]);

impl Facts {
    pub fn of(game: &Game<'_>) -> Facts {
        // A result that the board refutes is a slip of the record's, and no sign of another game.
        let result = game.record.written_result().filter(|_| !game.has(Code::WrongResult));
        let result = result.map(|result| u16::from_le_bytes(result.halves).into());
        let [year, month, day] = Field::Date.of(game).text().map(date).unwrap_or_default();
        let [round, board] = Field::Round.of(game).text().map(round).unwrap_or_default();
        let time = |tags: &[&str]| tags.iter().find_map(|name| milliseconds(&game.tag(name)?));
        // A hash of 32 bits would mistake two of a million addresses for one.
        let address = ADDRESS_TAGS.iter().find_map(|name| address(&game.tag(name)?));
        let [high, low] = [32, 0].map(|shift| address.map(|address| (address >> shift) as u32));
        let [start, end] = [time(&START_TAGS), time(&END_TAGS)];
        let [white, black] = ["WhiteFideId", "BlackFideId"].map(|name| player_id(&game.tag(name)?));
        let task = game.tag("Stipulation").and_then(|text| stipulation(&text));
        let [event, site] = [Field::Event, Field::Site].map(|field| place(field.of(game).text()?));
        let facts = [
            result, year, month, day, round, board, start, end, high, low, white, black, task, event, site, None, None,
            None, None,
        ];
        Facts(facts.map(|fact| fact.map_or(UNKNOWN, |fact| fact.saturating_add(1))))
    }

    /// The last four facts are of the players' given names, where those are to count.
    pub fn set_given_names(&mut self, names: [[u32; 2]; 2]) {
        self.0[FACTS - 4..].copy_from_slice(names.as_flattened());
    }

    /// Whether no fact tells the two apart.
    pub fn fits(&self, other: &Facts) -> bool {
        self.0.iter().zip(other.0).all(|(&own, other)| own == other || own == UNKNOWN || other == UNKNOWN)
    }

    pub fn has_result(&self) -> bool {
        self.known() & RESULT != 0
    }

    /// What a record must fit, any one of them, to be a copy of the game with these facts. The
    /// record knows the facts `known`, and has the game's first `plies` plies.
    pub fn tests(&self, known: FactSet, plies: usize, is_cut_off: bool) -> Vec<Facts> {
        let is_finished = known & RESULT != 0;
        if is_finished && is_cut_off && !self.has_result() {
            // The longer record is analysis that goes on from the game.
            return Vec::new();
        }
        let is_placed = known & self.known() & (DAY | ADDRESS) != 0;
        if is_finished && plies < LONG_GAME && !is_placed {
            // Publishers name events and sites differently, so it takes both to part two games.
            vec![self.only(!EVENT), self.only(!SITE)]
        } else {
            vec![self.only(!(EVENT | SITE))]
        }
    }

    pub fn known(&self) -> FactSet {
        self.0.iter().rev().fold(0, |known, &fact| known << 1 | FactSet::from(fact != UNKNOWN))
    }

    /// With all other facts unknown.
    pub fn only(&self, facts: FactSet) -> Facts {
        Facts(std::array::from_fn(|fact| if facts >> fact & 1 == 1 { self.0[fact] } else { UNKNOWN }))
    }

    /// Takes over what only the other knows.
    pub fn learn(&mut self, other: &Facts) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            if *own == UNKNOWN {
                *own = other;
            }
        }
    }
}

/// Programs write 0 or -1 for a player who has no id.
fn player_id(text: &str) -> Option<u32> {
    text.trim().parse().ok().filter(|&id| id > 0)
}

fn stipulation(text: &str) -> Option<u32> {
    let signs = text.to_lowercase().replace(char::is_whitespace, "");
    (!matches!(&*signs, "" | "?")).then(|| hash(signs) as u32)
}

/// The first word of an event or a site, since publishers add countries and numbers to it.
fn place(text: &str) -> Option<u32> {
    let word = normalize::words(text).into_iter().find(|word| !word.contains(char::is_numeric))?;
    Some(hash(word) as u32)
}

/// A date that cannot be read is equal only to the same text.
fn date(text: &str) -> [Option<u32>; 3] {
    match Date::parse(text) {
        Ok(Date { year, month, day }) => [year.map(u32::from), month.map(u32::from), day.map(u32::from)],
        Err(_) => [Date::year_of(text).map(u32::from), None, Some(hash(text) as u32)],
    }
}

/// The round, and what follows its first dot: `3` may be `3.1`, but `3.2` is not.
fn round(text: &str) -> [Option<u32>; 2] {
    let (round, board) = text.split_once('.').unwrap_or((text, ""));
    [round, board].map(|part| {
        let is_known = !normalize::letters(part).is_empty();
        is_known.then(|| part.trim().parse().unwrap_or_else(|_| hash(normalize::plain(part.trim())) as u32))
    })
}

/// The time of day in `18:05`, `18:05:09 PST` or `2024-03-05T18:05:09.250 CET`.
fn milliseconds(text: &str) -> Option<u32> {
    let mut words = text.split(|c: char| !c.is_ascii_digit() && c != ':' && c != '.');
    let clock = words.find(|word| word.contains(':') || word.matches('.').count() == 2 && word.len() <= 8)?;
    // Some write 18.05.09.
    let mut parts = clock.splitn(3, [':', '.']).map(|part| part.parse::<f64>().ok());
    let hours = parts.next()??;
    let minutes = parts.next()??;
    let seconds = parts.next().flatten().unwrap_or(0.0);
    let afternoon = if hours < 12.0 && text.to_ascii_lowercase().contains(" pm") { 12.0 } else { 0.0 };
    Some(((((hours + afternoon) * 60.0 + minutes) * 60.0 + seconds) * 1000.0).round() as u32)
}

/// A web address of more than a host.
fn address(text: &str) -> Option<u64> {
    let (_, address) = text.trim().trim_end_matches('/').split_once("://")?;
    address.contains('/').then(|| hash(address.trim_start_matches("www.")))
}

#[cfg(test)]
mod tests {
    use super::milliseconds;

    #[test]
    fn times_as_servers_and_engines_write_them() {
        let cases = [
            ("18:05", Some(65_100_000)),
            ("18:05:09 PST", Some(65_109_000)),
            ("6:05:09 PM", Some(65_109_000)),
            ("18.05.09", Some(65_109_000)),
            ("2024-03-05T18:05:09.250 CET", Some(65_109_250)),
            ("2024.03.05 18:05:09", Some(65_109_000)),
            ("??:??:??", None),
            ("", None),
        ];
        for (text, expected) in cases {
            assert_eq!(milliseconds(text), expected, "{text}");
        }
    }
}
