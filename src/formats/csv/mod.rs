//! CSV and its kin with other separators.

pub(crate) mod guard;
pub(crate) mod read;
pub(crate) mod write;

pub(crate) use write::CsvRows;
