//! A position as SVG. A picture has no id, class or style sheet, so a page may hold any number.

mod board;
mod markup;
mod picture;
mod pieces;
mod shapes;

pub(super) use board::mark;
pub(super) use markup::{MARGIN, SQUARE};
pub(super) use picture::empty_board;
pub(crate) use picture::{diagram, seen_by};
pub(super) use pieces::{paint, piece};
