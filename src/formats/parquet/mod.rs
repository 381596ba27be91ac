//! Parquet: the tables, typed and compressed.

#[cfg(feature = "parquet")]
mod cells;
#[cfg(feature = "parquet")]
mod digests;
#[cfg(feature = "parquet")]
mod encode;
#[cfg(feature = "parquet")]
mod group;
#[cfg(feature = "parquet")]
mod guard;
#[cfg(feature = "parquet")]
mod pages;
pub(crate) mod part;
#[cfg(feature = "parquet")]
mod partition;
pub(crate) mod read;
#[cfg(feature = "parquet")]
mod row_filter;
#[cfg(feature = "parquet")]
mod row_groups;
#[cfg(feature = "parquet")]
mod shared_file;
#[cfg(feature = "parquet")]
mod statistics;
#[cfg(feature = "parquet")]
mod table;
#[cfg(feature = "parquet")]
pub(crate) mod write;

#[cfg(test)]
#[cfg(feature = "parquet")]
mod agreement;
