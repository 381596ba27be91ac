//! The way in for an output that is made for people, and so is not this module's to write.

use std::{
    fmt::Debug,
    io::{self, Write},
};

use super::style::StyledGame;

/// Takes the place of a format in a [`Plan`](super::Plan).
pub(crate) trait Presentation: Debug + Send + Sync {
    fn extension(&self) -> &'static str;

    /// Appends a game. The bytes of any games, joined in any order, are fit for a document.
    fn encode(&self, game: &StyledGame<'_, '_>, out: &mut Vec<u8>);

    /// Writes what stands before a file's games.
    fn start(&self, out: &mut dyn Write) -> io::Result<Box<dyn Document>>;
}

/// One file of a [`Presentation`].
pub(crate) trait Document: Send {
    /// Adds any number of encoded games.
    fn add(&mut self, games: &[u8], out: &mut dyn Write) -> io::Result<()>;

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()>;
}
