//! One player's side of the games.

use super::Field;
use crate::{game::record::Record, rules::board::Color, sort::ColdSort};

/// The names that a player goes by. Each matches in any case and spacing, and with its words in any order:
/// `magnus carlsen` is `Carlsen,Magnus`.
#[derive(Clone, Debug)]
pub(crate) struct PlayerName(Vec<Spelling>);

#[derive(Clone, Debug)]
struct Spelling {
    given: String,
    /// The sum of its [`letters`], which rules out most other names at once.
    sum: u64,
    words: Vec<String>,
}

impl PlayerName {
    /// None if there is no name.
    pub fn named(names: &[String]) -> Option<PlayerName> {
        let spelling = |name: &String| Spelling { given: name.clone(), sum: sum(name), words: words(name) };
        let spellings: Vec<_> = names.iter().map(spelling).collect();
        (!spellings.is_empty()).then_some(PlayerName(spellings))
    }

    pub fn as_given(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|spelling| spelling.given.as_str())
    }

    /// The side that the player had. White, in a game against oneself.
    pub fn side(&self, record: &Record<'_>) -> Option<Color> {
        Color::BOTH.into_iter().find(|color| {
            let name = color.pick(Field::White, Field::Black).of_record(record);
            name.is_some_and(|name| name.text().is_some_and(|name| self.matches(name)))
        })
    }

    pub fn matches(&self, name: &str) -> bool {
        let sum = sum(name);
        self.0.iter().any(|own| own.sum == sum && (letters(&own.given).eq(letters(name)) || own.words == words(name)))
    }
}

fn parts_words(c: char) -> bool {
    c.is_whitespace() || c == ','
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| !parts_words(c)).flat_map(char::to_lowercase)
}

fn sum(name: &str) -> u64 {
    letters(name).map(u64::from).sum()
}

/// In lower case, and sorted.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> =
        name.split(parts_words).filter(|word| !word.is_empty()).map(|word| letters(word).collect()).collect();
    words.cold_sort();
    words
}
