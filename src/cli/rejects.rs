//! What `convert` and `fix` say of the records that they cannot write.

use std::{io, path::Path};

use super::{status::Status, terminal::Terminal};
use crate::{formats::pgn::RejectsWriter, words::count};

/// A record that is neither in the output nor in the file at `path` fails the run.
pub(super) fn finish(writer: RejectsWriter, path: Option<&Path>, terminal: Terminal) -> io::Result<Status> {
    let counts = writer.finish()?;
    if let Some(path) = path.filter(|_| counts.set_aside > 0) {
        terminal.warn(format!("{} set aside in {}", count(counts.set_aside, "unreadable record"), path.display()));
    }
    if counts.lost == 0 {
        return Ok(Status::Done);
    }
    let advice = if path.is_some() { "" } else { "; --rejects FILE keeps such records" };
    terminal.warn(format!("{} could not be read, and went unwritten{advice}", count(counts.lost, "record")));
    Ok(Status::Faults)
}
