//! The games of a plain text, such as an old book: moves, set in columns or running on, among prose.
//!
//! [`runs`] finds each stretch of moves. [`moves`] reads one with a [`scanner`], [`unread`] takes what stands in a
//! move's place, and [`blocks`] orders blocks that stand side by side. [`games`] joins the runs that continue each
//! other. [`heading`] and [`players`] read what stands above a game, and [`endings`] what stands below it. [`read`]
//! builds the records.

mod blocks;
mod endings;
mod games;
mod heading;
mod moves;
mod players;
mod prose;
pub(crate) mod read;
mod runs;
mod scanner;
mod unread;
mod words;
