//! Judges a game's history, after the replay: what a side may claim in its last position.

mod chasing;
mod claim;
mod counting;
mod impasse;
mod judge;
mod trail;

pub use claim::Claim;
pub(crate) use claim::Claims;
