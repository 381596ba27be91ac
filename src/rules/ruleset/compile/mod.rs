//! Checks a spec, and makes of it a ruleset that cannot be wrong.

mod alphabets;
mod build;
mod compiler;
mod contradictions;
mod doubts;
mod pieces;
mod rules;

pub(super) use build::compile;
pub(super) use compiler::geometry;
pub(super) use doubts::doubts;
