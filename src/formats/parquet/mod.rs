//! Parquet: the tables, typed and compressed.

pub(crate) mod read;
pub(crate) mod write;
