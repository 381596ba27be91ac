//! Games that another page holds, to show a few at a time in a frame.

use std::collections::HashMap;

use super::page::{TAIL, Viewer};
use crate::{
    formats::write::{Style, style::StyledGame},
    game::{record::Strip, replay::OwnedGame},
    render::shell::json_element,
};

/// Each game takes about 10 kB of the page.
const MOST_GAMES: usize = 500;

#[derive(Default)]
pub(in crate::render) struct Gallery {
    viewer: Viewer,
    /// By file and number.
    places: HashMap<(String, u64), usize>,
    elements: String,
}

impl Gallery {
    /// Gives a game's place among them. None if there is no room. A report is no place for anyone's notes, so only the
    /// moves and the tags go in.
    pub fn add(&mut self, game: &OwnedGame) -> Option<usize> {
        let game = &game.game();
        let name = (game.file().to_owned(), game.number());
        if !self.places.contains_key(&name) && self.places.len() < MOST_GAMES {
            let style = Style { strip: vec![Strip::Comments, Strip::Nags, Strip::Variations], ..Style::default() };
            self.elements += &self.viewer.element(&StyledGame::new(game, &style, false, &mut None)).1;
            self.places.insert(name.clone(), self.places.len());
        }
        self.places.get(&name).copied()
    }

    /// The games, their drawings, and what stands before and after them in a page of their own.
    pub fn html(&self) -> String {
        let frame = json_element("id=\"viewer\"", &[&self.viewer.head(), TAIL]);
        self.viewer.artworks().values().chain([&self.elements, &frame]).map(String::as_str).collect()
    }
}
