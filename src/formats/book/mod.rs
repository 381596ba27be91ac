//! The games of a plain text, such as an old book: moves, set in columns or running on, among prose.
//!
//! [`runs`] finds each stretch of moves, [`games`] joins those that continue each other, [`heading`] reads what
//! stands above a game, and [`read`] builds the records.

mod games;
mod heading;
mod prose;
pub(crate) mod read;
mod runs;
mod words;
