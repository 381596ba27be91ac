//! Dates, as the standard has them and as people and spreadsheets type them.

use std::fmt;

use chrono::{DateTime, Datelike, NaiveDate, Utc};

/// A date of which any part may be unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Date {
    pub year: Option<u16>,
    pub month: Option<u8>,
    pub day: Option<u8>,
}

/// Why a text is not one date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum DateError {
    #[error("is not a date")]
    Unreadable,
    #[error("is not in the calendar")]
    Impossible,
    #[error("could be day first or month first")]
    Ambiguous { year: u16 },
    #[error("could be a month or a season")]
    Season { year: u16 },
    #[error("does not give its century")]
    NoCentury,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// One part of a typed date.
#[derive(Clone, Copy)]
enum DatePart {
    Year(Option<u16>),
    Small(Option<u8>),
    Month(u8),
}

/// The time so many seconds after 1970 began, if its year has at most four digits.
pub(crate) fn utc(seconds: i64) -> Option<DateTime<Utc>> {
    DateTime::from_timestamp(seconds, 0).filter(|time| (0..=9999).contains(&time.year()))
}

impl Date {
    /// Reads `YYYY.MM.DD` alone, with question marks for what is unknown.
    #[inline]
    pub fn standard(text: &[u8]) -> Option<Date> {
        let &[y0, y1, y2, y3, b'.', m0, m1, b'.', d0, d1] = text else { return None };
        let pair = |tens: u8, units: u8| match (tens, units) {
            (b'0'..=b'9', b'0'..=b'9') => Some(Some((tens - b'0') * 10 + (units - b'0'))),
            (b'0'..=b'9' | b'?', b'?') => Some(None),
            _ => None,
        };
        let year = pair(y0, y1)?.zip(pair(y2, y3)?).map(|(century, year)| u16::from(century) * 100 + u16::from(year));
        Date { year, month: pair(m0, m1)?, day: pair(d0, d1)? }.checked().ok()
    }

    /// Reads any spelling that can mean only one date.
    pub fn parse(text: &str) -> Result<Date, DateError> {
        if let Some(date) = Date::standard(text.as_bytes()) {
            return Ok(date);
        }
        use DatePart::{Month, Small, Year};
        // A time of day may follow.
        let text = match text.split_once(':') {
            Some((head, minutes)) if minutes.starts_with(|next: char| next.is_ascii_digit()) => {
                head.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('T')
            }
            _ => text,
        };
        if text.len() == 8
            && let Ok(digits) = text.parse::<u32>()
        {
            return Date::parse(&format!("{:04}.{:02}.{:02}", digits / 10_000, digits / 100 % 100, digits % 100));
        }
        // Chinese, Japanese and Korean put a sign after each part.
        let text = text.replace(['年', '月', '日', '년', '월', '일'], ".");
        let words = text.split(['.', '-', '/', ',', ' ', '\u{A0}']).filter(|word| !word.is_empty());
        let parts = words.take(4).map(part).collect::<Option<Vec<_>>>().ok_or(DateError::Unreadable)?;
        let (year, month, day) = match parts[..] {
            [] | [Small(None)] | [Small(None), Small(None), Small(None)] => (None, None, None),
            [Year(year)] => (year, None, None),
            [Year(Some(year)), Small(Some(next))] if u16::from(next) == (year + 1) % 100 && !text.contains('.') => {
                return Err(DateError::Season { year });
            }
            [Year(year), Small(month)] | [Small(month), Year(year)] => (year, month, None),
            [Year(year), Month(month)] | [Month(month), Year(year)] => (year, Some(month), None),
            // Databases write zeros for what they do not know.
            [Year(year), Small(Some(0)), Small(Some(0))] => (year.filter(|&year| year != 0), None, None),
            [Year(year), Small(month), Small(day)] => (year, month, day.filter(|&day| day != 0)),
            [Year(year), Month(month), Small(day)]
            | [Small(day), Month(month), Year(year)]
            | [Month(month), Small(day), Year(year)] => (year, Some(month), day),
            [Small(first), Small(second), Year(year)] => match (first, second) {
                (None | Some(13..), _) => (year, second, first),
                (_, None | Some(13..)) => (year, first, second),
                // No country writes the month first with dots.
                _ if first == second || text.contains('.') => (year, second, first),
                _ => return Err(year.map_or(DateError::Unreadable, |year| DateError::Ambiguous { year })),
            },
            [Small(_) | Month(_), Small(_) | Month(_), Small(_)] => return Err(DateError::NoCentury),
            _ => return Err(DateError::Unreadable),
        };
        Date { year, month, day }.checked()
    }

    /// The day in UTC of an instant that a program wrote as seconds or milliseconds since 1970. Such a number has
    /// 9 to 13 digits, and those of 11 could be either.
    pub fn of_timestamp(text: &str) -> Option<Date> {
        let number: i64 = text.parse().ok()?;
        // Nor is it a date with a time of day after it.
        let date = text.get(..8).and_then(|digits| Date::parse(digits).ok());
        if date.is_some_and(|date| date.day.is_some() && date.year.is_some_and(|year| (1900..2100).contains(&year))) {
            return None;
        }
        let day = utc(match number.unsigned_abs().checked_ilog10()? + 1 {
            9 | 10 => number,
            12 | 13 => number.div_euclid(1000),
            _ => return None,
        })?;
        Some(Date { year: day.year().try_into().ok(), month: Some(day.month() as u8), day: Some(day.day() as u8) })
    }

    /// The year, which may be known even where the day is in doubt.
    pub fn year_of(text: &str) -> Option<u16> {
        match Date::parse(text) {
            Ok(date) => date.year,
            Err(DateError::Ambiguous { year } | DateError::Season { year }) => Some(year),
            Err(_) => None,
        }
    }

    /// Refuses a date that the calendar lacks.
    #[inline]
    fn checked(self) -> Result<Date, DateError> {
        let month = self.month.unwrap_or(1);
        let day = self.day.unwrap_or(1);
        if (1..=12).contains(&month) && (1..=28).contains(&day) {
            return Ok(self);
        }
        // An unknown year may be a leap year.
        let year = self.year.unwrap_or(2000);
        NaiveDate::from_ymd_opt(year.into(), month.into(), day.into()).map(|_| self).ok_or(DateError::Impossible)
    }
}

/// Reads one word of a date: a year, a day or month in figures, or the name of a month.
fn part(word: &str) -> Option<DatePart> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'?') {
        return match digits.len() {
            1 | 2 => Some(DatePart::Small(digits.parse().ok())),
            3 | 4 => Some(DatePart::Year(digits.parse().ok())),
            _ => None,
        };
    }
    let word = word.to_lowercase();
    if word.len() < 3 {
        return None;
    }
    let index = MONTHS.iter().position(|month| month.starts_with(&word))?;
    Some(DatePart::Month(index as u8 + 1))
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.year {
            Some(year) => write!(f, "{year:04}")?,
            None => f.write_str("????")?,
        }
        for part in [self.month, self.day] {
            match part {
                Some(part) => write!(f, ".{part:02}")?,
                None => f.write_str(".??")?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_as_people_type_them() {
        let cases = [
            ("1999.??.??", Ok("1999.??.??")),
            ("2024-3-5", Ok("2024.03.05")),
            ("2024-03-05T18:00:00Z", Ok("2024.03.05")),
            ("5.3.2024", Ok("2024.03.05")),
            ("25/03/2024", Ok("2024.03.25")),
            ("3/25/2024 0:00", Ok("2024.03.25")),
            ("21st August 1851", Ok("1851.08.21")),
            ("Aug 21, 1851", Ok("1851.08.21")),
            ("2011年10月23日", Ok("2011.10.23")),
            ("1851", Ok("1851.??.??")),
            ("20240305", Ok("2024.03.05")),
            ("2024.00.00", Ok("2024.??.??")),
            ("0000.00.00", Ok("????.??.??")),
            ("2024-03", Ok("2024.03.??")),
            ("2004/05", Err(DateError::Season { year: 2004 })),
            ("1851.08.21: morning", Err(DateError::Unreadable)),
            ("?", Ok("????.??.??")),
            ("05/03/2024", Err(DateError::Ambiguous { year: 2024 })),
            ("25-Mar-24", Err(DateError::NoCentury)),
            ("2023.02.29", Err(DateError::Impossible)),
            ("Easter", Err(DateError::Unreadable)),
        ];
        for (text, expected) in cases {
            assert_eq!(Date::parse(text).map(|date| date.to_string()), expected.map(String::from), "{text}");
        }
    }
}
