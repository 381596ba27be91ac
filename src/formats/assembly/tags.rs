//! Tags from the fields of a record.

use crate::{
    game::{date::Date, record::Builder},
    rules::{
        board::Outcome,
        notation::result::{self, Marker},
    },
};

/// Adds a tag, unless its value is blank. A date is respelled where that is certain.
pub(crate) fn add_tag(record: &mut Builder<'_>, name: &str, value: &str) {
    let value = value.replace(char::is_control, " ");
    let value = value.trim();
    if value.is_empty() {
        return;
    }
    if name == "Date"
        && let Ok(date) = Date::parse(value)
    {
        record.tag(name, &date.to_string());
    } else {
        record.tag(name, value);
    }
}

/// Adds the Result tag for what a record says, and gives the outcome. `read` is None for words that it does not
/// know. They stay as they are, for the replay to report.
pub(crate) fn add_result(
    record: &mut Builder<'_>,
    words: &str,
    read: impl Fn(&str) -> Option<Option<Outcome>>,
) -> Option<Outcome> {
    let marker = read(words).map(Marker::standard).or_else(|| result::tag_value(words));
    let usual = marker.filter(|marker| !marker.is_unusual());
    add_tag(record, "Result", usual.map_or(words, |marker| Outcome::marker(marker.outcome())));
    marker?.outcome()
}
