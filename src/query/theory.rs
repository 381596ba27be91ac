//! What is known of openings beside the games, and is added to each as it is replayed.

use std::sync::Arc;

use super::{openings::Openings, repertoire::Repertoire};
use crate::game::replay::Game;

#[derive(Clone, Debug, Default)]
pub(crate) struct Theory {
    pub openings: Option<Arc<Openings>>,
    pub repertoire: Option<Arc<Repertoire>>,
}

impl Theory {
    /// Names a valid game's opening, and notes where any game leaves the repertoire.
    #[inline(always)]
    pub fn apply<'g>(&'g self, game: &mut Game<'g>) {
        if let Some(openings) = &self.openings
            && game.is_valid()
        {
            game.opening = openings.of(game);
        }
        if let Some(repertoire) = &self.repertoire {
            game.departure = repertoire.departure(game);
        }
    }
}
