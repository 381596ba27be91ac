//! CSV and its kin with other separators.

pub(crate) mod guard;
mod header;
pub(crate) mod read;
mod rows;
mod sheet;
pub(crate) mod write;

pub(crate) use sheet::{Sheet, SheetRow};
pub(crate) use write::CsvRows;
