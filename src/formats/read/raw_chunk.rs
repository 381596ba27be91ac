//! What a format's reader hands to the workers.

use std::{io, sync::Arc};

use crate::{formats::table::titles::ColumnMap, game::record::Batch, query::Prefilter, rules::ruleset::Ruleset};

/// What a format's reader is told by the user.
#[derive(Clone, Debug)]
pub(crate) struct ReaderSettings {
    /// How many bytes a chunk has, unless a game needs more. It never changes a verdict.
    pub chunk_size: usize,
    /// Which column of a table is which.
    pub columns: ColumnMap,
    /// The rules of games that declare none, if the user has named any.
    pub rules: Option<Arc<Ruleset>>,
    /// Which games need no record.
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    pub prefilter: Option<Arc<Prefilter>>,
    /// Whether damage is looked for even in what no game is read from.
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    pub seeks_damage: bool,
}

impl Default for ReaderSettings {
    /// Smaller chunks are no quicker on one thread, and leave several waiting for each other.
    fn default() -> ReaderSettings {
        ReaderSettings {
            chunk_size: 384 << 10,
            columns: ColumnMap::default(),
            rules: None,
            prefilter: None,
            seeks_damage: false,
        }
    }
}

/// Gives the chunks of one file in order, until one is the last. Its argument is a buffer to read into.
///
/// Only one thread at a time can call it, so it should leave all the work that it can to the chunk.
pub(crate) type RawChunks<'a> = Box<dyn FnMut(Vec<u8>) -> RawChunk + Send + 'a>;

type Loader = Box<dyn FnOnce(&mut Batch) -> io::Result<()> + Send>;

/// Some whole records, yet to be built.
pub(crate) struct RawChunk {
    /// How many bytes it holds. Only one that is very large is kept in memory at a time.
    pub size: usize,
    pub is_last: bool,
    /// The name of the part of its file that it starts, such as a sheet. Lines and games are counted afresh there.
    pub starts_part: Option<String>,
    /// Fills an empty batch. An error says why the file cannot be read past the records in the batch.
    pub load: Loader,
}

impl RawChunk {
    pub fn new(
        size: usize,
        is_last: bool,
        load: impl FnOnce(&mut Batch) -> io::Result<()> + Send + 'static,
    ) -> RawChunk {
        RawChunk { size, is_last, starts_part: None, load: Box::new(load) }
    }

    pub fn failed(error: io::Error) -> RawChunk {
        RawChunk::new(0, true, |_| Err(error))
    }
}

/// Why a file cannot be read further.
pub(crate) fn invalid(why: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why.into())
}
