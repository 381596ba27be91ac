//! What a solver needs beyond a replay: positions taken apart, moves taken back, and symmetries.

mod material;
mod moves;
mod symmetry;

pub(crate) use material::{MOST_PIECES, Material, Placement};
