//! Parquet: the tables, typed and compressed.

#[cfg(feature = "parquet")]
mod cells;
#[cfg(feature = "parquet")]
mod encode;
#[cfg(feature = "parquet")]
mod pages;
pub(crate) mod read;
#[cfg(feature = "parquet")]
mod row_groups;
#[cfg(feature = "parquet")]
pub(crate) mod write;
