//! EPD: one position on each line.

pub(crate) mod write;
