//! Clocks, evaluations and time controls, as servers and engine tools write them.
//! What a game's own evidence does not settle is left out.

mod advice;
mod annotations;
mod command;
mod dialect;
mod eval;
mod evidence;
mod number;
mod remark;
#[cfg(test)]
mod tests;
mod time_control;

pub(crate) use advice::Advice;
pub(crate) use annotations::{AnnotatedMove, Annotation, Annotations};
pub(crate) use eval::{Eval, Judgement, chances};
pub(crate) use time_control::{SPEEDS, speed};
