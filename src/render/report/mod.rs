//! A report as text for the terminal, or as data for programs.

pub(crate) mod data;
mod layout;
pub(crate) mod terminal;
