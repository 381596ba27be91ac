//! Any input as chunks that hold whole games, and any chunk as a batch of records.
//!
//! To add a format, give it a folder beside this one and a row in [`table::FORMATS`]. Its `open` hands
//! out [`raw_chunk::RawChunk`]s, each of which a worker turns into records with a `game::record::Builder`.
//! A format of text gets its chunks from [`chunker`]. What goes into no record must be accounted for, with
//! `Batch::pass_over` or `Batch::leave_unread`.

pub(crate) mod chunker;
pub(crate) mod foreign;
pub(crate) mod raw_chunk;
mod source;
mod strays;
mod table;

pub(crate) use source::{Chunk, ChunkReader, DecodeOptions};
pub(crate) use table::{InputFormat, is_format_of_games, rank};
