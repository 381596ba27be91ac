//! A problem's solution, for people and for programs.

mod data;
mod line;
mod text;

pub(crate) use data::{COLUMNS, encode};
pub(crate) use text::{summary, text};
