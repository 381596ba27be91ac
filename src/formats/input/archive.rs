//! The game files in a zip archive, one after another.

use std::{
    fs::File,
    io,
    io::{BufReader, Cursor, Read},
    path::Path,
    sync::{
        mpsc,
        mpsc::{Receiver, SyncSender},
    },
    thread,
};

use zip::ZipArchive;

use super::{Bytes, extensions, stream::damaged};

/// Each with its index in the archive.
type Names = Vec<(usize, String)>;
type Blocks = Receiver<io::Result<Vec<u8>>>;

/// A member borrows its archive, so a thread of its own holds both and hands over blocks.
pub(super) struct Archive {
    members: Receiver<(String, Blocks)>,
    member: Option<String>,
    /// The files in it that are neither read nor hidden.
    pub left_out: Vec<String>,
}

impl Archive {
    /// An archive's index is at its end, so one that comes through a pipe is first spooled to disk.
    pub fn open(mut bytes: Bytes<'_>, path: Option<&Path>) -> io::Result<Archive> {
        let file = match path.filter(|path| path.is_file()) {
            Some(path) => File::open(path)?,
            None => {
                let mut spool = tempfile::tempfile()?;
                io::copy(&mut bytes, &mut spool)?;
                spool
            }
        };
        let (sender, members) = mpsc::sync_channel(0);
        let left_out = match ZipArchive::new(BufReader::new(file.try_clone()?)) {
            Ok(archive) => {
                let (wanted, others) = game_members(&archive)?;
                thread::spawn(move || send_members(archive, wanted, &sender));
                others.into_iter().map(|(_, name)| name).collect()
            }
            Err(error) => {
                let error = damaged("zip", &error.into());
                thread::spawn(move || send_remains(file, error, &sender));
                Vec::new()
            }
        };
        Ok(Archive { members, member: None, left_out })
    }

    /// The name of the member that was opened last.
    pub fn member(&self) -> Option<&str> {
        self.member.as_deref()
    }

    pub fn next(&mut self) -> Option<Bytes<'static>> {
        let (name, blocks) = self.members.recv().ok()?;
        self.member = Some(name).filter(|name| !name.is_empty());
        Some(Box::new(Member { blocks, block: Cursor::default() }))
    }
}

/// The PGN files; or if there are none, the exports; or else the text files. And all other files.
fn game_members(archive: &ZipArchive<BufReader<File>>) -> io::Result<(Names, Names)> {
    let names: Names = (0..archive.len())
        .filter_map(|index| Some((index, archive.name_for_index(index)?.ok()?.into_owned())))
        .filter(|(_, name)| !name.ends_with('/') && !is_hidden(name))
        .collect();
    let kinds: [&[&str]; 3] = [&["pgn"], &["json", "jsonl", "ndjson", "csv"], &["txt"]];
    let of_kind =
        |formats| -> (Names, Names) { names.iter().cloned().partition(|(_, name)| has_format(name, formats)) };
    let found = kinds.into_iter().map(of_kind).find(|(members, _)| !members.is_empty());
    found.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "this zip archive holds no game file"))
}

/// macOS adds a hidden twin of each file, which is no game file whatever its name.
fn is_hidden(name: &str) -> bool {
    name.rsplit('/').next().is_some_and(|file| file.starts_with('.'))
}

fn has_format(name: &str, formats: &[&str]) -> bool {
    !is_hidden(name) && extensions(name).0.is_some_and(|format| formats.contains(&format.as_str()))
}

fn send_members(
    mut archive: ZipArchive<BufReader<File>>,
    wanted: Names,
    members: &SyncSender<(String, Blocks)>,
) -> Option<()> {
    wanted
        .into_iter()
        .try_for_each(|(index, name)| send(members, name, archive.by_index(index).map_err(Into::into)).map(drop))
}

/// Without its index, an archive is read from the front for as long as it makes sense.
fn send_remains(mut file: File, error: io::Error, members: &SyncSender<(String, Blocks)>) -> Option<()> {
    io::Seek::rewind(&mut file).ok()?;
    let mut file = BufReader::new(file);
    while let Ok(Some(member)) = zip::read::read_zipfile_from_stream(&mut file) {
        let name = member.name().ok()?.into_owned();
        if has_format(&name, &["pgn"]) && !send(members, name, Ok(member))? {
            return None;
        }
    }
    let (sender, blocks) = mpsc::sync_channel(1);
    sender.send(Err(error)).ok()?;
    members.send((String::new(), blocks)).ok()
}

/// Whether the member was whole. None if nobody wants any more members.
fn send(members: &SyncSender<(String, Blocks)>, name: String, member: io::Result<impl Read>) -> Option<bool> {
    const BLOCK: u64 = 1 << 16;
    let (sender, blocks) = mpsc::sync_channel(2);
    members.send((name, blocks)).ok()?;
    let sent = member.and_then(|mut member| {
        loop {
            let mut block = Vec::new();
            let read = member.by_ref().take(BLOCK).read_to_end(&mut block);
            let is_wanted = sender.send(Ok(block)).is_ok();
            if read? == 0 || !is_wanted {
                return Ok(());
            }
        }
    });
    Some(sent.map_err(|error| sender.send(Err(damaged("zip", &error)))).is_ok())
}

struct Member {
    blocks: Blocks,
    block: Cursor<Vec<u8>>,
}

impl Read for Member {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.position() == self.block.get_ref().len() as u64 {
            let Ok(block) = self.blocks.recv() else { return Ok(0) };
            self.block = Cursor::new(block?);
        }
        self.block.read(buffer)
    }
}
