//! Files, folders, archives and decompression: streams of bytes and text. Knows no format of games.

#[cfg(feature = "compression")]
mod archive;
mod companions;
mod compression;
mod file;
mod listing;
mod names;
mod stream;
mod streams;

#[cfg(feature = "chessbase")]
pub(crate) use companions::companion;
pub(crate) use compression::{Bytes, Compression, Packing};
pub(crate) use file::Input;
pub(crate) use listing::Listing;
pub(crate) use names::{Rank, extensions};
pub(crate) use stream::{Storage, Stream};
pub(crate) use streams::Streams;
