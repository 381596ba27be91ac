//! The games table and the moves table, whichever format holds them.

pub(crate) mod columns;
pub(crate) mod layout;
pub(crate) mod row;
mod tags_cell;

pub(crate) use columns::{Columns, RowSink, TableKind};
