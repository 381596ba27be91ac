//! The games table and the moves table, whichever format holds them.

mod batch;
pub(crate) mod columns;
#[cfg(feature = "parquet")]
pub(crate) mod field_cells;
pub(crate) mod header;
pub(crate) mod layout;
pub(crate) mod packed;
mod published;
pub(crate) mod row;
mod tags_cell;
pub(crate) mod titles;
mod write;

pub use batch::{Column, TableBatch, Texts, Values};
pub(crate) use columns::{Columns, RowSink, TableKind};
