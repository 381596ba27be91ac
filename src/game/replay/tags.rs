//! Warns of tags that cannot be right.

use super::diagnostics::Diagnostics;
use crate::{
    game::{
        date::Date,
        diagnostic::Code,
        record::{Known, Record},
    },
    words::excerpt,
};

/// `plies` is the length of the main line, if all of it was replayed.
#[inline]
pub(super) fn lint(record: &Record<'_>, plies: Option<u32>, report: &mut Diagnostics) {
    let bytes = |name| record.known(name).map(|tag| (&record.text.as_bytes()[tag.value.range()], tag.value));
    let is_number = |value: &[u8]| value.iter().all(u8::is_ascii_digit);
    let is_unknown = |value: &[u8]| matches!(value, b"" | b"?" | b"-");
    // Lichess marks a provisional rating with `?`.
    let is_excused = |value: &[u8]| is_unknown(value) || value.strip_suffix(b"?").is_some_and(is_number);

    let mut last_good_date: &[u8] = b"";
    for (value, span) in Known::DATES.into_iter().filter_map(bytes) {
        // A game's dates are mostly the same.
        if value.as_array::<10>().is_some_and(|date| Some(date) == last_good_date.as_array()) {
            continue;
        }
        if Date::standard(value).is_some() {
            last_good_date = value;
        } else if !is_unknown(value) {
            report.add(Code::BadDate, span, || {
                let text = record.slice(span);
                match Date::parse(text) {
                    Ok(date) => format!("the standard writes `{}` as {date}", excerpt(text)),
                    Err(why) => format!("`{}` {why}", excerpt(text)),
                }
            });
        }
    }
    for name in [Known::WhiteElo, Known::BlackElo] {
        if let Some((_, span)) = bytes(name).filter(|(value, _)| !is_number(value) && !is_excused(value)) {
            report
                .add(Code::BadRating, span, || format!("the rating `{}` is not a number", excerpt(record.slice(span))));
        }
    }
    if let Some(((value, span), plies)) = bytes(Known::PlyCount).zip(plies)
        && !is_unknown(value)
        && record.slice(span).trim().parse() != Ok(plies)
    {
        report.add(Code::WrongPlyCount, span, || {
            format!("PlyCount says {}, but the main line has {plies}", excerpt(record.slice(span)))
        });
    }
}
