//! The streams of one input: one, unless it is an archive.

use std::{io, iter::Peekable, path::PathBuf, sync::Arc};

use super::{bytes::Bytes, compression::Packing, names::Ranking, stream::Stream};
use crate::formats::jobs::Jobs;

/// The name and the bytes of each file in an archive.
type Members = Box<dyn Iterator<Item = (String, Bytes<'static>)> + Send>;

pub(crate) struct Streams<'a> {
    input: Arc<str>,
    /// The name of the input, or of the member that was opened last.
    pub name: Arc<str>,
    /// The members of an archive that will not be read.
    pub left_out: Vec<String>,
    unopened: Option<Bytes<'a>>,
    /// Where the input can be opened again, to be read out of order.
    path: Option<PathBuf>,
    members: Option<Peekable<Members>>,
    jobs: Jobs,
}

impl<'a> Streams<'a> {
    pub fn new(name: Arc<str>, bytes: Bytes<'a>, path: Option<PathBuf>, jobs: Jobs) -> Streams<'a> {
        Streams { input: name.clone(), name, left_out: Vec::new(), unopened: Some(bytes), path, members: None, jobs }
    }

    /// Whether it has no more streams. Ask only when the last has been read or dropped.
    pub fn is_done(&mut self) -> bool {
        self.unopened.is_none() && self.members.as_mut().is_none_or(|members| members.peek().is_none())
    }

    /// The next stream, decompressed. `rank` chooses among the members of an archive.
    pub fn next(&mut self, rank: Ranking) -> io::Result<Option<Stream<'a>>> {
        if let Some(bytes) = self.unopened.take() {
            let stream = Stream::open(self.input.clone(), bytes, Packing::Plain, self.path.take(), &self.jobs)?;
            if !stream.is_zip() {
                return Ok(Some(stream));
            }
            let (members, left_out) = unpack(stream, rank)?;
            self.left_out = left_out.into_iter().map(|member| format!("{}/{member}", self.input)).collect();
            self.members = Some(members.peekable());
        }
        let Some((member, bytes)) = self.members.as_mut().and_then(Iterator::next) else { return Ok(None) };
        self.name = if member.is_empty() { self.input.clone() } else { format!("{}/{member}", self.input).into() };
        Stream::open(self.name.clone(), bytes, Packing::Nested, None, &self.jobs).map(Some)
    }
}

#[cfg(feature = "compression")]
fn unpack(archive: Stream<'_>, rank: Ranking) -> io::Result<(Members, Vec<String>)> {
    super::archive::open(archive.into_file()?, rank).map(|(members, left_out)| (Box::new(members) as _, left_out))
}

#[cfg(not(feature = "compression"))]
fn unpack(_: Stream<'_>, _: Ranking) -> io::Result<(Members, Vec<String>)> {
    Err(super::compression::not_built_in("zip"))
}
