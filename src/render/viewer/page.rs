//! The page around the games.

use std::{
    collections::{HashMap, HashSet},
    hash::BuildHasher,
    io::{self, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use foldhash::quality::FixedState;
use serde::Serialize;

use super::{artwork::Artwork, game::GameData};
use crate::{
    formats::{
        json::item::push_value,
        write::{Document, Presentation, style::StyledGame},
    },
    render::shell::{OPENING, Shell},
    words::{option, thousands},
};

/// How many games one page takes. A browser holds all of them in memory.
const MOST_GAMES: u64 = 10_000;

const SHELL: Shell<'_> = Shell { title: "Games", style: include_str!("page.css"), has_scripts: true };
const TAIL: &str = concat!(
    "<script type=\"module\">\n",
    include_str!("tree.js"),
    include_str!("board.js"),
    include_str!("score.js"),
    include_str!("booklet.js"),
    include_str!("app.js"),
    "</script>\n</html>\n"
);

/// Each artwork's element of the page, by its key.
type Artworks = HashMap<u64, Vec<u8>>;

/// Encodes a game as the key of its artwork, and then its line of the page. Games may be sorted,
/// dropped or split after that, so each page adds the artwork that its own games turn out to need.
#[derive(Clone, Debug, Default)]
pub(crate) struct Viewer {
    artworks: Arc<Mutex<Artworks>>,
}

struct Page {
    viewer: Viewer,
    games: u64,
    artworks: HashSet<u64>,
}

impl Viewer {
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

    fn artworks(&self) -> MutexGuard<'_, Artworks> {
        self.artworks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Draws an artwork if it is new, and gives its key.
    fn register(&self, artwork: &Artwork) -> u64 {
        let key = FixedState::default().hash_one(artwork);
        self.artworks().entry(key).or_insert_with(|| element(&format!("id=\"{}\"", artwork_id(key)), &artwork.draw()));
        key
    }
}

impl Presentation for Viewer {
    fn extension(&self) -> &'static str {
        "html"
    }

    fn encode(&self, game: &StyledGame<'_, '_>, out: &mut Vec<u8>) {
        let start = game.game.cursor().zip(game.spelling.as_ref());
        let key = start.map(|(cursor, spelling)| self.register(&Artwork::of(cursor.board(), spelling)));
        out.extend(key.unwrap_or_default().to_le_bytes());
        out.extend(element("class=\"game\"", &GameData::new(game, key.map(artwork_id))));
    }

    fn start(&self, out: &mut dyn Write) -> io::Result<Box<dyn Document>> {
        write!(out, "{OPENING}{}{}", SHELL.head(), include_str!("body.html"))?;
        Ok(Box::new(Page { viewer: self.clone(), games: 0, artworks: HashSet::new() }))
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
                out.write_all(element)?;
            }
            let end = memchr::memchr(b'\n', rest).map_or(rest.len(), |at| at + 1);
            out.write_all(&rest[..end])?;
            games = &rest[end..];
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(TAIL.as_bytes())
    }
}

fn artwork_id(key: u64) -> String {
    format!("kit-{key:x}")
}

/// A line that holds a value as JSON. With no `<` in it, nothing can end the element early.
fn element(attribute: &str, value: &impl Serialize) -> Vec<u8> {
    let mut json = Vec::new();
    push_value(&mut json, value);
    let json = json.split(|&byte| byte == b'<').collect::<Vec<_>>().join(&b"\\u003c"[..]);
    [format!("<script type=\"application/json\" {attribute}>").as_bytes(), &json, b"</script>\n"].concat()
}
