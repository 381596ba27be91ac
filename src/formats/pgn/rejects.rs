//! Invalid games, byte for byte, and separated so that each reads back as it was.

use std::{io, io::Write};

use crate::{
    formats::write::Encoder,
    game::{record::GAME_BREAK, replay::Game},
};

/// A run of them.
#[derive(Default)]
pub(crate) struct Rejects {
    bytes: Vec<u8>,
    /// Whether the last has no marker, so that the next could seem to continue it.
    ends_open: bool,
    encoder: Option<Encoder>,
}

impl Rejects {
    pub fn push(&mut self, game: &Game<'_>) {
        let record = &game.record;
        if std::mem::take(&mut self.ends_open) {
            self.bytes.extend(parting());
        }
        // A game from an export has no bytes of its own, and needs a tag for its stored ruleset.
        if record.is_converted() {
            return self.encoder.get_or_insert_with(Encoder::pgn).encode(game, &mut self.bytes);
        }
        self.bytes.extend_from_slice(record.raw());
        self.bytes.extend_from_slice(if record.raw().contains(&b'\r') { b"\r\n\r\n" } else { b"\n\n" });
        self.ends_open = record.marker().is_none();
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Writes the run after others. `is_open` tells how those end, and is kept up.
    pub fn write(&self, out: &mut impl Write, is_open: &mut bool) -> io::Result<()> {
        if !self.bytes.is_empty() && std::mem::replace(is_open, self.ends_open) {
            out.write_all(&parting())?;
        }
        out.write_all(&self.bytes)
    }
}

fn parting() -> Vec<u8> {
    [GAME_BREAK, "\n\n"].concat().into()
}
