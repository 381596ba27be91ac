//! Descriptive notation, from `PxP` and `N(2)-B4` to `K. Kt. to B's 3rd`.
//!
//! Files are named from the edges in, on the king's side or the queen's. Ranks count from the mover.
//!
//! [`written`] holds what a move says, [`parse`] reads a move, [`names`] the pieces and squares in it, and [`suffix`]
//! what follows it. [`phrases`] lists the words that books use.

mod names;
mod parse;
mod phrases;
mod suffix;
mod written;

pub(crate) use parse::descriptive;
pub(crate) use phrases::{one_of_phrases, phrase};
pub(crate) use written::{Action, BoardSide, CENTRE, DescribedPiece, DescribedSquare, Descriptive, Files, Purpose};
