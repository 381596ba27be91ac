//! The one driver: inputs, selection, threads and order. Knows nothing of what the work is.

mod driver;
mod files;
pub(crate) mod notices;
mod reader;
mod schedule;
mod selection;
mod table;
mod tags;

pub(crate) use driver::{Delivery, Product};
pub use files::Scan;
pub use reader::Reader;
pub(crate) use selection::{Games, Sample, Selection};
pub use table::Table;
pub(crate) use tags::{Aliases, NameField, RowOutcome, TagEdits, TagTable};
