//! The page around the games.

use std::{
    collections::{BTreeMap, HashSet},
    hash::BuildHasher,
    io::{self, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use foldhash::quality::FixedState;

use super::{artwork::Artwork, game::GameData, index};
use crate::{
    formats::write::{Document, IndexEntry, Presentation, style::StyledGame},
    render::{
        about::About,
        shell::{OPENING, Shell, json_element},
    },
    words::{option, thousands},
};

/// How many games one page takes. A browser holds all of them in memory.
const MOST_GAMES: u64 = 10_000;

pub(super) const TAIL: &str = concat!(
    "<script type=\"module\">\n",
    include_str!("tree.js"),
    include_str!("board.js"),
    include_str!("score.js"),
    include_str!("booklet.js"),
    include_str!("address.js"),
    include_str!("app.js"),
    "</script>\n</html>\n"
);

/// Each artwork's element of the page, by its key.
type Artworks = BTreeMap<u64, String>;

/// Encodes a game as the key of its artwork, and then its line of the page. Games may be sorted,
/// dropped or split after that, so each page adds the artwork that its own games turn out to need.
#[derive(Clone, Debug, Default)]
pub(crate) struct Viewer {
    artworks: Arc<Mutex<Artworks>>,
    about: Arc<Mutex<About>>,
}

struct Page {
    viewer: Viewer,
    games: u64,
    artworks: HashSet<u64>,
}

impl Viewer {
    pub fn new(title: Option<String>) -> Viewer {
        let viewer = Viewer::default();
        viewer.describe(About { title, ..About::default() });
        viewer
    }

    /// Says what the pages that are not yet finished are to show of their run.
    pub fn describe(&self, about: About) {
        *self.about() = about.safe();
    }

    fn about(&self) -> MutexGuard<'_, About> {
        self.about.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// All that stands before a page's games.
    pub(super) fn head(&self) -> String {
        let about = self.about();
        let title = about.title.as_deref().unwrap_or("Games");
        let shell = Shell { title, style: include_str!("page.css"), has_scripts: true };
        [OPENING, &shell.head(), include_str!("body.html")].concat()
    }

    /// The key of a game's artwork, and the game's element of a page.
    pub(super) fn element(&self, game: &StyledGame<'_, '_>) -> (Option<u64>, String) {
        let start = game.game.cursor().zip(game.spelling.as_ref());
        let key = start.map(|(cursor, spelling)| self.register(&Artwork::of(cursor.board(), spelling)));
        (key, json_element("class=\"game\"", &GameData::new(game, key.map(artwork_id))))
    }

    /// Refuses more games than a page takes.
    pub fn admit(games: u64) -> io::Result<()> {
        if games <= MOST_GAMES {
            return Ok(());
        }
        let advice = format!(
            "choose some with {} or {}, or write several pages with {}",
            option("where"),
            option("limit"),
            option("split_size")
        );
        Err(io::Error::other(format!("a page takes at most {} games; {advice}", thousands(MOST_GAMES))))
    }

    pub(super) fn artworks(&self) -> MutexGuard<'_, Artworks> {
        self.artworks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Draws an artwork if it is new, and gives its key.
    fn register(&self, artwork: &Artwork) -> u64 {
        let key = FixedState::default().hash_one(artwork);
        self.artworks()
            .entry(key)
            .or_insert_with(|| json_element(&format!("id=\"{}\"", artwork_id(key)), &artwork.draw()));
        key
    }
}

impl Presentation for Viewer {
    fn extension(&self) -> &'static str {
        "html"
    }

    fn encode(&self, game: &StyledGame<'_, '_>, out: &mut Vec<u8>) {
        let (key, element) = self.element(game);
        out.extend(key.unwrap_or_default().to_le_bytes());
        out.extend(element.bytes());
    }

    fn start(&self, out: &mut dyn Write) -> io::Result<Box<dyn Document>> {
        out.write_all(self.head().as_bytes())?;
        Ok(Box::new(Page { viewer: self.clone(), games: 0, artworks: HashSet::new() }))
    }

    fn index(&self, parts: &[IndexEntry]) -> io::Result<String> {
        index::page(parts, &self.about()).map_err(io::Error::other)
    }
}

impl Document for Page {
    fn add(&mut self, mut games: &[u8], out: &mut dyn Write) -> io::Result<()> {
        while let Some((&key, rest)) = games.split_first_chunk() {
            self.games += 1;
            Viewer::admit(self.games)?;
            let key = u64::from_le_bytes(key);
            if self.artworks.insert(key)
                && let Some(element) = self.viewer.artworks().get(&key)
            {
                out.write_all(element.as_bytes())?;
            }
            let end = memchr::memchr(b'\n', rest).map_or(rest.len(), |at| at + 1);
            out.write_all(&rest[..end])?;
            games = &rest[end..];
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}{TAIL}", json_element("id=\"about\"", &*self.viewer.about()))
    }
}

fn artwork_id(key: u64) -> String {
    format!("kit-{key:x}")
}
