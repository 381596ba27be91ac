//! What all rows of a scan must share, for their numbers to mean the same.

use std::{io, sync::Arc};

use crate::{game::replay::Game, rules::ruleset::Ruleset};

/// A game, and the rules that give its board a shape and its pieces their codes.
#[derive(Clone)]
pub(super) struct Layout {
    pub ruleset: Arc<Ruleset>,
    place: String,
}

impl Layout {
    pub fn of(game: &Game<'_>, ruleset: &Arc<Ruleset>) -> Layout {
        Layout { ruleset: ruleset.clone(), place: format!("{}:{}: game {}", game.file(), game.line(), game.number()) }
    }

    pub fn suits(&self, other: &Arc<Ruleset>) -> bool {
        let own = &self.ruleset;
        Arc::ptr_eq(own, other)
            || own.geometry() == other.geometry()
                && own.piece_names().eq(other.piece_names())
                && own.symbols() == other.symbols()
    }

    /// Why a game with another layout cannot follow.
    pub fn refuse(&self, other: &Layout) -> io::Error {
        let first = self.ruleset.name();
        let Layout { ruleset, place } = other;
        let fault = if ruleset.geometry() == self.ruleset.geometry() { "other pieces" } else { "another board" };
        let message = format!(
            "{place} is {}, which has {fault} than {first}; tensors hold one kind of game, so add a filter \
             such as `ruleset == \"{first}\"`",
            ruleset.name()
        );
        io::Error::new(io::ErrorKind::InvalidInput, message)
    }
}
