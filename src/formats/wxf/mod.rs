//! The World Xiangqi Federation's game files, as PlayOK and others save them.

pub(crate) mod read;
