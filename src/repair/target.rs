//! Where repaired text goes: into one output, into a diff, or back into its file.

use std::{
    io::{self, Write},
    path::Path,
};

use super::{chunk::RepairedChunk, diff::Diff};
use crate::{
    formats::{
        input::{Compression, Packing, extensions},
        output::Output,
    },
    game::record::GAME_BREAK,
    words::option,
};

pub(crate) struct Target<W> {
    output: W,
    form: TargetKind,
}

enum TargetKind {
    /// All inputs, one after the other, with the last bytes that were written and whether they leave a game open.
    Joined { tail: Vec<u8>, is_open: bool },
    /// With the diff of the file that is being read.
    Diff(Option<Diff>),
    /// One input's new text, which will be packed as the file's name says.
    Replacement(Packing),
}

impl Target<Output> {
    /// The file stays as it is unless the target is finished.
    pub fn replacing(path: &Path) -> io::Result<Target<Output>> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let packing = match extensions(&path.to_string_lossy()).1.as_deref() {
            None => Packing::Plain,
            Some(extension) => Packing::Compressed(Compression::of_extension(extension).ok_or_else(|| {
                io::Error::other(format!("adli does not write archives; unpack it, or use {}", option("output")))
            })?),
        };
        Ok(Target { output: Output::revising(path)?, form: TargetKind::Replacement(packing) })
    }
}

impl<W: Write> Target<W> {
    pub fn joined(output: W) -> Target<W> {
        Target { output, form: TargetKind::Joined { tail: Vec::new(), is_open: false } }
    }

    pub fn diff(output: W) -> Target<W> {
        Target { output, form: TargetKind::Diff(None) }
    }

    pub fn add(&mut self, chunk: &RepairedChunk) -> io::Result<()> {
        let output = &mut self.output;
        let text = &chunk.revision.text;
        match &mut self.form {
            TargetKind::Joined { .. } if text.is_empty() => {}
            TargetKind::Joined { tail, is_open } => {
                if chunk.starts_file {
                    output.write_all(separator(tail))?;
                    if *is_open {
                        writeln!(output, "{GAME_BREAK}\n")?;
                    }
                }
                *is_open = chunk.ends_open;
                output.write_all(text)?;
                *tail = text[text.len().saturating_sub(3)..].into();
            }
            TargetKind::Diff(_) if !chunk.is_pgn => {
                return Err(io::Error::other(format!(
                    "{}: {} takes only PGN, since `adli fix` writes PGN",
                    chunk.file,
                    option("diff")
                )));
            }
            TargetKind::Diff(diff) => {
                if chunk.starts_file
                    && let Some(last) = diff.take()
                {
                    last.finish(output)?;
                }
                diff.get_or_insert_with(|| Diff::new(&chunk.file)).add(&chunk.revision, output)?;
            }
            TargetKind::Replacement(packing) => {
                may_replace(chunk, *packing).map_err(io::Error::other)?;
                output.write_all(text)?;
            }
        }
        Ok(())
    }

    /// Gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        if let TargetKind::Diff(Some(diff)) = self.form {
            diff.finish(&mut self.output)?;
        }
        Ok(self.output)
    }
}

/// What it takes to leave a blank line after a file that ends in `tail`.
fn separator(tail: &[u8]) -> &'static [u8] {
    match tail {
        [] | [.., b'\n', b'\n'] | [.., b'\n', b'\r', b'\n'] => b"",
        [.., b'\r', b'\n'] => b"\r\n",
        [.., b'\n'] => b"\n",
        _ => b"\n\n",
    }
}

/// Refuses what would leave the file in another form than it had, or lose any of its text.
fn may_replace(chunk: &RepairedChunk, packing: Packing) -> Result<(), String> {
    let text = &chunk.revision.text;
    if !chunk.is_pgn {
        return Err(format!("it is not PGN, which is all that `adli fix` writes; use {}", option("output")));
    }
    if chunk.storage.packing != packing && !text.is_empty() {
        return Err(format!("its name does not say how it is compressed; rename it, or use {}", option("output")));
    }
    let Some(encoding) = chunk.storage.encoding else { return Ok(()) };
    let text = String::from_utf8_lossy(text);
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(format!("not all of it is {}", encoding.name()));
    }
    // Running the same command twice would otherwise decode the file twice.
    let is_utf8 = || str::from_utf8(&encoding.encode(&text).0).is_ok();
    if encoding.output_encoding() != encoding_rs::UTF_8 && !text.is_ascii() && is_utf8() {
        return Err(format!("it is UTF-8 already; leave out {}", option("encoding")));
    }
    Ok(())
}
