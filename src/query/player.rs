//! One player's side of the games.

use super::Field;
use crate::{game::record::Record, rules::board::Color};

/// A player's name, which matches in any case and spacing: `carlsen,magnus` is `Carlsen, Magnus`.
#[derive(Clone, Debug)]
pub(crate) struct PlayerName {
    given: String,
    letters: String,
}

impl PlayerName {
    pub fn named(name: &str) -> PlayerName {
        PlayerName { given: name.into(), letters: letters(name).collect() }
    }

    pub fn as_given(&self) -> &str {
        &self.given
    }

    /// The side that the player had. White, in a game against oneself.
    pub fn side(&self, record: &Record<'_>) -> Option<Color> {
        Color::BOTH.into_iter().find(|color| {
            let name = color.pick(Field::White, Field::Black).of_record(record);
            name.is_some_and(|name| name.text().is_some_and(|name| letters(name).eq(self.letters.chars())))
        })
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase)
}
