//! CSV and its kin with other separators.

pub(crate) mod guard;
mod header;
pub(crate) mod read;
mod rows;
pub(crate) mod write;

pub(crate) use write::CsvRows;
