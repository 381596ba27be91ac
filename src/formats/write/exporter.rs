//! The library's way to write games.

use std::{
    io::{self, Write},
    mem,
    sync::Arc,
};

use super::{Container, Encoded, Encoder, Plan};
use crate::{formats::Format, game::replay::Game};

/// Writes games in a [`Format`]. Tables are the games table, with its usual columns.
///
/// ```
/// let mut reader = adli::Reader::new("1.e2-e4 e5 *".as_bytes());
/// let game = reader.next_game()?.unwrap();
/// let mut exporter = adli::Exporter::new(adli::Format::Pgn, Vec::new())?;
/// exporter.write(&game)?;
/// assert!(exporter.finish()?.ends_with(b"1. e4 e5 *\n\n"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Exporter<W: Write + Send> {
    encoder: Encoder,
    container: Container<W>,
    /// What the container has not had yet.
    pending: Encoded,
}

/// Columns are handed to the container once they fill this many bytes.
const COLUMN_BYTES: usize = 1 << 20;

impl<W: Write + Send> Exporter<W> {
    /// Starts an export. Each game is one write, so give it a buffered writer.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn new(format: Format, writer: W) -> io::Result<Exporter<W>> {
        let plan = Arc::new(Plan::new(format));
        Ok(Exporter {
            container: Container::new(&plan, writer)?,
            encoder: Encoder::new(plan),
            pending: Encoded::default(),
        })
    }

    /// Adds a game. An invalid one is kept as it was written.
    ///
    /// # Errors
    /// If the writer fails. Also, as [`io::ErrorKind::InvalidInput`], for a [`BadRecord`](crate::Code::BadRecord)
    /// or a [`GameTooLong`](crate::Code::GameTooLong), whose text was not kept, and for a game that is not shogi in
    /// KIF or CSA; the export can then go on. A second game in KIF is an error too.
    pub fn write(&mut self, game: &Game<'_>) -> io::Result<()> {
        if let Some(syntax_error) = game.record.fatal_error() {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                format!("line {}: {}", game.line(), syntax_error.message),
            ));
        }
        if let Some(refusal) = self.encoder.refusal(game) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, refusal));
        }
        self.encoder.encode(game, &mut self.pending);
        if self.pending.columns.is_some() && self.pending.size() < COLUMN_BYTES {
            return Ok(());
        }
        self.container.add_encoded(mem::take(&mut self.pending))
    }

    /// Ends the export, which is not whole before, and gives the writer back, flushed.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn finish(mut self) -> io::Result<W> {
        self.container.add_encoded(self.pending)?;
        let mut writer = self.container.finish()?;
        writer.flush().map(|()| writer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Reader;

    #[test]
    fn a_record_that_holds_no_game_is_refused_and_costs_no_other() {
        let mut reader = Reader::new(&b"{\"moves\":7}\n{\"moves\":[{\"san\":\"e4\"}]}"[..]);
        let mut exporter = Exporter::new(Format::Pgn, Vec::new()).unwrap();
        let mut faults = Vec::new();
        while let Some(game) = reader.next_game().unwrap() {
            faults.push(exporter.write(&game).err().map(|error| error.kind()));
        }
        assert_eq!(faults, [Some(io::ErrorKind::InvalidInput), None]);
        assert!(exporter.finish().unwrap().ends_with(b"1. e4 *\n\n"));
    }
}
