//! What an engine adds to a move.

use super::eval::{Eval, Judgement};
use crate::rules::engine::Move;

#[derive(Debug, Default)]
pub(crate) struct Advice {
    /// From White's side. None if the move has one already.
    pub score: Option<Eval>,
    pub judgement: Option<Judgement>,
    /// A better line, in place of the move.
    pub line: Vec<Move>,
}
