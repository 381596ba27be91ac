//! The game files in a zip archive, one after another.

use std::{
    fs::File,
    io,
    io::{BufReader, Cursor, Read, Seek},
    sync::{
        mpsc,
        mpsc::{Receiver, SyncSender},
    },
    thread,
};

use zip::{ZipReadOptions, read::Config, result::ZipResult, unstable::read::ZipIterable};

use super::{
    bytes::{Bytes, Members},
    decoders::damaged,
    names::{FilePriority, Ranking, extensions},
};

/// The fixed part of a member's header, in bytes.
const SHORTEST_MEMBER: u64 = 30;

/// A workbook is a zip file that has one of these.
const WORKBOOK_PARTS: [&str; 3] = ["xl/workbook.xml", "xl/workbook.bin", "content.xml"];

type Blocks = Receiver<io::Result<Vec<u8>>>;
type Archive = ZipIterable<BufReader<File>>;

/// What a zip file turns out to be.
pub(super) enum Zip {
    /// The name and the bytes of each game file, and the names of the other files that are not hidden.
    Archive(Members, Vec<String>),
    Workbook(File),
}

/// Opens a zip file. A member borrows its archive, so a thread of its own holds both and sends blocks of bytes.
pub(super) fn open(mut file: File, rank: Ranking) -> io::Result<Zip> {
    let (sender, members) = mpsc::sync_channel(0);
    let mut left_out = Vec::new();
    match index(file.try_clone()?) {
        Ok((_, names)) if names.iter().any(|name| WORKBOOK_PARTS.contains(&name.as_str())) => {
            return file.rewind().map(|()| Zip::Workbook(file));
        }
        Ok((archive, names)) => {
            let rank = |name: &str| member_rank(name, rank);
            let best = names.iter().filter_map(|name| rank(name)).min();
            if best.is_none() {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "this zip archive holds no game file"));
            }
            left_out.extend(names.iter().filter(|name| !is_hidden(name) && rank(name) != best).cloned());
            let wanted: Vec<_> = names.into_iter().map(|name| (rank(&name) == best).then_some(name)).collect();
            thread::spawn(move || send_members(archive, wanted.into_iter(), &sender));
        }
        Err(error) => {
            thread::spawn(move || send_remains(file, rank, damaged("zip", &error.into()), &sender));
        }
    }
    let member = |(name, blocks)| (name, Box::new(MemberReader { blocks, block: Cursor::default() }) as Bytes<'_>);
    Ok(Zip::Archive(Box::new(members.into_iter().map(member)), left_out))
}

/// A member that may hold games ranks with those that surely do, so that it is read or else fails the run.
fn member_rank(name: &str, rank: Ranking) -> Option<FilePriority> {
    match rank(name) {
        _ if is_hidden(name) => None,
        _ if extensions(name).1.as_deref() == Some("zip") => Some(FilePriority::Games),
        Some(FilePriority::Database | FilePriority::Unreadable) => Some(FilePriority::Games),
        rank => rank,
    }
}

/// The archive, and all the names in it. Members may share a name, which the crate's usual reader would hide.
fn index(file: File) -> ZipResult<(Archive, Vec<String>)> {
    let mut archive = ZipIterable::try_new(BufReader::new(file), Config::default())?;
    let mut names = Vec::new();
    let mut first_start = u64::MAX;
    for entry in archive.files()? {
        let entry = entry?;
        first_start = first_start.min(entry.header_start());
        names.push(entry.name()?.into_owned());
    }
    // Only the last of several joined archives has its index at the end.
    if !names.is_empty() && first_start >= SHORTEST_MEMBER {
        return Err(io::Error::other("its index leaves out its start; if zips were joined, give each by itself").into());
    }
    Ok((archive, names))
}

/// macOS adds a hidden twin of each file, which is no game file whatever its name. A folder has no content.
fn is_hidden(name: &str) -> bool {
    name.rsplit('/').next().is_some_and(|file| file.is_empty() || file.starts_with('.'))
}

/// `wanted` has an item for each member: its name, if it is to be read.
fn send_members(
    mut archive: Archive,
    wanted: impl Iterator<Item = Option<String>>,
    members: &SyncSender<(String, Blocks)>,
) -> Option<()> {
    let files = archive.files().ok()?;
    for name in wanted {
        if let (Some(name), entry) = (name, files.next()?) {
            let member = entry.and_then(|entry| entry.with_reader(files.reader_mut(), ZipReadOptions::new()));
            send(members, name, member.map_err(Into::into))?;
        }
    }
    Some(())
}

/// Without its index, an archive is read from the front for as long as it makes sense.
fn send_remains(mut file: File, rank: Ranking, error: io::Error, members: &SyncSender<(String, Blocks)>) -> Option<()> {
    file.rewind().ok()?;
    let mut file = BufReader::new(file);
    while let Ok(Some(member)) = zip::read::read_zipfile_from_stream(&mut file) {
        let name = member.name().ok()?.into_owned();
        if !is_hidden(&name) && rank(&name) == Some(FilePriority::Games) && !send(members, name, Ok(member))? {
            return None;
        }
    }
    let (sender, blocks) = mpsc::sync_channel(1);
    sender.send(Err(error)).ok()?;
    members.send((String::new(), blocks)).ok()
}

/// Sends one member, block by block. Says whether it was whole; or None, if no more members are wanted.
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
    if let Err(error) = &sent {
        _ = sender.send(Err(damaged("zip", error)));
    }
    Some(sent.is_ok())
}

struct MemberReader {
    blocks: Blocks,
    block: Cursor<Vec<u8>>,
}

impl Read for MemberReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.position() == self.block.get_ref().len() as u64 {
            let Ok(block) = self.blocks.recv() else { return Ok(0) };
            self.block = Cursor::new(block?);
        }
        self.block.read(buffer)
    }
}
