//! Small helpers for wording messages.

use std::{
    borrow::Cow,
    fmt::{self, Display},
    sync::OnceLock,
};

/// Spells an option, given the library's name for it and perhaps a value.
type OptionSpeller = fn(&str, Option<&str>) -> String;

static OPTION_SPELLER: OnceLock<OptionSpeller> = OnceLock::new();

/// Has every later message spell options as the user of this program types them.
pub(crate) fn spell_options_with(speller: OptionSpeller) {
    OPTION_SPELLER.get_or_init(|| speller);
}

/// An option in a message: `` `max_nodes` ``, unless the program spells it otherwise.
pub(crate) fn option(name: &str) -> String {
    OPTION_SPELLER.get().map_or_else(|| format!("`{name}`"), |spell| spell(name, None))
}

/// An option in backticks, whichever program spells it.
pub(crate) fn quoted_option(name: &str) -> String {
    format!("`{}`", option(name).trim_matches('`'))
}

/// An option with its value: `report="players"`, unless the program spells it otherwise.
pub(crate) fn setting(name: &str, value: impl Display) -> String {
    let value = value.to_string();
    match OPTION_SPELLER.get() {
        Some(spell) => spell(name, Some(&value)),
        None if value.starts_with(char::is_alphabetic) => format!("{name}={value:?}"),
        None => format!("{name}={value}"),
    }
}

/// A word as a shell must be given it.
pub(crate) fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "+-./:@_".contains(c));
    if is_plain { word.into() } else { in_quotes(word).into() }
}

/// The same, but always in quotes.
pub(crate) fn in_quotes(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// A path's last part, which gives away no folder.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(std::path::is_separator).next().unwrap_or(path)
}

/// "a", "a and b", "a, b and c".
pub(crate) fn list<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// "1 game", "1,024 games".
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// "1,024".
pub(crate) fn thousands(number: u64) -> String {
    let mut text = number.to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// "1:05:00".
pub(crate) fn clock(seconds: u64) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60))
}

/// "01:05:00", of the seconds since midnight.
pub(crate) fn time_of_day(seconds: i64) -> String {
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Users' text, cut short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> Cow<'_, str> {
    const MOST_CHARACTERS: usize = 48;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// The known name that `typed` is most likely a slip for.
pub(crate) fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LIKENESS: f64 = 0.8;
    let typed = excerpt(typed).to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name))
        .filter(|&(likeness, _)| likeness >= LIKENESS)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, name)| name)
}

/// "; did you mean `x`?", or nothing.
pub(crate) fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    did_you_mean(nearest(typed, known))
}

/// The same, of a name that has been found already.
pub(crate) fn did_you_mean(nearest: Option<&str>) -> String {
    nearest.map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        let spelled = [0, 999, 1_000, 123_456, 1_234_567].map(thousands);
        assert_eq!(spelled, ["0", "999", "1,000", "123,456", "1,234,567"]);
    }
}
