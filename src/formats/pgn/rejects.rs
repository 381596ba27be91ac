//! The records that stay out of a run's output. Each is set aside as it was written, or counted as lost.

use std::{
    io::{self, Write},
    mem,
    path::Path,
};

use crate::{
    formats::{
        input::Input,
        output::{Output, is_same_place},
        write::Encoder,
    },
    game::{
        diagnostic::Code,
        record::{GAME_BREAK, Record},
        replay::Game,
    },
    words::{option, setting},
};

/// The rejected records of one chunk, separated so that each reads back as it was.
#[derive(Default)]
pub(crate) struct Rejects {
    bytes: Vec<u8>,
    /// Whether the last has no marker, so that the next could seem to continue it.
    ends_open: bool,
    encoder: Option<Encoder>,
    /// Those that hold no game.
    unreadable: Vec<Unreadable>,
}

struct Unreadable {
    /// Where it is, and what is wrong with it.
    message: String,
    /// Whether all of it is among the bytes.
    is_kept: bool,
}

impl Rejects {
    /// Adds an invalid game.
    pub fn push(&mut self, game: &Game<'_>) {
        let record = &game.record;
        // Among PGN, a game from an export is PGN too, with a tag for its stored ruleset.
        if record.is_converted() {
            self.separate();
            return self.encoder.get_or_insert_with(Encoder::pgn).encode_bytes(game, &mut self.bytes);
        }
        self.push_raw(record.raw(), 2);
        self.ends_open = record.marker().is_none();
    }

    /// Adds a record if it holds no game, and says whether it did.
    pub fn push_if_unreadable(&mut self, record: &Record<'_>) -> bool {
        let Some(error) = record.fatal_error() else { return false };
        let message = format!("{}:{}: {} [{}]", record.file(), record.place().line, error.message, error.code);
        // Of a record that is too long, only the head was read. A Parquet row has no bytes of its own.
        let is_kept = error.code != Code::GameTooLong && !record.raw().is_empty();
        if is_kept {
            self.push_raw(record.raw(), 1);
        }
        self.unreadable.push(Unreadable { message, is_kept });
        true
    }

    fn push_raw(&mut self, raw: &[u8], line_ends: usize) {
        self.separate();
        self.bytes.extend_from_slice(raw);
        self.bytes.extend((if raw.contains(&b'\r') { "\r\n" } else { "\n" }).repeat(line_ends).bytes());
    }

    /// Ends the last record, if it has no marker of its own.
    fn separate(&mut self) {
        if mem::take(&mut self.ends_open) {
            self.bytes.extend(separator().bytes());
        }
    }

    pub fn size(&self) -> usize {
        self.bytes.len() + self.unreadable.iter().map(|record| record.message.len()).sum::<usize>()
    }
}

fn separator() -> String {
    format!("{GAME_BREAK}\n\n")
}

/// Takes the rejects of a whole run, into a file if there is one.
#[derive(Default)]
pub(crate) struct RejectsWriter {
    file: Option<Output>,
    ends_open: bool,
    counts: UnreadableCounts,
}

/// What became of the records that hold no game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct UnreadableCounts {
    pub set_aside: u64,
    pub lost: u64,
}

impl RejectsWriter {
    /// The file must be neither the run's `output` nor one of its inputs.
    pub fn open(path: Option<&Path>, output: Option<&Path>, inputs: &[Input]) -> io::Result<RejectsWriter> {
        let Some(path) = path else { return Ok(RejectsWriter::default()) };
        if path.as_os_str() == "-" {
            let advice = format!("to print invalid games, use {}", setting("where", "'not valid'"));
            return Err(io::Error::other(format!("{} needs a file; {advice}", option("rejects"))));
        }
        if output.is_some_and(|output| is_same_place(path, output)) {
            return Err(io::Error::other(format!("{} and {} name the same file", option("rejects"), option("output"))));
        }
        let file = Some(Output::open(Some(path), inputs)?);
        Ok(RejectsWriter { file, ..RejectsWriter::default() })
    }

    /// `report` gets a message for each of the run's first unreadable records, and whether that record is lost.
    pub fn add(&mut self, rejects: &Rejects, mut report: impl FnMut(&str, bool)) -> io::Result<()> {
        const MOST_REPORTED: u64 = 20;
        for Unreadable { message, is_kept } in &rejects.unreadable {
            let is_lost = !is_kept || self.file.is_none();
            let count = if is_lost { &mut self.counts.lost } else { &mut self.counts.set_aside };
            *count += 1;
            if *count <= MOST_REPORTED {
                report(message, is_lost);
            }
        }
        let Some(file) = &mut self.file else { return Ok(()) };
        if rejects.bytes.is_empty() {
            return Ok(());
        }
        if mem::replace(&mut self.ends_open, rejects.ends_open) {
            file.write_all(separator().as_bytes())?;
        }
        file.write_all(&rejects.bytes)
    }

    pub fn finish(self) -> io::Result<UnreadableCounts> {
        if let Some(file) = self.file {
            file.finish()?;
        }
        Ok(self.counts)
    }
}
