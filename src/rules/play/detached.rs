//! A board that has let go of its ruleset, so that both can be owned side by side.

use super::board::{AnyPosition, Board};
use crate::rules::{
    engine::{Position, State},
    ruleset::{Engine, Ruleset},
};

#[expect(clippy::large_enum_variant, reason = "as for `AnyPosition`")]
#[derive(Clone, Debug)]
pub(crate) enum DetachedBoard {
    Narrow(State<u64>),
    Wide(Box<State<u128>>),
}

impl Board<'_> {
    #[inline]
    pub fn detach(self) -> DetachedBoard {
        match self.position {
            AnyPosition::Narrow(position) => DetachedBoard::Narrow(position.into_state()),
            AnyPosition::Wide(position) => DetachedBoard::Wide(Box::new(position.into_state())),
        }
    }
}

impl DetachedBoard {
    /// `ruleset` must be the one that it was detached from.
    #[inline]
    pub fn attach<'r>(&self, ruleset: &'r Ruleset) -> Board<'r> {
        let position = match (self, &ruleset.engine) {
            (DetachedBoard::Narrow(state), Engine::Narrow(tables)) => {
                AnyPosition::Narrow(Position::resume(tables, state.clone()))
            }
            (DetachedBoard::Wide(state), Engine::Wide(tables)) => {
                AnyPosition::Wide(Box::new(Position::resume(tables, State::clone(state))))
            }
            _ => unreachable!("a board is attached to the ruleset that it came from"),
        };
        Board { ruleset, position }
    }
}
