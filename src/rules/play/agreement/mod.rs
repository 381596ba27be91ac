//! Holds the engine, the hot path and the writer to the reference generator, over seeded random games
//! under every built-in ruleset and under seeded random ones.

mod random;
mod tests;
mod trial;
