//! The one driver: inputs, selection, threads and order. Knows nothing of what the work is.

mod driver;
mod error;
mod files;
mod fold;
pub(crate) mod notices;
mod observer;
pub(crate) mod options;
mod reader;
mod run;
mod schedule;
mod selection;
mod setup;
mod table;
mod tags;
mod wanted;

pub(crate) use driver::Product;
pub use error::Error;
pub use files::Scan;
pub(crate) use observer::Observer;
pub use options::ReadOptions;
pub use reader::Reader;
pub(crate) use run::ScanSummary;
pub(crate) use selection::{Games, Selection};
pub use table::Table;
pub(crate) use tags::{Aliases, NameField, RowOutcome, TagEdits, TagTable};
pub(crate) use wanted::Wanted;
