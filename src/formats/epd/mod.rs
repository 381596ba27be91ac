//! EPD: one position on each line.

pub(crate) mod read;
pub(crate) mod write;
