//! Says in adli's keys what a section's settings say. Where the two would play differently, it refuses.

mod claims;
mod draft;
mod endings;
mod look;
mod movement;
mod promotion;
mod special_moves;
mod steps;

pub(super) use steps::translate;
