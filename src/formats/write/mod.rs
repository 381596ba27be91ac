//! Writes games. Any thread can [encode](Encoder) a game; one [`Container`] makes a file of them.

mod comparison;
mod container;
mod encoder;
mod exporter;
mod plan;
mod rows;
pub(crate) mod style;
mod verdict;

pub(crate) use comparison::{Compared, ComparedRow};
pub(crate) use container::Container;
pub(crate) use encoder::{Encoded, Encoder};
pub use exporter::Exporter;
pub(crate) use plan::{Document, IndexEntry, Plan, Presentation};
pub(crate) use rows::{Row, RowColumn, RowWriter};
pub(crate) use style::{OutputLetters, Style};
pub(crate) use verdict::Verdict;

pub(crate) use super::json::item::push_json;
