//! When a player lived, as one of Scid's spelling files gives it.

use crate::{
    game::{date::Date, record::Record},
    query::Field,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Lifetime {
    birth: Date,
    death: Date,
}

impl Lifetime {
    /// From the remark after a name, such as `GM ENG [2650] 1931.02.05--2001`.
    pub fn in_remark(remark: &str) -> Lifetime {
        let after_rating = remark.rsplit(']').next().unwrap_or_default();
        let dates = after_rating.split_whitespace().find(|word| {
            word.starts_with(|first: char| first.is_ascii_digit() || first == '?') || word.starts_with("--")
        });
        let dates = dates.unwrap_or_default();
        let (birth, death) = dates.split_once("--").unwrap_or((dates, ""));
        let [birth, death] = [birth, death].map(|text| Date::parse(text).unwrap_or_default());
        Lifetime { birth, death }
    }

    /// False only if a game's date is known to lie outside it.
    pub fn covers(&self, record: &Record<'_>) -> bool {
        if *self == Lifetime::default() {
            return true;
        }
        let date = Field::Date.of_record(record).and_then(|date| Date::parse(date.text()?).ok()).unwrap_or_default();
        !is_before(date, self.birth) && !is_before(self.death, date)
    }
}

/// Whether the parts that both dates know put the first before the second.
fn is_before(one: Date, other: Date) -> bool {
    let parts = |date: Date| [date.year, date.month.map(u16::from), date.day.map(u16::from)];
    let mut known = parts(one).into_iter().zip(parts(other)).map_while(|(one, other)| one.zip(other));
    known.find(|(one, other)| one != other).is_some_and(|(one, other)| one < other)
}
