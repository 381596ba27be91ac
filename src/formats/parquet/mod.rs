//! Parquet: the tables, typed and compressed.

#[cfg(feature = "parquet")]
mod cells;
pub(crate) mod read;
#[cfg(feature = "parquet")]
mod row_groups;
pub(crate) mod write;
