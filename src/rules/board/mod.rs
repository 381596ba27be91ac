//! Squares, sets of squares and the shapes of moves. Knows no rule.

mod color;
mod diagram;
mod game_result;
mod geometry;
mod outcome;
mod pattern;
mod set;
mod square;
mod zone;

pub use color::Color;
pub(crate) use color::Wing;
pub(crate) use diagram::{Diagram, DiagramStyle, Figure, Shape, Surface, Tile};
pub(crate) use game_result::{GameResult, PlayStatus};
pub(crate) use geometry::{ANY_LINE, Geometry, MAX_SIDE, MAX_SQUARES};
pub use outcome::Outcome;
pub(crate) use pattern::{MovePattern, Passage, Purpose};
pub(crate) use set::SquareSet;
pub(crate) use square::Square;
pub(crate) use zone::Zone;
