//! Files, folders, archives and decompression: streams of bytes and text. Knows no format of games.

#[cfg(feature = "compression")]
mod archive;
mod bytes;
mod compression;
#[cfg(feature = "compression")]
mod decoders;
mod file;
#[cfg(feature = "compression")]
mod frames;
mod listing;
mod names;
mod stream;
mod streams;

pub(crate) use bytes::Bytes;
pub(crate) use compression::{Compression, Packing};
pub(crate) use file::Input;
pub(crate) use listing::Listing;
#[cfg(feature = "chessbase")]
pub(crate) use names::companion;
pub(crate) use names::{FilePriority, extensions};
pub(crate) use stream::{Storage, Stream, binary_kind};
pub(crate) use streams::Streams;
