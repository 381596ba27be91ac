//! A `.cbv`: a table of files, and then each one's compressed blocks.
//!
//! What is needed is unpacked into one temporary file that has no name. A member's name is only ever
//! compared and quoted.

use std::{
    collections::{HashMap, VecDeque},
    io::{self, BufReader, Read, Seek, Write},
    ops::Range,
    sync::Arc,
};

use encoding_rs::Encoding;

use super::{
    codec::Decompressor,
    database::{Database, EXTENSIONS},
    part::{FileSlice, little_endian},
    text,
};
use crate::{formats::read::raw_chunk::invalid, sort::ColdSort};

const ENTRY: usize = 173;
/// What each block but the last unpacks to.
const BLOCK: u64 = 60 << 10;

#[derive(Default)]
pub(super) struct Archive {
    /// The names of the `.cbh` files that are yet to be read, without that extension.
    databases: VecDeque<String>,
    /// By their names in lower case.
    parts: HashMap<String, FileSlice>,
}

struct Member {
    name: String,
    /// Where its blocks lie in the archive.
    blocks: Range<u64>,
    size: u64,
}

impl Archive {
    pub fn unpack(bytes: impl Read) -> io::Result<Archive> {
        let mut bytes = BufReader::new(bytes);
        let count = little_endian(&read::<8>(&mut bytes)?[2..4]);
        let mut members = Vec::new();
        let mut end = 0;
        for _ in 0..count {
            let entry = read(&mut bytes)?;
            end = end.max(Member::blocks(&entry).end);
            members.extend(Member::wanted(&entry));
        }
        members.cold_sort_by_key(|member| member.blocks.start);
        let mut spool = Arc::new(tempfile::tempfile()?);
        let mut archive = Archive::default();
        let mut position = 8 + count * ENTRY as u64;
        for member in members {
            let gap = member.blocks.start.checked_sub(position).ok_or_else(|| member.damaged())?;
            io::copy(&mut bytes.by_ref().take(gap), &mut io::sink())?;
            let start = spool.stream_position()?;
            member.unpack(&mut bytes, &mut spool)?;
            position = member.blocks.end;
            let name = member.name.to_ascii_lowercase();
            archive.databases.extend(name.strip_suffix(".cbh").map(|stem| member.name[..stem.len()].to_owned()));
            archive.parts.insert(name, FileSlice::new(spool.clone(), start..start + member.size));
        }
        io::copy(&mut bytes.by_ref().take(end.saturating_sub(position)), &mut io::sink())?;
        // Some ways of sending a file pad it with zeros.
        if bytes.bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_some() {
            return Err(invalid("more data follows this ChessBase archive; if files were joined, give each by itself"));
        }
        Ok(archive)
    }

    pub fn is_done(&self) -> bool {
        self.databases.is_empty()
    }

    pub fn next_database(&mut self, encoding: Option<&'static Encoding>) -> io::Result<Database<'static>> {
        let stem =
            self.databases.pop_front().ok_or_else(|| invalid("this ChessBase archive holds no .cbh database"))?;
        let mut part = |extension: &str| {
            let name = format!("{stem}.{extension}");
            let missing = || io::Error::new(io::ErrorKind::NotFound, format!("the archive lacks {name}"));
            self.parts.remove(&name.to_ascii_lowercase()).ok_or_else(missing)
        };
        Database::open(Box::new(part("cbh")?), part, encoding)
    }
}

impl Member {
    /// None for a file that is not read, such as a picture or an index for searching.
    fn wanted(entry: &[u8; ENTRY]) -> Option<Member> {
        let name = text::name(&entry[..128], encoding_rs::WINDOWS_1252).into_owned();
        let (_, extension) = name.rsplit_once('.')?;
        EXTENSIONS.iter().find(|wanted| wanted.eq_ignore_ascii_case(extension))?;
        Some(Member { name, blocks: Member::blocks(entry), size: little_endian(&entry[165..]) })
    }

    fn blocks(entry: &[u8; ENTRY]) -> Range<u64> {
        let [start, length] = [149, 157].map(|at| little_endian(&entry[at..at + 8]));
        start..start.saturating_add(length)
    }

    fn unpack(&self, bytes: &mut impl Read, out: &mut impl Write) -> io::Result<()> {
        let mut position = self.blocks.start;
        let mut left = self.size;
        let mut decompressor = Decompressor::default();
        let mut block = Vec::new();
        while position < self.blocks.end {
            let head = read::<4>(bytes)?;
            block.resize(little_endian(&head[..2]) as usize, 0);
            bytes.read_exact(&mut block).map_err(cut_short)?;
            position += (head.len() + block.len()) as u64;
            let is_sound = u64::from(checksum(&block)) == little_endian(&head[2..]);
            let content = if is_sound { decompressor.block(&block) } else { None };
            // Zeros are no game's moves, so only the games in that block are lost, each with its diagnostic.
            let blank = || self.name.to_ascii_lowercase().ends_with(".cbg").then(|| vec![0; left.min(BLOCK) as usize]);
            let content = content.or_else(blank).ok_or_else(|| self.damaged())?;
            left = left.checked_sub(content.len() as u64).ok_or_else(|| self.damaged())?;
            out.write_all(&content)?;
        }
        if left == 0 && position == self.blocks.end { Ok(()) } else { Err(self.damaged()) }
    }

    fn damaged(&self) -> io::Error {
        invalid(format!("{} is damaged in this ChessBase archive", self.name))
    }
}

/// The sum of a block's 16-bit words. An odd byte at its end does not count.
fn checksum(block: &[u8]) -> u16 {
    block.chunks_exact(2).map(|word| little_endian(word) as u16).fold(0, u16::wrapping_add)
}

fn read<const N: usize>(bytes: &mut impl Read) -> io::Result<[u8; N]> {
    let mut array = [0; N];
    bytes.read_exact(&mut array).map(|()| array).map_err(cut_short)
}

fn cut_short(error: io::Error) -> io::Error {
    if error.kind() == io::ErrorKind::UnexpectedEof { invalid("this ChessBase archive is cut short") } else { error }
}
