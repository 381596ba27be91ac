//! Parquet: the tables, typed and compressed.

#[cfg(feature = "parquet")]
mod cells;
pub(crate) mod read;
#[cfg(feature = "parquet")]
mod row_groups;
#[cfg(feature = "parquet")]
pub(crate) mod write;
