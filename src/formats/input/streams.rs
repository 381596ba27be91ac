//! The streams of one input: one, unless it is an archive.

use std::{io, iter::Peekable, path::PathBuf, sync::Arc};

use super::{
    bytes::{Bytes, Members},
    compression::Packing,
    names::Ranking,
    stream::Stream,
};
use crate::formats::jobs::Jobs;

pub(crate) struct Streams<'a> {
    /// The name of the input, or of the member that was opened last.
    pub name: Arc<str>,
    /// The members of an archive that will not be read.
    pub left_out: Vec<String>,
    unopened: Option<Bytes<'a>>,
    /// Where the input can be opened again, to be read out of order.
    path: Option<PathBuf>,
    /// The archives that are open, the innermost last, each with its name.
    archives: Vec<(Arc<str>, Peekable<Members>)>,
    jobs: Jobs,
}

impl<'a> Streams<'a> {
    pub fn new(name: Arc<str>, bytes: Bytes<'a>, path: Option<PathBuf>, jobs: Jobs) -> Streams<'a> {
        Streams { name, left_out: Vec::new(), unopened: Some(bytes), path, archives: Vec::new(), jobs }
    }

    /// Whether it has no more streams. Ask only when the last has been read or dropped.
    pub fn is_done(&mut self) -> bool {
        self.unopened.is_none() && self.archives.iter_mut().all(|(_, members)| members.peek().is_none())
    }

    /// The next stream, decompressed. `rank` chooses among the members of an archive.
    pub fn next(&mut self, rank: Ranking) -> io::Result<Option<Stream<'a>>> {
        while let Some(stream) = self.next_file()? {
            if !stream.is_zip() {
                return Ok(Some(stream));
            }
            if let Some(workbook) = self.unpack(stream, rank)? {
                return Ok(Some(workbook));
            }
        }
        Ok(None)
    }

    fn next_file(&mut self) -> io::Result<Option<Stream<'a>>> {
        if let Some(bytes) = self.unopened.take() {
            return Stream::open(self.name.clone(), bytes, Packing::Plain, self.path.take(), &self.jobs).map(Some);
        }
        while let Some((archive, members)) = self.archives.last_mut() {
            if let Some((member, bytes)) = members.next() {
                self.name = if member.is_empty() { archive.clone() } else { format!("{archive}/{member}").into() };
                return Stream::open(self.name.clone(), bytes, Packing::Nested, None, &self.jobs).map(Some);
            }
            self.archives.pop();
        }
        Ok(None)
    }

    /// Opens a zip file for its members to come next. If it is a workbook, gives it back instead.
    #[cfg(feature = "compression")]
    fn unpack(&mut self, zip: Stream<'a>, rank: Ranking) -> io::Result<Option<Stream<'a>>> {
        use super::archive::{self, Zip};

        /// An archive that holds itself must not be opened for ever.
        const DEEPEST: usize = 2;
        let name = zip.name.clone();
        let head = zip.head.clone();
        let storage = zip.storage;
        match archive::open(zip.into_file()?, rank)? {
            Zip::Workbook(file) => Ok(Some(Stream { name, head, bytes: Box::new(file), storage, path: None })),
            Zip::Archive(..) if self.archives.len() == DEEPEST => {
                Err(io::Error::new(io::ErrorKind::InvalidData, "this is a zip within a zip within a zip; unpack it"))
            }
            Zip::Archive(members, left_out) => {
                self.left_out.extend(left_out.into_iter().map(|member| format!("{name}/{member}")));
                self.archives.push((name, members.peekable()));
                Ok(None)
            }
        }
    }

    #[cfg(not(feature = "compression"))]
    fn unpack(&mut self, _: Stream<'a>, _: Ranking) -> io::Result<Option<Stream<'a>>> {
        Err(super::compression::not_built_in("zip"))
    }
}
