//! Writes games. Any thread can [encode](Encoder) a game as bytes; one [`Container`] makes a file of them.

mod comparison;
mod container;
mod encoder;
mod exporter;
mod plan;
mod presentation;
pub(crate) mod style;
mod verdict;

pub(crate) use comparison::{COMPARISON_COLUMNS, Compared};
pub(crate) use container::Container;
pub(crate) use encoder::Encoder;
pub use exporter::Exporter;
pub(crate) use plan::Plan;
pub(crate) use presentation::{Document, Presentation};
pub(crate) use style::{OutputLetters, Style};
pub(crate) use verdict::{VERDICT_COLUMNS, Verdict};

pub(crate) use super::json::item::push_json;
