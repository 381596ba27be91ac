//! A problem's solution, for people and for programs.

mod card;
mod data;
mod line;
mod prose;
mod text;

pub(crate) use card::{card, sheet};
pub use data::Solved;
pub(crate) use data::encode;
pub(crate) use text::{summary, text};
